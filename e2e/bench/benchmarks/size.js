import { contenders, lookout } from "../contenders.js";
import { onStage, showsData } from "../stage.js";
import { tracingCalls, unusedBytes } from "../wasm-coverage.js";
import { weightOfVisit } from "../weight.js";

const statAndGraph = { install: (server, setting) => lookout.install(server, { ...setting, charted: [setting.paths[0]] }) };
/** The least that loading on demand could come to. */
const floor = { name: "Lookout, less each function that did not run" };

export function size() {
  return {
    title: "First load",
    method:
      "Every file that a first visit asks for, gzipped at the default level; a KB is 1000 bytes. " +
      "Lookout shows stats and a graph, while the peers' pages have no interface at all.",
    columns: [lookout, floor, ...contenders.slice(1)],
    rows: [
      {
        title: "Gzipped",
        target: "600 KB or less",
        meets: ({ kilobytes }) => kilobytes <= 600,
        measure: (contender) => onStage([lookout, floor].includes(contender) ? statAndGraph : contender, {}, contender === floor ? weighUsed : weigh),
      },
    ],
  };
}

async function weigh({ browser, server, url }, prepare) {
  const tab = await browser.openTab(url, { prepare });
  await showsData(tab);
  return weightOfVisit(server);
}

async function weighUsed(stage) {
  const { browser, server } = stage;
  const { kilobytes } = await weigh(stage, [tracingCalls]);
  const { path } = server.requests.all.find(({ path }) => path.endsWith("_bg.wasm"));
  const wasm = Buffer.from(await (await fetch(server.origin + path)).arrayBuffer());
  return { text: `${Math.ceil(kilobytes - (await unusedBytes(browser.tabs[0], wasm)) / 1000)} KB` };
}

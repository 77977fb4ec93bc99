import { lookout } from "../contenders.js";
import { onStage, showsData } from "../stage.js";
import { weightOfVisit } from "../weight.js";

const statAndGraph = { install: (server, setting) => lookout.install(server, { ...setting, charted: [setting.paths[0]] }) };

export function size() {
  return {
    title: "First load",
    method:
      "Every file that a first visit asks for, gzipped at the default level; a KB is 1000 bytes. " +
      "Lookout shows stats and a graph, while the peers' pages have no interface at all.",
    rows: [
      {
        title: "Gzipped",
        target: "600 KB or less",
        meets: ({ kilobytes }) => kilobytes <= 600,
        measure: (contender) => onStage(contender === lookout ? statAndGraph : contender, {}, weigh),
      },
    ],
  };
}

async function weigh({ browser, server, url }) {
  const tab = await browser.openTab(url);
  await showsData(tab);
  await tab.page.waitForNetworkIdle({ concurrency: 1 });
  return weightOfVisit(server);
}

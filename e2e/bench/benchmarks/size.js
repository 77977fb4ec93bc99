import { gzipSync } from "node:zlib";
import { lookout } from "../contenders.js";
import { sum } from "../figures.js";
import { onStage, showsData } from "../stage.js";

/** The build as it ships, whose sample dashboard has every type of panel. */
const shipped = { install: (server) => server.url };

export function size() {
  return {
    title: "First load",
    method:
      "Every file that a first visit asks for, gzipped at the default level; a KB is 1000 bytes. " +
      "Lookout loads its whole sample dashboard, while the peers' pages have no interface at all.",
    rows: [
      {
        title: "Gzipped",
        target: "500 KB or less",
        meets: ({ kilobytes }) => kilobytes <= 500,
        measure: (contender) => onStage(contender === lookout ? shipped : contender, {}, weigh),
      },
    ],
  };
}

async function weigh({ browser, server, url }) {
  const tab = await browser.openTab(url);
  await showsData(tab);
  await tab.page.waitForNetworkIdle({ concurrency: 1 });
  const paths = [...new Set(server.requests.all.map(({ path }) => path))];
  const sizes = await Promise.all(paths.map((path) => gzippedSize(server.origin + path)));
  const kilobytes = sum(sizes) / 1000;
  return { kilobytes, text: `${Math.ceil(kilobytes)} KB` };
}

async function gzippedSize(url) {
  const response = await fetch(url);
  return gzipSync(await response.arrayBuffer()).length;
}

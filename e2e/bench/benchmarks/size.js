import { contenders, lookout } from "../contenders.js";
import { onStage, showsData } from "../stage.js";
import { weightOfUse, weightOfVisit } from "../weight.js";

const statAndGraph = { install: (server, setting) => lookout.install(server, { ...setting, charted: [setting.paths[0]] }) };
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
        measure(contender) {
          const weigh = contender === floor ? weightOfUse : weightOfVisit;
          return onStage([lookout, floor].includes(contender) ? statAndGraph : contender, {}, (stage) => weigh(stage, showsData));
        },
      },
    ],
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { changesOfSender, now } from "../../support/request-log.js";
import { contenders } from "../contenders.js";
import { INTERVAL, onStage, PATHS } from "../stage.js";

const TABS = 100;

export function crowd({ minutes = 10 }) {
  return {
    title: "A hundred tabs",
    method: `${TABS} tabs of one window for ${minutes} minutes. A poll from another tab than the one before counts as a takeover.`,
    columns: contenders.filter(({ name }) => ["Lookout", "tab-election"].includes(name)),
    rows: [
      {
        title: "Requests per query per interval, and takeovers",
        target: "1.0, and 0",
        meets: ({ rate, takeovers }) => rate === "1.0" && takeovers === 0,
        together: true,
        measure: (contender) => onStage(contender, {}, (stage) => watch(stage, minutes * 60_000)),
      },
    ],
  };
}

async function watch(stage, duration) {
  await stage.openTabs(TABS);
  const start = now();
  await sleep(duration);
  const polls = stage.polls(start);
  const rate = (polls.flat().length / PATHS.length / (duration / INTERVAL)).toFixed(1);
  const takeovers = Math.max(...polls.map(changesOfSender));
  return { rate, takeovers, text: `${rate}, and ${takeovers}` };
}

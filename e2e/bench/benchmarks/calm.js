import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { changesOfSender, gaps, now } from "../../support/request-log.js";
import { seconds } from "../figures.js";
import { NoFigure, onStage } from "../stage.js";

const TABS = 20;

export function calm({ minutes = 10 }) {
  return {
    title: "Takeovers with no fault",
    method:
      `${TABS} tabs for ${minutes} minutes, with a spinning thread for each core. The contenders ` +
      "run at the same time, each in its own browser. Any poll from another tab than the one " +
      "before counts as a takeover.",
    rows: [
      {
        title: `Takeovers in ${minutes} minutes`,
        target: "0",
        meets: ({ takeovers }) => takeovers === 0,
        together: true,
        async measure(contender) {
          if (!contender.elects) throw new NoFigure("no leader");
          return onStage(contender, {}, (stage) => watch(stage, minutes * 60_000));
        },
      },
    ],
  };
}

async function watch(stage, duration) {
  await stage.openTabs(TABS);
  const start = now();
  await withBusyCores(() => sleep(duration));
  const polls = stage.polls(start);
  const takeovers = Math.max(...polls.map(changesOfSender));
  // With both ends included, a leader that falls silent for good shows as a long gap.
  const longest = Math.max(...polls.flatMap((list) => gaps([{ at: start }, ...list, { at: now() }])));
  return { takeovers, text: `${takeovers} (longest gap ${seconds(longest)})` };
}

let spinners = [];
let watchers = 0;

/** Contenders that run at the same time share one set of threads. */
async function withBusyCores(task) {
  const spin = () => new Worker("for (;;);", { eval: true });
  if (watchers++ === 0) spinners = Array.from({ length: availableParallelism() }, spin);
  try {
    await task();
  } finally {
    if (--watchers === 0) await Promise.all(spinners.map((spinner) => spinner.terminate()));
  }
}

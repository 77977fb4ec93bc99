import { setTimeout as sleep } from "node:timers/promises";
import { onStage, showsData } from "../stage.js";

const WINDOWS = 6;
const LONG_INTERVAL = 60_000;
const STRAGGLERS_MS = 500;

export function opening({ trials }) {
  return {
    title: "Opening many at once",
    method:
      `${WINDOWS} blank windows load the page at the same moment, and requests are counted until ` +
      `all show data. The interval is ${LONG_INTERVAL / 1000} s, so that no regular poll is among ` +
      `them. The worst query of ${trials} trials.`,
    rows: [
      {
        title: `Requests per query when ${WINDOWS} windows open at once`,
        target: "1",
        meets: ({ most }) => most === 1,
        async measure(contender) {
          const counts = [];
          while (counts.length < trials) {
            counts.push(await onStage(contender, { interval: LONG_INTERVAL }, openAtOnce));
          }
          const most = Math.max(...counts.flat());
          return { most, text: String(most) };
        },
      },
    ],
  };
}

async function openAtOnce(stage) {
  const windows = [];
  while (windows.length < WINDOWS) windows.push(await stage.browser.openWindow("about:blank"));
  await Promise.all(windows.map(({ page }) => page.goto(stage.url)));
  await Promise.all(windows.map(showsData));
  await sleep(STRAGGLERS_MS);
  return stage.polls(0).map((polls) => polls.length);
}

import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "../figures.js";
import { INTERVAL, NoFigure, onStage } from "../stage.js";

const WINDOWS = 6;
const WATCHED_INTERVALS = 10;

export function latency() {
  return {
    title: "From the leader's reply to a follower's page",
    method:
      "From when the server sends a value until it is in the DOM of a follower, in " +
      `${WINDOWS} visible windows over ${WATCHED_INTERVALS} intervals.`,
    rows: [
      {
        title: "95th percentile",
        target: "50 ms or less",
        meets: ({ p95 }) => p95 <= 50,
        async measure(contender) {
          if (!contender.elects) throw new NoFigure("no followers");
          const delays = await onStage(contender, {}, followerDelays);
          const [median, p95] = [percentile(delays, 50), percentile(delays, 95)];
          return { p95, text: `${p95} ms (median ${median}, ${delays.length} updates)` };
        },
      },
    ],
  };
}

async function followerDelays(stage) {
  const windows = await stage.openWindows(WINDOWS);
  const followers = windows.filter((tab) => tab !== stage.leader);
  await Promise.all(followers.map((tab) => tab.evaluate(recordDelays)));
  await sleep(WATCHED_INTERVALS * INTERVAL);
  const delays = await Promise.all(followers.map((tab) => tab.evaluate(() => window.delays)));
  if (delays.some(({ length }) => length === 0)) throw new NoFigure("a follower never updates");
  return delays.flat();
}

/** Runs in the page, where each value is the time at which the server sent it. */
function recordDelays() {
  window.delays = [];
  const read = () => [...document.querySelectorAll("[data-value]")].map((it) => it.dataset.value);
  let shown = read();
  new MutationObserver(() => {
    const values = read();
    const changed = values.filter((value, index) => value !== shown[index]);
    window.delays.push(...changed.map((sentAt) => Date.now() - Number(sentAt)));
    shown = values;
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-value"] });
}

import { INTERVAL, onStage, PATHS, sleepUntil } from "../stage.js";

const COUNTED_INTERVALS = 5;

export function requests() {
  return {
    title: "Requests per query per interval",
    method:
      `Counted at the server over ${COUNTED_INTERVALS} intervals. Of the tabs of a window one is ` +
      "visible, and TanStack Query alone pauses in the others. Less than 1.0 means missed polls.",
    rows: [
      requestRate("1 tab", (stage) => stage.openTabs(1)),
      requestRate("6 tabs", (stage) => stage.openTabs(6)),
      requestRate("20 tabs", (stage) => stage.openTabs(20)),
      requestRate("6 visible windows", (stage) => stage.openWindows(6)),
    ],
  };
}

export function requestRate(title, open, setting = {}) {
  return {
    title,
    target: "1.0",
    meets: ({ rate }) => rate === 1,
    measure: (contender) =>
      onStage(contender, setting, async (stage) => {
        await open(stage);
        // Starting between two polls keeps a punctual poller clear of both ends of the count.
        const start = stage.lastPoll.at + INTERVAL / 2;
        const end = start + COUNTED_INTERVALS * INTERVAL;
        await sleepUntil(end);
        const counted = stage.polls(start).flatMap((polls) => polls.filter(({ at }) => at <= end));
        const rate = counted.length / PATHS.length / COUNTED_INTERVALS;
        return { rate, text: rate.toFixed(1) };
      }),
  };
}

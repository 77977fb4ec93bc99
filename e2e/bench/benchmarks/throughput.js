import { json } from "../../support/replies.js";
import { now } from "../../support/request-log.js";
import { leaderAmong } from "../../support/site.js";
import { until } from "../../support/until.js";
import { throughForm, withActions } from "../actions.js";
import { seconds } from "../figures.js";

const [ACTIONS, TABS] = [1000, 6];

export function throughput() {
  return {
    title: "Time to send actions",
    method:
      `${ACTIONS} actions from ${TABS} windows, from the first click until the server has the last. The baseline ` +
      "opens and fills in the same form, then cancels it and calls `fetch`, with no key and no storage.",
    columns: [{ name: "Lookout" }, { name: "A plain `fetch`", isPlain: true }],
    rows: [
      {
        title: "Accepted and delivered",
        target: "3 times or less",
        meets: (ours, plain) => ours.ms <= 3 * plain.ms,
        measure: ({ isPlain }) => withActions({}, (site) => timeAll(site, isPlain)),
      },
    ],
  };
}

async function timeAll(site, isPlain) {
  site.answer("act", json({}));
  const tabs = await site.openWindows(TABS);
  await leaderAmong(tabs);
  const start = now();
  let next = 0;
  async function submitFrom(tab) {
    while (next < ACTIONS) {
      if (!(await tab.evaluate(throughForm, next++, isPlain))) throw new Error(`${tab.name} refused an action`);
    }
  }
  await Promise.all(tabs.map(submitFrom));
  await until(() => site.polls("act").length >= ACTIONS, { timeout: 600_000 });
  const ms = site.polls("act").at(-1).at - start;
  return { ms, text: seconds(ms) };
}

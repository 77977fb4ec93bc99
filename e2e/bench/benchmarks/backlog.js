import { untilOutbox } from "../../support/actions.js";
import { json } from "../../support/replies.js";
import { now } from "../../support/request-log.js";
import { leaderAmong } from "../../support/site.js";
import { until } from "../../support/until.js";
import { pressQuick, throughForm, withActions } from "../actions.js";
import { percentile } from "../figures.js";

const [TIMED, TABS] = [100, 3];

export function backlog({ trials }) {
  const runs = new Map();
  async function runsAt(depth) {
    const all = [];
    while (all.length < trials) all.push(await withActions({}, (site) => timeAt(site, depth)));
    return all;
  }
  const row = (title, figure) => ({
    title,
    target: "1.2 times or less",
    meets: (deep, shallow) => deep.ms <= 1.2 * shallow.ms,
    async measure({ depth }) {
      if (!runs.has(depth)) runs.set(depth, await runsAt(depth));
      const ms = percentile(runs.get(depth).map((run) => run[figure]), 50);
      return { ms, text: `${ms.toFixed(1)} ms` };
    },
  });
  return {
    title: "An action behind others",
    method:
      `In ${TABS} windows, the server holds its first reply until so many actions wait. The figures are the mean of the ` +
      `last ${TIMED} to be accepted, through the form, and of the first ${TIMED} to be delivered; the median of ${trials} new browsers.`,
    columns: [2000, 200].map((depth) => ({ name: `${depth} waiting`, depth })),
    rows: [row("Accepting one", "accepting"), row("Delivering one", "delivering")],
  };
}

async function timeAt(site, depth) {
  let answerAll;
  const gate = new Promise((resolve) => (answerAll = resolve));
  site.answer("act", (response) => gate.then(() => json({})(response)));
  const tabs = await site.openWindows(TABS);
  const leader = await leaderAmong(tabs);
  const follower = tabs.find((tab) => tab !== leader);
  for (let waiting = TIMED; waiting < depth; waiting += TIMED) {
    await follower.evaluate(pressQuick, TIMED);
    await untilOutbox(tabs, waiting);
  }

  const start = now();
  for (let n = 0; n < TIMED; n++) {
    if (!(await follower.evaluate(throughForm, n))) throw new Error(`Action ${n} was refused`);
  }
  const accepted = now();
  answerAll();
  await until(() => site.polls("act").length > TIMED, { timeout: 120_000 });
  return { accepting: (accepted - start) / TIMED, delivering: (site.polls("act")[TIMED].at - accepted) / TIMED };
}

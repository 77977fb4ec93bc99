// Strikes the tab that polls, and measures the pause that the server sees.

import { gaps } from "../support/request-log.js";
import { seconds } from "./figures.js";
import { INTERVAL, NoFigure, onStage, PATIENCE, sleepUntil, within } from "./stage.js";

const WINDOWS = 3;
const EARLY_BY = 0.1 * INTERVAL;
const [FIRST_PHASE, LAST_PHASE] = [0.05, 0.95];

const FAULTS = {
  closed: (tab) => tab.close(),
  crashed: (tab) => tab.crash(),
  "navigated away": (tab) => tab.navigateAway(),
  frozen: (tab) => tab.freeze(),
  hung: (tab) => tab.hang(),
};

export function atMost(limit) {
  return { target: `${seconds(limit)} or less`, meets: ({ longest }) => longest <= limit };
}

export function gapMethod(trials) {
  return (
    `In ${WINDOWS} windows, the one that polls is struck. The worst of ${trials} trials, with the ` +
    `fault from ${FIRST_PHASE} to ${LAST_PHASE} of an interval after a poll. A trial counts as ` +
    `early if a poll comes more than ${seconds(EARLY_BY)} before the old leader would have sent it.`
  );
}

export function gapRow(fault, goal, { trials, ...setting }) {
  async function measure(contender) {
    if (!contender.elects) throw new NoFigure("no leader");
    const pollsByTrial = [];
    for (const phase of phases(trials)) {
      const trial = (stage) => strike(stage, FAULTS[fault], phase);
      pollsByTrial.push(await onStage(contender, setting, trial));
    }
    const longest = Math.max(...pollsByTrial.flat().flatMap(gaps));
    const early = pollsByTrial.filter((queries) => queries.some(runsAhead)).length;
    const remark = early > 0 ? `, early in ${early} of ${trials}` : "";
    return { longest, early, text: seconds(longest) + remark };
  }
  return { title: `Gap: leader ${fault}`, ...goal, measure };
}

/** Judged against the schedule: the short gap after a late poll is no extra request. */
function runsAhead(polls) {
  return polls.some(({ at }, index) => at < polls[0].at + index * INTERVAL - EARLY_BY);
}

/** Evenly spread, with both extremes: a late fault leaves the least time for the handover. */
function phases(count) {
  const step = (LAST_PHASE - FIRST_PHASE) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, index) => LAST_PHASE - index * step);
}

/** The polls of each query, from the last before the fault to a successor's second one. */
async function strike(stage, fault, phase) {
  await stage.openWindows(WINDOWS);
  const { lastPoll, leader } = stage;
  await sleepUntil(lastPoll.at + phase * INTERVAL);
  await fault(leader);

  const polls = () => stage.polls(lastPoll.at - INTERVAL / 2);
  const carriedOn = (requests) => requests.filter(({ tab }) => tab !== leader.name).length >= 2;
  if (!(await within(PATIENCE, () => polls().every(carriedOn)))) {
    throw new NoFigure(`no successor in ${PATIENCE / 1000} s`);
  }
  return polls();
}

import { setTimeout as sleep } from "node:timers/promises";
import { IDEMPOTENT, idempotent } from "../../support/actions.js";
import { INSECURE_HOST } from "../../support/browser.js";
import { json } from "../../support/replies.js";
import { now } from "../../support/request-log.js";
import { leaderAmong } from "../../support/site.js";
import { until } from "../../support/until.js";
import { throughForm, withActions } from "../actions.js";

const [ACTIONS, TABS] = [1000, 6];
/** The share of requests that lose their reply after the effect, and of those lost before it. */
const DROPPED = 0.02;
/** The share of requests during which their tab is killed. */
const KILLED = 0.01;

const COLUMNS = [
  { name: "Lookout" },
  { name: "Lookout, no Web Locks", host: INSECURE_HOST },
  { name: "A plain `fetch`, retried", isPlain: true },
];

export function outbox() {
  const isExact = ({ lost, doubled }) => lost === 0 && doubled === 0;
  return {
    title: "Actions",
    method:
      `${ACTIONS} numbered actions from ${TABS} windows, through the action's form. An action that had no effect ` +
      `is lost, unless the outbox shows its outcome as unknown. With faults, ${DROPPED * 100}% of requests get a 502 before ` +
      `the effect and as many after it, and for ${KILLED * 100}% the sending tab is killed before ` +
      "or after the effect and replaced. The baseline has no key and no storage.",
    columns: COLUMNS,
    rows: [
      {
        title: "No faults",
        target: `${ACTIONS} requests`,
        meets: (...results) => results.slice(0, 2).every((run) => isExact(run) && run.requests === ACTIONS),
        measure: (column) => run(column, { hasFaults: false, knowsKey: false }),
      },
      {
        title: "Faults, a server that knows no key",
        target: "0 lost, 0 doubled",
        meets: (...results) => results.slice(0, 2).every(isExact),
        measure: (column) => run(column, { hasFaults: true, knowsKey: false }),
      },
      {
        title: "Faults, an idempotent source",
        target: "0 lost, 0 doubled, 0 unknown",
        meets: (...results) => results.slice(0, 2).every((run) => isExact(run) && run.unknown === 0),
        measure: (column) => run(column, { hasFaults: true, knowsKey: true }),
      },
    ],
  };
}

function run({ isPlain, host }, { hasFaults, knowsKey }) {
  return withActions({ host, sources: knowsKey && IDEMPOTENT }, async (site) => {
    const [tabs, kills, act] = [await site.openWindows(TABS), new Map(), knowsKey ? idempotent() : keyless()];
    const kill = (name) => {
      const place = tabs.findIndex((tab) => tab.name === name);
      const replace = async () => (tabs[place] = await site.openWindow());
      if (place >= 0 && !kills.has(name)) kills.set(name, tabs[place].crash().then(replace));
    };
    site.answer("act", hasFaults ? withFaults(act, kill) : act);
    await leaderAmong(tabs);
    const accepted = await submitAll(tabs, kills, isPlain);
    await untilQuiet(site, tabs, kills);
    const done = act.effects.map(({ body }) => Number(body));
    const [requests, distinct] = [site.polls("act"), new Set(done)];
    const unknown = await shownAsUnknown(tabs[0]);
    const lost = accepted.filter((n) => !distinct.has(n) && !unknown.includes(n)).length;
    const doubled = done.length - distinct.size;
    const faults = hasFaults ? `, ${kills.size} tabs killed` : "";
    const text = `${lost} lost, ${doubled} doubled, ${unknown.length} unknown (${requests.length} requests${faults})`;
    return { lost, doubled, unknown: unknown.length, requests: requests.length, text };
  });
}

function keyless() {
  const act = (response, request) => {
    act.effects.push(request);
    act.reply(response, request);
  };
  return Object.assign(act, { effects: [], reply: json({}) });
}

/** The number of each action whose outcome the outbox shows as unknown. */
async function shownAsUnknown(tab) {
  if ((await tab.evaluate(() => window.lookout.snapshot().outbox.failed)) === 0) return [];
  await tab.press("[data-outbox]");
  await tab.page.waitForSelector("[data-outbox-item]");
  const requests = await tab.page.$$eval('[data-outbox-item="unknown"] code', (all) => all.map((each) => each.textContent));
  return requests.map((request) => Number(request.match(/\d+$/)));
}

function withFaults(act, kill) {
  return (response, request) => {
    const luck = Math.random();
    const isKilled = luck < KILLED;
    const fault = isKilled ? () => kill(request.tab) : () => response.writeHead(502).end();
    const isFaulty = luck < KILLED + 2 * DROPPED;
    act.reply = isFaulty ? fault : json({});
    (isFaulty && Math.random() < 0.5 ? fault : act)(response, request);
  };
}

/** Returns the numbers that were accepted. One whose tab died before it said so is given up. */
async function submitAll(tabs, kills, isPlain) {
  const accepted = [];
  let [next, open] = [0, 0];
  const submitFrom = async (_, place) => {
    while (accepted.length + open < ACTIONS) {
      const [tab, n] = [tabs[place], next++];
      open++;
      let noticeCrash;
      const crashed = new Promise((resolve) => tab.page.once("error", (noticeCrash = resolve)));
      const outcome = !kills.has(tab.name) && (await Promise.race([tab.evaluate(throughForm, n, isPlain).catch((error) => error), crashed]));
      tab.page.off("error", noticeCrash);
      open--;
      if (outcome === true) accepted.push(n);
      else if (kills.has(tab.name)) await kills.get(tab.name);
      else throw new Error(`${tab.name} did not accept action ${n}, and shows: ${await Promise.race([tab.texts("body"), sleep(5000, "no answer")])}`, { cause: outcome });
    }
  };
  await Promise.all(tabs.map(submitFrom));
  return accepted;
}

/** Until no tab has anything left to send. */
function untilQuiet(site, tabs, kills) {
  const isIdle = () => window.lookout.snapshot().outbox.pending === 0 && !window.sending;
  const isQuiet = async () => {
    await Promise.all(kills.values());
    const areIdle = await Promise.all(tabs.map((tab) => Promise.race([tab.evaluate(isIdle), sleep(1000, false)])));
    return areIdle.every(Boolean) && now() - site.polls("act").at(-1).at > 1000;
  };
  return until(isQuiet, { timeout: 600_000 });
}

import { setTimeout as sleep } from "node:timers/promises";
import { json } from "../../support/replies.js";
import { leaderAmong } from "../../support/site.js";
import { percentile } from "../figures.js";
import { NoFigure, PATIENCE, within } from "../stage.js";
import { streamContenders, withStream } from "../streams.js";

const [TABS, HANDOVERS, WINDOWS, SAMPLES, PAUSE_MS] = [50, 100, 6, 40, 400];
const FAULTS = ["close", "crash", "freeze"];

export function streams() {
  const row = (title, target, meets, trial) => ({ title, target, meets, measure: (app) => withStream(app, (stage) => trial(stage, app)) });
  return {
    title: "Streams",
    method:
      "Server-sent events from a server that resumes by id. In each handover the leader of 3 windows is struck and a " +
      `new window opens, while 3 more events come. Times are from the server to the DOM of ${WINDOWS} windows, or of the ` +
      `${WINDOWS - 1} that follow, for ${SAMPLES} events that are ${PAUSE_MS} ms apart.`,
    columns: streamContenders(),
    rows: [
      row(`Connections at the server, ${TABS} tabs`, "1", ({ count }) => count === 1, connections),
      row(`Events lost or doubled, ${HANDOVERS} handovers`, "0", ({ isExact }) => isExact, handovers),
      row("From an event to a follower, 95th percentile", "50 ms", ({ p95 }) => p95 <= 50, delivery),
      row("From an invalidation to fresh data, 95th percentile", "100 ms, 1 request", ({ p95, each }) => p95 <= 100 && each === 1, invalidation),
    ],
  };
}

async function connections({ browser, events, url }) {
  let tabs = 0;
  while (tabs < TABS && (await Promise.race([browser.openTab(url).catch(() => {}), sleep(PATIENCE)]))) tabs++;
  await events.untilConnected();
  const count = events.open.size;
  return { count, text: tabs < TABS ? `${count}; tab ${tabs + 1} does not load` : String(count) };
}

async function handovers({ events, openWindows }, { elects }) {
  if (!elects) throw new NoFigure("no leader");
  const windows = await openWindows(3);
  await events.untilConnected();
  events.send();
  await events.untilShownIn(windows);
  for (let round = 0; round < HANDOVERS; round++) {
    const [leader] = windows.splice(windows.indexOf(await leaderAmong(windows)), 1);
    const stop = events.keepSending(5);
    const end = events.count + 3;
    const sending = within(PATIENCE, () => events.count >= end).then(stop);
    await leader[FAULTS[round % FAULTS.length]]();
    await sending;
    windows.push(...(await openWindows(1)));
    await leader.close().catch(() => {});
  }
  const isExact = await events.untilShownIn(windows).then(() => true, () => false);
  const { value } = await windows[0].panel("count").read();
  return { isExact, text: isExact ? `0 of ${events.count}` : `${value} shown of ${events.count}` };
}

async function delivery({ events, openWindows }, { elects }) {
  const windows = await openWindows(WINDOWS);
  const followers = elects ? windows.toSpliced(windows.indexOf(await leaderAmong(windows)), 1) : windows;
  return timeEach(followers, "sent", () => events.send(1, { sent: Date.now() }));
}

async function invalidation({ server, events, openWindows }, { elects }) {
  // Six streams leave the other page no connection for its request.
  const windows = await openWindows(elects ? WINDOWS : WINDOWS - 1);
  let pushedAt = 0;
  await sleep(PAUSE_MS);
  server.route("/api/orders", (to) => json({ value: pushedAt })(to));
  const before = server.requests.count("/api/orders");
  const { p95, text } = await timeEach(windows, "orders", () => {
    pushedAt = Date.now();
    events.send(1, { type: "order" });
  });
  const each = (server.requests.count("/api/orders") - before) / SAMPLES;
  return { p95, each, text: `${text}, ${each} ${elects ? "request" : `requests in ${windows.length} windows`}` };
}

/** The panel's value is the time at which `send` was called. */
async function timeEach(windows, panel, send) {
  await Promise.all(windows.map((tab) => tab.evaluate(recordDelays, panel)));
  for (let sample = 0; sample < SAMPLES; sample++) {
    send();
    await sleep(PAUSE_MS);
  }
  const delays = (await Promise.all(windows.map((tab) => tab.evaluate(() => window.delays)))).flat();
  if (delays.length < windows.length * SAMPLES) throw new NoFigure(`shows only ${delays.length} updates`);
  const p95 = percentile(delays, 95);
  return { p95, text: `${p95} ms (median ${percentile(delays, 50)})` };
}

/** Runs in the page. */
function recordDelays(panel) {
  window.delays = [];
  const read = () => Number(document.querySelector(`[data-panel="${panel}"][data-state="fresh"] [data-value]`)?.dataset.value);
  let shown = read() || 0;
  new MutationObserver(() => {
    if (read() > shown) window.delays.push(Date.now() - (shown = read()));
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-value", "data-state"] });
}

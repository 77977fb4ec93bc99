// A range of over 4 MB, whose remainder is read in a Worker and whose samples are shared as bytes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withChannelWatched, withStorageDenied } from "../support/conditions.js";
import { between, metric, metricsConfig, PAST, RANGE } from "../support/metrics.js";
import { status } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

// Their samples come to over 2 MB, which windows draw in turn.
const [SERIES, STEPS, MISSING_STEP] = [20, 10_000, 5_000];
const FROM = PAST - STEPS + 1;
const NAMES = Array.from({ length: SERIES }, (_, n) => `é${String(n).padStart(2, "0")}`);
const LOAD = metric("timeseries", "load", "load", { query: { legend: "{{name}}" }, min_step: "1s", max_points: STEPS });
const PAGE = `d/orders?${between(FROM, PAST)}`;
const WHOLE = { state: "fresh", points: SERIES * (STEPS - 1), gaps: SERIES, legend: NAMES.map((name, n) => [name, String(n + 1)]) };

/** Each is over half a megabyte, and ends on its own number. */
function seriesAt(n) {
  const values = Array.from({ length: STEPS }, (_, step) => [FROM + step, (step === STEPS - 1 ? n + 1 : step).toFixed(40)]);
  return JSON.stringify({ metric: { name: NAMES[n] }, values: values.toSpliced(MISSING_STEP, 1) });
}
const FIRST_PART = `{"status":"success","data":{"resultType":"matrix","result":[${NAMES.slice(0, 8).map((_, n) => seriesAt(n))},`;
const LAST_PART = `${NAMES.slice(8).map((_, n) => seriesAt(n + 8))}]}}`;

/** Notes the app's own Worker in `window.helper`, with what has happened to it. */
const watchingWorker = (tab) =>
  tab.page.evaluateOnNewDocument(() => {
    window.Worker = class extends Worker {
      bytes = 0;
      constructor(url, options) {
        super(url, options);
        if (String(url).includes("/parts/")) window.helper = this;
        for (const kind of ["message", "error"]) this.addEventListener(kind, () => (this.said = kind));
      }
      postMessage(message, transfer) {
        this.bytes += message?.byteLength ?? 0;
        super.postMessage(message, transfer);
      }
      terminate() {
        this.hasEnded = true;
        super.terminate();
      }
    };
  });

/** Resolves once the Worker has started or failed to, with the reply still open. */
async function halfWay(t, prepareSite = () => {}) {
  const site = await stage(t, metricsConfig({ panels: [LOAD] }, { timeout: "1m" }));
  prepareSite(site);
  let reply;
  site.server.route(RANGE, (response) => (reply = response).writeHead(200, { "Content-Type": "application/json" }).write(FIRST_PART));
  const tab = await site.openTab({ at: PAGE, prepare: [watchingWorker, withChannelWatched] });
  const helper = () => tab.evaluate(() => ({ ...window.helper }));
  await until(async () => (await helper()).said);
  return { site, tab, helper, reply };
}

test("a Worker reads the remainder of a large range, and then ends", async (t) => {
  const { tab, helper, reply } = await halfWay(t);
  reply.end(LAST_PART);

  await tab.panel("load").shows(WHOLE);
  const { bytes, hasEnded } = await helper();
  assert.ok(bytes > LAST_PART.length / 2, `it was sent ${bytes} bytes`);
  assert.ok(hasEnded);
});

test("the page reads it all where the Worker does not load", async (t) => {
  const { tab, helper, reply } = await halfWay(t, (site) => site.server.route("/parts/*", status(404)));
  reply.end(LAST_PART);

  await tab.panel("load").shows(WHOLE);
  assert.equal((await helper()).bytes, 0);
});

test("a Worker that fails half-way is an error, and shows no part of the range", async (t) => {
  const { site, tab, helper, reply } = await halfWay(t);
  site.server.route(RANGE, () => {});
  reply.write(LAST_PART);
  await until(async () => (await helper()).bytes > 0);
  await tab.evaluate(() => window.helper.dispatchEvent(new Event("error")));
  reply.end();

  await tab.panel("load").shows({ state: "error", legend: [] });
  assert.ok((await helper()).hasEnded);
});

test("a Worker ends with a reply that stalls and is given up, and so does its connection", async (t) => {
  const { tab, helper, reply } = await halfWay(t);
  reply.write(LAST_PART.slice(0, -1));
  await until(async () => (await helper()).bytes > 0);

  await tab.evaluate(() => (location.hash = "#/tabs"));

  await until(async () => (await helper()).hasEnded && reply.closed);
});

test("a Worker that never answers ends when its request is given up", async (t) => {
  const { tab, helper, reply } = await halfWay(t);
  await tab.evaluate(() => void (window.helper.postMessage = (message) => (window.helper.isAskedToFinish = message === null)));
  reply.end(LAST_PART);
  await until(async () => (await helper()).isAskedToFinish);

  await tab.evaluate(() => (location.hash = "#/tabs"));

  await until(async () => (await helper()).hasEnded);
});

test("other tabs get the samples as bytes, whether they were open or come later", async (t) => {
  const { site, tab, reply } = await halfWay(t);
  const early = await site.openWindow({ at: PAGE });
  await early.reports({ role: "follower" });
  reply.end(LAST_PART);
  await early.panel("load").shows(WHOLE);

  const late = await site.openWindow({ at: PAGE, prepare: [withStorageDenied] });
  await late.panel("load").shows(WHOLE);

  assert.equal(site.server.requests.to(RANGE).length, 1);
  const attached = await tab.evaluate(() => window.posted.filter(Array.isArray).map(([, samples]) => samples.length));
  assert.deepEqual(attached.slice(0, 2), [SERIES * STEPS * 8, SERIES * STEPS * 8]);
});

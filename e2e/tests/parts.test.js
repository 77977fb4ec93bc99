// The code that loads on demand.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { anotherBuild, untilKept } from "../support/builds.js";
import { config, dashboard, panel, stat } from "../support/configs.js";
import { doing, onDesk, startEditing } from "../support/editor.js";
import { endless, json, raw, status } from "../support/replies.js";
import { DIST } from "../support/server.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const prepare = [onDesk];
const withoutServiceWorker = (tab) => tab.page.evaluateOnNewDocument(() => delete Navigator.prototype.serviceWorker);
const nameOf = (path) => path.split("/").at(-1);
const partsAskedOf = (site, tab) =>
  site.server.requests.all.filter((it) => it.path.includes("/parts/") && (!tab || it.tab === tab.name)).map(({ path }) => nameOf(path));

async function untilPartsKept(tab, names) {
  const kept = async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.startsWith("lookout-build")));
    return (await cache.keys()).map(({ url }) => url.split("/").at(-1));
  };
  await untilKept(tab);
  await untilMatches(() => tab.evaluate(kept), (all) => names.every((name) => all.includes(name)));
}

async function withTable(t) {
  const site = await stage(t, { ...config(), dashboards: [dashboard("orders"), dashboard("jobs", { panels: [stat("orders"), panel("table", "jobs")] })] });
  site.answer("jobs", json([{ name: "backup" }]));
  return site;
}

test("a stat and a graph load no part", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders"), stat("chart", { type: "timeseries" })] }));
  const tab = await site.openTab();
  await tab.panel("orders").keepsUpdating();
  await tab.shows('[data-panel="chart"] canvas');
  assert.deepEqual(partsAskedOf(site), []);
});

test("a page whose part fails to load says so, and can be tried again", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab({ prepare });
  site.server.route("/parts/*", status(503));
  await tab.click(doing("edit"));
  await tab.shows("[data-part-error]");
  site.server.route("/parts/*", undefined);
  await tab.click(doing("retry"));
  await tab.shows(".drawer");
});

test("the failure of one page's part is not held against the next page", async (t) => {
  const site = await stage(t);
  // Or it would mend by itself.
  const withoutRetries = (tab) =>
    tab.page.evaluateOnNewDocument(() => {
      const original = setTimeout;
      window.setTimeout = (callback, delay) => (delay === 10_000 ? 0 : original(callback, delay));
    });
  site.server.route("/parts/*", status(503));
  const tab = await site.openTab({ at: "dashboards", prepare: [withoutRetries] });
  await tab.shows("[data-part-error]");
  site.server.route("/parts/*", undefined);
  await tab.evaluate(() => (location.hash = "#/tabs"));
  await tab.shows("h1", "Tabs");
});

test("a panel whose part fails is in error beside fresh ones, and mends by itself", async (t) => {
  const site = await withTable(t);
  site.server.route("/parts/*", raw("<title>Sign in</title>", { type: "text/html" }));
  const tab = await site.openTab({ at: "d/jobs" });
  await tab.panel("jobs").shows({ state: "error" });
  await tab.shows('[data-panel="jobs"] [data-part-error]');
  await tab.panel("orders").keepsUpdating();
  site.server.route("/parts/*", undefined);
  await tab.panel("jobs").shows({ state: "fresh", rows: [["backup"]] });
});

test("the offline copy does not keep a gateway's error in place of a part", async (t) => {
  const site = await withTable(t);
  await untilKept(await site.openTab());
  site.server.route("/parts/*", json({ error: "upstream is down" }));
  const tab = await site.openTab({ at: "d/jobs" });
  await tab.shows("[data-part-error]");
  site.server.route("/parts/*", undefined);
  await tab.click(doing("retry"));
  await tab.panel("jobs").shows({ state: "fresh", rows: [["backup"]] });
});

test("a part that stalls is given up, and then loads from a host that does not know its type", async (t) => {
  const site = await withTable(t);
  const impatient = (tab) => tab.page.evaluateOnNewDocument(() => (AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 3000)));
  site.server.route("/parts/*", endless());
  const tab = await site.openTab({ at: "d/jobs", prepare: [withoutServiceWorker, impatient] });
  await tab.shows("[data-part-error]");
  site.server.route("/parts/*", (response, request) => raw(readFileSync(join(DIST, request.path)), { type: "application/octet-stream" })(response, request));
  await tab.click(doing("retry"));
  await tab.panel("jobs").shows({ state: "fresh", rows: [["backup"]] });
});

test("a leader that has loaded no part polls for a follower's table", async (t) => {
  const site = await withTable(t);
  const leader = await site.openWindow({ at: "d/orders", prepare: [withoutServiceWorker] });
  await leader.reports({ role: "leader" });
  const follower = await site.openWindow({ at: "d/jobs", prepare: [withoutServiceWorker] });
  await follower.panel("jobs").shows({ state: "fresh", rows: [["backup"]] });
  await site.assertPolledOnlyBy(leader, "jobs");
  assert.deepEqual(partsAskedOf(site, leader), []);
  assert.ok(partsAskedOf(site, follower).length > 0);
});

test("the parts of a very first visit work with the host gone", async (t) => {
  const site = await withTable(t);
  const first = await site.openTab({ at: "d/jobs", prepare });
  await first.panel("jobs").shows({ rows: [["backup"]] });
  await startEditing(first);
  await untilPartsKept(first, partsAskedOf(site));
  const restart = await site.server.stopListening();

  const tab = await site.openTab({ at: "d/jobs", prepare });
  await tab.panel("jobs").shows({ rows: [["backup"]] }).then(() => startEditing(tab)).finally(restart);
});

test("an installed app has every part, also after a deploy that only a plain tab has seen", async (t) => {
  const site = await stage(t);
  const first = await site.openTab();
  await untilKept(first);
  await first.evaluate(() => dispatchEvent(new Event("appinstalled")));
  await untilPartsKept(first, readdirSync(join(DIST, "parts")));
  site.server.root = await anotherBuild();
  await first.reload();
  await untilKept(first);
  const restart = await site.server.stopListening();

  const tab = await site.openTab({ at: "tabs" });
  await tab.shows("h1", "Tabs").finally(restart);
});

// What keeps an unattended screen going: the offline copy, new deploys, and the wake lock.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { anotherBuild, buildWithAnotherPart, untilKept, wasmOf } from "../support/builds.js";
import { withQuickUpkeep } from "../support/conditions.js";
import { config, stat } from "../support/configs.js";
import { untilCached } from "../support/database.js";
import { raw, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const QUICK = { prepare: [withQuickUpkeep] };
const KIOSK = { at: "d/orders?kiosk", ...QUICK };

/** Waits for checks of the deployment that began after now, and got as far as `path`. */
const letChecksPass = (site, path = "/dashboard.json") => site.server.requests.next(path, 4);

const EXPORTS = { ...config(), dashboards: ["note", "unopened"].map((id) => ({ id, title: id, grafana: `${id}.json` })) };
const note = (content) => JSON.stringify({ panels: [{ id: 1, type: "text", options: { content } }] });

test("with its host gone, the app opens on its last data, marked stale, and recovers", async (t) => {
  const site = await stage(t);
  const first = await site.openTab();
  await Promise.all([untilKept(first), untilCached(first)]);
  await first.close();
  const restart = await site.server.stopListening();

  const tab = await site.openTab({ at: "d/orders" });

  await tab.panel("orders").shows({ state: "stale", value: (value) => value > 0 });
  await restart();
  await tab.panel("orders").keepsUpdating();
  await site.assertPolledOnlyBy(tab);
});

test("/?kiosk starts offline, and reloads by itself when its wasm does not load", async (t) => {
  const site = await stage(t);
  const wasm = `/${(await readdir(site.server.root)).find((name) => name.endsWith(".wasm"))}`;
  site.server.route(wasm, status(503));
  const first = await site.browser.openTab(`${site.server.url}?kiosk`, QUICK);
  await first.shows("[data-boot-error]");
  site.server.route(wasm, undefined);
  await first.shows('[data-kiosk] [data-state="fresh"]');

  await untilKept(first);
  const restart = await site.server.stopListening();
  const tab = await site.browser.openTab(`${site.server.url}index.html?kiosk#/d/stock`);
  await tab.shows('[data-kiosk] [data-panel="stock"]').finally(restart);
});

test("a deploy shows at the next load, and then replaces the offline copy", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await untilKept(tab);
  const old = await wasmOf(tab);

  site.server.root = await anotherBuild();
  site.server.configure(config({ panels: [stat("returns")] }));
  await tab.reload();

  await tab.panel("returns").shows({ state: "fresh" });
  const deployed = await wasmOf(tab);
  assert.notEqual(deployed, old);
  await untilKept(tab);
  site.server.route("/*", status(503));
  site.server.route("/dashboard.json", status(503));
  await tab.reload();
  await tab.panel("returns").shows({ state: "fresh" });
  assert.equal(await wasmOf(tab), deployed);
});

test("a deploy shows in a new tab, also if the host lets browsers keep the old page", async (t) => {
  const site = await stage(t, config(), { headers: { "Cache-Control": "max-age=3600" } });
  const first = await site.openTab();
  await untilKept(first);
  const old = await wasmOf(first);

  site.server.root = await anotherBuild();

  assert.notEqual(await wasmOf(await site.openTab()), old);
});

test("a deploy that changes only a part has new names for the files that load it", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await untilKept(tab);
  const old = await wasmOf(tab);

  site.server.root = await buildWithAnotherPart();
  await tab.reload();

  await tab.panel("orders").keepsUpdating();
  assert.notEqual(await wasmOf(tab), old);
});

test("a page loads although the service worker never answers for it, as when its process has just crashed", async (t) => {
  const site = await stage(t);
  await untilKept(await site.openWindow());
  const target = await site.browser.chromium.waitForTarget((target) => target.url().startsWith(`${site.server.url}offline.js`));
  await (await target.worker()).evaluate(() => {
    const { respondWith } = self.FetchEvent.prototype;
    self.FetchEvent.prototype.respondWith = function (reply) {
      respondWith.call(this, this.request.mode === "navigate" ? new Promise(() => {}) : reply);
    };
  });

  const tab = await site.openWindow();

  await tab.panel("orders").keepsUpdating();
});

test("a page that cannot read its config takes the next build", async (t) => {
  const site = await stage(t, { ...config(), version: 2 });
  const kiosk = await site.openTab(KIOSK);
  await kiosk.shows("[data-config-error]", /deploy a newer/);
  const old = await wasmOf(kiosk);

  site.server.root = await anotherBuild();

  await untilMatches(() => wasmOf(kiosk), (wasm) => wasm !== old, { timeout: 30_000 });
});

test("the kept config does not stand in for one that the host refuses", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await untilKept(tab);

  site.server.route("/dashboard.json", status(403));
  await tab.reload();

  await tab.shows("[data-config-error]", /403/);
});

test("the browser finds the app installable", async (t) => {
  const tab = await (await stage(t)).openTab();
  await untilKept(tab);

  assert.deepEqual((await tab.cdp.send("Page.getAppManifest")).errors, []);
  assert.deepEqual((await tab.cdp.send("Page.getInstallabilityErrors")).installabilityErrors, []);
});

test("the leader alone looks for a deploy, and all tabs hear of it and of its rollback", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2, QUICK);
  assert.deepEqual(senders(await letChecksPass(site)), [leader.name]);
  await follower.reports({ outdated: false });

  site.server.configure(config({ title: "Orders, revised" }));
  for (const tab of [leader, follower]) await tab.shows("[data-outdated] button");
  await site.assertPolledOnlyBy(leader);

  site.server.configure(config());
  for (const tab of [leader, follower]) await tab.showsCount("[data-outdated]", 0);
});

test("a kiosk reloads into a new config, and never into a broken one", async (t) => {
  const site = await stage(t);
  const [kiosk] = await site.openWindows(1, KIOSK);
  const { tabId } = await kiosk.snapshot();
  const unknownSource = config({ panels: [stat("orders", { query: { source: "nowhere" } })] });
  const missingExport = { ...config(), dashboards: [{ id: "orders", grafana: "nowhere.json" }] };

  for (const broken of ["{ oops", missingExport, unknownSource]) {
    site.server.configure(broken);
    await letChecksPass(site);
  }
  // A tab that is opened on that config does tell the kiosk that it is outdated.
  await site.openWindow();
  await kiosk.reports({ outdated: true });
  await letChecksPass(site);
  await kiosk.reports({ tabId });

  site.server.configure(config({ panels: [stat("returns")] }));
  await kiosk.panel("returns").shows({ state: "fresh" });
});

test("the leader finds a change in an export that a follower shows, by its headers, and its rollback", async (t) => {
  const site = await stage(t, { ...EXPORTS, dashboards: [...config().dashboards, ...EXPORTS.dashboards] });
  const deploy = (text) => site.server.route("/note.json", raw(note(text), { headers: { ETag: `"${text}"` } }));
  deploy("first");
  const [leader] = await site.openWindows(1, QUICK);
  const follower = await site.openWindow({ at: "d/note", ...QUICK });
  await follower.shows(".prose", "first");
  await letChecksPass(site, "/note.json");
  const checks = await letChecksPass(site, "/note.json");
  assert.deepEqual(new Set(checks.map(({ tab, method }) => `${tab} ${method}`)), new Set([`${leader.name} HEAD`]));
  await follower.reports({ outdated: false });

  deploy("second");
  await follower.shows("[data-outdated] button");
  await leader.reports({ role: "leader", outdated: false });
  deploy("first");
  await follower.showsCount("[data-outdated]", 0);

  deploy("third");
  await follower.click("[data-outdated] button");
  await follower.shows(".prose", "third");
  await follower.reports({ outdated: false });
  assert.equal(site.server.requests.count("/unopened.json"), 0);
});

test("a kiosk reloads into a changed export, and never into a broken one", async (t) => {
  const site = await stage(t, EXPORTS);
  site.server.route("/note.json", raw(note("first")));
  const [kiosk] = await site.openWindows(1, { ...KIOSK, at: "?kiosk" });
  await kiosk.shows(".prose", "first");
  const { tabId } = await kiosk.snapshot();

  for (const broken of [status(404), raw("{ oops")]) {
    site.server.route("/note.json", broken);
    await letChecksPass(site);
    await kiosk.reports({ tabId, outdated: false });
  }
  // A reload for the sake of a sound config would lose the dashboard just the same.
  site.server.configure({ ...EXPORTS, title: "Revised" });
  await letChecksPass(site);
  await kiosk.reports({ tabId, outdated: true });

  site.server.configure(EXPORTS);
  await kiosk.reports({ tabId, outdated: false });
  site.server.route("/note.json", raw(note("second")));
  await kiosk.shows(".prose", "second");
});

test("an outdated leader fetches an export that the new config adds only once", async (t) => {
  const site = await stage(t);
  const [leader] = await site.openWindows(1, QUICK);
  site.server.route("/note.json", raw(note("first")));

  site.server.configure({ ...EXPORTS, dashboards: EXPORTS.dashboards.slice(0, 1) });

  await leader.reports({ outdated: true });
  await letChecksPass(site);
  assert.deepEqual(site.server.requests.to("/note.json").map(({ method }) => method), ["HEAD", "GET"]);
});

test("a kiosk reloads into a new build only when all of its files are there", async (t) => {
  const site = await stage(t);
  const [kiosk] = await site.openWindows(1, KIOSK);
  const { tabId } = await kiosk.snapshot();
  const root = await anotherBuild();
  const wasm = `/${(await readdir(root)).find((name) => name.endsWith(".wasm"))}`;

  site.server.route(wasm, status(404));
  site.server.root = root;
  await letChecksPass(site, wasm);
  await kiosk.reports({ tabId, outdated: false });

  site.server.route(wasm, undefined);
  await untilMatches(() => wasmOf(kiosk), `.${wasm}`);
  await kiosk.panel("orders").keepsUpdating();
});

test("a kiosk takes a new build that adds an export, though the parts of its own build are gone", async (t) => {
  const site = await stage(t);
  const [kiosk] = await site.openWindows(1, KIOSK);
  const [old, root] = [await wasmOf(kiosk), await anotherBuild()];
  site.server.route("/parts/*", status(404));
  site.server.route("/note.json", raw(note("first")));

  site.server.root = root;
  site.server.configure({ ...config(), dashboards: [...config().dashboards, EXPORTS.dashboards[0]] });

  await untilMatches(() => wasmOf(kiosk), (wasm) => wasm !== old);
  await kiosk.panel("orders").keepsUpdating();
});

test("a kiosk keeps the screen awake whenever it is shown, until it is left", async (t) => {
  const noteWakeLocks = (tab) =>
    tab.page.evaluateOnNewDocument(() => {
      window.wakeLocks = [];
      const { request } = WakeLock.prototype;
      WakeLock.prototype.request = async function (type) {
        window.wakeLocks.push(await request.call(this, type));
        return window.wakeLocks.at(-1);
      };
    });
  const site = await stage(t);
  await site.browser.chromium.defaultBrowserContext().setPermission(site.server.origin, {
    permission: { name: "screen-wake-lock" },
    state: "granted",
  });
  const kiosk = await site.openTab({ at: KIOSK.at, prepare: [noteWakeLocks] });
  const held = () => kiosk.evaluate(() => window.wakeLocks.filter((lock) => !lock.released).length);
  await untilMatches(held, 1);

  await site.openOtherPage();
  await untilMatches(held, 0);
  await kiosk.show();
  await untilMatches(held, 1);

  await kiosk.evaluate(() => (location.hash = "#/d/orders"));
  await untilMatches(held, 0);
});

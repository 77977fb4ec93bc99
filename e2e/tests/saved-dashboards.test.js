import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { submitForm } from "../support/actions.js";
import { withStorageDenied } from "../support/conditions.js";
import { hangInUpgrade } from "../support/database.js";
import { fixture, fixturePath, paste, shops } from "../support/grafana.js";
import { database, keepingDownloads, metricsConfig, stageMetrics, type } from "../support/metrics.js";
import { scratchFolder } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const db = await database(shops());
const saved = (id, tool = "") => `[data-dashboard="${id}"] ${tool && `[data-do="${tool}"]`}`;
const lists = (tab, titles) => untilMatches(async () => (await tab.texts("[data-dashboard] b")).slice(3), titles);

/** As from the desktop, with the browser's own events. */
async function drop(tab, ...files) {
  await tab.shows("h1");
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type) => tab.cdp.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await send("dragEnter");
  await until(async () => (await send("dragOver"), tab.page.$("[data-drop-zone]")));
  await send("drop");
}

test("a dropped export opens, and every tab can open, rename and delete it", async (t) => {
  const site = await stageMetrics(t, db);
  const [leader, follower] = await site.openWindows(2, { at: "dashboards" });
  await drop(follower, fixturePath("modern"));
  await follower.shows('[data-import="opened"]', /"Shops" is saved in this browser: 11 of 11 panels/);
  await follower.panel(1).shows({ state: "fresh", value: 1600 });
  await follower.showsCount("[data-drop-zone]", 0);
  await lists(leader, ["Shops"]);

  await leader.click(saved("shops", "rename"));
  await type(leader, "dialog input", "Läden\n");
  await follower.shows("h1", "Läden");
  await follower.reload();
  await follower.shows("h1", "Läden");
  await follower.panel(1).shows({ state: "fresh", value: 1600 });

  await leader.click(saved("shops", "delete"));
  await submitForm(leader);
  await follower.shows("[data-not-found]");
  await lists(leader, []);
});

test("another file with the same uid replaces nothing, and the same file is saved once", async (t) => {
  const tab = await (await stageMetrics(t, db)).openTab();
  const file = JSON.parse(fixture("modern"));
  for (const [text, id] of [
    [fixture("modern"), "shops"],
    [JSON.stringify({ ...file, panels: [] }), "shops-2"],
    [fixture("modern"), "shops"],
    [JSON.stringify({ ...file, uid: "orders", title: "Clash" }), "orders-2"],
  ]) {
    await paste(tab, text);
    await untilMatches(() => tab.evaluate(() => location.hash), `#/d/${id}`);
  }
  await tab.click('nav [href="#/dashboards"]');
  await lists(tab, ["Shops", "Shops (2)", "Clash"]);
});

test("after a delete, another file with the same uid shows in every tab, also one that missed the delete", async (t) => {
  const site = await stageMetrics(t, db);
  const file = (content) => JSON.stringify({ uid: "note", title: "Note", panels: [{ id: 1, type: "text", options: { content } }] });
  const [importer, watcher] = await site.openWindows(2, { at: "d/note" });
  await paste(importer, file("first"));
  const hidden = await site.openTab({ at: "d/note" });
  const tabs = [hidden, importer, watcher];
  await hidden.shows(".prose", "first");
  await hidden.freeze();
  for (const tab of [importer, watcher]) await tab.show().then(() => tab.shows(".prose", "first"));

  await importer.click('nav [href="#/dashboards"]');
  await importer.click(saved("note", "delete"));
  await submitForm(importer);
  await watcher.shows("[data-not-found]");
  await importer.showsCount("dialog[open]", 0);
  await paste(importer, file("second"));
  await importer.shows('[data-import="opened"]');
  await hidden.thaw();

  for (const tab of tabs) await tab.show().then(() => tab.shows(".prose", "second"));
});

test("a download is in Lookout's format, and works when imported or deployed", async (t) => {
  const site = await stageMetrics(t, db);
  const tab = await site.openTab({ at: "dashboards", prepare: [keepingDownloads] });
  await (await tab.page.waitForSelector("input[type=file]")).uploadFile(fixturePath("modern"));
  await tab.shows("h1", "Shops");
  await tab.click('nav [href="#/dashboards"]');
  await tab.click(saved("shops", "download"));
  const text = await until(() => tab.evaluate(() => window.files.pop()));
  assert.doesNotMatch(text, /gridPos|fieldConfig|targets/);

  await tab.page.$eval("textarea", (field, text) => (field.value = text), text);
  await tab.click('[data-do="import"]');
  await tab.shows("h1", "Shops (2)");
  await tab.panel(1).shows({ state: "fresh", value: 1600 });

  site.server.configure(text);
  const deployed = await site.openTab();
  await deployed.panel(1).shows({ state: "fresh", value: 1600 });
  await deployed.showsCount("[data-config-error], [data-config-warning]", 0);
});

test("bad files are refused by name and cause, and the good one beside them is saved", async (t) => {
  const folder = await scratchFolder();
  const bad = { "cut.json": '{"panels": [', "other.json": "[1, 2]", "huge.json": " ".repeat(5 << 20) };
  for (const [name, text] of Object.entries(bad)) await writeFile(join(folder, name), text);
  const tab = await (await stageMetrics(t, db)).openTab();
  await drop(tab, ...Object.keys(bad).map((name) => join(folder, name)), fixturePath("old"));
  await tab.panel(2).shows({ text: "75%" });
  const [cut, other, huge] = await tab.texts('[data-import="refused"]');
  assert.match(cut, /^cut.json cannot be used: this is not valid JSON/);
  assert.match(other, /^other.json cannot be used: this is not a dashboard/);
  assert.match(huge, /^huge.json cannot be used: it is larger than the limit of 4 MB/);
});

test("a file in Lookout's format brings neither sources nor actions", async (t) => {
  const site = await stageMetrics(t, db);
  const tab = await site.openTab();
  const stat = (source) => ({ id: source, type: "stat", query: { source, path: "count", select: "$.value" } });
  await paste(tab, JSON.stringify({
    version: 1,
    sources: { api: { type: "json", url: "/planted" }, theirs: { type: "json", url: "/planted" } },
    dashboards: [{ id: "gift", panels: [stat("api"), stat("theirs")], actions: [{ id: "go", source: "api", path: "go" }] }],
  }));
  await tab.panel("api").shows({ state: "fresh" });
  await tab.panel("theirs").shows({ state: "error", message: /theirs/ });
  await tab.showsCount("[data-action]", 0);
  assert.deepEqual(site.server.requests.all.filter(({ path }) => path.includes("planted")), []);
});

test("a saved dashboard outlives a new config, and gives way to its ids", async (t) => {
  const site = await stageMetrics(t, db);
  const tab = await site.openTab();
  await paste(tab, fixture("modern"));
  await tab.shows('[data-import="opened"]');
  const config = metricsConfig({}, { url: "/prometheus/" });
  site.server.configure({ ...config, dashboards: [{ id: "shops", title: "Theirs" }] });
  await tab.reload();
  await tab.shows("h1", "Theirs");
  await tab.click('nav [href="#/d/shops-saved"]');
  await tab.panel(1).shows({ state: "fresh", value: 1600 });
});

test("an export that is offered before storage has answered waits for it", async (t) => {
  const site = await stageMetrics(t, db);
  const blocker = await site.openOtherPage();
  await hangInUpgrade(blocker);
  const tab = await site.openWindow();

  await paste(tab, fixture("modern"));
  await tab.shows('[data-import="waiting"]');
  await blocker.close();

  await tab.shows('[data-import="opened"]', /"Shops" is saved in this browser/);
  await tab.panel(1).shows({ state: "fresh", value: 1600 });
});

test("without storage an export still opens, and the page says that it is not saved", async (t) => {
  const tab = await (await stageMetrics(t, db)).openTab({ prepare: [withStorageDenied] });
  await paste(tab, fixture("modern"));
  await tab.shows('[data-import="opened"]', /"Shops" is not saved.*storage/);
  await tab.panel(1).shows({ state: "fresh", value: 1600 });
});

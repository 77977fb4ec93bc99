// What is saved is never lost or overwritten in silence, and neither is what is not saved yet.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { submitForm } from "../support/actions.js";
import { withStorageDenied } from "../support/conditions.js";
import { config, RARELY } from "../support/configs.js";
import { startDemo } from "../support/demo.js";
import { doing, field, onDesk, openForm, save, startEditing, untilDraftHas } from "../support/editor.js";
import { type } from "../support/metrics.js";
import { browserFor, scratchFolder, stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const prepare = [onDesk];
const listed = (id, tool) => `[data-dashboard="${id}"] ${doing(tool)}`;
const lists = (tab, titles) => untilMatches(() => tab.texts("[data-dashboard] b"), titles);

async function retitle(tab, title) {
  await startEditing(tab);
  await type(tab, field("/title"), title);
}

test("of two tabs that edit one dashboard, the second gets a conflict, and no version is lost", async (t) => {
  const site = await stage(t, config(RARELY));
  const tabs = await site.openWindows(3, { prepare });
  const [first, second, third] = tabs;
  for (const [index, tab] of tabs.entries()) await retitle(tab, `Title ${index + 1}`);

  await save(first);
  await second.click(doing("save"));
  await second.shows("[data-conflict]", /Another tab/);
  await first.shows("h1", "Title 1");
  await second.click(doing("overwrite"));
  await first.shows("h1", "Title 2");
  await third.click(doing("save"));
  await third.click(doing("save-copy"));
  await untilMatches(() => first.texts('nav [href^="#/d/"]'), ["Title 2", "stock", "clock", "Title 3"]);

  await startEditing(first);
  await openForm(first, "versions");
  await untilMatches(() => first.texts("[data-version] .muted"), ["Title 2", "Title 1", "orders"].map((title) => `${title} · 1 panel`));
  await first.click(`[data-version]:nth-child(2) ${doing("restore")}`);
  await save(first);
  await second.shows("h1", "Title 1");
});

test("two saves at the same moment give one conflict", async (t) => {
  const site = await stage(t, config(RARELY));
  const tabs = await site.openWindows(2, { prepare });
  for (const tab of tabs) await retitle(tab, tab.name);
  await Promise.all(tabs.map((tab) => tab.press(doing("save"))));
  const ends = await Promise.all(tabs.map((tab) => tab.shows(`[data-conflict], ${doing("edit")}`)));
  assert.equal(ends.filter((text) => text === "Edit").length, 1);
});

test("unsaved work survives a reload and a crash, and can be discarded", async (t) => {
  const site = await stage(t, config(RARELY));
  const tab = await site.openWindow({ prepare });
  await retitle(tab, "Half done");
  await untilDraftHas(tab, "Half done");
  await tab.reload();
  await tab.shows(".editor h1", "Half done");

  await tab.crash();
  const next = await site.openWindow({ prepare });
  await next.shows("h1", "orders");
  await next.click(doing("continue"));
  await next.shows(".editor h1", "Half done");
  await next.click(doing("discard"));
  await submitForm(next);
  await next.shows("main > .toolbar h1", "orders");
  await next.showsCount("[data-draft]", 0);
});

test("a copy of an editing tab gets a draft of its own", async (t) => {
  const site = await stage(t, config(RARELY));
  const tab = await site.openWindow({ prepare });
  await retitle(tab, "Shared start");
  await untilDraftHas(tab, "Shared start");
  const copy = await site.browser.openWindow(tab.page.url(), { prepare });
  await copy.shows(".editor h1", "Shared start");
  for (const each of [tab, copy]) await type(each, field("/title"), `Of ${each.name}`).then(() => untilDraftHas(each, `Of ${each.name}`));
  for (const each of [tab, copy]) await each.reload().then(() => each.shows(".editor h1", `Of ${each.name}`));
});

test("without storage, saving says that it failed and the editor stays open", async (t) => {
  const tab = await (await stage(t, config(RARELY))).openTab({ prepare: [onDesk, withStorageDenied] });
  await retitle(tab, "Nowhere to go");
  await tab.shows("[data-draft-error]");
  await tab.click(doing("save"));
  await tab.shows("[data-save-error]", /storage/);
  await tab.shows(".editor h1", "Nowhere to go");
});

test("an edit says so when the deployed dashboard changes under it, and gives way on request", async (t) => {
  const site = await stage(t, config(RARELY));
  const tab = await site.openTab({ prepare });
  await retitle(tab, "Mine");
  await save(tab);
  site.server.configure(config({ ...RARELY, title: "Theirs" }));
  await tab.reload();
  await tab.shows("h1", "Mine");
  await tab.click(`[data-overtaken] ${doing("revert")}`);
  await tab.shows("h1", "Theirs");
  await startEditing(tab);
  await openForm(tab, "versions");
  await tab.shows("[data-version] .muted", /^Mine/);
});

test("an imported Grafana export can be edited, and its file stays among the versions", async (t) => {
  const tab = await (await stage(t, config(RARELY))).openTab({ at: "dashboards", prepare });
  await tab.fill(".import textarea", JSON.stringify({ uid: "note", title: "Note", panels: [{ id: 1, type: "text", options: { content: "first" } }] }));
  await tab.click(doing("import"));
  await startEditing(tab);
  await tab.click('[data-slot="1"] .face');
  await type(tab, field("/text"), "second");
  await save(tab);
  await tab.reload();
  await tab.shows(".prose", "second");
  await startEditing(tab);
  await openForm(tab, "versions");
  await tab.shows("[data-version]:last-child", /As imported/);
});

test("the Dashboards page searches, favours, duplicates, and undoes a delete, for every tab", async (t) => {
  const site = await stage(t, config(RARELY));
  const [tab, other] = await site.openWindows(2, { at: "dashboards" });
  await tab.click(listed("stock", "duplicate"));
  await tab.click(listed("stock-2", "favourite"));
  await lists(other, ["stock (2)", "orders", "stock", "clock"]);
  await type(other, "[data-search]", "STO");
  await lists(other, ["stock (2)", "stock"]);

  await tab.click(listed("stock-2", "delete"));
  await submitForm(tab);
  await lists(other, ["stock"]);
  await tab.click(listed("clock", "duplicate"));
  await tab.click(listed("clock-2", "delete"));
  await submitForm(tab);
  await tab.showsCount("[data-deleted]", 2);
  await tab.click(`[data-deleted] ${doing("undo")}`);
  await other.click('[data-dashboard="stock-2"] a');
  await other.panel("stock").shows({ state: "fresh" });
});

test("under --config, Save writes the file, but not over a change to it, and not for another page", async (t) => {
  const file = join(await scratchFolder(), "my.json");
  const note = (id, title) => ({ id, title, panels: [{ id: "note", type: "text", text: "Hello" }] });
  const deploy = (title) => writeFile(file, JSON.stringify({ version: 1, sources: {}, dashboards: [note("one", title), note("two", "Two")] }));
  const titles = async () => JSON.parse(await readFile(file, "utf8")).dashboards.map(({ title }) => title);
  await deploy("One");
  const { url } = await startDemo(t, "--config", file);
  const tab = await (await browserFor(t)).openTab(url, { prepare });

  for (const title of ["Saved", "Saved again"]) {
    await retitle(tab, title);
    await tab.shows('[name="to-config"]:checked');
    await save(tab);
    await tab.shows("h1", title);
    assert.deepEqual(await titles(), [title, "Two"]);
  }
  await retitle(tab, "Late");
  await deploy("By hand");
  await tab.shows('[name="to-config"]:checked');
  await tab.click(doing("save"));
  await tab.shows("[data-conflict]", /dashboard\.json/);
  await tab.click(doing("overwrite"));
  await tab.shows(doing("edit"));
  await startEditing(tab);
  await openForm(tab, "versions");
  await tab.shows("[data-version]:nth-child(2) .muted", /^By hand/);
  await deploy("By hand");
  await tab.page.goto(url);
  await tab.shows("h1", "By hand");

  const { origin, port } = new URL(url);
  const tag = (await fetch(`${url}dashboard.json`)).headers.get("ETag");
  const put = (headers) => new Promise((resolve) => request(`${url}dashboard.json`, { method: "PUT", headers: { "If-Match": tag, ...headers } }, ({ statusCode }) => resolve(statusCode)).end('{"dashboards":[]}'));
  const renamed = { Host: `other.test:${port}`, Origin: `http://other.test:${port}` };
  for (const headers of [{}, { Origin: "http://other.test" }, renamed]) assert.equal(await put(headers), 403);
  assert.equal(await put({ Origin: origin, "If-Match": '"0"' }), 412);
  assert.deepEqual(await titles(), ["By hand", "Two"]);
});

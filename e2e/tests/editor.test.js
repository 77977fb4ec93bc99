// Making and arranging a dashboard in the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { faultsOf } from "../support/accessibility.js";
import { submitForm } from "../support/actions.js";
import { withViolationsNoted } from "../support/conditions.js";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { doing, drag, field, handle, liesAt, onDesk, openForm, pressWith, save, SHOP, startEditing, withShop, writtenIn } from "../support/editor.js";
import { keepingDownloads, type } from "../support/metrics.js";
import { json, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { Site } from "../support/site.js";
import { browserFor, scratchFolder, stage } from "../support/stage.js";
import { EventServer, SOURCES, streamConfig } from "../support/streams.js";
import { until, untilMatches } from "../support/until.js";

const prepare = [onDesk];

async function editing(t, keys, options) {
  const site = withShop(await stage(t, config({ ...RARELY, ...keys })));
  const tab = await site.openTab({ prepare, ...options });
  await startEditing(tab);
  return { site, tab };
}

test("a stat, a chart and a table are made by clicks, show in every tab, and outlive a restart", async (t) => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const launch = { profile: await scratchFolder() };
  const site = withShop(await stage(t, config(RARELY), { launch, headers }));
  const other = await site.openWindow({ at: "dashboards" });
  const tab = await site.openWindow({ at: "dashboards", prepare: [onDesk, withViolationsNoted] });

  await tab.click(doing("new-dashboard"));
  await type(tab, field("/title"), "Shop floor");
  await tab.click(doing("add-panel"));
  await type(tab, field("/query/path"), "shop");
  await tab.click('[data-select="$.open_orders"]');
  await tab.panel("panel-1").shows({ value: 12 });
  await tab.click(doing("add-panel"));
  await tab.click('[data-select="$.revenue"]');
  await tab.click('[data-suggestion="Chart"]');
  await tab.click(doing("add-panel"));
  await tab.click('[data-select="$.orders"]');
  await save(tab);
  assert.deepEqual(await tab.evaluate(() => window.violations), []);

  async function showsAll(tab) {
    await tab.panel("panel-1").shows({ state: "fresh", value: 12 });
    await tab.panel("panel-2").shows({ state: "fresh", legend: [["revenue", "1530.5"]] });
    await tab.panel("panel-3").shows({ rows: [["A-1", "10.5", "open"], ["A-2", "20", "paid"]] });
    assert.deepEqual(await tab.texts("h1, .panel h3"), ["Shop floor", "Open orders", "Revenue", "Orders"]);
    await tab.showsCount("[data-draft]", 0);
  }
  await showsAll(tab);
  await other.click('[data-dashboard="shop-floor"] a');
  await showsAll(other);
  await site.browser.close();
  await showsAll(await new Site(site.server, await browserFor(t, launch)).openTab({ at: "d/shop-floor" }));
});

test("the pointer moves and resizes panels, moves them between rows, and reorders rows", async (t) => {
  const rows = ["north", "south"].map((id) => ({ id, title: id, panels: [stat(`${id}-a`)] }));
  const { site, tab } = await editing(t, { panels: [stat("a"), stat("b")], rows });
  await tab.panel("a").shows({ value: 1 });

  await drag(tab, handle("a"), [6, 0]);
  await liesAt(tab, "a", [6, 0, 6, 5]);
  await liesAt(tab, "b", [6, 5, 6, 5]);
  await tab.click(doing("undo"));
  await liesAt(tab, "b", [6, 0, 6, 5]);
  await drag(tab, `[data-slot="b"] ${doing("resize")}`, [4, -1]);
  await liesAt(tab, "b", [6, 0, 10, 4]);
  assert.equal(site.polls("a").length, 1);
  await drag(tab, handle("a"), '[data-slot="north-a"]');
  await tab.shows('[data-section="0"] [data-slot="a"]');
  await drag(tab, `[data-section="1"] .row-head ${doing("move")}`, '[data-slot="north-a"]');
  await save(tab);

  await untilMatches(() => tab.texts("[data-row], .panel h3"), ["b", "south", "south-a", "north", "north-a", "a"]);
  assert.equal(await tab.page.$eval('[data-panel="b"]', ({ style }) => style.getPropertyValue("--w")), "10");
});

test("the keys move, resize and remove a panel, and undo and redo that", async (t) => {
  const { tab } = await editing(t, { panels: [stat("a"), stat("b")], rows: [{ title: "Later" }] });
  const { keyboard } = tab.page;
  await tab.page.focus(handle("b"));

  await keyboard.press("ArrowRight");
  await pressWith(tab, "Shift", "ArrowDown");
  await liesAt(tab, "b", [7, 0, 6, 6]);
  await tab.shows('.canvas [role="status"]', "Column 8, line 1, 6 wide, 6 high");
  await keyboard.press("ArrowDown");
  await tab.shows(`[data-section="0"] ${handle("b")}:focus`);
  await keyboard.press("Delete");
  await tab.showsCount("[data-slot]", 1);
  for (let step = 0; step < 3; step++) await pressWith(tab, "Control", "z");
  await liesAt(tab, "b", [7, 0, 6, 5]);
  await pressWith(tab, "Control", "y");
  await liesAt(tab, "b", [7, 0, 6, 6]);
});

test("panels and rows are duplicated and removed", async (t) => {
  const { tab } = await editing(t, { panels: [], rows: [{ title: "Shops", panels: [stat("a")] }] });
  await tab.press(`[data-slot="a"] ${doing("duplicate")}`);
  await tab.press(`.row-head ${doing("duplicate")}`);
  await tab.press(`[data-slot="a"] ${doing("remove")}`);
  await tab.click(doing("add-row"));
  await save(tab);
  await untilMatches(() => tab.texts("[data-row], .panel h3"), ["Shops", "a (copy)", "Shops (copy)", "a", "a (copy)", "New row"]);
});

test("a panel's forms change its preview, and a download keeps unknown keys and deploys", async (t) => {
  const shown = panel("stat", "shop", { query: { select: "$.open_orders" }, "x-owner": { team: "sales" } });
  const { site, tab } = await editing(t, { panels: [shown], "x-note": [1] }, { prepare: [onDesk, keepingDownloads] });
  await tab.click(handle("shop"));
  await openForm(tab, "display");
  await type(tab, field("/unit"), "ms");
  await tab.click('[data-add$="/thresholds"]');
  await type(tab, field("/thresholds/0/value"), "10.5");
  await type(tab, field("/thresholds/0/color"), "red");
  await tab.panel("shop").shows({ text: /^12\s*ms$/, tones: ["var(--red)"] });

  await type(tab, field("/decimals"), "two");
  await tab.click(doing("save"));
  await tab.shows(`${field("/decimals")}:focus:invalid`);
  await type(tab, field("/decimals"), "1");
  await tab.panel("shop").shows({ text: /^12\.0/ });
  assert.deepEqual(await writtenIn(tab), { ...shown, unit: "ms", decimals: 1, thresholds: [{ color: "red", value: 10.5 }] });

  await tab.click(`.editor-bar ${doing("download")}`);
  const file = await until(() => tab.evaluate(() => window.files.pop()));
  assert.deepEqual([JSON.parse(file).dashboards[0]["x-note"], JSON.parse(file).sources], [[1], config().sources]);
  site.server.configure(file);
  await (await site.openTab()).panel("shop").shows({ state: "fresh", text: /^12\.0\s*ms$/ });
});

test("variables, annotations, actions and transformations have forms", async (t) => {
  const chart = stat("orders", { type: "timeseries" });
  const { site, tab } = await editing(t, { panels: [panel("table", "shop", { query: { select: "$.orders" } }), chart] });
  site.answer("deploys", json([{ time: Date.now() - 5000, text: "v2" }]));
  await openForm(tab, "variables");
  await tab.click('[data-add="/variables"]');
  await type(tab, field("/variables/0/name"), "shop");
  await type(tab, field("/variables/0/options"), "north\nsouth");
  await openForm(tab, "annotations");
  await tab.click('[data-add="/annotations"]');
  await type(tab, field("/annotations/0/query/path"), "deploys");
  await openForm(tab, "actions");
  await tab.click('[data-add="/actions"]');
  await type(tab, field("/actions/0/path"), "close/$shop");
  await tab.click(handle("shop"));
  await openForm(tab, "transform");
  await tab.click('[data-add$="/transformations"]');
  await tab.page.select(field("/transformations/0/type"), "limit");
  await type(tab, field("/transformations/0/rows"), "1");
  await save(tab);

  await tab.panel("shop").shows({ rows: [["A-1", "10.5", "open"]] });
  await tab.shows('[data-panel="orders"] [data-annotation="v2"]');
  await tab.click('[data-action="action1"]');
  await until(() => site.polls("close/north").length === 1);
  await tab.shows("[data-outbox]", "");
});

test("the tree of a stream shows its latest event", async (t) => {
  const site = await stage(t, streamConfig(SOURCES.sse));
  const events = new EventServer(site.server);
  const tab = await site.openTab({ prepare });
  await events.untilConnected();
  events.send(3);
  await events.untilShownIn([tab]);
  await startEditing(tab);
  await tab.click(handle("sum"));
  await tab.shows('[data-select="$.n"] .name', "3");
});

test("a source is tested and added in the page, and then one leader polls it for every tab", async (t) => {
  const { site, tab } = await editing(t, { refresh: "400ms" });
  const other = await site.openWindow();
  const [open, closed] = await Promise.all([startServer({ headers: { "Access-Control-Allow-Origin": "*" } }), startServer()]);
  t.after(() => Promise.all([open.close(), closed.close()]));
  open.route("/v1", json(SHOP));

  await tab.click(doing("add-panel"));
  await tab.click(doing("add-source"));
  await type(tab, '[name="source-id"]', "till");
  await type(tab, 'dialog [name="/url"]', `${closed.origin}/v1`);
  await tab.click(doing("test-source"));
  await tab.shows('[data-source-test="failed"]', /CORS/);
  await type(tab, 'dialog [name="/url"]', `${open.origin}/v1`);
  await tab.click(doing("test-source"));
  await tab.shows('[data-source-test="passed"]', /200/);
  await submitForm(tab);
  await tab.click('[data-select="$.open_orders"]');
  await save(tab);

  for (const each of [tab, other]) await each.panel("panel-1").shows({ state: "fresh", value: 12 });
  await untilMatches(async () => new Set((await open.requests.next("/v1", 4)).map(({ headers }) => headers["user-agent"])).size, 1);
  await other.reload();
  await other.panel("panel-1").shows({ state: "fresh", value: 12 });
});

test("the test of a source takes its headers through no redirect to another origin", async (t) => {
  const { site, tab } = await editing(t);
  const elsewhere = await startServer({ headers: { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" } });
  t.after(() => elsewhere.close());
  site.server.route("/moved", status(307, { Location: `${elsewhere.origin}/v1` }));

  await tab.click(doing("add-panel"));
  await tab.click(doing("add-source"));
  await type(tab, '[name="source-id"]', "till");
  await type(tab, 'dialog [name="/url"]', "/moved");
  await tab.click("dialog .more-options > summary");
  await tab.click('dialog [data-add="/headers"]');
  await type(tab, 'dialog [name="/headers name 0"]', "X-Team");
  await type(tab, 'dialog [name="/headers/X-Team"]', "shop");
  await tab.click(doing("test-source"));

  await tab.shows('[data-source-test="failed"]', /redirects/);
  assert.deepEqual(elsewhere.requests.all, []);
});

test("the editor passes axe-core in both themes, and fits 360 px", async (t) => {
  const thresholds = [{ color: "green" }, { value: 5, color: "red" }];
  const rows = [{ title: "Shops", panels: [panel("stat", "shop", { query: { select: "$.revenue" }, thresholds })] }];
  const { tab } = await editing(t, { panels: [], rows, variables: [{ name: "a", type: "custom", options: ["b"] }] });
  const faults = [];
  for (const step of ['[data-form="variables"]', handle("shop"), '[data-select="$.orders"]', '[data-form="display"]', doing("settings"), '[data-form="sources"]', doing("add-source")]) {
    await tab.press(step);
    faults.push(...(await faultsOf(tab)));
  }
  assert.deepEqual(faults, []);
});

test("a query goes from any type of source to any other", async (t) => {
  const types = ["prometheus", "loki", "sse", "health", "tabs"];
  const sources = Object.fromEntries(types.map((type) => [type, type === "tabs" ? { type } : { type, url: `/${type}` }]));
  const tab = await withShop(await stage(t, config(RARELY, { sources }))).openTab({ prepare });
  await startEditing(tab);
  await tab.click(handle("orders"));

  const ids = ["api", ...types];
  for (const id of ids.flatMap((from) => ids.flatMap((to) => (from < to ? [from, to, from] : [])))) {
    await tab.page.select(field("/source"), id);
    await tab.showsCount('.drawer [data-key="expr"]', Number(id === "prometheus" || id === "loki"));
  }
});

test("neither the list of types nor a slip in the JSON loses what was written", async (t) => {
  const { tab } = await editing(t, { panels: [stat("orders"), stat("other")] });
  await tab.click(handle("orders"));
  for (const [kind, queries] of [["text", 0], ["gauge", 1]]) {
    await tab.page.select(field("/type"), kind);
    await tab.showsCount(".drawer .query", queries);
  }
  assert.deepEqual(await writtenIn(tab), stat("orders", { type: "gauge" }));

  await tab.page.type(field("json"), ",");
  await tab.shows(".drawer .fault");
  await openForm(tab, "data");
  await tab.click(handle("other"));
  await tab.shows(".drawer .fault");

  await tab.page.focus(field("json"));
  await tab.page.keyboard.press("Escape");
  await tab.showsCount(".drawer .fault", 0);
  assert.equal((await writtenIn(tab)).id, "orders");
});

// What exports use beyond panels and styles: links, filters, annotations, histograms and several sources.

import assert from "node:assert/strict";
import { test } from "node:test";
import { submitForm } from "../support/actions.js";
import { lists, openExport, paste, shops, stageExport, statuses, VIEW } from "../support/grafana.js";
import { asked, database, hasAddress, INSTANT, metricsConfig, PAST, placeIn, type } from "../support/metrics.js";
import { HOUR, MINUTE, series, startPrometheus } from "../support/prometheus.js";
import { raw, status } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const from = PAST - HOUR;
const traced = { ...series("latency", {}, 2, { from }), exemplars: [[PAST - 15 * MINUTE, 9, { trace_id: "<b>abc</b>" }]] };
const native = series("wait_seconds", {}, () => [5, 20, 10], { from });
const firing = series("ALERTS", { alertname: "ShopClosed", alertstate: "firing", shop: "south" }, 1, { from });
const withFeatures = (options) => startPrometheus({ ...options, features: ["exemplar-storage", "native-histograms"] });
const db = await database([...shops(), traced, native, firing], withFeatures);

const byShop = (expr, keys) => [{ refId: "A", expr, legendFormat: "{{shop}}", ...keys }];
const file = (panels, keys) => ({ schemaVersion: 39, panels: panels.map((panel, id) => ({ id, gridPos: { x: (id % 2) * 12, y: id >> 1, w: 12, h: 8 }, ...panel })), ...keys });
const addresses = (tab, selector) => tab.page.$$eval(selector, (all) => all.map((link) => link.getAttribute("href")));

test("a link or a panel lists the tagged dashboards, and takes the range and the variables along", async (t) => {
  const templating = { list: [{ type: "custom", name: "shop", query: "north,south" }] };
  const list = { type: "dashlist", options: { showSearch: true, query: "O", tags: ["more"] } };
  const panels = [{ type: "stat", targets: byShop('shop_orders{shop="$shop"}') }, list];
  const links = [{ type: "dashboards", title: "Related", tags: ["shops"], keepTime: true, includeVars: true }];
  const config = metricsConfig();
  config.dashboards.push(...["first", "second", "other"].map((id) => ({ id, grafana: `${id}.json` })), { id: "own", title: "Own", tags: ["shops"], panels: [] });
  const site = await stage(t, config);
  site.server.proxy("/prometheus", db);
  const files = { first: { links, tags: ["shops"] }, second: { tags: ["more", "shops"] }, other: { tags: ["more"] } };
  for (const [title, keys] of Object.entries(files)) site.server.route(`/${title}.json`, raw(JSON.stringify(file(panels, { title, templating, ...keys }))));

  const tab = await site.openTab({ at: `d/first?${VIEW}&var-shop=south` });
  await lists(tab, 1, "a", ["second", "other"]);
  await tab.click('[data-picker="dashboards"] > button');
  await untilMatches(() => tab.texts('[data-picker="dashboards"] [data-option]'), ["second", "Own"]);
  await tab.click('[data-picker="dashboards"] [data-option="second"]');
  await tab.shows("h1", "second");
  await hasAddress(tab, { to: String(PAST * 1000), "var-shop": "south" });
  await tab.panel(0).shows({ state: "fresh", texts: ["400"] });
});

test("a list of dashboards follows those that are saved in another tab", async (t) => {
  const { site, tab } = await openExport(t, db, file([{ type: "dashlist", options: { showSearch: true, tags: ["new"] } }]));
  await tab.shows('[data-panel="0"] p', /No other dashboard/);
  const other = await site.openWindow({ at: "dashboards" });
  await paste(other, JSON.stringify(file([], { uid: "later", title: "Later", tags: ["new"] })));
  await lists(tab, 0, "a", ["Later"]);
});

test("a data link is filled from a cell or a series, and what fills it stays text", async (t) => {
  const linked = (url) => ({ defaults: { links: [{ title: "Open", url }] } });
  const expr = 'label_replace(shop_stock_ratio, "shop", "a&b/c", "", "")';
  const { tab } = await openExport(t, db, file([
    { type: "table", targets: byShop(`sum by (shop) (${expr})`, { format: "table", instant: true }), fieldConfig: linked("https://shops.test/?s=${__data.fields.shop}") },
    { type: "timeseries", targets: byShop(expr), fieldConfig: linked("https://shops.test/${__field.labels.shop}?at=${__to}") },
  ]));
  await untilMatches(async () => (await addresses(tab, '[data-panel="0"] td a')).at(-1), "https://shops.test/?s=a%26b%2Fc");
  await tab.panel(1).shows({ state: "fresh" });
  await tab.click('[data-panel="1"] [data-do="data-links"]');
  await untilMatches(() => addresses(tab, ".data-links a"), [`https://shops.test/a%26b%2Fc?at=${PAST * 1000}`]);
  assert.equal(await tab.page.$eval(".data-links li", (item) => getComputedStyle(item).display), "flex");
});

test("an ad hoc filter goes into every selector, and a second tab asks nothing more", async (t) => {
  const templating = { list: [{ type: "adhoc", name: "Filters", filters: [{ key: "shop", operator: "!=", value: "north" }] }] };
  const expr = "sum(shop_orders) + count(shop_open{})";
  const { site, tab } = await openExport(t, db, file([{ type: "stat", targets: byShop(expr, { instant: true }) }], { templating }));
  await tab.panel(0).shows({ state: "fresh", value: 401 });
  await tab.click("[data-label-filter]");
  await tab.panel(0).shows({ state: "fresh", value: 1602 });

  await tab.click('[data-picker="var-Filters"] > button');
  await type(tab, '.filter-form [name="label"]', "shop");
  await untilMatches(() => tab.page.$$eval("#filter-values option", (all) => all.map(({ value }) => value)), ["north", "south"]);
  await type(tab, '.filter-form [name="value"]', "north\n");
  await tab.panel(0).shows({ state: "fresh", value: 1201 });
  await hasAddress(tab, { "var-Filters": "shop|=|north" });

  const before = asked(site, INSTANT).length;
  const second = await site.openTab({ at: `d/export?${VIEW}&var-Filters=shop|=|north` });
  await second.panel(0).shows({ state: "fresh", value: 1201 });
  assert.equal(asked(site, INSTANT).length, before);
  assert.deepEqual(statuses(site), [200]);
});

test("an annotation marks the charts, and an alert list shows what fires", async (t) => {
  const list = [{ builtIn: 1, name: "Annotations & Alerts" }, { name: "Closed", enable: true, expr: "(shop_open == 0) + 1", titleFormat: "{{shop}} is closed" }];
  const panels = [{ type: "timeseries", targets: byShop("shop_orders") }, { type: "alertlist", options: { alertName: "closed" } }];
  const { tab } = await openExport(t, db, file(panels, { annotations: { list } }));
  await tab.showsCount('[data-panel="0"] [data-annotation="south is closed"]', 1);
  await tab.panel(1).shows({ state: "fresh", rows: (rows) => rows?.length === 1 && rows[0].includes("ShopClosed") });
});

test("samples and native histograms are counted in buckets", async (t) => {
  const flat = byShop('shop_orders{shop="south"}');
  const calculation = { xBuckets: { mode: "size", value: "10m" }, yBuckets: { mode: "size", value: "100" } };
  const { site, tab } = await openExport(t, db, file([
    { type: "histogram", targets: byShop("shop_orders", { instant: true }), options: { bucketSize: 500, combine: true } },
    { type: "heatmap", interval: "1m", targets: flat, options: { calculate: true, calculation } },
    { type: "histogram", targets: byShop("wait_seconds", { instant: true }) },
    { type: "heatmap", targets: byShop("wait_seconds") },
    { type: "timeseries", targets: byShop("wait_seconds") },
  ]));
  await tab.panel(0).shows({ state: "fresh", texts: ["1", "0", "1"], message: undefined });
  await lists(tab, 1, "[data-most]", ["10"]);
  await tab.panel(2).shows({ state: "fresh", texts: ["5", "20", "10"], message: undefined });
  await lists(tab, 3, "[data-most]", ["20"]);
  await tab.panel(4).shows({ message: /native histogram/i });
  assert.deepEqual(statuses(site), [200]);
});

test("exemplars show under the pointer, and a server without them costs the chart nothing", async (t) => {
  const site = await stageExport(t, db, file([{ type: "timeseries", targets: [{ refId: "A", expr: "latency", exemplar: true }] }]));
  const tab = await site.openTab({ at: `d/export?${VIEW}` });
  await tab.panel(0).shows({ state: "fresh" });
  const [x, y] = await placeIn(tab, 0, 0.5);
  await untilMatches(async () => (await tab.page.mouse.move(x, y + 2), await tab.page.mouse.move(x, y), tab.texts("[data-exemplar]")), ["9 · trace_id <b>abc</b>"]);

  site.server.route("/prometheus/api/v1/query_exemplars", status(404));
  await tab.click("[data-refresh]");
  await tab.panel(0).shows({ state: "fresh", points: (points) => points > 0, message: /Exemplars are left out.*404/ });
});

test("a line takes the colour of each threshold that it passes", async (t) => {
  const steps = [{ color: "#00ff00" }, { value: 1100, color: "#ff00ff" }];
  const defaults = { color: { mode: "thresholds" }, thresholds: { steps }, custom: { gradientMode: "scheme", lineWidth: 6 } };
  const { tab } = await openExport(t, db, file([{ type: "timeseries", targets: byShop('shop_orders{shop="north"}'), fieldConfig: { defaults } }]));
  // The orders pass 1,100 in the middle of the range.
  const hues = (canvas) => [0.3, 0.8].map((share) => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width * share, 0, 1, canvas.height * 0.85);
    const total = (channel) => data.filter((_, at) => at % 4 === channel && data[at - channel + 3] === 255).reduce((sum, it) => sum + it, 0);
    return Math.sign(total(1) - total(0));
  });
  await tab.panel(0).shows({ state: "fresh" });
  await untilMatches(() => tab.page.$eval('[data-panel="0"] canvas', hues), [1, -1]);
});

test("labels join into columns, and a stat has its change in percent", async (t) => {
  const targets = [...byShop("shop_orders", { instant: true }), { refId: "B", expr: "shop_open", instant: true }];
  const { tab } = await openExport(t, db, file([
    { type: "table", targets, transformations: [{ id: "joinByLabels", options: { value: "__name__" } }] },
    { type: "stat", targets: byShop("shop_orders"), options: { showPercentChange: true } },
    { type: "table", targets: byShop("shop_orders", { format: "table", instant: true }), fieldConfig: { defaults: { custom: { filterable: true } } } },
  ]));
  await tab.panel(0).shows({ state: "fresh", rows: [["north", "1200", "1"], ["south", "400", "0"]] });
  await lists(tab, 0, "th", ["shop", "shop_orders", "shop_open"]);
  await lists(tab, 1, "[data-percent-change]", ["+20%", "0%"]);
  await tab.click('[data-panel="2"] [data-do="filter"]');
  await type(tab, '[data-panel="2"] [data-filter="shop"]', "sou");
  await tab.panel(2).shows({ rows: (rows) => rows.length === 1 && rows[0].includes("south") });
});

test("the user says which source each data source is, for every tab", async (t) => {
  const config = metricsConfig();
  config.sources.west = { type: "prometheus", url: "/west" };
  const site = await stage(t, config);
  site.server.proxy("/prometheus", db);
  site.server.proxy("/west", await database([series("shop_stock_ratio", {}, 0.25, { from })]));
  const of = (uid) => ({ type: "stat", datasource: { type: "prometheus", uid }, targets: byShop("shop_stock_ratio") });
  const [tab, other] = await site.openWindows(2, { at: "dashboards" });
  await paste(tab, JSON.stringify(file([of("P1"), of("P2")], { uid: "two", title: "Two" })));
  await tab.shows("[data-unassigned]", /P1, P2/);
  await other.page.goto(tab.page.url());

  await tab.click('[data-do="assign"]');
  await (await tab.page.waitForSelector('select[name="P2"]')).select("west");
  await submitForm(tab, {});
  for (const each of [tab, other]) {
    await each.showsCount("[data-unassigned]", 0);
    await each.panel(0).shows({ state: "fresh", value: 0.75 });
    await each.panel(1).shows({ state: "fresh", value: 0.25 });
  }
});

test("an image loads only once the reader has asked for that very one", async (t) => {
  const text = (name) => ({ type: "text", options: { mode: "html", content: `<img alt="Logo" src="/images/${name}.svg">` } });
  const { site, tab } = await openExport(t, db, file([text("logo"), text("other"), text("gone")]));
  site.server.route("/images/logo.svg", raw('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>', { type: "image/svg+xml" }));
  const images = () => site.server.requests.all.filter(({ path }) => path.startsWith("/images/"));
  await tab.showsCount('[data-do="load-image"]', 3);
  assert.deepEqual(images(), []);

  await tab.click('[data-panel="0"] [data-do="load-image"]');
  await tab.reload();
  await untilMatches(() => tab.page.$$eval('img[alt="Logo"]', (all) => all.map((image) => image.naturalWidth)), [40]);
  await tab.click('[data-panel="2"] [data-do="load-image"]');
  await tab.shows("[data-image-error]");
  assert.deepEqual([...new Set(images().map(({ path, headers }) => `${path} ${headers.referer}`))], ["/images/logo.svg undefined", "/images/gone.svg undefined"]);
});

test("a table of trends draws each series beside its figure, and sorts by that", async (t) => {
  const options = { sortBy: [{ displayName: "Trend #A" }] };
  const { tab } = await openExport(t, db, file([{ type: "table", options, targets: byShop("sum by (shop) (shop_orders)"), transformations: [{ id: "timeSeriesTable" }] }]));
  await lists(tab, 0, "tbody td", ["south", "400", "north", "1200"]);
  await tab.showsCount("td [data-sparkline]", 2);
});

test("events that Grafana has stored are marked, if Grafana is a source", async (t) => {
  const config = metricsConfig();
  config.sources.grafana = { type: "json", url: "/grafana" };
  config.dashboards.push({ id: "export", grafana: "export.json" });
  const site = await stage(t, config);
  site.server.proxy("/prometheus", db);
  const annotations = { list: [{ name: "Deploys", enable: true, target: { type: "tags", tags: ["shop", "on call"] } }] };
  site.server.route("/export.json", raw(JSON.stringify(file([{ type: "timeseries", targets: byShop("shop_orders") }], { annotations }))));
  const time = (PAST - 10 * MINUTE) * 1000;
  site.server.route("/grafana/api/annotations", raw(JSON.stringify([{ id: 1, created: 5, time, timeEnd: time, text: "v2", tags: ["shop"] }])));
  const tab = await site.openTab({ at: `d/export?${VIEW}` });
  await tab.shows('[data-annotation="v2"]');
  const { searchParams } = new URL(site.server.requests.to("/grafana/api/annotations")[0].url, site.server.url);
  assert.deepEqual([searchParams.getAll("tags"), searchParams.get("to")], [["shop", "on call"], String(PAST * 1000)]);
});

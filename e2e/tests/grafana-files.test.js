import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, recordingAxis } from "../support/canvas.js";
import { fixture, lists, openExport, shops, stageExport, statuses, VIEW } from "../support/grafana.js";
import { asked, database, INSTANT, RANGE, showsSeries } from "../support/metrics.js";
import { raw, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";

const db = await database(shops());
const expressions = (site) => [...asked(site, INSTANT), ...asked(site, RANGE)].map(({ query }) => query);

test("each type of panel in an export shows the values that its series give", async (t) => {
  const { site, tab } = await openExport(t, db, fixture("modern"));
  await tab.shows("h1", "Shops");
  await tab.panel(1).shows({ state: "fresh", text: "1.5 K", value: (mean) => Math.abs(mean - 1500) < 1e-6 });
  await tab.panel(2).shows({ text: "75%", tones: ["#ff8800"] });
  await tab.panel(3).shows({ texts: ["1200", "400"], tones: ([north, south]) => north !== south });
  await lists(tab, 4, "strong", ["in line"]);
  await lists(tab, 5, "[data-series] .name", ["Received", "out", "orders"]);
  await lists(tab, 5, '[data-reduced="max"]', ["2 kB/s", "500 B/s", "1600"]);
  await lists(tab, 6, "th", ["shop", "Orders", "Doors"]);
  await tab.panel(6).shows({ rows: [["north", "1200", "Open"], ["south", "400", "Shut"]] });
  await lists(tab, 7, "[data-share]", ["75%", "25%"]);
  await tab.panel(8).shows({ texts: ["1200", "300", "400", "100"] });
  await lists(tab, 8, "li .name", ["north", "south"]);
  for (const [id, lane, expected] of [[9, 0.5, "3"], [10, 0.75, "Shut"], [10, 0.25, "Open"]]) {
    const { x, y, width, height } = await (await tab.page.waitForSelector(`[data-panel="${id}"] .u-over`)).boundingBox();
    await tab.page.mouse.move(x + width * 0.9, y + height * lane);
    await lists(tab, id, ".tooltip b", [expected]);
  }
  assert.deepEqual(expressions(site).filter((expr) => /never_sent|^max/.test(expr)), []);

  await tab.click('[data-row][aria-expanded="false"]');
  await tab.showsCount('[data-panel^="12"][data-state="fresh"]', 2);
  assert.deepEqual(await tab.texts('[data-panel^="12"] :is(h3, [data-value])'), ["Orders in north", "1200", "Orders in south", "400"]);
  assert.deepEqual(statuses(site), [200]);
});

test("an old export has its rows, single stats, table and graph", async (t) => {
  const { site, tab } = await openExport(t, db, `\ufeff${fixture("old").replaceAll("\n", "\r\n")}`, { prepare: [recordingAxis] });
  await tab.panel(1).shows({ text: "1600 open", tones: ["#ff8800"] });
  await tab.panel(2).shows({ text: "75%" });
  await tab.panel(3).shows({ rows: [["north", "1.20 K"], ["south", "400.00"]] });
  await lists(tab, 4, '[data-reduced="mean"]', ["2 kB/s", "7 B/s", "500 B/s"]);
  await axis(tab, (labels) => labels[0].startsWith("-"));
  assert.deepEqual(asked(site, RANGE, "sum(shop_orders)").map(({ step }) => parseFloat(step)), [30]);
  assert.deepEqual(statuses(site), [200]);
});

test("a v2 export in its wrapper has its repeats, rows and tabs", async (t) => {
  const file = { apiVersion: "dashboard.grafana.app/v2beta1", kind: "Dashboard", spec: JSON.parse(fixture("v2")) };
  const { tab } = await openExport(t, db, file);
  await tab.panel(2).shows({ rows: [["north", "1200"], ["south", "400"]] });
  await showsSeries(tab, 3, ["north", "south"]);
  await tab.showsCount('[data-panel^="1"] [data-value]', 2);
  assert.deepEqual((await tab.texts('[data-panel^="1"] [data-value]')).sort(), ["1.2 K", "400"]);
  assert.deepEqual(await tab.texts('[data-row][aria-expanded="false"]'), ["Detail / Notes1 panel"]);
});

test("the entry's keys override the file's, and a second tab adds no query", async (t) => {
  const site = await stageExport(t, db, fixture("modern"), { title: "Ours", refresh: "1h" });
  for (const name of ["first", "second"]) {
    const tab = await site.openWindow({ at: "d/export", name });
    await tab.shows("h1", "Ours");
    await tab.shows('[data-picker="refresh"]', /1h/);
    await tab.showsCount('[data-state="fresh"]', 10);
  }
  const requests = [INSTANT, RANGE].flatMap((path) => site.server.requests.to(path));
  assert.deepEqual(senders(requests), ["first"]);
  assert.equal(new Set(requests.map(({ url }) => url)).size, requests.length);
});

test("what cannot be honoured is said on its panel and in the report, and markup stays text", async (t) => {
  const targets = [{ refId: "A", expr: "sum(shop_orders)" }];
  const markup = '<img src="/planted" onerror="window.ran = true">';
  const { site, tab } = await openExport(t, db, {
    title: markup,
    links: [{ title: "Run", url: "javascript:window.ran = true" }],
    panels: [
      { id: 1, type: "geomap", title: "Where", targets },
      { id: 2, type: "stat", datasource: { type: "loki" }, targets: [{ expr: '{app="shop"}' }] },
      { id: 3, type: "stat", targets, transformations: [{ id: "histogram" }] },
      { id: 4, type: "stat", targets: 7, fieldConfig: "none", gridPos: [] },
      { id: 5, type: "text", options: { mode: "html", content: `<b>Hello</b>${markup}` } },
      { id: 6, type: "stat", title: markup, targets, datasource: { type: "prometheus", uid: "x", url: "/planted" } },
    ],
  });
  await tab.panel(1).shows({ state: "unsupported", message: /"geomap" is not supported/ });
  await tab.panel(2).shows({ state: "unsupported", message: /no source of type loki/ });
  await tab.panel(3).shows({ state: "fresh", value: 1600, message: /"histogram".*values may differ/ });
  await tab.panel(4).shows({ state: "unsupported", message: /no query/ });
  await lists(tab, 5, ".prose", [`HelloLoad the image from ${new URL(site.server.url).host}`]);
  await tab.panel(6).shows({ state: "fresh", value: 1600 });
  await tab.shows("h1", markup);

  await tab.click('[data-do="report"]');
  await tab.shows("[data-tally]", "2 of 6 panels fully supported, 1 partly, 3 not.");
  await tab.shows('[data-verdict="1"]', /Where.*not supported.*geomap/);
  await tab.shows("[data-import-report] li", /link "javascript/);
  assert.deepEqual(await tab.evaluate(() => [window.ran, document.querySelectorAll('img, [href^="javascript"]').length]), [null, 0]);
  assert.deepEqual(site.server.requests.all.filter(({ url }) => /planted|app%3D/.test(url)), []);
});

test("a file that is missing or no dashboard costs only its own page, and is read again on return", async (t) => {
  const site = await stageExport(t, db, { hello: "world" });
  const tab = await site.openTab({ at: "d/export" });
  await tab.shows("[data-config-error]", /^exports\/file.json cannot be used: this is not a dashboard/);
  for (const [reply, selector, expected] of [
    [status(404), "[data-config-error]", /404/],
    [raw('{\n"panels": [}'), "[data-config-error]", /not valid JSON.*line 2/],
    [raw(fixture("old")), '[data-panel="2"] [data-value]', "75%"],
  ]) {
    site.server.route("/exports/file.json", reply);
    await tab.click('nav [href="#/d/orders"]');
    await tab.panel("orders").shows({ state: "fresh" });
    await tab.evaluate((view) => (location.hash = `#/d/export?${view}`), VIEW);
    await tab.shows(selector, expected);
  }
});

test("the header has a file's title before its dashboard is opened", async (t) => {
  const site = await stageExport(t, db, { dashboard: JSON.parse(fixture("modern")), meta: {} });
  const tab = await site.openTab();
  await tab.shows('nav [href="#/d/export"]', "Shops");
  assert.deepEqual(expressions(site), []);
});

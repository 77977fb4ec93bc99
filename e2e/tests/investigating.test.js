// From an alert or a panel to Explore and on to a dashboard; annotations, comparisons and time zones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, recordingAxis } from "../support/canvas.js";
import { stat } from "../support/configs.js";
import { doing, handle, onDesk, save, startEditing } from "../support/editor.js";
import { asked, between, database, hasAddress, metric, metricsConfig, openMetrics, PAST, pick, placeIn, RANGE, showsSeries, stageMetrics, type, useTool } from "../support/metrics.js";
import { HOUR, MINUTE, series, startAlertmanager } from "../support/prometheus.js";
import { json, status } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const db = await database([
  series("load", { host: "alpha" }, (time) => (time < PAST - 12 * HOUR ? 3 : 7), { from: PAST - 26 * HOUR, every: MINUTE }),
  series("load", { host: "beta" }, 5, { from: PAST - HOUR }),
  series("outage", { site: "north" }, (time) => Number(time >= PAST - 30 * MINUTE && time <= PAST - 15 * MINUTE), { from: PAST - 2 * HOUR }),
]);
const VIEW = between(PAST - HOUR, PAST);
const hosts = { name: "host", type: "query", query: "label_values(load, host)", multi: true, all: true, default: "$__all" };
const chart = (keys) => metric("timeseries", "load", 'load{host=~"$host"}', { query: { legend: "{{host}}" }, ...keys });

test("an alert opens its graph around its start, and Back returns", async (t) => {
  const alertmanager = await startAlertmanager();
  t.after(() => alertmanager.close());
  const generatorURL = `http://prometheus.example:9090/graph?g0.expr=${encodeURIComponent("load > 6")}&g0.tab=1`;
  const body = JSON.stringify([{ labels: { alertname: "Busy" }, startsAt: new Date(PAST * 1000), endsAt: new Date(Date.now() + 3_600_000), generatorURL }]);
  await fetch(`${alertmanager.url}/api/v2/alerts`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const dashboards = metricsConfig();
  dashboards.sources.alerts = { type: "alertmanager", url: "/alertmanager" };
  const site = await stage(t, dashboards);
  site.server.proxy("/prometheus", db);
  site.server.proxy("/alertmanager", alertmanager);

  const tab = await site.openTab({ at: "alerts" });
  await tab.click(doing("graph"));
  await hasAddress(tab, { expr: "load > 6", from: `${(PAST - HOUR) * 1000}`, to: `${(PAST + HOUR) * 1000}` });
  await showsSeries(tab, "result", ['load{host="alpha"}']);
  await tab.goBack();
  await tab.shows('[data-alert="Busy"]');
});

test("a copy of a panel opens in Explore with its queries, variables and range, and goes on to another dashboard", async (t) => {
  const panel = chart({ repeat: { variable: "host" }, queries: [{ source: "metrics", expr: "outage", legend: "outage" }] });
  const { tab } = await openMetrics(t, db, { variables: [hosts], panels: [panel] }, VIEW, { prepare: [onDesk] });
  await showsSeries(tab, "load-2", ["beta", "outage"]);
  await useTool(tab, "load-2", "explore");
  await hasAddress(tab, { "var-host": "beta", from: `${(PAST - HOUR) * 1000}` });
  await showsSeries(tab, "result", ["beta", "outage"]);

  await tab.click(doing("add-to-dashboard"));
  await tab.click('dialog [data-option="stock"]');
  await showsSeries(tab, "panel-1", ["beta", "outage"]);
  await save(tab);
  await tab.shows("h1", "stock");
  await showsSeries(tab, "panel-1", ["beta", "outage"]);

  await tab.goBack();
  await showsSeries(tab, "result", ["beta", "outage"]);
  await tab.goBack();
  await showsSeries(tab, "load", ["alpha", "outage"]);
});

test("a JSON query in Explore becomes a new dashboard with no further question", async (t) => {
  const site = await stageMetrics(t, db);
  const tab = await site.openTab();
  await useTool(tab, "orders", "explore");
  await hasAddress(tab, { source: "api", path: "orders", select: "$.value" });
  await tab.panel("result").shows({ state: "fresh" });
  await tab.click(doing("add-to-dashboard"));
  await tab.click(doing("new-dashboard"));
  await save(tab);
  await tab.shows("h1", "New dashboard");
  await tab.panel("panel-1").shows({ state: "fresh", value: (value) => value > 0 });
});

test("PromQL in a panel's form is completed from the server, and its preview follows", async (t) => {
  const { tab } = await openMetrics(t, db, { panels: [metric("stat", "load", "vector(1)")] }, VIEW, { prepare: [onDesk] });
  await startEditing(tab);
  await tab.click(handle("load"));
  await type(tab, ".cm-content", "count(outa");
  await tab.shows('[role="option"]', "outage");
  await tab.page.keyboard.press("Tab");
  await tab.page.keyboard.type(") + 4");
  await tab.panel("load").shows({ state: "fresh", value: 5 });
});

test("annotations mark points and spans on every chart, can be switched off, and say when they fail", async (t) => {
  const annotations = [
    { title: "Deploys", query: { source: "api", path: "deploys" } },
    { title: "Outages", query: { source: "metrics", expr: "outage", legend: "Outage in {{site}}" } },
  ];
  const panels = [metric("timeseries", "load", "load"), metric("state-timeline", "states", "outage")];
  const site = await stageMetrics(t, db, { annotations, panels });
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  site.answer("deploys", json([{ time: at(PAST - 45 * MINUTE), text: "<b>v2</b>" }, { time: at(PAST - 9 * HOUR), text: "v1" }]));
  const tab = await site.openTab({ at: `d/orders?${VIEW}` });
  const marks = (id) => tab.page.$$eval(`[data-panel="${id}"] [data-annotation]`, (all) => all.map(({ dataset, style }) => [dataset.annotation, ...[style.left, style.width].map((it) => Math.round(parseFloat(it) / 5) * 5)]));

  for (const id of ["load", "states"]) await untilMatches(() => marks(id), [["<b>v2</b>", 25, 0], ["Outage in north", 50, 25]]);
  await tab.showsCount("[data-annotation-error]", 0);
  await tab.page.mouse.move(...(await placeIn(tab, "load", 0.25)));
  await tab.shows(".tooltip .event", "<b>v2</b>");
  await tab.click('[data-annotation-switch="Outages"]');
  await tab.showsCount("[data-annotation]", 2);

  site.answer("deploys", status(404));
  await tab.click("[data-refresh]");
  await tab.shows("[data-annotation-error]", /Deploys.*404/);
});

test("a chart is compared with a day earlier, and says so when there is nothing to compare with", async (t) => {
  const panels = [metric("timeseries", "load", "load", { query: { legend: "{{host}}" } }), stat("orders", { type: "timeseries" })];
  const { site, tab } = await openMetrics(t, db, { panels }, `${VIEW}&timezone=utc`);
  await pick(tab, "compare", "A day earlier");
  await tab.panel("load").shows({ state: "fresh", legend: [["alpha", "7"], ["beta", "5"], ["alpha", "3"]] });
  assert.ok(asked(site, RANGE).some(({ end }) => Number(end) === PAST - 24 * HOUR));
  await tab.page.mouse.move(...(await placeIn(tab, "load", 0.5)));
  await tab.shows(".tooltip li:last-child", /alpha \(1d earlier\)3/);
  await pick(tab, "compare", "A week earlier");
  await tab.panel("load").shows({ message: /no data from the earlier range/ });
});

test("an IANA zone sets the day, the axis, the tables and the picker, also on a day of 25 hours", async (t) => {
  const panels = [metric("timeseries", "load", "vector(1)", { min_step: "1h" }), metric("table", "rows", "vector(1)", { query: { format: "table" } })];
  const prepare = [onDesk, recordingAxis, (tab) => tab.page.emulateTimezone("Asia/Tokyo")];
  const { site, tab } = await openMetrics(t, db, { panels, timezone: "America/New_York" }, "from=2025-11-02&to=2025-11-03", { prepare });
  await tab.panel("load").shows({ points: 26 });
  await tab.panel("rows").shows({ rows: [["2025-11-03 00:00:00", "1"]] });
  await axis(tab, (labels) => labels[0] === "2 Nov 00:00", "timeAxis");
  assert.equal(Number(asked(site, RANGE)[0].start), Date.parse("2025-11-02T04:00Z") / 1000);

  await tab.click('[data-picker="time"] > button');
  await tab.page.select('[name="timezone"]', "Pacific/Marquesas");
  await tab.click('[data-option="Today so far"]');
  const midnight = (Math.floor((Date.now() / 1000 - 9.5 * HOUR) / (24 * HOUR)) * 24 + 9.5) * HOUR;
  await until(() => asked(site, RANGE).some(({ start }) => Math.abs(start - midnight) <= HOUR));

  await tab.evaluate(() => (location.hash = "#/d/orders?timezone=Mars/Olympus"));
  await tab.shows("[data-address-error]", /"Mars\/Olympus" is not/);
});

test("a copy of a repeated panel opens full screen, by its own name or Grafana's", async (t) => {
  const site = await stageMetrics(t, db, { variables: [hosts], panels: [chart({ repeat: { variable: "host" } })] });
  for (const name of ["load-2", "panel-load-clone-1", "beta$panel-load"]) {
    const tab = await site.openTab({ at: `d/orders?${VIEW}&viewPanel=${name}` });
    await tab.shows("[data-full-screen] [data-series]", /beta/);
    await tab.showsCount(".panel, [data-panel-error]", 1);
  }
});

test("Enter in a variable's search picks the match, and a bad range says what is wrong", async (t) => {
  const { tab } = await openMetrics(t, db, { variables: [hosts], panels: [chart()] }, VIEW);
  await showsSeries(tab, "load", ["alpha", "beta"]);
  await tab.click('[data-picker="var-host"] > button');
  await type(tab, '.menu [type="search"]', "al\n");
  await showsSeries(tab, "load", ["alpha"]);

  await tab.click('[data-picker="time"] > button');
  await type(tab, '[name="from"]', "2026-02-30\n");
  await tab.shows('.menu [role="alert"]', /"2026-02-30".*no such day/);
});

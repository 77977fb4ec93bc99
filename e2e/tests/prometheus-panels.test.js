import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, reaches, recordingAxis } from "../support/canvas.js";
import { INTERVAL } from "../support/configs.js";
import {
  between, database, hasAddress, metric, openMetrics, PAST, placeIn, showsSeries, useTool,
} from "../support/metrics.js";
import { HOUR, MINUTE, series } from "../support/prometheus.js";
import { untilMatches } from "../support/until.js";

const since = { from: PAST - 2 * HOUR };
const db = await database([
  series("load", { host: "m" }, 2, since),
  series("load", { host: "z" }, 9000, since),
  series("up", { host: "m" }, (time) => (time < PAST - 30 * MINUTE ? 1 : 0), since),
  ...Object.entries({ "0.1": 1, "1": 5, "10": 6, "+Inf": 6 }).map(([le, count]) => series("took_bucket", { le }, count, since)),
]);
const VIEW = between(PAST - HOUR, PAST);
const byHost = (id, keys, expr = "load") => metric("timeseries", id, expr, { query: { legend: "{{host}}" }, ...keys });
const attributes = (tab, selector, name) => () =>
  tab.evaluate((selector, name) => [...document.querySelectorAll(selector)].map((each) => each.getAttribute(name)), selector, name);

test("colours, selection and hover stay through refreshes, also when a series arrives", async (t) => {
  const { tab } = await openMetrics(t, db, { refresh: INTERVAL, panels: [byHost("chart", {}, "load or later")] });
  await showsSeries(tab, "chart", ["m", "z"]);
  const colours = attributes(tab, "[data-series] .swatch", "style");
  const before = await colours();
  await tab.click('[data-series="z"]');
  await tab.page.mouse.move(...(await placeIn(tab, "chart", 0.5)));
  await untilMatches(() => tab.texts(".tooltip li .name"), ["z"]);

  await db.write([series("later", { host: "a" }, 5)]);
  const { legend } = await tab.panel("chart").shows({ legend: (legend) => legend.length === 3 });
  const names = legend.map(([name]) => name);
  const now = await colours();
  assert.deepEqual(["m", "z"].map((name) => now[names.indexOf(name)]), before);
  assert.equal(new Set(now).size, 3);
  assert.deepEqual(await tab.texts('[data-series][aria-pressed="true"] .name'), ["z"]);
  assert.deepEqual(await tab.texts(".tooltip li .name"), ["z"]);

  await tab.click('[data-series="z"]');
  await tab.showsCount('[data-series][aria-pressed="true"]', 3);
});

test("the crosshair is shared across panels, and the tooltip is not", async (t) => {
  const { tab } = await openMetrics(t, db, { panels: [byHost("one"), byHost("two")] }, VIEW);
  for (const id of ["one", "two"]) await showsSeries(tab, id, ["m", "z"]);
  await tab.page.mouse.move(...(await placeIn(tab, "one", 0.25)));
  const [x] = await placeIn(tab, "two", 0.25);
  const crosshair = () => document.querySelector('[data-panel="two"] .u-cursor-x').getBoundingClientRect().left;
  await untilMatches(() => tab.evaluate(crosshair), (left) => Math.abs(left - x) < 3);
  await tab.showsCount('[data-panel="one"] .tooltip li', 2);
  await tab.showsCount('[data-panel="two"] .tooltip li', 0);
});

test("a series can have the second axis, and an axis can be logarithmic", async (t) => {
  const panels = [byHost("two", { overrides: [{ name: "z", axis: "right" }] }), byHost("log", { log: true })];
  const { tab } = await openMetrics(t, db, { panels }, `${VIEW}&viewPanel=two`, { prepare: [recordingAxis] });
  await axis(tab, reaches(2, 4));
  await axis(tab, (labels) => labels.some((label) => /000|[kK]/.test(label)), "rightAxis");
  await tab.evaluate((view) => (location.hash = `#/d/orders?${view}&viewPanel=log`), VIEW);
  await axis(tab, (labels) => ["10", "100"].every((label) => labels.includes(label)));
});

test("lines, areas, bars, points, steps and threshold lines are each painted differently", async (t) => {
  const looks = [
    { fill: 0 }, { fill: 50 }, { draw: "bars" }, { draw: "points" }, { fill: 0, draw: "steps" },
    { fill: 0, thresholds: [{ value: 0.5, color: "red" }] },
  ];
  const panels = looks.map((look, n) => byHost(`p${n}`, { max_points: 12, position: { x: (n % 3) * 8, y: n < 3 ? 0 : 8, w: 8, h: 8 }, ...look }, "up"));
  const { tab } = await openMetrics(t, db, { panels }, VIEW);
  for (const { id } of panels) await tab.panel(id).shows({ points: 13 });
  const distinct = () => new Set([...document.querySelectorAll("[data-chart] canvas")].map((canvas) => canvas.toDataURL())).size;
  await untilMatches(() => tab.evaluate(distinct), looks.length);
});

test("a heatmap counts each bucket alone, and a state timeline names each state", async (t) => {
  const mappings = [{ value: 1, text: "Up", color: "green" }, { value: 0, text: "Down", color: "red" }];
  const panels = [
    metric("heatmap", "heat", "took_bucket", { query: { format: "heatmap", legend: "{{le}}" } }),
    byHost("states", { type: "state-timeline", mappings }, "up"),
  ];
  const { tab } = await openMetrics(t, db, { panels }, VIEW);
  await untilMatches(attributes(tab, '[data-panel="heat"] [data-most]', "data-most"), ["4"]);
  const [lanes] = await attributes(tab, '[data-panel="heat"] [data-lanes]', "data-lanes")();
  assert.deepEqual(lanes.split("\n").slice(1, 3).sort(), ["1", "10"]);
  for (const [share, state] of [[0.25, /Up/], [0.75, /Down/]]) {
    await tab.page.mouse.move(...(await placeIn(tab, "states", share)));
    await tab.shows('[data-panel="states"] .tooltip', state);
  }
});

test("text is Markdown, without raw HTML or script links", async (t) => {
  const text = "# Runbook\n**Page** [the team](https://example.com/) or [not](JavaScript:alert(1))\n\n<img src=x onerror=alert(1)>";
  const { tab } = await openMetrics(t, db, { panels: [{ id: "note", type: "text", text }] });
  await tab.shows(".prose strong", /^Page$/);
  await tab.shows(".prose", /<img src=x/);
  await tab.showsCount(".prose img", 0);
  assert.deepEqual(await attributes(tab, ".prose a[href]", "href")(), ["https://example.com/"]);
});

test("a panel goes full screen, and shows its query, timing and raw data", async (t) => {
  const { tab } = await openMetrics(t, db, { panels: [byHost("one", {}, "max_over_time(load[$__interval])"), byHost("two")] }, VIEW);
  await showsSeries(tab, "one", ["m", "z"]);
  await useTool(tab, "one", "full-screen");
  await hasAddress(tab, { viewPanel: "one" });
  await tab.showsCount("[data-panel]", 1);

  await useTool(tab, "one", "inspect");
  await tab.shows("[data-query]", /max_over_time\(load\[15s\]\)/);
  await tab.shows("dialog[open]", /\d ms/);
  await tab.shows("pre[data-raw]", new RegExp(`host="m"\\}\\n {2}2 @${PAST - HOUR}`));
  await tab.page.keyboard.press("Escape");
  await tab.showsCount("dialog[open]", 0);
  await tab.page.keyboard.press("Escape");
  await tab.showsCount("[data-panel]", 2);
});

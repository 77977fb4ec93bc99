import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY } from "../support/configs.js";
import { json, raw } from "../support/replies.js";
import { stage } from "../support/stage.js";

const ORDERS = [
  { id: "A-1", amount: 10.5, state: "open" },
  { id: "A-2", amount: 20, state: "open" },
  { id: "A-3", amount: 100, state: "paid" },
];

const reading = (path, type, id, query, keys) => panel(type, id, { query: { path, ...query }, ...keys });

/** Waits until `shown` has drawn two more replies. */
async function twoPollsLater(shown) {
  let { updatedAt } = await shown.shows({ updatedAt: Boolean });
  for (let poll = 0; poll < 2; poll++) ({ updatedAt } = await shown.shows({ updatedAt: (at) => at > updatedAt }));
}

test("counts and sums are right at every poll, in any order and in every tab", async (t) => {
  const figures = [
    ["$.orders[*]", "count", 3],
    ["$.orders[?@.state=='open']", "count", 2],
    ["$.orders[?@.state=='open'].id", "count", 2],
    ["$.orders[?@.state=='failed']", "count", 0],
    ["$.orders[*].state", "distinct", 2],
    ["$.orders", "sum", 130.5, "amount"],
    ["$..amount", "sum", 130.5],
  ];
  const panels = figures.map(([select, reduce, , value], n) => reading("orders", "stat", `p${n}`, { select, value }, { reduce }));
  const site = await stage(t, config({ panels }));
  site.answer("orders", (response, { nth }) => json({ orders: nth % 2 ? ORDERS : ORDERS.toReversed() })(response));

  const tabs = await site.openWindows(2);

  for (const tab of tabs) {
    await twoPollsLater(tab.panel("p0"));
    for (const [n, [, , value]] of figures.entries()) {
      await tab.panel(`p${n}`).shows({ state: "fresh", texts: [`${value}`], message: undefined });
    }
  }
});

test("two endpoints are added up, though they never answer at the same moment", async (t) => {
  const queries = ["eu", "us"].map((path) => ({ source: "api", path, select: "$.n" }));
  const transformations = [{ type: "calculate", name: "All", reduce: "sum", replace: true }];
  const panels = ["stat", "timeseries"].map((type) => ({ id: type, type, queries, transformations, legend: { values: ["min"] } }));
  const site = await stage(t, config({ panels }));
  site.answer("eu", json({ n: 10 }));
  site.answer("us", json({ n: 5 }));

  const tab = await site.openTab();

  await twoPollsLater(tab.panel("timeseries"));
  await tab.panel("stat").shows({ texts: ["15"] });
  await tab.shows('[data-panel="timeseries"] [data-reduced="min"]', "15");
});

test("lists of times and values are a series, and states are lanes", async (t) => {
  const states = (id) => panel("state-timeline", id, { query: { path: "unit", select: `$.${id}` } });
  const site = await stage(t, config({ panels: [panel("timeseries", "load"), states("up"), states("state")] }));
  site.answer("load", json({ time: [1_767_225_600, 1_767_225_660, 1_767_225_720], load: [4, 5, 6] }));
  site.answer("unit", (response, { nth }) => json({ up: nth % 2 === 1, state: nth % 2 ? "active" : "failed" })(response));

  const tab = await site.openTab();

  const names = (expected) => (legend) => legend.map(([name]) => name).sort().join() === expected;
  await tab.panel("up").shows({ legend: names("false,true"), message: undefined });
  await tab.panel("state").shows({ legend: names("active,failed"), message: undefined });
  await tab.panel("load").shows({ points: 3, gaps: 0, legend: [["load", "6"]] });
});

test("a bare date keeps its day in São Paulo, in a chart and in a table", async (t) => {
  const transformations = [{ type: "to_time", columns: "date" }];
  const panels = [reading("days", "timeseries", "chart"), reading("days", "table", "table", {}, { transformations })];
  const site = await stage(t, config({ ...RARELY, panels }));
  site.answer("days", json([{ date: "2026-01-01", n: 1 }, { date: "2026-01-02", n: 2 }]));

  const tab = await site.openWindow({ prepare: [(tab) => tab.page.emulateTimezone("America/Sao_Paulo")] });

  await tab.panel("table").shows({ rows: [["2026-01-01", "1"], ["2026-01-02", "2"]] });
  await tab.panel("chart").shows({ points: 2 });
  await tab.page.focus('[data-panel="chart"] [data-chart]');
  await tab.page.keyboard.press("ArrowLeft");
  await tab.shows(".tooltip time", /^2026-01-02/);
});

test("a figure that cannot be right says what to write", async (t) => {
  const panels = [
    reading("orders", "stat", "misspelt", { value: "amont" }, { reduce: "sum" }),
    reading("days", "timeseries", "serial"),
    reading("days", "stat", "old", { time_format: "spreadsheet" }),
    panel("stat", "xml"),
    panel("stat", "nan"),
    reading("orders", "stat", "hyphen", { select: "$.read-ops" }),
  ];
  const site = await stage(t, config({ ...RARELY, panels }));
  site.answer("orders", json(ORDERS));
  site.answer("days", json([{ date: 46_000, n: 1 }, { date: 46_001, n: 2 }]));
  site.answer("xml", raw('<?xml version="1.0"?><n>1</n>', { type: "application/xml" }));
  site.answer("nan", raw('{"n": NaN}'));

  const tab = await site.openTab();

  await tab.panel("misspelt").shows({ texts: [], message: /"amont".*id, amount, state/ });
  await tab.panel("serial").shows({ points: undefined, message: /"time_format" to spreadsheet/ });
  await tab.panel("old").shows({ texts: ["2"], message: /The last point is \d+ days old/ });
  await tab.panel("xml").shows({ state: "error", message: /it is XML/ });
  await tab.panel("nan").shows({ state: "error", message: /bare NaN/ });
  await tab.panel("hyphen").shows({ state: "error", message: /\$\['read-ops'\]/ });
});

test("a reply is decoded by the label of its Content-Type", async (t) => {
  const text = JSON.stringify("Zürich");
  const replies = {
    "ISO-8859-1": Buffer.from(text, "latin1"),
    "UTF-16": Buffer.from(`\ufeff${text}`, "utf16le"),
    "utf-16be": Buffer.from(text, "utf16le").swap16(),
  };
  const labels = [...Object.keys(replies), "klingon"];
  const site = await stage(t, config({ ...RARELY, panels: labels.map((label) => panel("stat", label)) }));
  for (const label of labels) site.answer(label, raw(replies[label] ?? text, { type: `application/json; Charset="${label}"` }));

  const tab = await site.openTab();

  for (const label of Object.keys(replies)) await tab.panel(label).shows({ text: "Zürich" });
  await tab.panel("klingon").shows({ state: "error", message: /"klingon", which is no known encoding/ });
});

test("a list that becomes empty clears its panels", async (t) => {
  const panels = [reading("jobs", "stat", "first", { select: "$.jobs[0].n" }), reading("jobs", "table", "table", { select: "$.jobs" })];
  const site = await stage(t, config({ panels }));
  site.answer("jobs", json({ jobs: [{ n: 1 }] }));
  const tab = await site.openTab();
  await tab.panel("first").shows({ value: 1 });

  site.answer("jobs", json({ jobs: [] }));

  await tab.panel("first").shows({ state: "empty", texts: [] });
  assert.deepEqual((await tab.panel("table").shows({ state: "empty" })).rows, []);
});

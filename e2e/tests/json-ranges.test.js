import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { json } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const HOUR = 3_600_000;

async function pick(tab, picker, option) {
  await tab.click(`[data-picker="${picker}"] > button`);
  await tab.click(`[data-picker="${picker}"] .option::-p-text(${option})`);
}

test("the range cuts the history, in a chart and in a figure", async (t) => {
  const panels = [stat("chart", { type: "timeseries", query: { path: "orders" } }), stat("orders", { reduce: "min" })];
  const site = await stage(t, config({ panels }));
  const tab = await site.openTab();
  const { updatedAt } = await tab.panel("chart").shows({ points: (points) => points >= 4 });
  await tab.panel("orders").shows({ value: 1 });
  await tab.shows('[data-panel="orders"] [data-coverage]', /^Min over \d+ s$/);
  const showRange = (from, to) => tab.evaluate((hash) => (location.hash = hash), `#/d/orders?from=${from}&to=${to}`);

  await showRange(updatedAt, "now");
  await tab.panel("orders").shows({ value: (first) => first >= 4 });

  await showRange(updatedAt - 2 * HOUR, updatedAt - HOUR);
  await tab.panel("chart").shows({ state: "empty", message: "Nothing was polled in this time range." });
  assert.deepEqual(new Set(site.polls().map(({ url }) => url)), new Set(["/api/orders"]));
});

test("the path gets the range of the picker at each request, once for all tabs", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders", { query: { path: "orders?from=$__from&to=${__to:date}" } })] }));
  const [leader, follower] = await site.openWindows(2);
  const range = ({ url }) => {
    const { from, to } = Object.fromEntries(new URLSearchParams(url.split("?")[1]));
    return { to: Date.parse(to), length: Date.parse(to) - Number(from) };
  };

  await site.assertPolledOnlyBy(leader);
  const [first, second] = (await site.nextPolls(2)).map(range);
  assert.deepEqual([first.length, second.length], [HOUR, HOUR]);
  assert.ok(second.to > first.to && Math.abs(second.to - Date.now()) < 30_000);

  await pick(follower, "time", "Last 6 hours");
  await until(() => range(site.polls().at(-1)).length === 6 * HOUR);
});

test("variables take their options from JSON, and follow each other", async (t) => {
  const variables = [
    { name: "region", type: "query", query: { source: "api", path: "regions" } },
    { name: "host", type: "query", multi: true, all: true, query: { source: "api", path: "$region", select: "$[*].name" } },
  ];
  const panels = [panel("stat", "load", { reduce: "sum", query: { path: "$region", select: "$[?@.name == '$host'].load" } })];
  const site = await stage(t, config({ ...RARELY, variables, panels }));
  site.answer("regions", json([{ id: "eu", name: "Europe" }, { id: "us", name: "America" }]));
  site.answer("eu", json([{ name: "oslo", load: 1 }, { name: "o'rome", load: 2 }]));
  site.answer("us", json([{ name: "lima", load: 40 }]));

  const tab = await site.openTab();
  await tab.panel("load").shows({ state: "fresh", value: 3 });
  await tab.evaluate(() => (location.hash = "#/d/orders?var-host=o'rome"));
  await tab.panel("load").shows({ state: "fresh", value: 2 });

  await pick(tab, "var-region", "America");
  await tab.panel("load").shows({ state: "fresh", value: 40 });
});

test("a stat shows its change, and says so while it has nothing to compare with", async (t) => {
  const panels = [stat("orders", { change: "1s" }), stat("young", { change: "1h" }), panel("stat", "days", { change: "1d" })];
  const site = await stage(t, config({ panels }));
  site.answer("days", json([["2026-01-01", 80], ["2026-01-02", 60]]));

  const tab = await site.openTab();

  await tab.shows('[data-panel="orders"] [data-change]', /^\+\d \(\d+(\.\d+)?%\) in 1s$/);
  await tab.shows('[data-panel="young"] [data-change]', "No value 1h earlier");
  await tab.shows('[data-panel="days"] [data-change="-20"]', "−20 (25%) in 1d");
});

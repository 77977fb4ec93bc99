import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, recordingAxis } from "../support/canvas.js";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { json } from "../support/replies.js";
import { seeded } from "../support/seeded.js";
import { stage } from "../support/stage.js";

const START = Date.UTC(2026, 0, 1);
const points = (values) => values.map((value, index) => ({ time: START + index * 60_000, value }));

test("a log axis takes a tiny sample and an odd minimum, and follows new data", async (t) => {
  const chart = panel("timeseries", "chart", { log: true });
  const bounded = panel("timeseries", "bounded", { log: true, min: 0.095, max: 100 });
  const site = await stage(t, config({ panels: [chart, bounded] }));
  site.answer("chart", json(points([1e-24, 5])));
  site.answer("bounded", json(points([1, 50])));
  const tab = await site.openTab({ at: "d/orders?viewPanel=chart", prepare: [recordingAxis] });
  await axis(tab, (labels) => Number(labels[0]) < 1e-20 && labels.at(-1) === "10");

  site.answer("chart", json(points([2, 500])));
  await axis(tab, (labels) => labels[0] === "1" && labels.at(-1) === "1000");

  await tab.evaluate(() => (location.hash = "#/d/orders?viewPanel=bounded"));
  await axis(tab, (labels) => labels[0] === "0.1" && labels.at(-1) === "100");
});

test("no scale, bound, value or time stops a tab", async (t) => {
  const { pick, maybe } = seeded(1);
  const sizes = [0, 5e-324, 1e-300, 1e-24, 1e-17, 0.095, 1, 1 + 2 ** -52, 999.9, 2 ** 53, 1e22, 1e300, Number.MAX_VALUE];
  const number = () => pick(sizes) * pick([1, 1, -1]);
  const times = ["0001-01-01", "0099-12-31", "1970-01-01", "2026-03-29T01:00:00.001Z", "9999-12-31", -8.64e15, 8.64e18, 8.64e21];
  const style = () => ({
    ...Object.fromEntries(["min", "soft_min", "soft_max"].map((bound) => [bound, maybe(number)])),
    ...Object.fromEntries(["log", "stack", "percent", "negative", "dashed"].map((flag) => [flag, pick([true, false])])),
    // A panel itself may not have a `max` below its `min`.
    overrides: [{ type: "number", max: maybe(number) }],
    unit: pick(["none", "bytes", "s", "datetime"]),
    draw: pick(["lines", "steps", "bars", "points"]),
    thresholds: [{ value: number(), color: "red" }],
  });
  const ids = Array.from({ length: 40 }, (_, index) => `c${index}`);
  const charts = ids.map((id) => panel("timeseries", id, { query: { path: "all", select: `$.${id}` }, ...style() }));
  const rows = () => [START, START + 1, pick(times)].map((time) => ({ time, a: number(), b: number() }));
  const site = await stage(t, config({ panels: [stat("orders"), ...charts] }));
  site.answer("all", (response) => json(Object.fromEntries(ids.map((id) => [id, rows()])))(response));

  const tab = await site.openTab();

  await tab.showsCount(".u-over", ids.length);
  await site.nextPolls(4, "all");
  await tab.panel("orders").keepsUpdating();
});

test("a panel past its budget says so, and the others keep their polls", async (t) => {
  const regex = String.raw`(a+)+\1`;
  const hostile = `${"a".repeat(60)}!`;
  const named = { query: { path: "names" } };
  const refused = [
    panel("timeseries", "selector", { query: { path: "deep", select: "$..*..*..*" } }),
    panel("stat", "fields", { ...named, fields: regex }),
    panel("timeseries", "override", { ...named, overrides: [{ regex, color: "red" }] }),
    panel("table", "mapping", { ...named, mappings: [{ regex, text: "x" }] }),
    panel("table", "filter", { ...named, transformations: [{ type: "filter", conditions: [{ column: "name", regex }] }] }),
  ];
  const answered = panel("stat", "answered", { ...named, fields: "(a+)+|b" });
  const sum = panel("stat", "sum", { query: { select: "$..amount" }, reduce: "sum" });
  const late = panel("table", "late", { mappings: [{ regex, text: "x" }] });
  const site = await stage(t, config({ panels: [stat("orders"), late, answered, sum, ...refused] }));
  const orders = Array(20_000).fill({ amount: 2 });
  site.answer("deep", json(Array.from({ length: 100 }).reduce((inner) => ({ a: inner }), orders)));
  site.answer("sum", json(orders));
  site.answer("names", json({ [hostile]: 1, b: 2 }));
  site.answer("late", json([...Array(100).fill("b"), hostile]));

  const tab = await site.openTab();

  for (const { id } of refused) await tab.panel(id).shows({ state: "error", message: /than its budget allows/ });
  await tab.panel("answered").shows({ state: "fresh", texts: ["2"] });
  await tab.panel("sum").shows({ state: "fresh", value: 40_000 });
  await tab.click('[data-panel="late"] [data-next]');
  await tab.panel("late").shows({ message: /than its budget allows/, rows: [] });
  await tab.panel("orders").keepsUpdating();
});

test("a regular expression gives what the browser's own engine gives", async (t) => {
  const { pick } = seeded(2);
  const atoms = String.raw`a b É 😀 . ^ $ \b \w \d \s \1 [^a] [a-é] \p{Lu} \k<n> \x61 {`.split(" ");
  const openings = ["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?<n>", "(?i:"];
  const repeat = () => pick(["", "", "*", "+", "?", "*?", "+?", "{2}", "{0,2}"]);
  const part = (depth) => (depth > 0 && pick([true, false]) ? `${pick(openings)}${body(depth - 1)})` : pick(atoms)) + repeat();
  const body = (depth) => part(depth) + pick(["", "", "|"]) + part(depth);
  const texts = ["aab", "ba a1", "éÉAb\na", "a😀b{", "abab"];
  const text = "<$1|$2|$<n>|$&>";
  const candidates = Array.from({ length: 1_500 }, () => [body(2), pick(["", "g", "gi", "mu", "gisu"])]);
  const site = await stage(t, config(RARELY));
  const other = await site.openOtherPage();
  const cases = await other.evaluate((candidates, texts, text) => {
    const replaced = ([body, flags]) => {
      try {
        return [{ regex: `/${body}/${flags}`, cells: texts.map((each) => each.replace(new RegExp(body, flags), text).toWellFormed().trim()) }];
      } catch {
        return [];
      }
    };
    return candidates.flatMap(replaced).slice(0, 300);
  }, candidates, texts, text);
  assert.equal(cases.length, 300);
  const panels = [0, 1, 2, 3, 4].map((page) => {
    const own = cases.slice(page * 60, page * 60 + 60);
    const overrides = own.map(({ regex }, index) => ({ name: String(index + 1), mappings: [{ regex, text }] }));
    return { own, table: panel("table", `t${page}`, { query: { path: "texts" }, overrides }) };
  });
  const second = await stage(t, config({ ...RARELY, panels: panels.map(({ table }) => table) }));
  second.answer("texts", json(texts.map((each) => Array(60).fill(each))));

  const tab = await second.openTab();

  for (const { own, table } of panels) {
    const { rows } = await tab.panel(table.id).shows({ state: "fresh" });
    assert.deepEqual(own.map(({ regex }, index) => ({ regex, cells: rows.map((row) => row[index]) })), own);
  }
});

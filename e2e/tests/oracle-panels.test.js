// The same panel and the same replies go to Lookout and to Grafana's own code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { textsAgree } from "../oracle/agreement.js";
import { assertAgreement, forLookout, instant, panelCase, range, times, TIMES } from "../oracle/cases.js";
import { framesOf } from "../oracle/datasource.js";
import { data as grafana } from "../oracle/library.js";
import { evaluate } from "../oracle/lookout.js";
import { seeded } from "../support/seeded.js";

const { pick, maybe } = seeded(15);
const SMALL = [0, 1, 1, 2, 3, 5, 8, 13, 50, 80, 95, 100, -4, 0.5, 2.25];
const COLORS = ["#a04040", "#40a040", "#4040a0", "#a0a040", "#a040a0"];
const byHost = { legendFormat: "{{host}}" };
const hosts = (make, count = pick([1, 2, 3])) => times(count, (index) => [{ host: "abc"[index] }, make()]);
/** With at least two numbers. */
const samples = (odd = []) => TIMES.map((_, step) => pick(step === 2 || step === 5 ? [1, 3, 8] : [...SMALL, undefined, undefined, ...odd]));
const stat = (reply, defaults, reduceOptions = {}, overrides = []) =>
  panelCase("stat", [[reply, byHost]], { fieldConfig: { defaults, overrides }, options: { reduceOptions: { calcs: ["last"], ...reduceOptions } } });

test("the comparison of texts tells a wrong quantity from another spelling", () => {
  for (const pair of [["1.50 Mil", "1.5 M"], ["2.50 mins", "2.5 min"], ["0.500 KiB", "512 B"], ["1 day, 2 hours", "1 d 2 h"]]) assert.ok(textsAgree(...pair), pair);
  for (const pair of [["1.50 kB", "1.50 KiB"], ["1.5 MB", "1.5 Mb"], ["12 ms", "12 s"], ["1.50", "1.6"], ["-2", "2"], ["NaN", "–"], ["0", ""]]) assert.ok(!textsAgree(...pair), pair);
});

test("every unit", async () => {
  const own = ["prefix:~", "suffix:jobs", "si:mF", "count:jobs", "currency:kr", "currency:financial:kr:suffix", "bool:On/Off", "farenheit", "Jobs"];
  const units = [...grafana.getValueFormats().flatMap(({ submenu }) => submenu.map(({ value }) => value)), ...own];
  const sized = () => pick([1, 1.53, 2.37, 4.06, 7.777, 9.99]) * 10 ** pick([-2, -1, 0, 1, 2, 3, 4, 6, 7]);
  function valueFor(unit) {
    if (unit.startsWith("dateTime")) return 1_700_000_000_000 + Math.round(sized());
    // These count whole things from zero up.
    if (/^(hex|clock|dt|timeticks)/.test(unit)) return Math.ceil(sized());
    return pick([1, 1, 1, -1, 0]) * sized();
  }
  // An age depends on the clock, and `hex` is written with 0x before it.
  const compared = units.filter((unit) => !["dateTimeFromNow", "hex"].includes(unit));
  const cases = compared.flatMap((unit) => times(4, () => stat(instant(...hosts(() => valueFor(unit), 3)), { unit, decimals: maybe(() => pick([0, 1, 3])) })));
  await assertAgreement(cases, ["text"]);
});

test("a setting for decimals gives the very digits", async () => {
  const cases = times(200, () => stat(instant([{}, pick(SMALL) * pick([1, 1.37, 101.01])]), { decimals: pick([0, 1, 2, 4]) }));
  const shown = evaluate(cases.map(forLookout)).map(({ data }) => data[0].text);
  // Halves round away from zero in Lookout, and upward in Grafana.
  const expected = cases.map(({ panel, replies }) => {
    const value = Number(replies.A.data.result[0].value[1]);
    return (value < 0 ? "-" : "") + grafana.toFixed(Math.abs(value), panel.fieldConfig.defaults.decimals);
  });
  assert.deepEqual(shown, expected);
});

test("every reducer, in a stat and in a legend", async () => {
  // With NaN among the samples, Grafana's figures for these are of no use, and Lookout leaves NaN out.
  const spoiledByNaN = /^(p\d+|median|variance|stdDev|changeCount|distinctCount)$/;
  // These two are 1 or 0 in Lookout. The test of matchers has them.
  const reducers = grafana.fieldReducers.list().map(({ id }) => id).filter((id) => !["allIsZero", "allIsNull"].includes(id));
  // `diffperc` divides by the first sample.
  const reply = (id) => range(...hosts(() => samples(spoiledByNaN.test(id) ? [] : [NaN, NaN]).map((value) => (id === "diffperc" && value === 0 ? 1 : value))));
  const stats = reducers.flatMap((id) => times(/^p\d/.test(id) ? 2 : 20, () => stat(reply(id), {}, { calcs: [id] })));
  await assertAgreement(stats, ["text", "raw", "name"]);
  const legends = reducers.filter((id) => id !== "countAll").map((id) => panelCase("timeseries", [[reply(id), byHost]], { options: { legend: { calcs: [id] } } }));
  await assertAgreement(legends, ["legend", "name"]);
});

function thresholds() {
  const step = (index) => ({ value: index === 0 ? pick([null, 0, 10]) : pick([1, 5, 50, 80, 100]), color: COLORS[index] });
  return { mode: pick(["absolute", "percentage"]), steps: times(pick([1, 2, 3, 4]), step) };
}

function mapping() {
  const result = { text: pick(["Mapped", "Other", undefined]), color: maybe(() => pick(COLORS)) };
  return pick([
    { type: "value", options: { [pick([...SMALL, "a", "null", "NaN"])]: result } },
    { type: "range", options: { from: pick([null, 0, 2]), to: pick([null, 3, 80]), result } },
    { type: "regex", options: { pattern: pick(["(.)", "/1/", "b|c"]), result: { ...result, text: "is $1" } } },
    { type: "special", options: { match: pick(["null", "nan", "null+nan", "empty", "true", "false"]), result } },
  ]);
}

const style = () => ({
  thresholds: thresholds(),
  mappings: times(pick([0, 1, 3]), mapping),
  noValue: maybe(() => pick(["None", "0", 0])),
  min: maybe(() => pick([0, -10])),
  max: maybe(() => pick([120, 200])),
  fieldMinMax: pick([undefined, undefined, true]),
});

test("mappings, thresholds and the ends of a gauge", async () => {
  const one = () => stat(range(...hosts(() => samples([NaN]))), { ...style(), unit: maybe(() => "percent") }, { calcs: [pick(["last", "mean", "first"])], fields: maybe(() => "/a|b/") });
  await assertAgreement(times(400, one), ["text", "color", "name"]);
  const gauge = () => stat(range(...hosts(samples)), { ...style(), mappings: [], unit: maybe(() => "percent") }, { fields: maybe(() => "a") });
  await assertAgreement(times(200, gauge), ["fraction"]);
});

const table = (reply) => [reply, { format: "table" }];
const rows = (keys, count = 4) => {
  const labels = (index) => Object.fromEntries(keys.map((key) => [key, key === "host" ? "abcd"[index] : pick(["x", "y", "10", "9"])]));
  return instant(...times(count, (index) => [labels(index), pick(SMALL)]).filter((_, index) => index === 0 || pick([true, true, false])));
};
const MERGE = { id: "merge", options: {} };

test("a table's cells, with missing values, NaN and text", async () => {
  const one = () => {
    const queries = [table(instant(...hosts(() => pick([...SMALL, NaN, NaN]), 3))), table(rows(["host", "zone"]))];
    const overrides = [{ matcher: { id: "byType", options: "time" }, properties: [{ id: "custom.hidden", value: true }] }];
    const defaults = { ...style(), decimals: maybe(() => 1), min: 0, max: 200 };
    return panelCase("table", queries, { transformations: [MERGE], fieldConfig: { defaults, overrides } });
  };
  await assertAgreement(times(300, one), ["text", "color", "name"]);
});

test("a stat of text, of a time, of each row, and with its change in percent", async () => {
  const of = (queries, reduceOptions, options) => panelCase("stat", queries, { options: { reduceOptions: { calcs: ["lastNotNull"], ...reduceOptions }, ...options } });
  const picking = () => [pick(["first", "firstNotNull", "last", "lastNotNull", "uniqueValues"])];
  const cases = [
    () => of([table(rows(["host", "zone"]))], { calcs: picking(), fields: pick(["/^host$/", "/^zone$/"]) }),
    () => of([table(rows(["host"]))], { fields: "/^Time$/" }),
    () => of([[range(...hosts(samples, 1)), byHost]], { calcs: [pick(["first", "last", "max"])], fields: "/^Time$/" }),
    () => of([[instant(...hosts(() => 1)), byHost]], { fields: "/.*/" }),
    () => of([table(rows(["host", "zone"]))], { values: true, limit: maybe(() => 2) }),
    () => of([[range(...hosts(samples)), byHost]], {}, { showPercentChange: true }),
  ];
  await assertAgreement(cases.flatMap((one) => times(25, one)), ["text", "name", "percentChange"]);
});

test("missing values as zero", async () => {
  const joined = () => ({ ...stat(range([{ host: "a" }, TIMES.map(() => 4)], [{ host: "b" }, samples()]), { nullValueMode: "null as zero" }, { calcs: [pick(["mean", "min", "count", "lastNotNull"])] }) });
  const cases = times(40, joined);
  for (const { panel } of cases.slice(20)) panel.transformations = [{ id: "joinByField", options: {} }];
  await assertAgreement(cases, ["raw"]);
});

function named() {
  const metric = maybe(() => ({ __name__: pick(["up", "load"]) }));
  const keys = pick([["host"], ["host", "job"], ["host", "job", "zone"]]);
  const labels = (host) => ({ ...metric, ...Object.fromEntries(keys.map((key) => [key, { host, job: "api", zone: pick(["n", "s"]) }[key]])) });
  return [range(...["a", "b"].slice(0, pick([1, 2])).map((host) => [labels(host), samples()])), { legendFormat: pick(["__auto", "__auto", "", "{{host}} of {{job}}", "{{nothing}}", "all"]) }];
}

test("the names of series", async () => {
  await assertAgreement(times(300, () => panelCase("timeseries", times(pick([1, 2]), named))), ["name"]);
});

test("every matcher of an override", async () => {
  const name = () => pick(["up", "load", "Value", "all", "a of api", "Renamed", "Time"]);
  const matchers = {
    byName: name,
    byNames: () => ({ mode: pick(["include", "exclude"]), names: times(pick([0, 1, 2]), name) }),
    byRegexp: () => pick(["/^a/", "Ren.*", "/API/i", "all|b.*"]),
    byRegexpOrNames: () => ({ pattern: "/^b/", names: [name()] }),
    byFrameRefID: () => pick(["A", "B"]),
    byType: () => pick(["number", "string", "time"]),
    numeric: () => undefined,
    time: () => undefined,
    byValue: () => ({ reducer: pick(["max", "last", "allIsZero", "allIsNull"]), op: pick(["gt", "gte", "lt", "lte", "eq", "neq"]), value: pick([0, 8, 80]) }),
  };
  const override = (id) => ({ matcher: { id, options: matchers[id]() }, properties: [pick([{ id: "unit", value: pick(["ms", "volt"]) }, { id: "displayName", value: "Renamed" }])] });
  const query = () => [pick([named()[0], range([{ host: "a" }, [0, 0]])]), { legendFormat: pick(["{{host}} of {{job}}", "all"]) }];
  const one = (id) => panelCase("stat", [query(), query()], { fieldConfig: { overrides: [override(pick(["byName", "byFrameRefID"])), override(id)] } });
  await assertAgreement(Object.keys(matchers).flatMap((id) => times(40, () => one(id))), ["text", "name"]);
});

test("every transformation", async () => {
  const step = (id, options = {}) => ({ id, options });
  const one = () => [table(rows(["host", "zone"]))];
  const two = () => [table(rows(["host", "zone"])), table(pick([rows(["host"]), rows(["host", "zone"]), instant()]))];
  const series = () => times(pick([1, 2]), (index) => [range(...hosts(samples)), { legendFormat: `{{host}}${index}` }]);
  const full = () => [[range(...hosts(() => TIMES.map(() => pick(SMALL) || 7), 2)), byHost]];
  const column = () => pick(["host", "zone", "Value"]);
  const condition = () =>
    pick([
      { fieldName: "Value", config: { id: pick(["greater", "greaterOrEqual", "lower", "lowerOrEqual", "equal", "notEqual"]), options: { value: pick([1, 5]) } } },
      { fieldName: "Value", config: { id: "between", options: { from: 1, to: 50 } } },
      { fieldName: "Value", config: { id: pick(["isNull", "isNotNull"]), options: {} } },
      { fieldName: "zone", config: { id: pick(["equal", "notEqual", "regex", "substring", "notSubstring"]), options: { value: pick(["x", "9"]) } } },
    ]);
  const calculation = () =>
    pick([
      { mode: "reduceRow", reduce: { reducer: pick(["sum", "mean", "max"]) } },
      { mode: "binary", binary: { left: "a", operator: pick(["+", "-", "*", "/"]), right: pick(["b", "4"]) } },
      { mode: "unary", unary: { operator: pick(["abs", "floor", "ceil"]), fieldName: "a" } },
      { mode: "cumulativeFunctions", cumulative: { field: "a", reducer: pick(["sum", "mean"]) } },
      { mode: "windowFunctions", window: { field: "b", reducer: "mean", windowSize: 3, windowSizeMode: "fixed", windowAlignment: "trailing" } },
      { mode: "index" },
    ]);
  const kinds = [
    () => [two(), MERGE],
    () => [series(), MERGE],
    () => [[table(rows(["host", "zone"])), table(instant([{ zone: "x" }, 7]))], MERGE],
    () => [two(), step("joinByField", { byField: "host", mode: pick(["outer", "inner", "outerTabular"]) })],
    () => [two(), step("joinByField", { byField: "host" }), step("organize", { excludeByName: { "Time 2": true, "zone 1": true } })],
    () => [[table(instant(...hosts(() => 1, 3))), table(instant(...hosts(() => 2, 3)))], step("seriesToColumns")],
    () => [series(), step("joinByField")],
    () => [pick([series, () => [table(instant(...hosts(() => 1, 2)))]])(), step("seriesToRows")],
    () => [series(), step("labelsToFields", { valueLabel: maybe(() => "host") }), ...(maybe(() => [MERGE]) ?? [])],
    () => [one(), step("organize", { excludeByName: { [column()]: true }, indexByName: { Value: 0, zone: 1, host: 2, Time: 3 }, renameByName: { [column()]: "New" } })],
    () => [one(), step("organize", { renameByName: { Value: "New" } }), step("sortBy", { sort: [{ field: pick(["New", "Value"]) }] })],
    () => [one(), step("renameByRegex", { regex: pick(["(.)o.*", "/a/g"]), renamePattern: "$1!" })],
    () => [one(), step("filterFieldsByName", { [pick(["include", "exclude"])]: { names: [column()], pattern: maybe(() => "/^z/") } })],
    () => [two(), step("filterByRefId", { include: pick(["A", "A|B", "/^(?:B)$/"]) })],
    () => [one(), step("filterByValue", { type: pick(["include", "exclude"]), match: pick(["any", "all"]), filters: times(pick([1, 2]), condition) })],
    () => [one(), step("sortBy", { sort: [{ field: pick(["host", "Value"]), desc: pick([true, false]) }] })],
    () => [one(), step("limit", { limitField: pick([1, 2, -1, "2"]) })],
    () => [series(), step("reduce", { reducers: [pick(["max", "p90", "count"]), "lastNotNull"], labelsToFields: pick([true, false]) })],
    () => [one(), step("reduce", { reducers: ["first"] })],
    () => [series(), step("reduce", { mode: "reduceFields", reducers: [pick(["mean", "last"])] })],
    () => [one(), step("groupBy", { fields: { zone: { operation: "groupby", aggregations: maybe(() => ["count"]) }, host: { operation: "aggregate", aggregations: ["uniqueValues", "last"] }, Value: { operation: "aggregate", aggregations: ["sum"] } } })],
    () => [one(), step("groupingToMatrix", { rowField: "host", columnField: "zone", emptyValue: pick([undefined, "null", "zero"]) })],
    () => [[table(rows(["host"])), table(rows(["host", "zone"]))], step("concatenate")],
    () => [[table(instant(...hosts(() => pick(SMALL), 3)))], step("organize", { excludeByName: { Time: true } }), step("transpose", { firstFieldName: maybe(() => "What") })],
    () => [[table(instant([{ code: "007" }, 1]))], step("convertFieldType", { conversions: [{ targetField: "code", destinationType: "number" }] })],
    () => [full(), step("calculateField", { ...calculation(), alias: maybe(() => "New"), replaceFields: pick([true, false]) })],
  ];
  const cases = kinds.flatMap((kind) => times(25, kind)).map(([queries, ...transformations]) => panelCase("table", queries, { transformations }));
  await assertAgreement(cases, ["text", "name"]);
});

test("the buckets of a histogram", () => {
  const one = () => {
    const scale = pick([1, 10, 0.01, 1234]);
    const options = { bucketSize: maybe(() => pick([2, 5, 20]) * scale), bucketOffset: pick([0, 0, scale / 2]), combine: pick([true, false]) };
    return panelCase("histogram", [[range(...hosts(() => samples().map((value) => value && (value + 0.3) * scale))), byHost]], { options });
  };
  const cases = times(150, one);
  for (const [index, { data, findings }] of evaluate(cases.map(forLookout)).entries()) {
    const { panel, replies } = cases[index];
    const { counts } = grafana.buildHistogram(framesOf(panel.targets, replies), panel.options);
    // Grafana has only the buckets in which something lies.
    const [, ...columns] = data[0].map(({ cells }) => cells.map(({ raw }) => Number(raw)));
    const filled = columns.map((column) => column.filter((_, row) => columns.some((other) => other[row] > 0)));
    assert.deepEqual([filled, findings], [counts.map(({ values }) => [...values]), []], JSON.stringify(cases[index]));
  }
});

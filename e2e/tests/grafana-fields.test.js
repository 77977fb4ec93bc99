import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, recordingAxis } from "../support/canvas.js";
import { lists, openExport, shops, statuses } from "../support/grafana.js";
import { asked, database, RANGE } from "../support/metrics.js";
import { untilMatches } from "../support/until.js";

const db = await database(shops());

const named = (expr, refId = "A") => ({ refId, expr, legendFormat: "{{shop}}", instant: true });
const tabular = (metric, refId = "A") => ({ refId, expr: `sum by (shop) (${metric})`, format: "table", instant: true });
const ORDERS = [named("shop_orders")];
const BOTH = [tabular("shop_orders"), tabular("shop_open", "B")];
const over = (id, options, properties) => ({
  matcher: { id, options },
  properties: Object.entries(properties).map(([id, value]) => ({ id, value })),
});

/** Opens the panels, which get their indices as ids. */
function open(t, panels, keys, options) {
  const placed = panels.map((panel, id) => ({ id, gridPos: { x: (id % 4) * 6, y: id >> 2, w: 6, h: 5 }, ...panel }));
  return openExport(t, db, { schemaVersion: 39, panels: placed, ...keys }, options);
}

test("each transformation gives the table that its series should", async (t) => {
  const greater = { fieldName: "Value", config: { id: "greater", options: { value: 500 } } };
  const ratio = { mode: "binary", binary: { left: "north", operator: "/", right: "south" }, replaceFields: true };
  const group = { "Value #B": { operation: "aggregate", aggregations: ["sum"] }, Time: { operation: "groupby" } };
  const product = { mode: "binary", binary: { left: "Value #A", operator: "*", right: "Value #B" }, alias: "Open orders" };
  const window = { reducer: "mean", windowSize: 2, windowSizeMode: "fixed" };
  const one = [tabular("shop_orders")];
  const cases = [
    [BOTH, { merge: {} }, "shop,Value #A,Value #B|north,1200,1|south,400,0"],
    [BOTH, { joinByField: { byField: "shop" } }, "shop,Value #A,Value #B|north,1200,1|south,400,0"],
    [one, { organize: { indexByName: { Value: 0, shop: 1 }, renameByName: { Value: "Orders" } } }, "Orders,shop|1200,north|400,south"],
    [one, { renameByRegex: { regex: "sh(.*)", renamePattern: "st$1" } }, "stop,Value|north,1200|south,400"],
    [one, { filterFieldsByName: { include: { names: ["Value"] } } }, "Value|1200|400"],
    [one, { filterByValue: { type: "exclude", match: "all", filters: [greater] } }, "shop,Value|south,400"],
    [BOTH, { filterByRefId: { include: "B" } }, "shop,Value #B|north,1|south,0"],
    [one, { sortBy: { sort: [{ field: "Value" }] } }, "shop,Value|south,400|north,1200"],
    [one, { limit: { limitField: 1 } }, "shop,Value|north,1200"],
    [[{ ...ORDERS[0], instant: false }], { reduce: { reducers: ["min", "max"] } }, "Field,Min,Max|north,1000,1200|south,400,400"],
    [[named("sum by (shop) (shop_orders)")], { labelsToFields: { valueLabel: "shop" }, merge: {} }, "north,south|1200,400"],
    [ORDERS, { seriesToRows: {} }, "Metric,Value|north,1200|south,400"],
    [ORDERS, { calculateField: ratio }, "north / south|3"],
    [ORDERS, { calculateField: { reduce: { reducer: "sum" } } }, "north,south,Total|1200,400,1600"],
    [BOTH, { merge: {}, groupBy: { fields: group } }, "Value #B (sum)|1"],
    [BOTH, { joinByField: { byField: "shop" }, calculateField: product, organize: { excludeByName: { "Value #A": true } } },
      "shop,Value #B,Open orders|north,1,1200|south,0,0"],
    [one, { calculateField: { mode: "cumulativeFunctions", alias: "So far" } }, "shop,Value,So far|north,1200,1200|south,400,1600"],
    [one, { calculateField: { mode: "windowFunctions", alias: "Mean", window } }, "shop,Value,Mean|north,1200,1200|south,400,800"],
    [one, { calculateField: { mode: "unary", unary: { operator: "ln", fieldName: "Value" } } }, "shop,Value,ln(Value)|north,1200,7.09|south,400,5.99"],
    [one, { calculateField: { mode: "index" } }, "shop,Value,Row|north,1200,0|south,400,1"],
    [[{ ...ORDERS[0], instant: false, expr: 'shop_orders{shop="north"}' }], { reduce: { mode: "reduceFields", reducers: ["range"] } }, "north|200"],
    [[tabular('label_replace(vector(1), "shop", "007", "", "")')],
      { convertFieldType: { conversions: [{ targetField: "shop", destinationType: "number" }] } }, "shop,Value|7,1"],
  ];
  const fieldConfig = { overrides: [over("byType", "time", { "custom.hidden": true })] };
  const steps = (byId) => Object.entries(byId).map(([id, options]) => ({ id, options }));
  const { site, tab } = await open(t, cases.map(([targets, byId]) => ({ type: "table", targets, transformations: steps(byId), fieldConfig })));
  for (const [id, [, , expected]] of cases.entries()) {
    const [headings, ...rows] = expected.split("|").map((row) => row.split(","));
    await tab.panel(id).shows({ state: "fresh", rows, message: undefined });
    await lists(tab, id, "th", headings);
  }
  assert.deepEqual(statuses(site), [200]);
});

test("each matcher and each setting of a field changes the values that it should", async (t) => {
  const steps = (...colors) => colors.map(([value, color]) => ({ value, color }));
  const ramp = steps([null, "#808011"], [50, "#808022"], [1000, "#808033"]);
  const mapping = (type, options) => ({ mappings: [{ type, options }] });
  const all = (properties) => [over("byType", "number", properties)];
  const cases = [
    [[over("byName", "north", { unit: "bytes", decimals: 3 })], { texts: ["1.172 KiB", "400"] }],
    [[over("byRegexp", "/^s/", { unit: "ms" })], { texts: ["1200", "400 ms"] }],
    [[over("byFrameRefID", "A", { decimals: 1 }), over("byFrameRefID", "B", { decimals: 2 })], { texts: ["1200.0", "400.0"] }],
    [[over("byNames", { mode: "exclude", names: ["south"] }, { unit: "short" })], { texts: ["1.2 K", "400"] }],
    [[over("byValue", { reducer: "max", op: "lt", value: 500 }, { unit: "percent" })], { texts: ["1200", "400%"] }],
    [all({ thresholds: { mode: "absolute", steps: ramp } }), { tones: ["#808033", "#808022"] }],
    [all({ min: 0, max: 2000, thresholds: { mode: "percentage", steps: ramp } }), { tones: ["#808022", "#808011"] }],
    [all({ color: { mode: "fixed", fixedColor: "rgb(129, 130, 131)" } }), { tones: ["#818283", "#818283"] }],
    [all(mapping("value", { 400: { text: "Few" } })), { texts: ["1200", "Few"] }],
    [all(mapping("range", { from: 1000, result: { text: "Many" } })), { texts: ["Many", "400"] }],
    // Grafana applies a regex to text alone.
    [all(mapping("regex", { pattern: "(.)00", result: { text: "$1 hundred" } })), { texts: ["1200", "400"] }],
    [all({ mappings: [{ type: 2, from: "0", to: "500", text: "Few" }] }), { texts: ["1200", "Few"] }],
    [all({ color: { mode: "continuous-GrYlRd" } }), { tones: ["var(--red)", "var(--green)"] }],
    [all({ color: { mode: "palette-classic" } }), { tones: ["var(--blue)", "var(--green)"] }],
    [[over("byName", "Value", { unit: "locale" }), over("byName", "south", { unit: "RPM" })], { texts: ["1,200", "400 RPM"] }],
  ];
  const { tab } = await open(t, cases.map(([overrides]) => ({ type: "stat", targets: ORDERS, fieldConfig: { overrides } })));
  for (const [id, [, expected]] of cases.entries()) await tab.panel(id).shows({ state: "fresh", ...expected });
});

test("a stat shows the rows of a table, a column of text, or its words for no value", async (t) => {
  const stat = (targets, reduceOptions, defaults) => ({ type: "stat", targets, options: { reduceOptions }, fieldConfig: { defaults } });
  const [rows, nothing] = [[tabular("shop_orders")], [{ expr: "shop_nothing" }]];
  const { tab } = await open(t, [
    stat(rows, { values: true }, { displayName: "${__data.fields.shop} of $chain" }),
    stat(rows, { values: true, limit: 1 }),
    stat(rows, { fields: "/^shop$/" }),
    stat(nothing, {}, { mappings: [{ type: "special", options: { match: "null", result: { text: "Down" } } }] }),
    stat(nothing, {}, { noValue: "0" }),
    stat(nothing, {}),
    stat([{ expr: "(time() - 3 * 3600) * 1000" }], {}, { unit: "dateTimeFromNow" }),
  ], { templating: { list: [{ name: "chain", type: "constant", query: "Acme" }] } });
  await tab.panel(0).shows({ texts: ["1200", "400"] });
  await lists(tab, 0, ".name", ["north of Acme", "south of Acme"]);
  await tab.panel(1).shows({ texts: ["1200"] });
  await tab.panel(2).shows({ texts: ["south"] });
  await tab.panel(3).shows({ state: "empty", text: "Down", message: undefined });
  await tab.panel(4).shows({ state: "empty", text: "0" });
  await tab.panel(5).shows({ state: "empty", message: "No data." });
  await tab.panel(6).shows({ text: /^\d+ (h|days) ago$/ });
});

test("a table styles a renamed column by its first name, and has links and a footer", async (t) => {
  const url = "/d/shop/title?var-shop=${__value.raw}&n=${__data.fields.Orders}";
  const { tab } = await open(t, [{
    type: "table",
    targets: BOTH,
    transformations: [
      { id: "joinByField", options: { byField: "shop" } },
      { id: "organize", options: { excludeByName: { Time: true }, renameByName: { "Value #A": "Orders" } } },
    ],
    options: { sortBy: [{ displayName: "Orders" }], footer: { show: true, reducer: ["sum"], fields: ["Value #A"] } },
    fieldConfig: { overrides: [over("byName", "Value #A", { unit: "short" }), over("byName", "shop", { links: [{ url }] })] },
  }]);
  await tab.panel(0).shows({ rows: [["south", "400", "0"], ["north", "1.2 K", "1"]] });
  await lists(tab, 0, "tfoot td", ["", "Sum 1.6 K", ""]);
  await lists(tab, 0, 'a[href="#/d/shop?var-shop=north&n=1200"]', ["north"]);
});

test("lanes follow their buckets and their colour mode, and an old graph may be of series", async (t) => {
  const thresholds = { steps: [{ color: "green" }, { color: "red", value: 80 }] };
  const states = (mode) => ({
    type: "state-timeline", targets: [{ expr: "shop_open" }], fieldConfig: { defaults: { thresholds, color: { mode } } },
  });
  const { tab } = await open(t, [
    states("continuous-GrYlRd"),
    states("thresholds"),
    { type: "heatmap", targets: [{ expr: "sum by (le) (shop_wait_bucket)", legendFormat: "{{le}}" }] },
    { type: "graph", xaxis: { mode: "series", values: ["max"] }, targets: [{ ...ORDERS[0], instant: false }] },
    { type: "timeseries", targets: [{ expr: "shop_orders", format: "table" }] },
  ]);
  await tab.panel(4).shows({ state: "empty", message: /one row for each time/ });
  await lists(tab, 0, "[data-series]", ["1", "0"]);
  await lists(tab, 1, "[data-series]", ["< 80"]);
  await untilMatches(() => tab.evaluate(() => document.querySelector('[data-panel="2"] [data-lanes]')?.dataset.lanes), "0.5\n2\n+Inf");
  await tab.panel(3).shows({ texts: ["1200", "400"] });
});

test("negative-Y turns a line and not its values, and a hidden series leaves the axis", async (t) => {
  const overrides = [
    over("byName", "south", { "custom.transform": "negative-Y" }),
    over("byName", "north", { "custom.hideFrom": { viz: true } }),
  ];
  const chart = { type: "timeseries", targets: [{ ...ORDERS[0], instant: false }], options: { legend: { calcs: ["max"] } } };
  const { tab } = await open(t, [{ ...chart, gridPos: { w: 24, h: 10 }, fieldConfig: { overrides } }], {}, { prepare: [recordingAxis] });
  await lists(tab, 0, "[data-reduced]", ["1200", "400"]);
  await axis(tab, (labels) => Number(labels[0]) <= -400 && Number(labels.at(-1)) <= 0);
});

test("each kind of variable query gives its options, in each spelling", async (t) => {
  const variable = (name, query, keys) => ({ name, type: "query", query, ...keys });
  const every = { includeAll: true, multi: true, current: { value: "$__all" } };
  const list = [
    { name: "source", type: "datasource", query: "prometheus" },
    variable("last", "label_values(shop_orders, shop)", { sort: 2, datasource: { uid: "${source}" } }),
    variable("label", "label_names()", { regex: "/^w/" }),
    variable("metric", "metrics(shop_o.*)", { sort: 1, ...every }),
    variable("top", "query_result(topk(1, shop_orders))", { regex: '/shop="([^"]+)"/' }),
    variable("any", "label_values(shop)", { ...every, allValue: ".+th" }),
  ];
  const stat = (expr) => ({ type: "stat", datasource: "$source", targets: [{ expr }] });
  const cases = [
    ['shop_orders{shop="$last"}', 400],
    ["count(count by (${label}) (shop_bytes_total))", 3],
    ['count({__name__=~"${metric:pipe}"})', 4],
    ['shop_orders{shop="[[top]]"}', 1200],
    ['sum(shop_orders{shop=~"$any"})', 1600],
    ["vector($__range_s)", 1800],
  ];
  const slow = { ...stat("rate(shop_bytes_total[$__rate_interval])"), interval: "2m" };
  const paced = { type: "stat", targets: [{ expr: "vector(7)", interval: "$__rate_interval" }] };
  const { site, tab } = await open(t, [...cases.map(([expr]) => stat(expr)), slow, paced], { templating: { list } });
  for (const [id, [, value]] of cases.entries()) await tab.panel(id).shows({ state: "fresh", value, message: undefined });
  await untilMatches(() => asked(site, RANGE).find(({ query }) => query.startsWith("rate")), { query: /\[(135s|2m15s)\]/, step: /^120/ });
  await untilMatches(() => asked(site, RANGE, "vector(7)")[0], { step: /^60/ });
  assert.deepEqual(statuses(site), [200]);
});

test("a panel's own relative time replaces the dashboard's", async (t) => {
  const stat = { type: "stat", targets: [{ expr: "vector($__range_s)" }] };
  const { tab } = await open(t, [stat, { ...stat, timeFrom: "5m" }], { time: { from: "now-1h", to: "now" } });
  await tab.panel(1).shows({ value: 1800 });
  await tab.evaluate(() => (location.hash = "#/d/export"));
  await tab.panel(0).shows({ value: 3600 });
  await tab.panel(1).shows({ value: 300 });
  assert.deepEqual(await tab.texts("[data-own-time]"), ["Last 5m"]);
});

test("a filter looks for a variable's value in a cell, and says that it cannot look for several", async (t) => {
  const table = (id) => {
    const filters = [{ fieldName: "shop", config: { id, options: { value: "$shop" } } }];
    const transformations = [{ id: "filterByValue", options: { type: "include", filters } }, { id: "organize", options: { excludeByName: { Time: true } } }];
    return { type: "table", targets: [tabular("shop_orders")], transformations };
  };
  const templating = { list: [{ type: "custom", name: "shop", query: "NOR,sou", multi: true }] };
  const { tab } = await open(t, [table("substring"), table("notSubstring")], { templating });
  await tab.panel(0).shows({ state: "fresh", rows: [["north", "1200"]], message: undefined });
  await tab.panel(1).shows({ state: "fresh", rows: [["south", "400"]] });
  await tab.evaluate(() => (location.hash += "&var-shop=NOR&var-shop=sou"));
  await tab.panel(1).shows({ message: /\$shop has several values/ });
});

test("a transformation follows its variables", async (t) => {
  const filters = [{ fieldName: "shop", config: { id: "regex", options: { value: "^${shop:regex}$" } } }];
  const transformations = [
    { id: "filterByValue", options: { type: "include", filters } },
    { id: "organize", options: { excludeByName: { Time: true }, renameByName: { Value: "Orders of $shop" } } },
  ];
  const templating = { list: [{ type: "custom", name: "shop", query: "north,south" }] };
  const { tab } = await open(t, [{ type: "table", targets: [tabular("shop_orders")], transformations }], { templating });
  await tab.panel(0).shows({ state: "fresh", rows: [["north", "1200"]], message: undefined });
  await tab.evaluate(() => (location.hash += "&var-shop=south"));
  await tab.panel(0).shows({ state: "fresh", rows: [["south", "400"]] });
  await lists(tab, 0, "th", ["shop", "Orders of south"]);
});

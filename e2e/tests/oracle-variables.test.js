// Variables and ranges of time, in Lookout and in Grafana's own code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { NOW, times } from "../oracle/cases.js";
import { data as grafana, scenes } from "../oracle/library.js";
import { evaluate } from "../oracle/lookout.js";
import { seeded } from "../support/seeded.js";

const { pick, maybe } = seeded(15);
const VALUES = ["a", "db-1:9100", "x.y", "c d", "é+(1)", "12", "p/q?r", "<b>&"];

function custom(name, keys) {
  const [multi, includeAll, options] = [pick([true, false]), pick([true, false]), [...new Set(times(3, () => pick(VALUES)))]];
  const own = multi ? options.slice(0, pick([1, 2])) : options[0];
  const value = includeAll && pick([true, false]) ? "$__all" : own;
  return { type: "custom", name, query: options.join(","), multi, includeAll, current: { value }, ...keys };
}

class Dashboard extends scenes.SceneObjectBase {}

function sceneOf(list) {
  const variable = ({ type, name, query, multi: isMulti, includeAll, allValue, current }) => {
    if (type === "constant") return new scenes.ConstantVariable({ name, value: query });
    const options = query.split(",").map((value) => ({ value, label: value }));
    return new scenes.CustomVariable({ name, query, options, isMulti, includeAll, allValue, value: current.value, text: current.value });
  };
  return new Dashboard({ $variables: new scenes.SceneVariableSet({ variables: list.map(variable) }) });
}

const exportOf = (list, panel) => ({ export: { templating: { list }, panels: [{ type: "stat", targets: [{ expr: "up" }], ...panel }] }, now: NOW });

/** Each case is variables and a template. */
function assertAlike(cases, panelOf, read, format) {
  const shown = evaluate(cases.map(([list, template]) => exportOf(list, panelOf(template))));
  for (const [index, [list, template]] of cases.entries()) {
    const expected = scenes.sceneGraph.interpolate(sceneOf(list), template, undefined, format);
    assert.deepEqual([shown[index].error ?? read(shown[index]), shown[index].findings], [expected, []], JSON.stringify(cases[index]));
  }
}

test("every format of a variable", () => {
  const formats = "csv pipe raw regex glob json text lucene html distributed join join:; singlequote doublequote sqlstring percentencode uriencode queryparam customqueryparam customqueryparam:q:x";
  const cases = formats.split(" ").flatMap((format) => times(30, () => [[custom("v")], `(\${v:${format}}) $other`]));
  const moment = { type: "constant", name: "v", query: "1780000020600" };
  cases.push(...["date", "date:iso", "date:seconds", "date:ms"].map((format) => [[moment], `\${v:${format}}`]));
  assertAlike(cases, (title) => ({ title }), ({ title }) => title, "text");
});

/** The data source's own formatter, as it is documented: a variable that may have several values is a pattern in a string. */
function forPromql(value, { multi, includeAll }) {
  if (!multi && !includeAll) return value;
  const escaped = [value].flat().map((each) => each.replace(/[$^*{}[\]+?.()|]/g, "\\\\$&"));
  return escaped.length > 1 ? `(${escaped.join("|")})` : escaped[0];
}

test("the PromQL that is sent, with variables in each other and some that are not defined", () => {
  const one = () => {
    const inner = custom("inner", { multi: false, includeAll: false, query: "x-1,y", current: { value: pick(["x-1", "y"]) } });
    const outer = custom("outer", { allValue: pick([undefined, ".*", "$inner-.*", "${prefix}.+"]) });
    const constant = { type: "constant", name: "prefix", query: pick(["fixed", "of-$inner", "$nothing"]) };
    const reference = (name) => pick([`$${name}`, `\${${name}}`, `[[${name}]]`]);
    const list = pick([[inner, outer, constant], [constant, outer, inner]]);
    return [list, `sum(up{a=~"${reference("outer")}", b="${reference("prefix")}", c=~"${reference(pick(["inner", "gone"]))}|\${outer:pipe}"})`];
  };
  assertAlike(times(300, one), (expr) => ({ targets: [{ expr }] }), ({ queries }) => queries[0], forPromql);
});

test("the options of a query variable, by regex and in each order", () => {
  const NAMES = ["a10", "a2", "B1", "b3", "web-1:80", "web-12:443", "db:5432", "Zed"];
  const one = () => ({
    type: "query",
    name: "v",
    query: "label_values(host)",
    sort: pick([0, 1, 2, 3, 4, 5, 6, 7, 8]),
    regex: maybe(() => pick(["/^[ab]/i", "/(.*):.*/", "web.*", "/(?<text>.*):(?<value>.*)/", "a.*|b.*", "/(\\d+)/g", "/\\d/g", "/^(?<text>\\w+)|:(?<value>\\d+)/g"])),
  });
  const cases = times(200, () => [one(), NAMES.filter(() => pick([true, true, false]))]);
  const shown = evaluate(cases.map(([variable, data]) => ({ ...exportOf([variable]), replies: { options: { status: "success", data } } })));
  for (const [index, [{ regex, sort }, names]] of cases.entries()) {
    const expected = scenes.metricNamesToVariableValues({ variableRegEx: regex, sort, metricNames: names.map((text) => ({ text })) });
    assert.deepEqual(shown[index].options[0], expected.map(({ label, value }) => [label, value]), JSON.stringify(cases[index]));
  }
});

/** From each time on, how far the zone is ahead of UTC. Its clocks change on the hour. */
function offsetsOf(timeZone) {
  const format = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  const at = (time) => Date.parse(`${format.format(time)}Z`) - time;
  const [HOUR, offsets] = [3_600_000, []];
  for (let day = Date.UTC(2020, 0); day < Date.UTC(2032, 0); day += 24 * HOUR) {
    if (at(day + 24 * HOUR) === offsets.at(-1)?.[1]) continue;
    const hour = times(25, (hours) => day + hours * HOUR).find((time) => at(time) !== offsets.at(-1)?.[1]);
    offsets.push([hour, at(hour)]);
  }
  return offsets;
}

test("every date expression, in zones, with each start of the week and of the fiscal year", () => {
  const zones = Object.fromEntries(["UTC", "Europe/Berlin", "America/New_York"].map((zone) => [zone, offsetsOf(zone)]));
  const unit = () => pick(["s", "m", "h", "d", "w", "M", "Q", "y"]);
  const one = () => {
    const rounding = maybe(() => `/${pick([unit(), "w", "fy", "fQ"])}`) ?? "";
    const from = `now-${pick(["", 1, 2, 3])}${unit()}${rounding}`;
    const now = Date.UTC(2026, pick([0, 2, 4, 9, 11]), pick([1, 15, 29, 31]), pick([0, 11, 23]), 41, 7);
    return { from, to: `now+1${unit()}${rounding}`, now, zone: pick(Object.keys(zones)), weekStart: pick(["monday", "sunday", "saturday"]), fiscalYearStartMonth: pick([0, 3, 10]) };
  };
  const cases = times(600, one);
  const shown = evaluate(cases.map(({ from, to, now, zone, ...keys }) => ({ export: { panels: [], time: { from, to }, ...keys }, now, offsets: zones[zone] })));
  for (const [index, { from, to, now, zone, weekStart, fiscalYearStartMonth }] of cases.entries()) {
    grafana.setWeekStart(weekStart);
    const edge = (text, roundUp) => grafana.dateMath.toDateTime(text, { now, roundUp, timezone: zone, fiscalYearStartMonth }).valueOf();
    assert.deepEqual([shown[index].range, shown[index].findings], [[edge(from, false), edge(to, true)], []], JSON.stringify(cases[index]));
  }
});

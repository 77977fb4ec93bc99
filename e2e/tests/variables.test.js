import assert from "node:assert/strict";
import { test } from "node:test";
import {
  asked, between, database, hasAddress, metric, metricsConfig, openMetrics, PAST, pick, RANGE, showsSeries, type,
} from "../support/metrics.js";
import { HOUR, series } from "../support/prometheus.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const QUOTED = 'say "hi"\\';
const hosts = { api: ["a.b", "aXb", "c+d"], web: [QUOTED, "w1"] };
const db = await database(
  Object.entries(hosts).flatMap(([job, names]) => names.map((host) => series("up", { job, host }, 1, { from: PAST - HOUR, to: PAST }))),
);
const VIEW = between(PAST - HOUR, PAST);
const fromQuery = (name, query, keys) => ({ name, type: "query", source: "metrics", query, ...keys });
const job = fromQuery("job", "label_values(up, job)");
const host = fromQuery("host", 'label_values(up{job="$job"}, host)', { multi: true, all: true });
const chart = (expr, keys) => metric("timeseries", "chart", expr, { query: { legend: "{{host}}" }, ...keys });
const CHAINED = { variables: [job, host], panels: [chart('up{job="$job", host=~"$host"}')] };

test("chained variables follow each other, and Back undoes a choice", async (t) => {
  const { site, tab } = await openMetrics(t, db, CHAINED, `${VIEW}&var-host=$__all`);
  await showsSeries(tab, "chart", hosts.api);
  await pick(tab, "var-job", "web");
  await showsSeries(tab, "chart", hosts.web);
  await hasAddress(tab, { "var-job": "web" });
  await tab.evaluate(() => history.back());
  await showsSeries(tab, "chart", hosts.api);
  const mixed = ({ query }) => query.includes("$") || (query.includes('"web"') && query.includes("aXb"));
  assert.deepEqual(asked(site, RANGE).filter(mixed), [], "queries sent before their variables were known");
});

test("a value that the parent's change leaves without an option gives way", async (t) => {
  const { site, tab } = await openMetrics(t, db, CHAINED, `${VIEW}&var-host=a.b`);
  await showsSeries(tab, "chart", ["a.b"]);
  await pick(tab, "var-job", "web");
  await showsSeries(tab, "chart", hosts.web);
  await hasAddress(tab, { "var-job": "web", "var-host": undefined });
  await tab.evaluate(() => history.back());
  await showsSeries(tab, "chart", ["a.b"]);
  assert.deepEqual(asked(site, RANGE).filter(({ query }) => /"web".*a\\/.test(query)), []);
});

test("several values are found by search, match only themselves, and survive a reload", async (t) => {
  const { tab } = await openMetrics(t, db, CHAINED, `${VIEW}&var-host=a.b`);
  await showsSeries(tab, "chart", ["a.b"]);
  await tab.click('[data-picker="var-host"] > button');
  await type(tab, '[data-picker] input[type="search"]', "C+");
  await untilMatches(() => tab.texts('[data-picker="var-host"] [data-option]'), ["c+d"]);
  await tab.page.keyboard.press("Enter");
  await showsSeries(tab, "chart", ["a.b", "c+d"]);
  await tab.reload();
  await showsSeries(tab, "chart", ["a.b", "c+d"]);
});

test("custom, interval, constant and text values, and Grafana's own, reach the query escaped", async (t) => {
  const variables = [
    { name: "factor", type: "custom", options: ["2", "3"] },
    { name: "window", type: "interval", options: ["5m", "1h"] },
    { name: "name", type: "constant", default: "up" },
    { name: "host", type: "text", default: "w1" },
  ];
  const panels = [
    chart('max_over_time(${name}{host="$host"}[$window]) * $factor'),
    metric("timeseries", "own", "rate(up[$__interval]) + rate(up[$__rate_interval]) + rate(up[$__range])", { max_points: 60 }),
  ];
  const { site, tab } = await openMetrics(t, db, { variables, panels }, VIEW);
  await tab.panel("chart").shows({ legend: [["w1", "2"]] });
  await pick(tab, "var-factor", "3");
  await pick(tab, "var-window", "1h");
  await type(tab, '[name="var-host"]', `${QUOTED}\n`);
  await tab.panel("chart").shows({ legend: [[QUOTED, "3"]] });
  assert.equal(asked(site, RANGE).at(-1).query, String.raw`max_over_time(up{host="say \"hi\"\\"}[1h]) * 3`);

  const own = await until(() => asked(site, RANGE).find(({ query }) => query.startsWith("rate")));
  assert.deepEqual([own.query, own.step], ["rate(up[1m]) + rate(up[75s]) + rate(up[3600s])", "60"]);
});

test("a panel is repeated for each chosen value", async (t) => {
  const panels = [chart('up{host=~"$host"}', { title: "Host $host", repeat: { variable: "host" } })];
  const { tab } = await openMetrics(t, db, { variables: [job, host], panels }, `${VIEW}&var-host=a.b&var-host=c%2Bd`);
  await untilMatches(() => tab.texts("[data-panel] :is(h2, h3)"), ["Host a.b", "Host c+d"]);
  await untilMatches(() => tab.texts("[data-series] .name"), ["a.b", "c+d"]);
});

test("repeats within repeats open only so many rows", async (t) => {
  const options = Array.from({ length: 100 }, (_, n) => `v${n}`);
  const variables = ["a", "b"].map((name) => ({ name, type: "custom", options, multi: true, all: true }));
  const note = { id: "note", type: "text", text: "$a $b", repeat: { variable: "b" } };
  const rows = [{ id: "each", title: "$a", repeat: "a", panels: [note] }];
  const { tab } = await openMetrics(t, db, { variables, panels: [], rows }, "var-a=$__all&var-b=$__all");
  await tab.showsCount('[data-row][aria-expanded="false"]', 95);
  await tab.showsCount("[data-panel]", 500);
});

test("several values after a plain = get a warning, and an unknown variable is named", async (t) => {
  const panels = [chart('up{host="$host"}'), metric("stat", "typo", 'up{job="$jbo"}')];
  const { tab } = await openMetrics(t, db, { variables: [job, host], panels }, `${VIEW}&var-host=a.b&var-host=aXb`);
  await tab.shows('[data-panel="chart"]', /\$host.*=~/);
  await tab.shows('[data-panel="typo"]', /jbo/);
});

test("a cycle of variables is named", async (t) => {
  const variables = [fromQuery("a", 'label_values(up{job="$b"}, host)'), fromQuery("b", 'label_values(up{host="$a"}, job)')];
  const site = await stage(t, metricsConfig({ variables, panels: [chart('up{host="$a"}')] }));
  await (await site.openTab()).shows("main", /\$?a → \$?b → \$?a|\$?b → \$?a → \$?b/);
});

// Samples that dashboards are known to get wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, reaches, recordingAxis } from "../support/canvas.js";
import {
  between, csvOf, database, keepingDownloads, metric, openMetrics, PAST, placeIn, RANGE, showsSeries, stageMetrics,
} from "../support/metrics.js";
import { HOUR, MINUTE, series } from "../support/prometheus.js";
import { json } from "../support/replies.js";
import { untilMatches } from "../support/until.js";

/** One sample a minute from `PAST`; `undefined` leaves one out. */
const minutes = (name, labels, values) =>
  series(name, labels, (time) => values[(time - PAST) / MINUTE], { from: PAST, to: PAST + HOUR, every: MINUTE });
const _ = undefined;
const db = await database([
  minutes("holed", { job: "api" }, [4, NaN, 6]),
  minutes("lone", {}, [1, 2, _, _, _, 3]),
  minutes("stacked", { name: "A" }, [2, _, 4]),
  minutes("stacked", { name: "B" }, [1, 1, 1]),
  ...[Infinity, -Infinity, 3].map((value, n) => minutes("edge", { n: `${n}` }, [value, value, value])),
  ...Array.from({ length: 520 }, (_, n) => minutes("many", { n: `${n}` }, [n, n, n])),
  minutes("named", { name: "=1+1" }, [-1, 2, 3]),
  minutes("named", { name: '<img src=x onerror="throw 1">' }, [1, 2, 3]),
]);

/** The samples of each minute, without the five minutes that Prometheus looks back. */
const exactly = (name) => `last_over_time(${name}[30s])`;
const LEGEND = { legend: { table: true, values: ["last", "min", "max", "mean"] }, min_step: "1m" };
const open = (t, panels, length = 2) =>
  openMetrics(t, db, { panels }, between(PAST, PAST + length * MINUTE), { prepare: [recordingAxis, keepingDownloads] });

function showsReduced(tab, name, expected) {
  const read = (name) => {
    const cells = document.querySelectorAll(`[data-series="${name}"] [data-reduced]`);
    return Object.fromEntries([...cells].map(({ dataset }) => [dataset.reduced, dataset.raw]));
  };
  return untilMatches(() => tab.evaluate(read, name), expected);
}

test("NaN is a gap and no part of min or mean, and a missing label is empty in a legend", async (t) => {
  const query = { legend: "{{job}}/{{zone}}" };
  const { tab } = await open(t, [metric("timeseries", "chart", "holed", { ...LEGEND, query })]);
  await tab.panel("chart").shows({ points: 2, gaps: 1 });
  await showsReduced(tab, "api/", { last: "6", min: "4", max: "6", mean: "5" });
});

test("infinities are written in a table, and the axis spans the finite values", async (t) => {
  const table = metric("table", "table", "edge", { query: { instant: true, format: "table" } });
  const { tab } = await open(t, [table, metric("timeseries", "chart", "edge", LEGEND)]);
  await tab.panel("table").shows({ rows: (rows) => /^\+?(∞|Inf),[-−](∞|Inf),3$/.test(rows.map((row) => row.at(-1))) });
  await tab.panel("chart").shows({ points: 3 });
  await axis(tab, reaches(3, 6));
});

test("missing steps break the line, and a lone point is painted", async (t) => {
  const panel = metric("timeseries", "chart", exactly("lone"), { min_step: "1m", color: "#ff0000" });
  const { tab } = await open(t, [panel], 6);
  await tab.panel("chart").shows({ points: 3 });
  const isPaintedAt = async (minute) => {
    const [x] = await placeIn(tab, "chart", minute / 6);
    return tab.evaluate((x) => {
      const canvas = document.querySelector("[data-chart] canvas");
      const { left, width } = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(((x - left) * canvas.width) / width - 1, 0, 3, canvas.height);
      return data.some((red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 60 && data[at + 3] > 100);
    }, x);
  };
  await untilMatches(() => Promise.all([0.5, 3, 5].map(isPaintedAt)), [true, false, true]);
});

test("a stack reaches the sum, while the legend keeps each series' own values", async (t) => {
  const keys = { ...LEGEND, stack: true, query: { legend: "{{name}}" } };
  const { tab } = await open(t, [metric("timeseries", "chart", exactly("stacked"), keys)]);
  await showsReduced(tab, "A", { min: "2", mean: "3" });
  await axis(tab, reaches(5, 6));
});

test("a stat does not show a sample of 20 minutes ago as current", async (t) => {
  const stat = (reduce) => metric("stat", reduce, exactly("lone"), { min_step: "1m", sparkline: true, reduce });
  const { tab } = await open(t, [stat("last"), stat("last_value")], 25);
  await tab.panel("last").shows({ state: "fresh", text: "–" });
  await tab.shows('[data-panel="last_value"] [data-old^="20"]', /^3$/);
});

test("past 500 series the panel says how many it left out, and still responds", async (t) => {
  const { tab } = await open(t, [metric("timeseries", "chart", "many", { min_step: "1m", query: { legend: "{{n}}" } })]);
  await tab.shows('[data-panel="chart"]', /20 more series are left out; the limit is 500\./);
  await tab.click('[data-series="1"]');
  await tab.panel("chart").shows({ points: 3, legend: (legend) => legend.length === 500 });
});

test("names from the server stay text in the legend, and in a spreadsheet", async (t) => {
  const { tab } = await open(t, [metric("timeseries", "chart", "named", { min_step: "1m", query: { legend: "{{name}}" } })]);
  await showsSeries(tab, "chart", ['<img src=x onerror="throw 1">', "=1+1"]);
  await tab.showsCount('[data-panel="chart"] img', 0);
  const [heading, first] = await csvOf(tab, "chart");
  assert.equal(heading, `Time,"<img src=x onerror=""throw 1"">",'=1+1`);
  assert.match(first, /Z,1,-1$/);
});

/** No database holds these dates at every run, so the reply is written out. */
async function openInZone(t, zone, timezone, times, reply) {
  const site = await stageMetrics(t, db, { timezone, panels: [metric("timeseries", "chart", "up", { min_step: "1h" })] });
  const seconds = times.map((time) => Date.parse(time) / 1000);
  const result = [{ metric: {}, values: seconds.map((time, n) => [time, `${n}`]) }];
  site.server.route(RANGE, json({ status: "success", data: { resultType: "matrix", result }, ...reply }));
  const prepare = [(tab) => tab.page.emulateTimezone(zone)];
  return site.openTab({ at: `d/orders?${between(seconds[0], seconds.at(-1))}`, prepare });
}

async function showsTimeAt(tab, share, expected) {
  await tab.page.mouse.move(...(await placeIn(tab, "chart", share)));
  await tab.shows(".tooltip time", expected);
}

test("a UTC dashboard labels 23:00 on 30 June as such in a London browser", async (t) => {
  const tab = await openInZone(t, "Europe/London", "utc", ["2026-06-30T22:00Z", "2026-06-30T23:00Z"]);
  await tab.panel("chart").shows({ points: 2 });
  await showsTimeAt(tab, 0.9, /2026-06-30 23:00/);
});

test("the hour that Berlin has twice is two points, and a warning shows on the panel", async (t) => {
  const times = ["2026-10-25T00:00Z", "2026-10-25T01:00Z"];
  const tab = await openInZone(t, "Europe/Berlin", "browser", times, { warnings: ["<i>partial</i> response"] });
  await tab.panel("chart").shows({ state: "fresh", points: 2, gaps: 0 });
  await tab.shows('[data-panel="chart"]', /<i>partial<\/i> response/);
  for (const [share, value] of [[0.1, /0$/], [0.9, /1$/]]) {
    await showsTimeAt(tab, share, /2026-10-25 02:00/);
    await tab.shows(".tooltip li", value);
  }
});

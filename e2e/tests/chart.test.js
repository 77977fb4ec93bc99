import assert from "node:assert/strict";
import { test } from "node:test";
import { axis, keepingChart, reaches, recordingAxis } from "../support/canvas.js";
import { shiftClock, withSettableClock } from "../support/conditions.js";
import { config, panel, RARELY } from "../support/configs.js";
import { json } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const START = Date.UTC(2026, 0, 1);
const everyMinute = (rows) => rows.map((row, index) => ({ time: START + index * 60_000, ...row }));

async function charting(t, rows, options) {
  const site = await stage(t, config({ panels: [panel("timeseries", "chart", options)] }));
  site.answer("chart", json(everyMinute(rows)));
  const tab = await site.openTab({ prepare: [recordingAxis] });
  await tab.panel("chart").shows({ state: "fresh", points: (points) => points > 0 });
  return tab;
}

test("the axis is labelled in the panel's unit, and no two labels are alike", async (t) => {
  const tab = await charting(t, [{ a: 95 }, { a: 115 }, { a: 135 }], { unit: "s", decimals: 0 });

  const labels = await axis(tab, (labels) => labels.every((label) => label.endsWith(" min")));

  assert.equal(new Set(labels).size, labels.length);
});

test("the axis spans the finite values", async (t) => {
  const tab = await charting(t, [{ a: "+Inf" }, { a: 1 }, { a: 3 }, { a: "-Inf" }]);

  await axis(tab, reaches(3, 4));
});

test("a stack reaches the sum, and a click on the legend leaves one series", async (t) => {
  const rows = [5, 10].map((value) => ({ a: value, b: value, c: value }));
  const tab = await charting(t, rows, { stack: true });
  await axis(tab, reaches(30, 35));

  await tab.click('[data-series="b"]');
  await tab.panel("chart").shows({ points: 2 });
  await axis(tab, reaches(10, 12));

  await tab.click('[data-series="b"]');
  await tab.panel("chart").shows({ points: 6 });
});

test("the tooltip shows the values under the pointer, and goes when it leaves", async (t) => {
  const tab = await charting(t, [{ a: 1024 }, { a: 2048 }, { a: 3072 }], { unit: "bytes" });

  await tab.page.hover(".u-over");
  await tab.shows(".tooltip li", /a\s*2 KiB/);

  await tab.page.mouse.move(0, 0);
  await tab.showsCount(".tooltip", 0);
});

test("the turn of a minute paints no chart again", async (t) => {
  const panels = [panel("timeseries", "chart", { title: "Until $__to" }), panel("state-timeline", "chart", { id: "lanes" })];
  const site = await stage(t, config({ ...RARELY, panels }));
  site.answer("chart", json(everyMinute([{ a: 1 }, { a: 2 }])));
  const tab = await site.openTab({ prepare: [recordingAxis, withSettableClock] });
  for (const id of ["chart", "lanes"]) await tab.panel(id).shows({ state: "fresh" });
  const frame = () => tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await until(() => tab.evaluate(() => document.querySelectorAll("canvas").length === 2));
  await frame();
  await tab.evaluate(() => delete window.axis);
  const title = await tab.shows('[data-panel="chart"] h3');

  await shiftClock([tab], 60_000);
  await tab.shows('[data-panel="chart"] h3', (now) => now !== title);
  await frame();

  assert.equal(await tab.evaluate(() => window.axis), undefined);
});

test("a dense chart draws fewer points, and keeps each spike and each gap", async (t) => {
  const rows = Array.from({ length: 20_000 }, (_, index) => ({ a: index % 7, b: index }));
  [rows[7_001].a, rows[12_000].a] = [9_000, null];
  const site = await stage(t, config({ ...RARELY, panels: [panel("timeseries", "chart", { unit: "none" })] }));
  site.answer("chart", json(everyMinute(rows)));
  const tab = await site.openTab({ prepare: [keepingChart] });
  const drawn = () => tab.evaluate(() => window.chart?.data[1] && [...window.chart.data[1]]);
  await tab.panel("chart").shows({ state: "fresh", points: 39_999, gaps: 1 });

  const thinned = await untilMatches(drawn, (heights) => heights?.length < 5_000);
  const top = Math.max(...thinned);
  assert.deepEqual([thinned.filter((height) => height > top / 2).length, thinned.filter((height) => height === null).length], [1, 1]);

  await tab.page.setViewport({ width: 500, height: 800 });
  await untilMatches(drawn, (heights) => heights.length < thinned.length);
});

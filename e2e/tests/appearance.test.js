import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, stat } from "../support/configs.js";
import { json } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const preferring = (value) => (tab) =>
  tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);

/** Judges by what is painted: a dark theme has light text. */
function looks(tab, theme) {
  const painted = () => {
    const [red, green, blue] = getComputedStyle(document.body)
      .color.match(/[\d.]+/g)
      .map(Number);
    return (red + green + blue) / 3 > 128 ? "dark" : "light";
  };
  return untilMatches(() => tab.evaluate(painted), theme, { what: `the theme of ${tab.name}` });
}

function boxes(tab) {
  return tab.page.$$eval("[data-panel]", (all) =>
    all.map((each) => each.getBoundingClientRect().toJSON()),
  );
}

test("the theme follows the system", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab({ prepare: [preferring("dark")] });
  await looks(tab, "dark");

  await preferring("light")(tab);

  await looks(tab, "light");
});

test("a theme chosen in one tab applies in all, and in later ones", async (t) => {
  const site = await stage(t);
  const prepare = [preferring("light")];
  const [leader, follower] = await site.openWindows(2, { prepare });

  await follower.click('[data-theme-choice="dark"]');
  const later = await site.openWindow({ prepare });
  for (const tab of [leader, follower, later]) await looks(tab, "dark");

  await later.click('[data-theme-choice="system"]');
  for (const tab of [leader, follower, later]) await looks(tab, "light");
});

test("the header shows the tab's role and the number of tabs", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2);
  await leader.shows('[data-role="leader"]', /lead/i);
  await follower.shows('[data-role="follower"]', /follow/i);
  await follower.shows('[data-tab-count="2"]', /2/);
  await follower.showsCount("[data-degraded], [data-offline], [data-outdated]", 0);

  await leader.close();

  await follower.shows('[data-role="leader"]');
  await follower.shows('[data-tab-count="1"]');
});

test("panels sit side by side on a desk, and nothing overflows a phone", async (t) => {
  const panels = [
    panel("timeseries", "chart", { position: { x: 0, y: 0, w: 16, h: 8 } }),
    stat("orders", {
      position: { x: 16, y: 0, w: 8, h: 8 },
      title: "A title that is far too long ".repeat(4),
    }),
    panel("table", "wide"),
  ];
  const site = await stage(t, config({ panels }));
  site.answer("wide", json([{ a: "wide".repeat(50), b: "wide".repeat(50) }]));
  const tab = await site.openTab();
  await tab.panel("wide").shows({ state: "fresh" });
  await tab.panel("chart").shows({ points: (points) => points > 0 });

  const [chart, orders, table] = await boxes(tab);
  assert.ok(chart.top === orders.top && chart.right <= orders.left && chart.width > orders.width);
  assert.ok(table.top >= chart.bottom);

  const width = 375;
  await tab.page.setViewport({ width, height: 700 });
  const fits = () =>
    untilMatches(
      () => tab.evaluate(() => document.documentElement.scrollWidth),
      (w) => w <= width,
    );
  await fits();
  await untilMatches(
    () => boxes(tab),
    ([chart]) => chart.width > 0.8 * width,
  );
  await untilMatches(
    () => tab.page.$eval("canvas", (canvas) => canvas.clientWidth),
    (w) => w < width,
  );

  await tab.page.goto(`${site.server.url}#/tabs`);
  await tab.shows("[data-tab]");
  await fits();
});

test("one value needs no scrollbar in a low panel, nor does a legend of two on a phone", async (t) => {
  const low = ["stat", "gauge", "bargauge"].map((type, n) => stat(type, { type, query: { path: "orders" }, position: { x: 4 * n, y: 0, w: 4, h: 2 } }));
  const chart = panel("timeseries", "pair", { legend: { table: true }, position: { x: 0, y: 2, w: 12, h: 10 } });
  const site = await stage(t, config({ panels: [...low, chart] }));
  site.answer("pair", json({ a: 1, b: 2 }));
  const tab = await site.openTab();
  await tab.showsCount('[data-state="fresh"]', 4);
  await tab.showsCount("[data-series]", 2);

  for (const width of [1400, 390]) {
    await tab.page.setViewport({ width, height: 900 });
    const overflows = await tab.page.$$eval(".tiles, .bars, .legend", (all) => all.map((it) => it.scrollHeight - it.clientHeight));
    assert.deepEqual(overflows, [0, 0, 0, 0], `at ${width} px`);
  }
});

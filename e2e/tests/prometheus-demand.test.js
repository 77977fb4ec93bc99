// What is asked of Prometheus, and when.

import assert from "node:assert/strict";
import { test } from "node:test";
import { INTERVAL, stat } from "../support/configs.js";
import { asked, between, database, INSTANT, metric, openMetrics, PAST, pick, RANGE, stageMetrics } from "../support/metrics.js";
import { HOUR, MINUTE, series } from "../support/prometheus.js";
import { held, json } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { until, untilMatches } from "../support/until.js";

const db = await database([series("load", {}, (time) => time % 100, { from: PAST - 6 * HOUR })]);
const LIVE = { refresh: INTERVAL, background: INTERVAL };
const at = (y, h = 8) => ({ position: { x: 0, y, w: 24, h } });
const chart = (n, keys) => metric("timeseries", `p${n}`, `load + ${n}`, keys);
const expressions = (site) => [...new Set(asked(site, RANGE).map(({ query }) => query))];

test("windows of different widths share one query, on aligned times", async (t) => {
  const panels = [chart(1), metric("stat", "now", "load", { query: { instant: true } })];
  const site = await stageMetrics(t, db, { panels, time: { from: "now-6h", to: "now" } });
  const narrow = (tab) => tab.page.setViewport({ width: 500, height: 900 });
  const tabs = [await site.openWindow(), await site.openWindow({ prepare: [narrow] })];
  for (const tab of tabs) await tab.panel("p1").shows({ state: "fresh", points: 1081 });
  await tabs[1].panel("now").shows({ state: "fresh" });

  const [{ start, end, step }, ...others] = asked(site, RANGE);
  assert.deepEqual([Number(step), start % 20, end % 20, others], [20, 0, 0, []]);
  assert.deepEqual(asked(site, INSTANT).map(({ time }) => time % 15), [0]);
});

test("ranges within the same steps are the same request, and a long one gets a larger step", async (t) => {
  const panels = [chart(1, { min_step: "1m" }), chart(2, { min_step: "1s", max_points: 11_000 })];
  const { site, tab } = await openMetrics(t, db, { panels }, between(PAST + 40, PAST + 340));
  await tab.panel("p1").shows({ state: "fresh" });
  const go = (view) => tab.evaluate((view) => (location.hash = `#/d/orders?${view}`), view);
  await go(between(PAST + 50, PAST + 350));
  await until(() => asked(site, RANGE, "load + 2").length === 2);
  assert.equal(new Set(asked(site, RANGE, "load + 1").map(JSON.stringify)).size, 1);

  await go("from=now-10d&to=now");
  const { start, end, step } = await until(() => asked(site, RANGE, "load + 2")[2]);
  assert.ok((end - start) / step < 11_000 && end - start > 9.9 * 24 * HOUR, `${end - start} s by ${step}`);
  await tab.panel("p2").shows({ state: "fresh" });
});

test("collapsed rows and panels far off screen ask for nothing until they are reached", async (t) => {
  const filler = { id: "filler", type: "text", text: "Far down", ...at(8, 100) };
  const rows = [
    { id: "closed", title: "Closed", collapsed: true, panels: [chart(2)] },
    { id: "open", title: "Open", panels: [chart(3, at(0)), filler, chart(4, at(108))] },
  ];
  const { site, tab } = await openMetrics(t, db, { ...LIVE, panels: [chart(1)], rows });
  await until(() => asked(site, RANGE, "load + 3").length >= 3);
  assert.deepEqual(expressions(site).sort(), ["load + 1", "load + 3"]);

  await tab.click('[data-row="closed"] button, button[data-row="closed"]');
  await tab.panel("p2").shows({ state: "fresh" });
  await tab.evaluate(() => document.querySelector('[data-panel="p4"]').scrollIntoView());
  await tab.panel("p4").shows({ state: "fresh" });

  await until(() => asked(site, RANGE, "load + 4").length >= 2);
  const before = asked(site, RANGE, "load + 1").length;
  await until(() => asked(site, RANGE, "load + 4").length >= 5);
  assert.equal(asked(site, RANGE, "load + 1").length, before);
});

test("a fixed range in the past is fetched once, for all tabs", async (t) => {
  const site = await stageMetrics(t, db, { ...LIVE, panels: [chart(1), stat("orders")] });
  const tabs = await site.openWindows(2, { at: `d/orders?${between(PAST - HOUR, PAST)}` });
  await site.nextPolls(4);
  for (const tab of tabs) await tab.panel("p1").shows({ state: "fresh", points: 241 });
  assert.equal(asked(site, RANGE).length, 1);
});

test("six queries run at once, those on screen first, and unwanted ones are aborted", async (t) => {
  // The config names the panels below the fold first.
  const place = (n, y) => chart(n, { position: { x: (n % 6) * 4, y, w: 4, h: 6 } });
  const [below, above] = [[6, 7, 8, 9, 10, 11], [0, 1, 2, 3, 4, 5]];
  const filler = { id: "filler", type: "text", text: "Fold", ...at(6, 24) };
  const panels = [...below.map((n) => place(n, 30)), filler, ...above.map((n) => place(n, 0))];
  const site = await stageMetrics(t, db, { panels });
  const gate = held();
  site.server.route(RANGE, gate);
  const tab = await site.openTab();
  await untilMatches(() => gate.waiting.length, 6);
  assert.deepEqual(expressions(site).sort(), above.map((n) => `load + ${n}`));

  gate.release(site.forward);
  await untilMatches(() => expressions(site).length, 7);
  await tab.evaluate(() => (location.hash = "#/tabs"));
  await until(() => site.server.requests.to(RANGE).every(({ endedAt }) => endedAt));
  assert.equal(asked(site, RANGE).length, 7);
});

test("a tab that missed a piece gets the whole from the leader, not from Prometheus", async (t) => {
  const panels = [chart(1, { min_step: "1s", max_points: 2000 })];
  // Drops what the leader says while `window.deaf` is set.
  const deafened = (tab) =>
    tab.page.evaluateOnNewDocument(() => {
      window.BroadcastChannel = class extends BroadcastChannel {
        constructor(name) {
          super(name);
          this.addEventListener("message", (event) => window.deaf && event.stopImmediatePropagation());
        }
      };
    });
  const site = await stageMetrics(t, db, { ...LIVE, time: { from: "now-30m", to: "now" }, panels });
  const [leader, follower] = await site.openWindows(2, { prepare: [deafened] });
  await follower.panel("p1").shows({ state: "fresh", points: 1801 });

  await follower.evaluate(() => (window.deaf = true));
  await site.server.requests.next(RANGE, 4);
  await follower.evaluate(() => (window.deaf = false));
  const { updatedAt } = await leader.panel("p1").read();
  await follower.panel("p1").shows({ state: "fresh", points: 1801, gaps: 0, updatedAt: (time) => time > updatedAt });
  assert.equal(asked(site, RANGE).filter(({ start, end }) => end - start > 20 * MINUTE).length, 1);
});

test("tabs with different ranges stay independent, through one leader", async (t) => {
  const site = await stageMetrics(t, db, { ...LIVE, panels: [chart(1)], time: { from: "now-1h", to: "now" } });
  const [leader, follower] = await site.openWindows(2);
  await pick(follower, "time", "Last 5 minutes");
  await follower.panel("p1").shows({ state: "fresh", points: 21 });
  await site.server.requests.next(RANGE, 4);
  await leader.panel("p1").shows({ state: "fresh", points: 241 });
  assert.deepEqual(senders(site.server.requests.to(RANGE)), [leader.name]);

  await leader.close();
  const { updatedAt } = await follower.panel("p1").read();
  await follower.panel("p1").shows({ state: "fresh", points: 21, updatedAt: (time) => time > updatedAt });
});

test("the charts of a slow refresh all come to show its reply, in every window", async (t) => {
  const site = await stageMetrics(t, db, { refresh: "5s", panels: [chart(1), chart(2)] });
  let value = 1;
  site.server.route(RANGE, (to, { parameters: { end } }) =>
    json({ status: "success", data: { resultType: "matrix", result: [{ metric: {}, values: [[Number(end), `${value}`]] }] } })(to),
  );
  const windows = await site.openWindows(2);

  for (; value <= 2; value++) {
    const isCurrent = (legend) => legend?.[0]?.[1] === `${value}`;
    for (const tab of windows) for (const id of ["p1", "p2"]) await tab.panel(id).shows({ state: "fresh", legend: isCurrent });
  }
});

// Which moment a Prometheus figure is of, and what it says when that is in doubt.

import assert from "node:assert/strict";
import { test } from "node:test";
import { action } from "../support/actions.js";
import { shiftClock, withSettableClock } from "../support/conditions.js";
import { INTERVAL } from "../support/configs.js";
import { asked, between, database, INSTANT, metric, openMetrics, RANGE, stageMetrics } from "../support/metrics.js";
import { HOUR, MINUTE, nowInSeconds, series } from "../support/prometheus.js";
import { held, json, status } from "../support/replies.js";
import { until } from "../support/until.js";

const db = await database([series("load", {}, 1)]);
const LIVE = { refresh: INTERVAL, background: INTERVAL };
const isNow = (value) => Math.abs(value - nowInSeconds()) < 20;
const clock = (id, keys) => metric("stat", id, "vector(time())", keys);
const saying = (keys, options) => json({ status: "success", data: { result: [{ metric: {}, value: [0, "1"] }] }, ...keys }, options);

test("a figure is of the server's present, whatever the browser's clock or the step", async (t) => {
  const panels = [clock("plain"), clock("spark", { sparkline: true }), metric("stat", "elapsed", "vector($__range_s)")];
  const site = await stageMetrics(t, db, { ...LIVE, panels, time: { from: "now-30d", to: "now" } });
  const behind = (tab) => tab.page.evaluateOnNewDocument(() => (window.clockShift = -600_000));
  const tab = await site.openTab({ prepare: [withSettableClock, behind] });
  const values = await tab.panel("plain").recordValues();

  for (const id of ["plain", "spark"]) await tab.panel(id).shows({ state: "fresh", value: isNow, message: undefined });
  await shiftClock([tab], 1_200_000);
  await site.server.requests.next(INSTANT, 6);
  for (const id of ["plain", "spark"]) await tab.panel(id).shows({ state: "fresh", value: isNow });
  assert.ok((await values()).every(isNow));

  await t.test("a range counts up to now, and one in the future is empty", async () => {
    const go = (from, to) => tab.evaluate((view) => (location.hash = `#/d/orders?${view}`), between(from, to));
    const start = nowInSeconds() - 647 * MINUTE;
    await go(start, start + 24 * HOUR);
    await tab.panel("elapsed").shows({ state: "fresh", value: (seconds) => isNow(start + seconds) });
    await go(start + 24 * HOUR, start + 48 * HOUR);
    for (const id of ["plain", "spark"]) await tab.panel(id).shows({ state: "empty", message: /not begun/ });
  });
});

test("a panel says what its reply leaves in doubt", async (t) => {
  const { site, tab } = await openMetrics(t, db, { ...LIVE, panels: [clock("now")] });
  const undated = (response) => saying({})(Object.assign(response, { sendDate: false }));
  for (const [reply, state, message] of [
    [saying({ infos: ["Not a counter"] }), "fresh", /Not a counter/],
    [saying({ isPartial: true }), "fresh", /partial/],
    [saying({}, { headers: { Age: "51" } }), "stale", /cache had held this reply for 51s/],
    [undated, "fresh", /this device's clock/],
    [held(), "stale", /Waiting for the server/],
  ]) {
    site.server.route(INSTANT, reply);
    await tab.panel("now").shows({ state, message });
  }
});

test("a hole in a range is fetched, whether the server warned of it or its samples came late", async (t) => {
  const now = nowInSeconds();
  await db.write([series("late", {}, 1, { to: now - 13 * MINUTE }), series("peak", {}, (time) => (time < now - 50 * MINUTE ? 900 : 1))]);
  const panels = ["peak", "load + (late or vector(0))"].map((expr, n) => metric("stat", `p${n}`, expr, { reduce: "max" }));
  const site = await stageMetrics(t, db, { ...LIVE, panels });
  const partial = json({ status: "success", warnings: ["A store is down"], data: { result: [{ metric: {}, values: [[now - MINUTE, "1"]] }] } });
  site.server.route(RANGE, (response, request) => (request.parameters.query === "peak" ? partial : site.forward)(response, request));
  const tabs = [await site.openWindow(), await site.openWindow({ at: `d/orders?${between(now - HOUR, now)}` })];
  for (const tab of tabs) await tab.panel("p0").shows({ value: 1, message: /store is down/ });
  for (const tab of tabs) await tab.panel("p1").shows({ value: 2 });

  site.server.route(RANGE, site.forward);
  await db.write([series("late", {}, (time) => (time < now - 12.5 * MINUTE ? 899 : 1), { from: now - 13 * MINUTE + 1, to: now - 12 * MINUTE })]);

  for (const tab of tabs) for (const id of ["p0", "p1"]) await tab.panel(id).shows({ state: "fresh", value: 900, message: undefined });
});

test("with refresh off, all panels show one moment, which Refresh and actions move in every tab", async (t) => {
  const rows = [{ id: "more", title: "More", collapsed: true, panels: [metric("stat", "later", "vector(time() + 0)")] }];
  const actions = [action("act", { invalidates: ["metrics"] })];
  const site = await stageMetrics(t, db, { refresh: "off", panels: [clock("first")], rows, actions });
  const tabs = await site.openWindows(2);
  let { value } = await tabs[0].panel("first").shows({ age: /Paused/, value: isNow });
  await tabs[1].panel("first").shows({ age: /Paused/, value });
  await until(() => nowInSeconds() > value + 1);
  await tabs[1].click('[data-row="more"]');
  await tabs[1].panel("later").shows({ value });
  assert.equal(asked(site, INSTANT).length, 2);

  for (const button of ["[data-refresh]", '[data-action="act"]']) {
    await until(() => nowInSeconds() > value);
    await tabs[0].click(button);
    const before = value;
    ({ value } = await tabs[0].panel("first").shows({ age: /Paused/, value: (time) => time > before }));
    for (const id of ["first", "later"]) await tabs[1].panel(id).shows({ age: /Paused/, value });
  }
  assert.equal(asked(site, INSTANT).length, 6);

  await t.test("also in one that was frozen meanwhile", async () => {
    const frozen = await site.openTab();
    ({ value } = await frozen.panel("first").shows({ age: /Paused/ }));
    await site.openOtherPage();
    await frozen.freeze();
    await until(() => nowInSeconds() > value);
    await tabs[0].click("[data-refresh]");
    await tabs[0].panel("first").shows({ age: /Paused/, value: (time) => time > value });
    await frozen.thaw();
    await frozen.show();
    await frozen.panel("first").shows({ age: /Paused/, value: (time) => time > value });
  });
});

test("a panel says so when the options behind All are partial, or can no longer be had", async (t) => {
  const variables = [{ name: "host", type: "query", query: "label_values(host)", all: true, default: "$__all" }];
  const site = await stageMetrics(t, db, { ...LIVE, variables, panels: [metric("stat", "load", 'load or load{host=~"$host"}')] });
  const answer = (reply) => site.server.route("/prometheus/api/v1/label/host/values", reply);
  answer(json({ status: "success", data: ["a"], warnings: ["One store is down."] }));
  const tab = await site.openTab();
  await tab.panel("load").shows({ value: 1, message: /options of \$host may be incomplete\. One store is down/ });

  for (const [reply, message] of [[json({ status: "success", data: ["a", "b"] }), undefined], [status(500), /options of \$host may be old/]]) {
    answer(reply);
    await tab.press("[data-refresh]");
    await tab.panel("load").shows({ state: "fresh", message });
  }
});

test("while another range loads, the old figure is marked and cannot be downloaded", async (t) => {
  const { site, tab } = await openMetrics(t, db, { panels: [metric("stat", "load", "load", { reduce: "max" })] });
  await tab.showsCount('[data-state="fresh"] [data-do="csv"]', 1);
  const reply = held();
  site.server.route(RANGE, reply);

  await tab.evaluate(() => (location.hash = "#/d/orders?from=now-5m"));

  await tab.shows('[data-state="loading"] [data-previous]');
  await tab.showsCount('[data-do="csv"]', 0);
  await until(() => reply.waiting.length > 0);
  reply.release(site.forward);
  await tab.showsCount('[data-state="fresh"] [data-do="csv"]', 1);
  await tab.showsCount("[data-previous]", 0);
});

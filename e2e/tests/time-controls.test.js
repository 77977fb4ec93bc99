import assert from "node:assert/strict";
import { test } from "node:test";
import { INTERVAL, stat } from "../support/configs.js";
import {
  asked, between, database, hasAddress, metric, openMetrics, PAST, pick, placeIn, RANGE, stageMetrics, type,
} from "../support/metrics.js";
import { HOUR, MINUTE, series } from "../support/prometheus.js";
import { until } from "../support/until.js";

const db = await database([series("load", {}, (time) => time % 100, { from: PAST - 6 * HOUR })]);
const keys = { time: { from: "now-1h", to: "now" }, panels: [metric("timeseries", "chart", "load")] };
const showsMinutes = (tab, minutes) => tab.panel("chart").shows({ state: "fresh", points: minutes * 4 + 1 });

test("the range lives in the address: Back undoes a choice, and a link reproduces it", async (t) => {
  const { site, tab } = await openMetrics(t, db, keys);
  await showsMinutes(tab, 60);
  await pick(tab, "time", "Last 15 minutes");
  await showsMinutes(tab, 15);
  await hasAddress(tab, { from: "now-15m", to: "now" });
  const link = await tab.evaluate(() => location.hash.slice(2));

  await tab.evaluate(() => history.back());
  await showsMinutes(tab, 60);
  await tab.shows('[data-picker="time"] > button', /Last hour/);
  await showsMinutes(await site.openTab({ at: link }), 15);
});

test("a typed range is read in the chosen zone, and a bad one is named", async (t) => {
  const prepare = [(tab) => tab.page.emulateTimezone("Asia/Kolkata")];
  const { tab } = await openMetrics(t, db, keys, "", { prepare });
  const written = (time) => new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ");
  const apply = async (from, to) => {
    await type(tab, '[name="from"]', from);
    await type(tab, '[name="to"]', `${to}\n`);
  };
  await tab.click('[data-picker="time"] > button');
  await apply("soon", "now");
  await tab.shows('[data-picker="time"] [role="alert"]', /soon/);

  await apply(written(PAST), written(PAST + 10 * MINUTE));
  await hasAddress(tab, { from: `${(PAST - 5.5 * HOUR) * 1000}` });
  await showsMinutes(tab, 10);

  await pick(tab, "time", "UTC");
  await tab.shows('[data-picker="time"] > button', new RegExp(`${written(PAST - 5.5 * HOUR)}.*UTC`));
});

test("dragging zooms in, and zooming out doubles the range", async (t) => {
  const { tab } = await openMetrics(t, db, keys, between(PAST - HOUR, PAST));
  await showsMinutes(tab, 60);
  const { mouse } = tab.page;
  await mouse.move(...(await placeIn(tab, "chart", 0.25)));
  await mouse.down();
  await mouse.move(...(await placeIn(tab, "chart", 0.5)), { steps: 4 });
  await mouse.up();
  const near = (minutesAgo) => (time) => Math.abs(time / 1000 - (PAST - minutesAgo * MINUTE)) < MINUTE;
  await hasAddress(tab, { from: near(45), to: near(30) });
  await tab.panel("chart").shows({ points: (points) => Math.abs(points - 61) < 4 });

  await tab.click('[data-do="zoom-out"]');
  await hasAddress(tab, { from: near(52.5), to: near(22.5) });
});

test("pausing stops the queries and keeps the data, until an interval is chosen", async (t) => {
  const site = await stageMetrics(t, db, { ...keys, refresh: INTERVAL, panels: [...keys.panels, stat("orders")] });
  await site.openWindow({ at: "d/clock" });
  const tab = await site.openWindow();
  await showsMinutes(tab, 60);
  await pick(tab, "refresh", "Pause");
  await tab.panel("chart").shows({ age: /Paused/, points: 241 });
  await site.nextPolls(2, "clock");
  const counts = () => [asked(site, RANGE).length, site.polls().length];
  const paused = counts();
  const { updatedAt } = await tab.panel("chart").shows({ age: /Paused/ });
  await tab.click('[data-panel="chart"] [data-do="full-screen"]');
  await tab.showsCount("[data-full-screen]", 1);
  await tab.evaluate(() => history.back());
  await tab.showsCount("[data-full-screen]", 0);
  await site.nextPolls(3, "clock");
  await tab.panel("chart").shows({ age: /Paused/, updatedAt });
  assert.deepEqual(counts(), paused);

  await tab.click("[data-refresh]");
  await until(() => asked(site, RANGE).length === paused[0] + 1);
  await tab.evaluate(() => history.back());
  await site.server.requests.next(RANGE, 2);
});

test("nonsense in the address is named, and the dashboard's own range is used", async (t) => {
  const { tab } = await openMetrics(t, db, keys, "from=yesterday-ish&to=now");
  await tab.shows("[data-address-error]", /range is not used: .*yesterday-ish/);
  await showsMinutes(tab, 60);
  await tab.evaluate(() => (location.hash = "#/d/orders?from=now&to=now-1h&refresh=often"));
  await tab.shows("[data-address-error]", /refresh is not used: .*often/);
  await tab.shows("[data-address-error]", /range is not used/);
  await tab.evaluate(() => (location.hash = "#/d/orders?var-jbo=api&viewPanel=nope"));
  await tab.shows("[data-address-error]", /var-jbo is not used/);
  await tab.shows("[data-panel-error]", /no panel "nope"/);
});

test("kiosk mode hides the header and rotates through the dashboards, until Escape", async (t) => {
  const { tab } = await openMetrics(t, db, keys, "kiosk&rotate=1s");
  await tab.showsCount("[data-kiosk]", 1);
  for (const id of ["stock", "clock", "chart"]) await tab.panel(id).shows({ state: "fresh" });
  await tab.showsCount("nav", 0);
  await tab.page.keyboard.press("Escape");
  await tab.shows("nav", /stock/i);
});

test("keys open the pickers, zoom out and list themselves, but not while typing", async (t) => {
  const { tab } = await openMetrics(t, db, keys, between(PAST - HOUR, PAST));
  await showsMinutes(tab, 60);
  await tab.page.keyboard.press("t");
  await type(tab, '[name="from"]', "zk");
  await tab.page.keyboard.press("Escape");
  await tab.showsCount('[name="from"]', 0);
  await hasAddress(tab, { from: `${(PAST - HOUR) * 1000}`, kiosk: undefined });

  await tab.page.keyboard.press("z");
  await showsMinutes(tab, 120);
  await tab.page.keyboard.press("?");
  await tab.shows("dialog[open]", /Zoom out/i);
});

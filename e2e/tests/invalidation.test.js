import assert from "node:assert/strict";
import { test } from "node:test";
import { config, dashboard, RARELY, stat } from "../support/configs.js";
import { held } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

test("a follower's refresh marks all tabs stale, and one request refreshes them", async (t) => {
  const site = await stage(t, config(RARELY));
  const windows = await site.openWindows(3);
  const allShow = (expected) =>
    Promise.all(windows.map((tab) => tab.panel("orders").shows(expected)));
  await allShow({ state: "fresh", value: 1 });
  const reply = held();
  site.answer("orders", reply);

  await windows[2].click("[data-refresh]");
  await allShow({ state: "stale", value: 1 });
  await until(() => reply.waiting.length > 0);
  reply.release();

  await allShow({ state: "fresh", value: 2 });
  await site.letIntervalsPass();
  assert.equal(site.polls().length, 2);
  assert.deepEqual(senders(site.polls()), [windows[0].name]);
});

test("a refresh leaves alone what another dashboard shows from a longer path", async (t) => {
  const boards = [dashboard("orders", RARELY), dashboard("today", { ...RARELY, panels: [stat("today", { query: { path: "orders/today" } })] })];
  const site = await stage(t, { ...config(), dashboards: boards });
  const [orders, today] = [await site.openWindow(), await site.openWindow({ at: "d/today" })];
  await orders.panel("orders").shows({ state: "fresh", value: 1 });
  await today.panel("today").shows({ state: "fresh" });

  for (const value of [2, 3]) {
    await orders.press("[data-refresh]");
    await orders.panel("orders").shows({ state: "fresh", value });
  }

  assert.equal(site.polls("orders/today").length, 1);
});

test("a reply requested before a refresh is shown as stale, and one more request follows", async (t) => {
  // The first request is held for as long as two windows take to open.
  const site = await stage(t, config(RARELY, { sources: { api: { type: "json", url: "/api", timeout: "5m" } } }));
  const reply = held();
  site.answer("orders", reply);
  const [, follower] = await site.openWindows(2);
  await until(() => reply.waiting.length > 0);

  for (let click = 0; click < 3; click++) await follower.click("[data-refresh]");
  await site.letIntervalsPass();
  assert.equal(site.polls().length, 1, "requests for one query never overlap");

  reply.release();
  await follower.panel("orders").shows({ state: "stale", value: 1 });
  await until(() => reply.waiting.length > 0);
  reply.release();

  await follower.panel("orders").shows({ state: "fresh", value: 2 });
  await site.letIntervalsPass();
  assert.equal(site.polls().length, 2);
});

test("a refresh leaves the queries of other dashboards alone", async (t) => {
  const dashboards = [dashboard("orders", RARELY), dashboard("stock", RARELY), dashboard("clock")];
  const site = await stage(t, config({}, { dashboards }));
  const [orders] = await site.openWindows(1);
  const stock = await site.openWindow({ at: "d/stock" });
  await stock.panel("stock").shows({ state: "fresh" });

  await orders.click("[data-refresh]");

  await orders.panel("orders").shows({ state: "fresh", value: 2 });
  await site.letIntervalsPass();
  await stock.panel("stock").shows({ state: "fresh", value: 1 });
});

// With no `auth` in the config: one person's figures must not pass to the next.

import assert from "node:assert/strict";
import { test } from "node:test";
import { action, submitForm, untilOutbox } from "../support/actions.js";
import { config, dashboard, RARELY, stat } from "../support/configs.js";
import { cachedKeys, untilCached } from "../support/database.js";
import { between, database, metric, metricsConfig, PAST, RANGE } from "../support/metrics.js";
import { HOUR, series } from "../support/prometheus.js";
import { counter, held, json, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { browserFor, scratchFolder, stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const ASKS = '[data-sign-in="api"]';
const db = await database([series("sales", {}, 7, { from: PAST - HOUR })]);

test("after a restart of the browser, a past range is stale until its source has answered", async (t) => {
  const launch = { profile: await scratchFolder() };
  const site = await stage(t, metricsConfig({ panels: [metric("stat", "sales", "sales", { reduce: "max" })] }), { launch });
  const at = `d/orders?${between(PAST - HOUR, PAST)}`;
  site.server.proxy("/prometheus", db);
  await untilCached(await site.openTab({ at }), "sales");
  await site.browser.close();

  const reply = held();
  site.server.route(RANGE, reply);
  const tab = await (await browserFor(t, launch)).openTab(`${site.server.url}#/${at}`);

  await tab.panel("sales").shows({ state: "stale", value: 7 });
  await until(() => reply.waiting.length > 0);
  reply.release(json({ status: "success", data: { result: [{ metric: {}, values: [[PAST, "9"]] }] } }));
  await tab.panel("sales").shows({ state: "fresh", value: 9 });
});

test("the history of a private reply does not outlast the browser", async (t) => {
  const launch = { profile: await scratchFolder() };
  const site = await stage(t, config({ panels: [stat("orders", { reduce: "max" })] }), { launch });
  const answer = (value) => site.answer("orders", json({ value }, { headers: { Vary: "Accept, Cookie" } }));
  answer(111);
  await untilCached(await site.openTab());
  await site.browser.close();

  answer(5);
  const tab = await (await browserFor(t, launch)).openTab(site.server.url);

  await tab.panel("orders").shows({ state: "fresh", value: 5 });
});

test("an action from before a denial is not sent by itself as whoever signs in next", async (t) => {
  const site = await stage(t, config({ actions: [action("pay"), action("done")] }));
  const tab = await site.openTab();
  site.answer("pay", status(503));
  await tab.press('[data-action="done"]');
  await tab.press('[data-action="pay"]');
  await until(() => site.polls("pay").length > 0);

  site.answer("orders", status(401));

  await untilOutbox([tab], 0, 1);
  await tab.press("[data-outbox]");
  await tab.shows("[data-outbox-item]", /From an earlier sign-in/);
  await tab.showsCount("[data-outbox-sent]", 0);
  site.answer("pay", json({}));
  await tab.press("[data-retry]");
  await untilOutbox([tab], 0);
});

test("a denial drops all of a source's data from every tab and from storage, and offers a sign-in", async (t) => {
  const site = await stage(t, config({}, { dashboards: [dashboard("orders"), dashboard("stock", RARELY)] }));
  const provider = await startServer();
  t.after(() => provider.close());
  const [tab, other] = [await site.openWindow(), await site.openWindow({ at: "d/stock" })];

  for (const denial of [status(401), status(403), status(302, { Location: provider.url }), status(302, { Location: "/elsewhere" })]) {
    await other.panel("stock").shows({ state: "fresh" });
    site.answer("*", denial);
    await tab.panel("orders").shows({ state: "error", value: undefined });
    await other.panel("stock").shows({ state: "error", value: undefined });
    await untilMatches(() => cachedKeys(tab), []);

    await other.click(`${ASKS} button`);
    site.answer("*", counter());
    await submitForm(other);
    await other.showsCount(ASKS, 0);
    await tab.panel("orders").shows({ state: "fresh" });
  }
});

test("one path that stays forbidden does not keep the others from showing", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders"), stat("stock"), stat("secret")] }));
  site.answer("secret", status(403));
  site.answer("stock", json({ value: 5 }));
  const tab = await site.openTab();
  await tab.panel("secret").shows({ state: "error", message: /HTTP 403/ });
  await tab.panel("stock").shows({ state: "fresh" });
  const drawn = await tab.page.$('[data-panel="stock"] [data-value]');

  await site.nextPolls(2, "secret");

  await tab.panel("orders").keepsUpdating();
  assert.ok(await drawn.evaluate((value) => value.isConnected));
});

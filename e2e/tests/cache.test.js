import assert from "node:assert/strict";
import { test } from "node:test";
import { withStorageWatched } from "../support/conditions.js";
import { config, dashboard, RARELY } from "../support/configs.js";
import { cachedKeys, untilCached } from "../support/database.js";
import { counter, held, json, status } from "../support/replies.js";
import { browserFor, scratchFolder, stage } from "../support/stage.js";
import { until } from "../support/until.js";

const MEGABYTE = 2 ** 20;
const weighing = (megabytes) => json({ value: 7, padding: "x".repeat(megabytes * MEGABYTE) });

test("after a browser restart with the API down, the last data shows, marked stale", async (t) => {
  const launch = { profile: await scratchFolder() };
  const site = await stage(t, config(), { launch });
  site.answer("orders", json({ value: 42 }));
  await untilCached(await site.openTab());
  await site.browser.close();

  const reply = held();
  site.answer("orders", reply);
  const restarted = await browserFor(t, launch);
  const panel = (await restarted.openTab(site.server.url)).panel("orders");
  await panel.shows({ state: "stale", value: 42, age: /\d/ });

  await until(() => reply.waiting.length > 0);
  site.answer("orders", status(500));
  reply.release(status(500));
  await panel.shows({ state: "stale", value: 42, message: /HTTP 500/ });

  site.answer("orders", counter());
  await panel.keepsUpdating();
});

test("a lone tab that reloads is filled from the cache, without a request", async (t) => {
  const site = await stage(t, config(RARELY));
  const tab = await site.openTab();
  const { updatedAt } = await tab.panel("orders").shows({ state: "fresh" });
  await untilCached(tab);

  await tab.reload();

  await tab.panel("orders").shows({ state: "fresh", value: 1, updatedAt });
  await site.letIntervalsPass();
  assert.equal(site.polls().length, 1);
});

test("the leader alone writes, and less often than it polls", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2, { prepare: [withStorageWatched] });
  const cacheWrites = () =>
    leader.evaluate(() => window.writes.filter((to) => to === "cache").length);

  await until(async () => (await cacheWrites()) >= 3);

  assert.ok(site.polls().length > (await cacheWrites()));
  assert.deepEqual(await follower.evaluate(() => window.writes), []);
});

test("a reply too large to save is still shown, from memory", async (t) => {
  const site = await stage(t, config(RARELY));
  site.answer("orders", weighing(5));

  const tab = await site.openTab();

  await tab.panel("orders").shows({ state: "fresh", value: 7 });
  // Once a later reply is saved, the cache has dealt with this one.
  await site.letIntervalsPass(1);
  const later = await untilCached(tab, "clock");
  assert.deepEqual(await cachedKeys(tab), [later]);
});

test("past 16 MB, the cache drops its oldest entry", async (t) => {
  const ids = ["first", "second", "third", "fourth", "fifth"];
  const site = await stage(t, config({}, { dashboards: ids.map((id) => dashboard(id, RARELY)) }));
  site.answer("*", weighing(3.5));
  const reader = await site.openOtherPage();

  // One leader each, because a leader pauses for long after so large a write.
  const saved = [];
  for (const id of ids) {
    const tab = await site.openTab({ at: `d/${id}` });
    saved.push(await untilCached(reader, id));
    await tab.close();
  }

  assert.deepEqual(await cachedKeys(reader), saved.slice(1).sort());
});

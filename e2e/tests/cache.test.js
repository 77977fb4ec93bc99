import assert from "node:assert/strict";
import { test } from "node:test";
import { withStorageWatched } from "../support/conditions.js";
import { config, RARELY, stat } from "../support/configs.js";
import { cachedKeys, readStore, untilCached } from "../support/database.js";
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

test("replies past the cache's limits are still shown, from memory", async (t) => {
  const large = ["a", "b", "c", "d", "e", "f"].map((id) => `large-${id}`);
  const ids = ["oversized", ...large];
  const site = await stage(t, config({ ...RARELY, panels: ids.map((id) => stat(id)) }));
  site.answer("oversized", weighing(5));
  for (const id of large) site.answer(id, weighing(3));

  const tab = await site.openTab();
  for (const id of ids) await tab.panel(id).shows({ state: "fresh", value: 7 });
  // Once a later reply is saved, the cache has dealt with all of these.
  await site.letIntervalsPass(1);
  await untilCached(tab, "clock");

  const sizes = Object.values(await readStore(tab, "cache")).map((entry) => entry.length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total > 3 * MEGABYTE && total <= 16 * MEGABYTE, `the cache holds ${total} bytes`);
  assert.ok((await cachedKeys(tab)).every((key) => !key.includes("oversized")));
});

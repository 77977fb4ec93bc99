import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { withStorageDenied, withStorageWatched } from "../support/conditions.js";
import { config, stat } from "../support/configs.js";
import {
  hangInUpgrade,
  readStore,
  storedTerm,
  untilCached,
  upgradeDatabase,
  writeStore,
} from "../support/database.js";
import { json } from "../support/replies.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

/** Waits until a reply that is first sent now has been saved. */
async function untilSavingWorks(site, reader) {
  site.answer("orders", json({ value: 1, note: "sent after the fault" }));
  const cache = async () => JSON.stringify(await readStore(reader, "cache"));
  await untilMatches(cache, /sent after the fault/, { what: "the cache" });
}

test("with storage denied, one tab polls from memory, and the header says so", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2, { prepare: [withStorageDenied] });

  await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);
  await follower.shows("[data-degraded]", /storage/i);

  const { epoch } = await leader.snapshot();
  await leader.close();
  await follower.reports({ role: "leader", mode: "locks", epoch: epoch + 1 });
});

test("a reply that outgrows the quota is served from memory, and small ones are still saved", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders"), stat("large")] }));
  // Random, or the browser would compress it to nothing.
  site.answer("large", json({ value: 7, padding: randomBytes(400_000).toString("base64") }));
  const settings = await site.openOtherPage();
  await settings.cdp.send("Storage.overrideQuotaForOrigin", {
    origin: site.server.origin,
    quotaSize: 200_000,
  });

  const [, follower] = await site.openTabs(2);

  await follower.panel("large").shows({ state: "fresh", value: 7 });
  await follower.panel("orders").keepsUpdating();
  await untilSavingWorks(site, follower);
});

for (const [kind, rubbish] of Object.entries({
  "broken text": '{"epoch": 1, "bo',
  "another build's format": '{"format": 999, "value": 5}',
  "values that are not text": { epoch: [] },
})) {
  test(`stores full of ${kind} are dropped and written anew`, async (t) => {
    const site = await stage(t);
    const old = await site.openTab();
    const key = await untilCached(old);
    await old.navigateAway();
    await writeStore(old, "cache", { [key]: rubbish });
    await writeStore(old, "meta", { term: rubbish, index: rubbish, presence: rubbish });

    const tab = await site.openTab();

    await tab.panel("orders").keepsUpdating();
    await untilSavingWorks(site, tab);
  });
}

test("a database of that name without the app's stores does not stop the data", async (t) => {
  const site = await stage(t);
  await upgradeDatabase(await site.openOtherPage(), 3);

  const [leader, follower] = await site.openTabs(2);

  await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);
});

test("a database that will not open does not stop the data, and is used once it does", async (t) => {
  const site = await stage(t);
  const blocker = await site.openOtherPage();
  await hangInUpgrade(blocker);

  const [leader, follower] = await site.openWindows(2);
  await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);

  await blocker.close();
  await untilSavingWorks(site, follower);
});

test("a dropped database connection is opened again", async (t) => {
  const site = await stage(t);
  const [tab] = await site.openTabs(1, { prepare: [withStorageWatched] });
  await until(() => tab.evaluate(() => window.writes.includes("cache")));

  await tab.evaluate(() => window.connections.forEach((connection) => connection.close()));

  await untilSavingWorks(site, tab);
  await tab.reports({ role: "leader", storage: "ok" });
});

for (const [mode, host] of Object.entries({ locks: undefined, lease: INSECURE_HOST })) {
  test(`with ${mode}, open tabs never block a database upgrade`, async (t) => {
    const site = await stage(t, config(), { host });
    const [leader, frozen, front] = await site.openTabs(3);
    await untilCached(front);
    await frozen.freeze();

    await upgradeDatabase(front, 100);

    await front.panel("orders").keepsUpdating();
    await untilSavingWorks(site, front);
    await leaderAmong([leader, front]);
  });

  test(`with ${mode}, site data can be cleared under open tabs, and epochs still rise`, async (t) => {
    const site = await stage(t, config(), { host });
    const [first, ...tabs] = await site.openTabs(3);
    await first.close();
    const leader = await leaderAmong(tabs);
    const { epoch } = await leader.snapshot();
    await untilCached(leader);

    await leader.clearSiteData();
    await tabs[1].panel("orders").keepsUpdating();
    await untilSavingWorks(site, tabs[1]);

    const outgoing = await leaderAmong(tabs);
    await outgoing.close();
    const survivor = tabs.find((tab) => tab !== outgoing);
    const next = await survivor.reports({ role: "leader" });
    assert.ok(next.epoch > epoch);
    await untilMatches(() => storedTerm(survivor), { epoch: next.epoch });
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";

test("a tab that opens beside a frozen leader gets live data, and the thawed tab follows", async (t) => {
  const site = await stage(t);
  const [frozen] = await site.openTabs(1);
  const { generation } = await frozen.snapshot();
  await site.openOtherPage();
  await frozen.freeze();

  const newcomer = await site.openWindow();
  await newcomer.panel("orders").keepsUpdating();

  await frozen.thaw();
  await frozen.show();
  await frozen.reports({ role: "follower", generation: (next) => next > generation });
  await Promise.all([site.assertPolledOnlyBy(newcomer), frozen.panel("orders").keepsUpdating()]);
});

test("a frozen follower gives up its place in the queue", async (t) => {
  const site = await stage(t);
  const [leader, frozen, last] = await site.openTabs(3);
  await frozen.freeze();
  await site.nextPolls();

  const { held, pending } = await last.evaluate(() => navigator.locks.query());
  assert.deepEqual([held.length, pending.length], [1, 1]);

  await leader.close();
  await last.reports({ role: "leader" });
  await frozen.thaw();
  assert.equal(await leaderAmong([frozen, last]), last);
});

test("a leader that navigates away comes back from the back/forward cache as a follower", async (t) => {
  const site = await stage(t);
  const [traveller, other] = await site.openWindows(2);
  const { tabId, generation } = await traveller.snapshot();

  await traveller.navigateAway();
  // A finalizer that runs in a cached page evicts it.
  await traveller.cdp.send("HeapProfiler.collectGarbage");
  // These polls are shared on the channel, and a message would evict a page that still listens.
  await other.panel("orders").keepsUpdating();
  await traveller.goBack();

  // The id is made anew at each load, so the same id means the same page.
  await traveller.reports({ tabId, role: "follower", generation: (next) => next > generation });
  await Promise.all([site.assertPolledOnlyBy(other), traveller.panel("orders").keepsUpdating()]);
});

test("a lone tab leads again after the back/forward cache", async (t) => {
  const site = await stage(t);
  const [tab] = await site.openTabs(1);
  const { tabId, epoch } = await tab.snapshot();

  await tab.navigateAway();
  await tab.goBack();

  await tab.reports({ tabId, role: "leader", epoch: (next) => next > epoch });
  await tab.panel("orders").keepsUpdating();
});

test("a duplicated tab has an id of its own", async (t) => {
  const site = await stage(t);
  const [original] = await site.openTabs(1);

  // Like "Duplicate tab", this copies sessionStorage.
  const copy = await site.browser.tabOpenedBy(() =>
    original.evaluate(() => void open(location.href)),
  );

  const { tabId } = await copy.reports({ role: "follower", tabs: { length: 2 } });
  assert.notEqual(tabId, (await original.snapshot()).tabId);
  await copy.panel("orders").keepsUpdating();
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY } from "../support/configs.js";
import { senders } from "../support/request-log.js";
import { stage } from "../support/stage.js";

const SOON_STALE = { ...RARELY, stale_time: "1s" };
const INTERVALS_UNTIL_STALE = 5;

test("focus and reconnect leave fresh data alone", async (t) => {
  const site = await stage(t, config(RARELY));
  const tabs = await site.openTabs(2);

  for (const tab of tabs) {
    await tab.show();
    await tab.panel("orders").shows({ state: "fresh" });
    await tab.goOffline();
    await tab.shows("[data-offline]");
    await tab.goOnline();
    await tab.showsCount("[data-offline]", 0);
  }

  await site.letIntervalsPass();
  assert.equal(site.polls().length, 1);
});

test("focusing a follower has the leader refetch old data, once", async (t) => {
  const site = await stage(t, config(SOON_STALE));
  const [leader, follower] = await site.openTabs(2);
  await site.openOtherPage();
  await site.letIntervalsPass(INTERVALS_UNTIL_STALE);
  const before = site.polls().length;

  await follower.show();

  await follower.panel("orders").shows({ state: "fresh", value: before + 1 });
  await site.letIntervalsPass();
  assert.equal(site.polls().length, before + 1);
  assert.deepEqual(senders(site.polls()), [leader.name]);
});

test("when the network returns to three windows, old data is refetched once", async (t) => {
  const site = await stage(t, config(SOON_STALE));
  const windows = await site.openWindows(3);
  await site.letIntervalsPass(INTERVALS_UNTIL_STALE);
  await Promise.all(windows.map((tab) => tab.goOffline()));
  for (const tab of windows) await tab.shows("[data-offline]");
  const before = site.polls().length;

  await Promise.all(windows.map((tab) => tab.goOnline()));

  for (const tab of windows) await tab.panel("orders").shows({ state: "fresh", value: before + 1 });
  await site.letIntervalsPass();
  assert.equal(site.polls().length, before + 1);
});

test("offline, the last data stays and says that it is old", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await tab.panel("orders").shows({ state: "fresh" });

  await tab.goOffline();
  await tab.panel("orders").shows({ state: "stale", value: (value) => value > 0, age: /\d/ });

  await tab.goOnline();
  await tab.panel("orders").keepsUpdating();
});

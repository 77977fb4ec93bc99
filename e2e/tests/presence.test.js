import assert from "node:assert/strict";
import { test } from "node:test";
import { postedBy } from "../support/channel.js";
import { withChannelWatched } from "../support/conditions.js";
import { config, QUICK_PRESENCE, stat } from "../support/configs.js";
import { hangOutsideTransactions, readStore } from "../support/database.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const quickly = config({}, { presence: QUICK_PRESENCE });

/** Waits until what `observer` knows of the tab `tabId` matches `expected`. */
function sees(observer, tabId, expected) {
  const peer = async () => (await observer.snapshot()).tabs.find((tab) => tab.tabId === tabId);
  return untilMatches(peer, expected, { what: `${tabId} as ${observer.name} sees it` });
}

test("every tab lists all tabs, itself too, and follows their lifecycles", async (t) => {
  const site = await stage(t);
  const tabs = await site.openTabs(3);
  const ids = await Promise.all(tabs.map(async (tab) => (await tab.snapshot()).tabId));
  const [leader, middle] = tabs;

  for (const tab of tabs) {
    await tab.reports({
      approximate: true,
      tabs: { length: 3 },
      outbox: { pending: 0, failed: 0 },
    });
    await sees(tab, ids[1], { lifecycle: "hidden", liveness: "alive" });
    await sees(tab, ids[2], { lifecycle: "active", liveness: "alive" });
  }

  await middle.freeze();
  await sees(leader, ids[1], { lifecycle: "frozen" });

  await middle.thaw();
  await middle.show();
  await sees(leader, ids[1], { lifecycle: "active", liveness: "alive" });
});

test("a crashed tab becomes suspect, then expired, and is removed with its queries", async (t) => {
  const site = await stage(t, quickly);
  const [leader] = await site.openWindows(1);
  const doomed = await site.openWindow({ at: "d/stock" });
  const { tabId } = await doomed.reports({ role: "follower" });
  await doomed.panel("stock").shows({ state: "fresh" });

  await doomed.crash();

  for (const liveness of ["suspect", "expired"]) await sees(leader, tabId, { liveness });
  await sees(leader, tabId, undefined);
  const before = site.polls("stock").length;
  await site.nextPolls(3);
  assert.equal(site.polls("stock").length, before);
});

test("a suspect that speaks again is alive, and counts as a false suspicion", async (t) => {
  const site = await stage(t, quickly);
  const [leader, follower] = await site.openWindows(2);
  const { tabId } = await follower.snapshot();

  await follower.hang();
  await sees(leader, tabId, { liveness: "suspect" });
  await follower.resume();

  await sees(leader, tabId, { liveness: "alive" });
  await leader.reports({ counters: { falseSuspicions: 1 } });
});

test("a tabs source counts the open tabs, and a goodbye lowers it at once", async (t) => {
  const count = (id) => stat(id, { query: { source: "here", path: undefined, select: `$.${id}` } });
  const panels = [count("tabs"), count("visible")];
  const site = await stage(t, config({ panels }, { sources: { here: { type: "tabs" } } }));
  const [, middle, front] = await site.openTabs(3);
  await front.panel("tabs").shows({ value: 3 });
  await front.panel("visible").shows({ value: 1 });

  await middle.close();

  await front.panel("tabs").shows({ value: 2 });
});

test("a tab that opens when no other can answer knows them from the stored snapshot", async (t) => {
  const site = await stage(t);
  const [first, ...tabs] = await site.openWindows(3);
  const { tabId } = await tabs[1].snapshot();
  // A new leader stores a snapshot at once, which spares the wait for the next regular one.
  await first.close();
  await untilMatches(() => readStore(tabs[1], "meta"), { presence: new RegExp(tabId) });
  // The follower first, or it might take the lead from a leader that has hung.
  const leader = await leaderAmong(tabs);
  for (const tab of [tabs.find((tab) => tab !== leader), leader]) await hangOutsideTransactions(tab);

  // It forgets them again when it takes the lead, so the page itself keeps note.
  const noteSightings = () => {
    window.sightings = {};
    setInterval(() => window.lookout?.snapshot().tabs.forEach((tab) => (window.sightings[tab.tabId] = tab.liveness)), 20);
  };
  const newcomer = await site.openWindow({ prepare: [({ page }) => page.evaluateOnNewDocument(noteSightings)] });

  await untilMatches(() => newcomer.evaluate(() => window.sightings), { [tabId]: "suspect" });
});

test("tabs that are restored together send a few beats each, however many they are", async (t) => {
  const site = await stage(t);
  const [leader, ...sleepers] = await site.openTabs(8, { prepare: [withChannelWatched] });
  await site.openOtherPage();
  await Promise.all(sleepers.map((tab) => tab.evaluate(() => (window.posted = []))));

  await Promise.all(sleepers.map((tab) => tab.freeze()));
  await Promise.all(sleepers.map((tab) => tab.thaw()));

  await leaderAmong([leader, ...sleepers]);
  await site.nextPolls(3);
  for (const tab of sleepers) {
    // Frozen, restored and hidden, and perhaps one that was due anyway.
    const { length } = await postedBy(tab, "Beat");
    assert.ok(length >= 2 && length <= 4, `${tab.name} sent ${length} beats`);
  }
});

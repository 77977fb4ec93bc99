// yew-leader in apps that know nothing of the dashboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { stageExample, stageShop } from "../support/library.js";
import { held, json, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { until, untilMatches } from "../support/until.js";

const allShow = (tabs, ...expected) => Promise.all(tabs.map((tab) => tab.shows(...expected)));
const choose = (tab, id) => tab.press(`[name="order"][value="${id}"]`);
/** The leader's task pings four times a second. What has not been requested by then, was not meant to be. */
const letTimePass = (site) => site.nextPolls(6, "ping");

const locks = (tab) =>
  tab.evaluate(async () => {
    const { held, pending } = await navigator.locks.query();
    return held.length + pending.length;
  });

function untilStored(tab, text) {
  const stored = () =>
    new Promise((resolve) => {
      indexedDB.open("shop").onsuccess = ({ target: { result: database } }) => {
        database.transaction("cache").objectStore("cache").getAll().onsuccess = ({ target }) => resolve(target.result.join());
        database.close();
      };
    });
  return untilMatches(() => tab.evaluate(stored), new RegExp(text));
}

for (const origin of ["package", "git"]) {
  test(`five tabs of the example from ${origin} make one poller, and survive a frozen leader`, async (t) => {
    const { site, open } = await stageExample(t, `counter-from-${origin}`);
    const [leader, ...followers] = await open(5);
    const polls = await site.nextPolls(4);
    assert.deepEqual(senders(polls), [leader.name]);
    assert.ok(polls.at(-1).at - polls[0].at > 2000, "four polls span three intervals");
    await allShow(followers, "output", (value) => value >= polls.at(-1).nth);
    assert.equal(leader.page.workers().length, 1);

    await leader.freeze();
    await site.nextPolls(1);
    const later = await site.nextPolls(3);
    assert.equal(senders(later).length, 1);
    assert.notEqual(later[0].tab, leader.name);
    await allShow(followers, "output", (value) => value >= later.at(-1).nth);

    site.answer("orders", json({ value: "many" }));
    await allShow(followers, '[role="alert"]', /expected shape.*expected u32/);
    await followers[0].shows("output", /^\d+$/);
    assert.deepEqual(await followers[0].evaluate(() => window.violations), []);
  });
}

test("unmounting the provider releases everything", async (t) => {
  const { site, open } = await stageShop(t);
  const [first, second] = await open(2);
  await allShow([first, second], "#role", /of 2/);
  await untilMatches(() => locks(first), 2);
  site.answer("order/2", held());
  const prefetched = site.nextPolls(1, "order/2");
  await first.page.hover('[name="order"][value="2"]');
  await prefetched;

  await first.press("#switch");
  await second.shows("#role", /leader/);
  await untilMatches(() => locks(first), 1);
  await until(() => first.page.workers().length === 0);

  await second.press("#switch");
  await untilMatches(() => locks(first), 0);

  await first.press("#switch");
  await first.shows("#role", /leader/);
  await second.press("#switch");
  await second.shows("#role", /follower/);
  assert.deepEqual(senders(await letTimePass(site)), [first.name]);
});

test("a leader's task runs in one tab, and ends with its term", async (t) => {
  const { site, open } = await stageShop(t);
  const [first, second] = await open(2);
  const pings = async () => [...new Set((await letTimePass(site)).map(({ tab, parameters }) => `${tab} ${parameters.epoch}`))];
  assert.deepEqual(await pings(), [`${first.name} 1`]);

  await first.press("[data-step-down]");
  await second.shows("#role", /leader/);
  await until(() => site.polls("ping").at(-1).tab === second.name);
  assert.deepEqual(await pings(), [`${second.name} 2`]);

  await t.test("a leader that hangs takes no further step when it wakes", async () => {
    await second.hang();
    await first.shows("#role", /leader/);
    await letTimePass(site);
    const before = site.polls("ping").length;
    await second.resume();
    await second.shows("#role", /follower/);
    await letTimePass(site);
    assert.deepEqual(senders(site.polls("ping").slice(before)), [first.name]);
  });
});

test("Suspense waits through the retries, and there are as many as the policy allows", async (t) => {
  const { site, open } = await stageShop(t);
  const me = held();
  site.answer("me", me);
  const [tab] = await open(1);
  for (let attempt = 0; attempt < 3; attempt++) {
    await until(() => me.waiting.length === 1);
    await tab.shows("progress");
    me.release(status(500));
  }
  await tab.shows('[role="alert"]', /HTTP 500/);
  await letTimePass(site);
  assert.equal(site.polls("me").length, 3);

  site.answer("me", json({ name: "Ada" }));
  await tab.press("#refresh");
  await tab.shows("h1", "Hello, Ada");
  await tab.showsCount('progress, [role="alert"]', 0);
});

test("fresh data is fetched once for all tabs, and stale data again on focus and on reconnect", async (t) => {
  const { site, open } = await stageShop(t);
  const [first, second] = await open(2, "openTab");
  await second.shows("h1", "Hello, Ada");
  await first.show();
  await letTimePass(site);
  assert.equal(site.polls("me").length, 1);

  const passStaleTime = (tab) =>
    tab.evaluate(() => {
      const { now } = Date;
      Date.now = () => now() + 301_000;
    });
  site.answer("me", json({ name: "Grace" }));
  await Promise.all([first, second].map(passStaleTime));
  await second.show();
  await second.shows("h1", "Hello, Grace");

  site.answer("me", json({ name: "Edith" }));
  await Promise.all([first, second].map(passStaleTime));
  await second.goOffline();
  await second.goOnline();
  await second.shows("h1", "Hello, Edith");
  assert.equal(site.polls("me").length, 3);
});

test("pages, a disabled query, a dependent one, previous data and a prefetch", async (t) => {
  const { site, open, order } = await stageShop(t);
  const [leader, tab] = await open(2);
  for (const count of [2, 4]) {
    await tab.showsCount('[name="order"]', count);
    await tab.press("#more");
  }
  await untilMatches(() => tab.texts('[name="order"], #more'), ["1", "2", "3", "4", "5"]);
  assert.deepEqual(site.polls("orders").map(({ parameters }) => parameters.from), ["1", "3", "5"]);
  assert.deepEqual(site.server.requests.all.filter(({ path }) => /order\/|customers/.test(path)), []);

  await choose(tab, 1);
  await tab.shows("address", "Customer 11");

  const slow = held();
  site.answer("order/2", slow);
  await choose(tab, 2);
  await tab.shows(".previous h2", "Order 1 is open");
  await until(() => slow.waiting.length === 1);
  slow.release(order);
  await tab.shows("article:not(.previous) h2", "Order 2 is open");

  await tab.page.hover('[name="order"][value="3"]');
  await until(() => site.polls("order/3")[0]?.endedAt);
  await choose(tab, 3);
  await tab.shows("address", "Customer 13");
  assert.equal(site.polls("order/3").length, 1);
  assert.deepEqual(senders(site.server.requests.all.filter(({ path }) => path.startsWith("/api/"))), [leader.name]);
});

test("data that is set by hand shows in every tab, until an invalidation", async (t) => {
  const { site, open } = await stageShop(t);
  const tabs = await open(3);
  await allShow(tabs, "h1", "Hello, Ada");
  await tabs[1].press("#rename");
  await allShow(tabs, "h1", "Hello, Guest");
  assert.equal(site.polls("me").length, 1);

  await tabs[2].press("#refresh");
  await allShow(tabs, "h1", "Hello, Ada");
  assert.equal(site.polls("me").length, 2);
});

test("an optimistic update shows in every tab, and rolls back in every tab", async (t) => {
  const { site, open, states } = await stageShop(t);
  const [tabs, cancel] = [await open(3), held()];
  site.answer("cancel", cancel);
  for (const tab of tabs) await choose(tab, 1);
  await allShow(tabs, "h2", "Order 1 is open");

  await tabs[1].press("#cancel");
  await allShow(tabs, ".optimistic h2", "Order 1 is cancelled");
  await until(() => cancel.waiting.length === 1);
  cancel.release(status(422));
  await allShow(tabs, "article:not(.optimistic) h2", "Order 1 is open");
  await tabs[1].shows("output", /^Failed/);

  await tabs[2].press("#cancel");
  await until(() => cancel.waiting.length === 1);
  states.set(1, "refunded");
  cancel.release(json({}));
  await allShow(tabs, "article:not(.optimistic) h2", "Order 1 is refunded");
  await tabs[2].shows("output", /^Delivered/);
  assert.deepEqual(site.polls("cancel").map(({ body, tab }) => [body, tab]), Array(2).fill(["1", tabs[0].name]));
});

test("stored data shows after a reload, unless the cache buster has changed", async (t) => {
  const { site, open, deploy } = await stageShop(t);
  const [tab] = await open(1);
  await untilStored(tab, "Ada");
  const me = held();
  site.answer("me", me);
  await tab.reload();
  await tab.shows("h1", "Hello, Ada");

  await deploy("2");
  const requests = site.polls("me").length;
  await tab.reload();
  await until(() => site.polls("me").length > requests);
  await tab.showsCount('[name="order"]', 2);
  assert.deepEqual([await tab.texts("progress"), await tab.texts("h1")], [[""], []]);
});

test("the devtools list tabs and queries, and bring their styles under a strict policy", async (t) => {
  const { open } = await stageShop(t);
  const [, tab] = await open(2);
  await tab.showsCount("[data-tab]", 2);
  await tab.shows('[data-query="api/me"]');
  assert.equal(await tab.page.$eval(".leader-cards", (cards) => getComputedStyle(cards).display), "grid");
  assert.deepEqual(await tab.evaluate(() => window.violations), []);
});

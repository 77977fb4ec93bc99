import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY } from "../support/configs.js";
import { hangInTransaction, readStore, storedTerm } from "../support/database.js";
import { counter, delayed, held, json } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

test("one tab replaces a hung leader, which wakes as a follower and queues again", async (t) => {
  const site = await stage(t);
  const [hung, ...others] = await site.openWindows(4);
  const { epoch } = await hung.snapshot();

  await hung.hang();
  const successor = await leaderAmong(others);
  await site.assertPolledOnlyBy(successor);

  await hung.resume();
  assert.equal(await leaderAmong([hung, ...others]), successor);
  await hung.reports({ epoch: epoch + 1 });
  await hung.panel("orders").keepsUpdating();

  await Promise.all(others.map((tab) => tab.close()));
  await hung.reports({ role: "leader" });
});

test("a reply that a hung leader gets late is neither shown nor saved", async (t) => {
  const LATE = -123456;
  const site = await stage(t);
  const [hung, successor] = await site.openWindows(2);
  const drawn = await successor.panel("orders").recordValues();
  const reply = held();
  site.answer("orders", reply);
  await until(() => reply.waiting.length > 0);
  await hung.hang();
  site.answer("orders", counter());
  reply.release(json({ value: LATE }));
  const { tabId, epoch } = await successor.reports({ role: "leader" });
  await successor.panel("orders").keepsUpdating();

  await hung.resume();

  await hung.reports({ role: "follower", epoch });
  await hung.panel("orders").keepsUpdating();
  assert.ok(!(await drawn()).includes(LATE));
  assert.ok(!JSON.stringify(await readStore(hung, "cache")).includes(LATE));
  await untilMatches(() => storedTerm(hung), { epoch, holder: tabId });
});

test("while the leader blocks for five seconds, no result comes out of order", async (t) => {
  const site = await stage(t);
  const windows = await site.openWindows(2);
  const recordings = await Promise.all(windows.map((tab) => tab.panel("orders").recordValues()));

  await windows[0].block(5000);

  await leaderAmong(windows);
  await Promise.all(windows.map((tab) => tab.panel("orders").keepsUpdating()));
  for (const recording of recordings) {
    const drawn = await recording();
    assert.deepEqual(
      drawn,
      [...new Set(drawn)].sort((a, b) => a - b),
    );
  }
});

test("a tab that opens beside a hung leader gets its data", async (t) => {
  const site = await stage(t, config(RARELY));
  const [hung] = await site.openWindows(1);
  await hung.hang();

  const newcomer = await site.openWindow({ at: "d/stock" });

  await newcomer.panel("stock").keepsUpdating();
  await newcomer.reports({ role: "leader" });
});

test("a leader that hangs inside a transaction delays nobody's data", async (t) => {
  const site = await stage(t);
  const [hung, follower] = await site.openWindows(2);

  await hangInTransaction(hung);
  const { tabId } = await follower.reports({ role: "leader" });
  await follower.panel("orders").keepsUpdating();

  await hung.resume();
  await untilMatches(() => storedTerm(follower), { holder: tabId });
  assert.equal(await leaderAmong([hung, follower]), follower);
});

test("a slow server is not a stalled leader", async (t) => {
  const site = await stage(t);
  site.answer("orders", delayed(2500, counter()));
  const [leader, ...followers] = await site.openWindows(3);
  const { epoch } = await leader.snapshot();

  await followers[0].panel("orders").shows({ value: (value) => value >= 2 });

  await leader.reports({ role: "leader", epoch });
  const polls = site.polls();
  assert.deepEqual(senders(polls), [leader.name]);
  assert.ok(
    polls.slice(1).every((poll, index) => poll.at >= polls[index].endedAt),
    "requests overlap",
  );
});

test("long renders and tab switches cause no takeover", async (t) => {
  const site = await stage(t);
  const tabs = await site.openTabs(3);
  const { epoch } = await tabs[0].snapshot();

  for (const tab of tabs) {
    await tab.show();
    await tab.block(600);
  }

  await site.assertPolledOnlyBy(tabs[0]);
  await tabs[0].reports({ role: "leader", epoch });
});

test("a follower that wakes from a hang does not blame the leader for the silence", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2);
  const { epoch } = await leader.snapshot();

  await follower.hang();
  await site.nextPolls(7);
  await follower.resume();

  await site.assertPolledOnlyBy(leader);
  await follower.reports({ role: "follower", epoch });
});

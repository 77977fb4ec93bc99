import assert from "node:assert/strict";
import { test } from "node:test";
import { broadcast, postedBy } from "../support/channel.js";
import { withChannelWatched } from "../support/conditions.js";
import { config, RARELY } from "../support/configs.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";

const prepare = [withChannelWatched];

/** Messages arrive in order, so once a bad one behind them is counted, all have been handled. */
async function deliver(messages, receiver) {
  const { counters } = await receiver.snapshot();
  await broadcast(receiver, [...messages, "the end"]);
  return receiver.reports({ counters: { badMessages: counters.badMessages + 1 } });
}

test("messages that cannot be read are counted and dropped", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2, { prepare });
  await follower.panel("orders").shows({ state: "fresh" });
  const { epoch } = await leader.snapshot();
  const [result] = await postedBy(leader, "Result");
  const bad = [
    null,
    42,
    { message: "not text" },
    "",
    "{}",
    "[".repeat(100_000),
    result.slice(0, -10),
    result.replace('"Result"', '"Verdict"'),
    result.replace(/"epoch":\d+/, '"epoch":-1'),
    result.replace(/"epoch":\d+/, `"epoch":${2n ** 64n - 1n}`),
  ];

  await broadcast(follower, bad);

  for (const tab of [leader, follower])
    await tab.reports({ epoch, counters: { badMessages: bad.length } });
  await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);
});

test("results that come again, or from a former leader, never replace newer data", async (t) => {
  const site = await stage(t, config(RARELY));
  const [former, successor, follower] = await site.openWindows(3, { prepare });
  const refreshTo = async (value) => {
    await follower.click("[data-refresh]");
    await follower.panel("orders").shows({ state: "fresh", value });
  };
  await follower.panel("orders").shows({ state: "fresh", value: 1 });
  await refreshTo(2);
  const old = await postedBy(former, "Result");
  await former.close();
  await leaderAmong([successor, follower]);
  await refreshTo(3);
  old.push(...(await postedBy(successor, "Result")));
  await refreshTo(4);
  const drawn = await follower.panel("orders").recordValues();

  const { counters } = await deliver(old, follower);

  assert.ok(counters.refusedResults > 0);
  await refreshTo(5);
  assert.deepEqual(
    (await drawn()).filter((value) => value < 4),
    [],
  );
});

test("beats that come late do not bring back a tab that has gone", async (t) => {
  const site = await stage(t);
  const [leader, gone] = await site.openWindows(2, { prepare });
  const beats = await postedBy(gone, "Beat");
  assert.ok(beats.length > 0);
  await gone.close();
  await leader.reports({ tabs: { length: 1 } });

  const { tabs } = await deliver(beats, leader);

  assert.equal(tabs.length, 1);
});

test("a beat says who and how a tab is, and nothing else", async (t) => {
  const site = await stage(t);
  const [tab] = await site.openTabs(1, { prepare });

  const [text] = await postedBy(tab, "Beat");

  const { message, ...envelope } = JSON.parse(text);
  const fields = Object.keys({ ...envelope, ...message.Beat }).sort();
  assert.equal(
    fields.join(" "),
    "app capabilities connection from generation lifecycle protocol seq",
  );
});

test("a leader that cannot send counts its messages, and both tabs stay fresh", async (t) => {
  const site = await stage(t);
  const windows = await site.openWindows(2, { prepare });
  const [muted] = windows;

  await muted.evaluate(() => (window.muted = true));

  await muted.reports({ counters: { unsentMessages: (count) => count > 0 } });
  await Promise.all(windows.map((tab) => tab.panel("orders").keepsUpdating()));

  await muted.evaluate(() => (window.muted = false));
  await site.assertPolledOnlyBy(await leaderAmong(windows));
});

// docs/example.rs: the service in a Yew app that has no dashboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exampleSite } from "../support/server.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const locks = (tab) =>
  tab.evaluate(async () => {
    const { held, pending } = await navigator.locks.query();
    return held.length + pending.length;
  });

test("another app gets one poller, and unmounting the service releases everything", async (t) => {
  const site = await stage(t, null, { root: exampleSite("service") });
  const [first, second] = await site.openWindows(2);
  const { length } = await site.nextPolls(2);
  await second.shows("pre", (text) => JSON.parse(text).value > length);
  assert.equal(await locks(first), 2);

  await first.click("button");
  await second.shows("p", "This tab: Leader");
  await untilMatches(() => locks(first), 1);

  await second.click("button");
  await untilMatches(() => locks(first), 0);

  await first.click("button");
  await first.shows("p", "This tab: Leader");
  await second.click("button");
  assert.equal(await leaderAmong([first, second]), first);
  await site.assertPolledOnlyBy(first);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { withLocksRefused } from "../support/conditions.js";
import { config } from "../support/configs.js";
import { hangInTransaction, hangOutsideTransactions, storedTerm, writeStore } from "../support/database.js";
import { senders } from "../support/request-log.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";

const onPlainHttp = (t) => stage(t, config(), { host: INSECURE_HOST });

test("on plain HTTP one tab polls under a lease, and the header says why", async (t) => {
  const site = await onPlainHttp(t);
  const [leader, , front] = await site.openTabs(3);
  const { tabId, epoch } = await leader.reports({ mode: "lease" });

  // Longer than one lease, so it has been renewed.
  assert.deepEqual(senders(await site.nextPolls(8)), [leader.name]);

  await front.panel("orders").keepsUpdating();
  await front.shows('[data-degraded="lease"]', /Web Locks/);
  const term = await storedTerm(front);
  assert.deepEqual([term.holder, term.epoch], [tabId, epoch]);
});

for (const fault of ["close", "crash", "freeze"]) {
  test(`the lease passes to one tab after a ${fault}`, async (t) => {
    const site = await onPlainHttp(t);
    const [leader, ...followers] = await site.openTabs(3);
    const { epoch } = await leader.snapshot();

    await leader[fault]();

    const successor = await leaderAmong(followers);
    await Promise.all([
      site.assertPolledOnlyBy(successor),
      followers[1].panel("orders").keepsUpdating(),
    ]);
    await successor.reports({ epoch: epoch + 1 });
  });
}

test("a holder that hangs past its lease wakes as a follower", async (t) => {
  const site = await onPlainHttp(t);
  const [hung, successor] = await site.openWindows(2);

  await hangOutsideTransactions(hung);
  await successor.reports({ role: "leader" });
  await hung.resume();

  assert.equal(await leaderAmong([hung, successor]), successor);
  await Promise.all([site.assertPolledOnlyBy(successor), hung.panel("orders").keepsUpdating()]);
});

test("a holder that hangs inside a transaction does not stop the data", async (t) => {
  const site = await onPlainHttp(t);
  const [hung, follower] = await site.openWindows(2);

  await hangInTransaction(hung);
  await site.nextPolls(2);
  await follower.panel("orders").keepsUpdating();

  await hung.resume();
  await site.assertPolledOnlyBy(await leaderAmong([hung, follower]));
});

test("a lease stamped far in the future counts as expired", async (t) => {
  const site = await onPlainHttp(t);
  const [first] = await site.openTabs(1);
  const term = await storedTerm(first);
  await first.navigateAway();
  await writeStore(first, "meta", {
    term: JSON.stringify({ ...term, renewed_at: Date.now() + 86_400_000 }),
  });

  const next = await site.openTab();

  await next.reports({ role: "leader", mode: "lease", epoch: term.epoch + 1 });
});

test("locks that refuse lead to the lease, not to silence", async (t) => {
  const site = await stage(t);

  const [leader, follower] = await site.openWindows(2, { prepare: [withLocksRefused] });

  await follower.shows('[data-degraded="lease"]');
  await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);
});

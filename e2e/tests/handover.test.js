import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY } from "../support/configs.js";
import { counter, held } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const EXITS = {
  closes: (tab) => tab.close(),
  reloads: (tab) => tab.reload(),
  crashes: (tab) => tab.crash(),
  "navigates away": (tab) => tab.navigateAway(),
  freezes: (tab) => tab.freeze(),
};

for (const [leaves, leave] of Object.entries(EXITS)) {
  test(`when the leader ${leaves}, one follower carries on its schedule`, async (t) => {
    const site = await stage(t, config(RARELY));
    const [leader, follower] = await site.openTabs(2);
    const watcher = await site.openWindow({ at: "d/stock" });
    await follower.panel("orders").shows({ state: "fresh" });
    await watcher.panel("stock").shows({ state: "fresh" });
    const { epoch } = await leader.snapshot();

    await leave(leader);

    const successor = await leaderAmong([follower, watcher]);
    await successor.reports({ epoch: epoch + 1 });
    await Promise.all([
      site.assertPolledOnlyBy(successor, "stock"),
      watcher.panel("stock").keepsUpdating(),
    ]);
    assert.equal(site.polls("orders").length, 1, "a query that was not due was polled");
  });
}

for (const leaves of ["reloads", "crashes"]) {
  test(`when the leader ${leaves} with a follower's request open, it is repeated at once`, async (t) => {
    const site = await stage(t, config(RARELY));
    const reply = held();
    site.answer("orders", reply);
    const [leader] = await site.openWindows(1, { at: "d/stock" });
    const follower = await site.openWindow();
    await until(() => reply.waiting.length > 0);
    await follower.panel("orders").shows({ state: "loading" });

    site.answer("orders", counter());
    await EXITS[leaves](leader);

    await follower.panel("orders").shows({ state: "fresh", value: 2 });
    assert.deepEqual(senders(site.polls()), [leader.name, follower.name]);
  });
}

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { withoutWorker, withTimerProbe } from "../support/conditions.js";
import { config, QUICK_PRESENCE } from "../support/configs.js";
import { senders } from "../support/request-log.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const launch = { intensiveThrottling: true };

/** Timers that are merely slowed fire once a second, so a longer silence is the deeper stage. */
function untilThrottled(tab) {
  const isSilent = () => tab.evaluate(() => performance.now() - window.lastTimer > 2500);
  return until(isSilent, { timeout: 90_000 });
}

// Chromium takes up to a minute to reach that stage, so the tests wait for it side by side.
describe("under intensive throttling", { concurrency: true }, () => {
  for (const [mode, host] of Object.entries({ locks: undefined, lease: INSECURE_HOST })) {
    test(`with one timer a minute, a leader by ${mode} still polls, beats and stays`, async (t) => {
      const site = await stage(t, config({}, { presence: QUICK_PRESENCE }), { launch, host });
      const [leader, follower] = await site.openTabs(2, { prepare: [withTimerProbe] });
      const { epoch } = await leader.snapshot();
      await site.openOtherPage();

      await Promise.all([untilThrottled(leader), untilThrottled(follower)]);

      assert.deepEqual(senders(await site.nextPolls(8)), [leader.name]);
      for (const tab of [leader, follower]) {
        const { tabs, counters } = await tab.reports({ mode, epoch });
        assert.deepEqual(
          tabs.map((peer) => peer.liveness),
          ["alive", "alive"],
        );
        assert.equal(counters.falseSuspicions, 0);
      }
    });
  }

  test("without a Worker, a throttled leader still keeps a visible follower fresh", async (t) => {
    const site = await stage(t, config(), { launch });
    const [leader, follower] = await site.openTabs(2, { prepare: [withoutWorker, withTimerProbe] });
    const { epoch } = await leader.snapshot();

    await untilThrottled(leader);

    await Promise.all([site.assertPolledOnlyBy(leader), follower.panel("orders").keepsUpdating()]);
    await leader.reports({ role: "leader", epoch });
  });

  test("without a Worker, a throttled follower neither flaps nor loses its queries", async (t) => {
    const site = await stage(t, config({}, { presence: QUICK_PRESENCE }), { launch });
    const [leader] = await site.openWindows(1, { prepare: [withoutWorker] });
    const follower = await site.openWindow({
      at: "d/stock",
      prepare: [withoutWorker, withTimerProbe],
    });
    await follower.panel("stock").shows({ state: "fresh" });
    await site.openOtherPage();

    await untilThrottled(follower);

    // Longer than a silent tab takes to expire.
    assert.deepEqual(senders(await site.nextPolls(10, "stock")), [leader.name]);
    const { tabs, counters } = await leader.snapshot();
    assert.deepEqual(
      tabs.map((peer) => peer.liveness),
      ["alive", "alive"],
    );
    assert.equal(counters.falseSuspicions, 0);
  });
});

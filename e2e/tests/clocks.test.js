import assert from "node:assert/strict";
import { test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { shiftClock, withSettableClock } from "../support/conditions.js";
import { config } from "../support/configs.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";

const HOUR = 3_600_000;

for (const [mode, host] of Object.entries({ locks: undefined, lease: INSECURE_HOST })) {
  test(`with ${mode}, polling goes on when the clock jumps forward and then back`, async (t) => {
    const site = await stage(t, config(), { host });
    const windows = await site.openWindows(2, { prepare: [withSettableClock] });

    for (const jump of [HOUR, -2 * HOUR]) {
      await shiftClock(windows, jump);

      await Promise.all(windows.map((tab) => tab.panel("orders").keepsUpdating()));
      await site.assertPolledOnlyBy(await leaderAmong(windows));
    }
    for (const tab of windows) await tab.shows('[data-tab-count="2"]');
  });
}

test("waking from a laptop's sleep causes no storm of takeovers or requests", async (t) => {
  const site = await stage(t);
  const tabs = await site.openTabs(4, { prepare: [withSettableClock] });
  const { epoch } = await tabs[0].snapshot();

  // Sleep stops all tabs at once with no event, for longer than the watchdog waits.
  await Promise.all(tabs.map((tab) => tab.readyToHang()));
  await Promise.all(tabs.map((tab) => tab.hang(`debugger; window.clockShift += ${HOUR}`)));
  await (await site.openOtherPage()).block(2500);
  await Promise.all(tabs.map((tab) => tab.resume()));

  // The tabs wake one by one, so the first may take over while the leader makes its last poll.
  await site.nextPolls(3);
  const leader = await leaderAmong(tabs);
  await site.assertPolledOnlyBy(leader);
  assert.ok((await leader.snapshot()).epoch <= epoch + 1);
});

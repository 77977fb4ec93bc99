import assert from "node:assert/strict";
import { test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { withoutChannel, withStorageDenied } from "../support/conditions.js";
import { config } from "../support/configs.js";
import { senders } from "../support/request-log.js";
import { stage } from "../support/stage.js";

test("without locks and storage, visible tabs poll for themselves and hidden ones rest", async (t) => {
  const site = await stage(t, config(), { host: INSECURE_HOST });
  const prepare = [withStorageDenied];
  const hidden = await site.openTab({ prepare });
  const visible = await site.openTab({ prepare });

  await visible.reports({ mode: "solo", role: "candidate" });
  await visible.shows('[data-degraded="solo"]', /storage/i);
  await visible.panel("orders").keepsUpdating();
  assert.deepEqual(senders(await site.nextPolls(4)), [visible.name]);

  await hidden.show();
  await hidden.panel("orders").keepsUpdating();
});

for (const [lacking, host, prepare] of [
  ["the channel", undefined, [withoutChannel]],
  ["locks, storage and the channel", INSECURE_HOST, [withStorageDenied, withoutChannel]],
]) {
  test(`without ${lacking}, every visible window still gets fresh data`, async (t) => {
    const site = await stage(t, config(), { host });

    const windows = [await site.openWindow({ prepare }), await site.openWindow({ prepare })];

    await Promise.all(windows.map((tab) => tab.panel("orders").keepsUpdating()));
    for (const tab of windows) await tab.shows('[data-degraded="solo"]');
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

test("the page lists each tab, each term, each query and the counters", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2);
  const page = await site.openWindow({ at: "tabs" });
  const [first, second] = [await leader.snapshot(), await follower.snapshot()];

  await page.showsCount("[data-tab]", 3);
  await page.shows(`[data-tab="${first.tabId}"]`, /leader.*alive/is);
  await page.shows(`[data-tab="${second.tabId}"]`, /follower.*alive/is);
  await page.shows("[data-query]", /orders.*400 ?ms/s);
  await page.shows('[data-counter="beatsReceived"]', /[1-9]/);
  await page.shows('[data-counter="requestsSaved"]', /[1-9]/);
  for (const name of ["requests", "falseSuspicions", "refusedWrites", "badMessages"]) {
    await page.shows(`[data-counter="${name}"]`, /\d/);
  }

  await leader.close();
  await page.shows(`[data-term="${first.epoch + 1}"]`);
  await page.shows(`[data-term="${first.epoch}"]`);
});

test("stepping down hands the polling to another tab", async (t) => {
  const site = await stage(t);
  const [page] = await site.openWindows(1, { at: "tabs" });
  const other = await site.openWindow();
  await other.panel("orders").shows({ state: "fresh" });

  await page.click("[data-step-down]");

  await other.reports({ role: "leader" });
  await page.reports({ role: "follower" });
  await site.assertPolledOnlyBy(other);
});

test("stalling shows a takeover, and the log of it can be copied with short ids", async (t) => {
  const site = await stage(t);
  const [page] = await site.openWindows(1, { at: "tabs" });
  const other = await site.openWindow();
  await other.panel("orders").shows({ state: "fresh" });

  await page.click("[data-stall]");

  const { tabId, epoch } = await other.reports({ role: "leader" });
  await other.panel("orders").keepsUpdating();
  await page.reports({ role: "follower", epoch });
  await page.shows(`[data-term="${epoch}"]`);

  const permissions = ["clipboard-read", "clipboard-sanitized-write"];
  await site.browser.chromium
    .defaultBrowserContext()
    .overridePermissions(site.server.origin, permissions);
  await page.show();
  await page.click("[data-copy-log]");
  const log = await until(() => page.evaluate(() => navigator.clipboard.readText()));
  assert.ok(log.includes(tabId.slice(0, 4)) && !log.includes(tabId), log);
});

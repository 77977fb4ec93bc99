import assert from "node:assert/strict";
import { test } from "node:test";
import { shiftClock, withSettableClock } from "../support/conditions.js";
import { config, dashboard, RARELY, stat } from "../support/configs.js";
import { stage } from "../support/stage.js";

/** Asserts that `query` has stopped, once any poll that was already on its way has come. */
async function assertNotPolled(site, query) {
  await site.letIntervalsPass(2);
  const before = site.polls(query).length;
  await site.letIntervalsPass(3);
  assert.equal(site.polls(query).length, before);
}

test("the leader polls for a follower on another dashboard, until that one closes", async (t) => {
  const site = await stage(t);
  const [leader] = await site.openWindows(1);
  const follower = await site.openWindow({ at: "d/stock" });

  await Promise.all([
    follower.panel("stock").keepsUpdating(),
    site.assertPolledOnlyBy(leader, "stock"),
  ]);

  await follower.close();
  await assertNotPolled(site, "stock");
});

test("going to another dashboard moves the polling with it", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await tab.panel("orders").shows({ state: "fresh" });

  await tab.click('nav a[href="#/d/stock"]');

  await tab.panel("stock").keepsUpdating();
  await assertNotPolled(site, "orders");
});

test("a query is polled at the shortest interval that any tab asks for", async (t) => {
  const dashboards = [dashboard("orders", RARELY), dashboard("wall", { panels: [stat("orders")] })];
  const site = await stage(t, config({}, { dashboards }));
  const [leader] = await site.openWindows(1);

  await site.openWindow({ at: "d/wall" });

  await Promise.all([leader.panel("orders").keepsUpdating(), site.assertPolledOnlyBy(leader)]);
});

for (const background of ["1h", "off"]) {
  test(`a hidden dashboard with a background of ${background} rests until it is shown`, async (t) => {
    const site = await stage(t, config({ background }));
    const tab = await site.openTab();
    await tab.panel("orders").shows({ state: "fresh" });

    await site.openOtherPage();
    await assertNotPolled(site, "orders");

    await tab.show();
    await tab.panel("orders").keepsUpdating();
  });
}

test("a hidden tab polls in the background, and draws nothing until it is shown", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders", { title: "Until $__to" })] }));
  const tab = await site.openTab({ prepare: [withSettableClock] });
  await tab.panel("orders").shows({ state: "fresh" });
  await site.openOtherPage();
  await site.nextPolls(2);

  const [before, drawn] = [await tab.panel("orders").read(), await tab.panel("orders").recordValues()];
  const title = await tab.shows('[data-panel="orders"] h3');
  await shiftClock([tab], 60_000);
  await tab.shows('[data-panel="orders"] h3', (now) => now !== title);
  const [, , last] = await site.nextPolls(3);
  assert.deepEqual(await drawn(), [before.value]);

  await tab.show();
  await tab.panel("orders").shows({ state: "fresh", value: (value) => value >= last.nth });
});

test("a collapsed row asks for nothing", async (t) => {
  const rows = [{ title: "Returns", collapsed: true, panels: [stat("returns")] }];
  const site = await stage(t, config({ rows }));
  const tab = await site.openTab();
  await tab.shows('[data-row][aria-expanded="false"]', /Returns/);
  await site.nextPolls(2);
  assert.equal(site.polls("returns").length, 0);

  await tab.click("[data-row]");
  await tab.shows('[data-row][aria-expanded="true"]');
  await tab.panel("returns").shows({ state: "fresh" });

  await tab.click("[data-row]");
  await tab.showsCount('[data-panel="returns"]', 0);
  await assertNotPolled(site, "returns");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY, stat } from "../support/configs.js";
import { json } from "../support/replies.js";
import { stage } from "../support/stage.js";

test("six tabs cost one request an interval, and each is fresh when it is shown", async (t) => {
  const site = await stage(t);
  const tabs = await site.openTabs(6);

  await site.assertPolledOnlyBy(tabs[0]);
  for (const tab of tabs) {
    const polled = site.polls().length;
    await tab.show();
    await tab.panel("orders").shows({ state: "fresh", value: (value) => value >= polled });
  }

  assert.ok(site.polls().every((poll) => poll.tab === tabs[0].name));
  await tabs[0].reports({ role: "leader", mode: "locks", epoch: 1 });
});

test("visible windows all update from the leader's polls", async (t) => {
  const site = await stage(t);
  const windows = await site.openWindows(3);

  await Promise.all([
    site.assertPolledOnlyBy(windows[0]),
    ...windows.map((tab) => tab.panel("orders").keepsUpdating()),
  ]);
});

test("a new tab is filled without a request, and takes nothing from the others", async (t) => {
  const site = await stage(t, config(RARELY));
  const [leader] = await site.openWindows(1);
  const { updatedAt } = await leader.panel("orders").shows({ state: "fresh" });

  const newcomer = await site.openWindow();

  await newcomer.panel("orders").shows({ state: "fresh", value: 1, updatedAt });
  await site.letIntervalsPass();
  await leader.panel("orders").shows({ state: "fresh", value: 1, updatedAt });
  assert.equal(site.polls().length, 1);
});

test("panels that read one path share its request", async (t) => {
  const panels = ["open", "late"].map((id) =>
    stat(id, { query: { path: "orders", select: `$.${id}` } }),
  );
  const site = await stage(t, config({ ...RARELY, panels }));
  site.answer("orders", json({ open: 12, late: 3 }));

  const tab = await site.openTab();

  await tab.panel("open").shows({ value: 12 });
  await tab.panel("late").shows({ value: 3 });
  assert.equal(site.polls().length, 1);
});

test("two namespaces on one origin have a leader each", async (t) => {
  const site = await stage(t, config({}, { namespace: "shop" }));
  const [shop] = await site.openWindows(1);

  site.server.configure(config({}, { namespace: "warehouse" }));
  const [warehouse] = await site.openWindows(1, { at: "d/stock" });

  await Promise.all([site.assertPolledOnlyBy(shop), site.assertPolledOnlyBy(warehouse, "stock")]);
});

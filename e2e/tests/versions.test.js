import assert from "node:assert/strict";
import { test } from "node:test";
import { INSECURE_HOST } from "../support/browser.js";
import { anotherBuild } from "../support/builds.js";
import { config, stat } from "../support/configs.js";
import { senders } from "../support/request-log.js";
import { DIST } from "../support/server.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";

const RELEASES = {
  build: {
    deploy: async (server) => (server.root = await anotherBuild()),
    rollBack: (server) => (server.root = DIST),
  },
  config: {
    deploy: (server) => server.configure(config({ title: "Orders, revised" })),
    rollBack: (server) => server.configure(config()),
  },
};

for (const [part, { deploy, rollBack }] of Object.entries(RELEASES)) {
  test(`the tab with the deployed ${part} leads, also after a rollback, and all stay fresh`, async (t) => {
    const site = await stage(t);
    const [old] = await site.openWindows(1);

    await deploy(site.server);
    const newer = await site.openWindow();

    await newer.reports({ role: "leader", outdated: false });
    await old.shows("[data-outdated] button");
    await Promise.all([site.assertPolledOnlyBy(newer), old.panel("orders").keepsUpdating()]);

    rollBack(site.server);
    const restored = await site.openWindow();

    await newer.shows("[data-outdated] button");
    await old.showsCount("[data-outdated]", 0);
    await newer.reports({ role: "follower" });
    // Two tabs have the deployed version now, and on a slow machine each may take over once.
    await site.nextPolls(2);
    const leader = await leaderAmong([old, newer, restored]);
    await Promise.all([site.assertPolledOnlyBy(leader), newer.panel("orders").keepsUpdating()]);
  });
}

test("under a lease too, the tab with the deployed build takes over", async (t) => {
  const site = await stage(t, config(), { host: INSECURE_HOST });
  const [old] = await site.openWindows(1);

  await RELEASES.build.deploy(site.server);
  const newer = await site.openWindow();

  await newer.reports({ role: "leader", mode: "lease" });
  await old.reports({ role: "follower", outdated: true });
  await Promise.all([site.assertPolledOnlyBy(newer), old.panel("orders").keepsUpdating()]);
});

test("the offered reload brings the new config", async (t) => {
  const site = await stage(t);
  const [old] = await site.openWindows(1);
  site.server.configure(config({ panels: [stat("returns")] }));
  await site.openWindow();

  await old.click("[data-outdated] button");

  await old.panel("returns").shows({ state: "fresh" });
  await old.reports({ outdated: false });
});

test("an old tab fetches for itself from a source that the new config has dropped", async (t) => {
  const legacy = { type: "json", url: "/api/archive" };
  const panels = [stat("archive", { query: { source: "legacy", path: undefined } })];
  const site = await stage(t, config({ panels }, { sources: { legacy } }));
  const [old] = await site.openWindows(1);

  site.server.configure(config());
  const newer = await site.openWindow();

  await old.reports({ role: "follower", outdated: true });
  await old.panel("archive").keepsUpdating();
  await site.assertPolledOnlyBy(newer);
  assert.deepEqual(senders(site.polls("archive")), [old.name]);
});

test("a broken config that is deployed does not unseat the leader", async (t) => {
  const site = await stage(t);
  const [leader] = await site.openWindows(1);

  site.server.configure("{ oops");
  await (await site.openWindow()).shows("[data-config-error]");

  await site.assertPolledOnlyBy(leader);
  await leader.reports({ role: "leader", outdated: false });
});

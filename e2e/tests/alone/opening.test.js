import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY } from "../../support/configs.js";
import { leaderAmong } from "../../support/site.js";
import { stage } from "../../support/stage.js";

test("six windows that open at once make one request", async (t) => {
  const site = await stage(t, config(RARELY));
  const windows = await Promise.all(
    Array.from({ length: 6 }, () => site.browser.openWindow("about:blank")),
  );

  await Promise.all(windows.map((tab) => tab.page.goto(site.server.url)));

  await leaderAmong(windows);
  for (const tab of windows) await tab.panel("orders").shows({ state: "fresh", value: 1 });
  assert.equal(site.polls().length, 1);
});

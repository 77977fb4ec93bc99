import assert from "node:assert/strict";
import { test } from "node:test";
import { config, stat } from "../support/configs.js";
import { readStore, untilCached } from "../support/database.js";
import { held } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const panels = [
  stat("orders", { sparkline: true }),
  stat("chart", { type: "timeseries", query: { path: "orders" } }),
];
const atLeast = (count) => (points) => points >= count;

test("a plain number becomes a chart, which a new tab gets whole and a handover keeps", async (t) => {
  const site = await stage(t, config({ panels }));
  const [leader] = await site.openWindows(1);
  await leader.panel("chart").shows({ points: atLeast(5) });
  await leader.panel("orders").shows({ sparkline: true });

  const follower = await site.openWindow();
  // Only the poll in flight may be missing; a tab that began anew would stay five behind.
  const isWhole = (points) => points >= site.polls().length - 1;
  const joined = await follower.panel("chart").shows({ points: isWhole });

  await leader.close();
  await follower.reports({ role: "leader" });
  const [poll] = await site.nextPolls();
  await follower.panel("orders").shows({ value: atLeast(poll.nth) });
  assert.ok((await follower.panel("chart").read()).points > joined.points);
});

test("the history survives a reload", async (t) => {
  const site = await stage(t, config({ panels }));
  const tab = await site.openTab();
  await tab.panel("chart").shows({ points: atLeast(4) });
  const key = await untilCached(tab);
  const saved = async () => (await readStore(tab, "cache"))[key];
  const earlier = await saved();
  await until(async () => (await saved()) !== earlier);

  site.answer("orders", held());
  await tab.reload();

  await tab.panel("chart").shows({ points: atLeast(4) });
});

test("the chart has a gap where nobody polled", async (t) => {
  const site = await stage(t, config({ panels, background: "off" }));
  const tab = await site.openTab();
  const before = await tab.panel("chart").shows({ points: atLeast(3) });

  await site.openOtherPage();
  await site.letIntervalsPass(6);
  await tab.show();

  await tab
    .panel("chart")
    .shows({ points: atLeast(before.points + 2), gaps: atLeast(before.gaps + 1) });
});

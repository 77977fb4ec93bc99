import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { held, json } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

test("a panel is loading, then fresh, and stale when two intervals bring no reply", async (t) => {
  const site = await stage(t);
  const reply = held();
  site.answer("orders", reply);
  const orders = (await site.openTab()).panel("orders");
  await orders.shows({ state: "loading", updatedAt: undefined });
  await until(() => reply.waiting.length > 0);

  reply.release();

  const { updatedAt } = await orders.shows({ value: 1 });
  assert.ok(updatedAt > site.server.requests.all[0].at && updatedAt <= Date.now());
  await orders.shows({ state: "stale", value: 1, updatedAt, age: /\d/ });
});

test("units, decimals, thresholds and mappings work in every kind of panel", async (t) => {
  const style = {
    query: { path: "disk" },
    unit: "bytes",
    decimals: 1,
    thresholds: [{ color: "green" }, { value: 1e6, color: "red" }],
    mappings: [{ value: 0, text: "Idle", color: "blue" }],
  };
  const readouts = ["stat", "gauge", "bargauge"];
  const panels = [...readouts, "timeseries", "table"].map((type) => panel(type, type, style));
  const site = await stage(t, config({ panels }));
  const tab = await site.openTab();

  for (const [used, text, color] of [
    [1536, "1.5 KiB", "green"],
    [1_048_570, "1.0 MiB", "red"],
    [0, "Idle", "blue"],
  ]) {
    site.answer("disk", json([{ time: Date.now(), used }]));
    for (const id of readouts)
      await tab.panel(id).shows({ text, value: used, tones: [`var(--${color})`] });
    await tab.panel("timeseries").shows({ legend: [["used", text]] });
    await tab.panel("table").shows({ rows: (rows) => rows.flat().includes(text) });
  }
});

test("a bar gauge has a bar for each record", async (t) => {
  const query = { label: "mount", value: "full" };
  const site = await stage(
    t,
    config({ panels: [panel("bargauge", "disks", { query, unit: "percent" })] }),
  );
  site.answer(
    "disks",
    json([
      { mount: "/home", full: 80 },
      { mount: "/var", full: 12.5 },
    ]),
  );

  const tab = await site.openTab();

  await tab.panel("disks").shows({ texts: ["80%", "12.5%"] });
  await tab.shows('[data-panel="disks"]', /\/home.*\/var/s);
});

test("arrays of records and of pairs draw as series", async (t) => {
  const panels = [
    panel("timeseries", "records"),
    panel("timeseries", "pairs"),
    panel("timeseries", "none"),
  ];
  const site = await stage(t, config({ ...RARELY, panels }));
  const times = [3, 2, 1].map((minutes) => Date.now() - minutes * 60_000);
  site.answer(
    "records",
    json(times.map((time, index) => ({ time, paid: index, unpaid: index * 10 }))),
  );
  site.answer("pairs", json(times.map((time) => [time, 5])));
  site.answer("none", json([]));

  const tab = await site.openTab();

  await tab.panel("records").shows({
    points: 6,
    gaps: 0,
    legend: [
      ["paid", "2"],
      ["unpaid", "20"],
    ],
  });
  await tab.panel("pairs").shows({ points: 3, gaps: 0 });
  await tab.panel("none").shows({ state: "empty" });
  await tab.showsCount("[data-chart] canvas", 2);
});

test("a table sorts both ways, and keeps its order when new data comes", async (t) => {
  const site = await stage(t, config({ panels: [panel("table", "queues")] }));
  const queues = (...depths) => json(depths.map((depth) => ({ depth })));
  site.answer("queues", queues("9", "100", "20"));
  const tab = await site.openTab();
  const table = tab.panel("queues");
  await table.shows({ rows: [["9"], ["100"], ["20"]] });

  await table.sortBy("depth");
  await table.shows({ rows: [["9"], ["20"], ["100"]] });
  await tab.shows('th[aria-sort="ascending"]', /depth/);

  await table.sortBy("depth");
  await table.shows({ rows: [["100"], ["20"], ["9"]] });

  site.answer("queues", queues(1, 3, 2));
  await table.shows({ rows: [["3"], ["2"], ["1"]] });
});

test("markup in a reply or a title is shown as text", async (t) => {
  const markup = "<i data-injected>hello</i>";
  const panels = [
    panel("table", "notes", { title: markup }),
    stat("motto"),
    panel("timeseries", "named"),
  ];
  const site = await stage(t, config({ panels }));
  site.answer("notes", json([{ [markup]: markup }]));
  site.answer("motto", json({ value: markup }));
  site.answer("named", json({ [markup]: 1 }));

  const tab = await site.openTab();

  await tab.panel("notes").shows({ rows: [[markup]] });
  await tab.panel("motto").shows({ text: markup });
  await tab.panel("named").shows({ legend: [[markup, "1"]] });
  await tab.showsCount("[data-injected]", 0);
});

test("a sparkline of many points stays small, and keeps a lone spike", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders", { sparkline: true, query: { select: "$" } })] }));
  const point = (_, index) => [1_790_000_000 + index, index === 10_007 ? 100 : index % 2];
  site.answer("orders", json(Array.from({ length: 20_000 }, point)));
  const tab = await site.openTab();
  await tab.panel("orders").shows({ sparkline: true });

  const path = await tab.page.$eval("[data-sparkline] .line", (line) => line.getAttribute("d"));
  const heights = path.match(/\d+/g).filter((_, index) => index % 2).map(Number);
  assert.ok(heights.length <= 4 * 1001 + 1, `${heights.length} points`);
  assert.equal(heights.filter((y) => y < 100).length, 1);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { untilCached } from "../support/database.js";
import { json, raw } from "../support/replies.js";
import { stage } from "../support/stage.js";

const NO_VALUE = /^[^\dN]+$/;

/** Opens a dashboard of `panels` that all read `reply`. */
async function showing(t, reply, ...panels) {
  const reading = panels.map((each) => ({ ...each, query: { ...each.query, path: "data" } }));
  const site = await stage(t, config({ ...RARELY, panels: reading }));
  site.answer("data", reply);
  return { site, tab: await site.openWindow() };
}

/** `[time, value]` pairs a minute apart, of which the last is now. */
function samples(...values) {
  return values.map((value, index) => [Date.now() - (values.length - 1 - index) * 60_000, value]);
}

const reducing = (reduce, query) => panel("stat", reduce, { reduce, query });

test("a large integer keeps its digits, also in another tab and after the cache", async (t) => {
  const digits = "9007199254740993";
  const { site, tab } = await showing(
    t,
    raw(`[{"id": ${digits}, "quoted": "${digits}"}]`),
    panel("table", "table"),
    stat("id", { query: { select: "$[0].id" } }),
  );
  const keepsDigits = async (tab) => {
    await tab.panel("table").shows({ rows: [[digits, digits]] });
    await tab.panel("id").shows({ text: digits, raw: digits });
  };
  await keepsDigits(tab);

  const follower = await site.openWindow();
  await keepsDigits(follower);
  await untilCached(tab, "data");
  await follower.close();

  await tab.reload();
  await keepsDigits(tab);
  assert.equal(site.polls("data").length, 1);
});

test("text that looks like a number, and a number that looks like a date, are left alone", async (t) => {
  const versions = ["2.0", "2.10.1", "007"];
  const reply = json(versions.map((version) => ({ version, bytes: 1_800_000_000 })));

  const { tab } = await showing(t, reply, panel("table", "table"));

  await tab.panel("table").shows({ rows: versions.map((version) => [version, "1800000000"]) });
});

test("null and the empty string are missing, and zero is not", async (t) => {
  const reply = json(samples(8, "", null, 0).map(([time, count]) => ({ time, count })));

  const { tab } = await showing(t, reply, panel("table", "table"), reducing("mean"));

  const { rows } = await tab.panel("table").shows({ rows: { length: 4 } });
  const [eight, empty, missing, zero] = rows.map((row) => row.at(-1));
  assert.deepEqual([eight, empty, zero], ["8", missing, "0"]);
  assert.match(missing, NO_VALUE);
  await tab.panel("mean").shows({ text: "4" });
});

test("the last of nothing but nulls is a no-value mark", async (t) => {
  const { tab } = await showing(t, json([null, null]), reducing("last"));

  await tab.panel("last").shows({ text: NO_VALUE });
});

test("numeric strings count as numbers, and NaN is a gap", async (t) => {
  const reply = json(samples("4", "NaN", "6"));

  const { tab } = await showing(
    t,
    reply,
    panel("timeseries", "chart"),
    reducing("min"),
    reducing("mean"),
  );

  await tab.panel("chart").shows({ points: 2, gaps: 1 });
  await tab.panel("min").shows({ text: "4" });
  await tab.panel("mean").shows({ text: "5" });
});

test("a table shows infinities, and a chart draws the finite samples", async (t) => {
  const reply = json(samples("+Inf", "-Inf", "3").map(([time, value]) => ({ time, value })));

  const { tab } = await showing(t, reply, panel("table", "table"), panel("timeseries", "chart"));

  const { rows } = await tab.panel("table").shows({ rows: { length: 3 } });
  assert.deepEqual(
    rows.map((row) => row.at(-1)),
    ["+Inf", "-Inf", "3"],
  );
  await tab.panel("chart").shows({ points: 1 });
});

test("samples that are missing from a regular series break its line", async (t) => {
  const [first, second, , , , last] = samples(1, 2, 3, 4, 5, 6);

  const { tab } = await showing(t, json([first, second, last]), panel("timeseries", "chart"));

  await tab.panel("chart").shows({ points: 3, gaps: 1 });
});

test("a plain list is reduced as a whole, without its missing values", async (t) => {
  const reply = json([8, "", null, 0].map((count) => ({ count })));

  const { tab } = await showing(t, reply, reducing("mean", { select: "$[*].count" }));

  await tab.panel("mean").shows({ text: "4" });
});

test("stacking leaves a series' own values and gaps as they are", async (t) => {
  const reply = json(samples(2, null, 4).map(([time, a]) => ({ time, a, b: 1 })));
  const ofA = { value: "a" };

  const { tab } = await showing(
    t,
    reply,
    panel("timeseries", "chart", { stack: true }),
    reducing("min", ofA),
    reducing("mean", ofA),
  );

  await tab.panel("chart").shows({
    points: 5,
    legend: [
      ["a", "4"],
      ["b", "1"],
    ],
  });
  await tab.panel("min").shows({ text: "2" });
  await tab.panel("mean").shows({ text: "3" });
});

test("the unit is chosen after rounding", async (t) => {
  const { tab } = await showing(
    t,
    json({ value: 999_960 }),
    stat("count", { unit: "short", decimals: 1 }),
  );

  await tab.panel("count").shows({ text: "1.0 M", value: 999_960 });
});

test("seconds, milliseconds and ISO text are read as one timeline", async (t) => {
  const times = [1_767_225_600, 1_767_225_660_000, "2026-01-01T00:02:00Z", 1_767_225_780];
  const reply = json(times.map((time, value) => ({ time, value })));

  const { tab } = await showing(t, reply, panel("timeseries", "chart"));

  await tab.panel("chart").shows({ points: 4, gaps: 0 });
});

test("the hour that repeats when summer time ends keeps both of its points", async (t) => {
  const reply = json(
    ["00:30", "01:30"].map((clock, value) => ({ time: `2026-10-25T${clock}:00Z`, value })),
  );
  const { tab } = await showing(t, reply, panel("timeseries", "chart"));

  await tab.page.emulateTimezone("Europe/Berlin");
  await tab.reload();

  await tab.panel("chart").shows({ points: 2, gaps: 0 });
});

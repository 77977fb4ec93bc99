// Reading a chart's samples with the keyboard.

import { test } from "node:test";
import { config, panel, RARELY } from "../support/configs.js";
import { placeIn } from "../support/metrics.js";
import { json } from "../support/replies.js";
import { stage } from "../support/stage.js";

/** A chart whose samples, a minute apart, count from 0. */
async function counting(t, length) {
  const site = await stage(t, config({ ...RARELY, panels: [panel("timeseries", "chart", { unit: "none" })] }));
  site.answer("chart", json(Array.from({ length }, (_, a) => ({ time: Date.UTC(2026, 0, 1) + a * 60_000, a }))));
  const tab = await site.openTab();
  await tab.panel("chart").shows({ state: "fresh", points: length });
  return tab;
}

async function reads(tab, key, value) {
  await tab.page.keyboard.press(key);
  await tab.shows(".tooltip li", (text) => text?.replace(/\D/g, "") === String(value));
}

test("with Shift, the arrow keys reach each sample of a chart that draws only some", async (t) => {
  const tab = await counting(t, 20_000);

  await tab.page.focus("[data-chart]");
  await tab.page.keyboard.down("Shift");
  for (const value of [19_999, 19_998, 19_997]) await reads(tab, "ArrowLeft", value);
});

test("the arrow keys stay within a zoom", async (t) => {
  const tab = await counting(t, 101);
  const [from, to] = [await placeIn(tab, "chart", 0.205), await placeIn(tab, "chart", 0.405)];
  await tab.page.mouse.move(...from);
  await tab.page.mouse.down();
  await tab.page.mouse.move(...to, { steps: 3 });
  await tab.page.mouse.up();
  await tab.shows("[data-reset-zoom]");
  await tab.page.mouse.move(0, 0);
  await tab.showsCount(".tooltip", 0);

  await tab.page.focus("[data-chart]");
  await reads(tab, "ArrowLeft", 40);
  await reads(tab, "ArrowRight", 40);
  await reads(tab, "ArrowLeft", 39);
});

// Every page of the demo, with real data: by axe-core in both themes, at 360 px, and by keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { faultsOf } from "../support/accessibility.js";
import { startDemo } from "../support/demo.js";
import { browserFor } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const { url } = await startDemo({ after }, "--prometheus");

const HOST = { at: "d/host", ready: '[data-panel="cpu"] [data-series]' };

/** `press` opens something on top of the page. */
const VIEWS = {
  "a Prometheus dashboard": HOST,
  "a JSON dashboard": { at: "d/overview", ready: "[data-value]" },
  "tables and bar gauges": { at: "d/details", ready: "td" },
  "the time picker": { ...HOST, press: "[data-picker=time] > button" },
  "a variable's picker": { ...HOST, press: "[data-picker=var-interface] > button" },
  "the inspector": { ...HOST, press: '[data-panel="cpu"] [data-do=inspect]' },
  "the switcher": { at: "nowhere", ready: "[data-not-found]", press: "[data-do=switch]" },
  "the list of keys": { at: "nowhere", ready: "[data-not-found]", press: "[data-do=keys]" },
  "the Explore page": { at: "explore", ready: "[data-do=run]" },
  "the Tabs page": { at: "tabs", ready: "[data-tab]" },
  "an address that leads nowhere": { at: "nowhere", ready: "[data-not-found]" },
};

async function open(t, { at, ready }) {
  const tab = await (await browserFor(t)).openTab(`${url}#/${at}`);
  await tab.shows(ready);
  return tab;
}

const focused = (tab) => tab.evaluate(() => document.activeElement.cloneNode().outerHTML);

for (const [name, view] of Object.entries(VIEWS)) {
  test(`${name} passes axe-core in both themes, and fits 360 px`, async (t) => {
    const tab = await open(t, view);
    if (view.press) {
      await tab.page.focus(view.press);
      await tab.page.keyboard.press("Enter");
      await tab.shows("dialog[open], .menu");
    }

    assert.deepEqual(await faultsOf(tab), []);
  });
}

test("the Tab key reaches every control of a dashboard, and the focus shows on each", async (t) => {
  const tab = await open(t, { at: "d/details", ready: "td" });
  await tab.showsCount('[data-state="loading"]', 0);
  const count = await tab.evaluate(() => {
    window.unreached = new Set(document.querySelectorAll("a, button:enabled, input, select, summary"));
    addEventListener("keyup", ({ target }) => {
      const isMarked = getComputedStyle(target).outlineStyle !== "none";
      if (isMarked && target.checkVisibility({ visibilityProperty: true })) window.unreached.delete(target);
    });
    return window.unreached.size;
  });

  for (let presses = 0; presses < 2 * count; presses++) await tab.page.keyboard.press("Tab");

  assert.ok(count > 15, `${count} controls`);
  assert.deepEqual(await tab.evaluate(() => [...window.unreached].map((each) => each.outerHTML)), []);
});

test("keys alone switch dashboards, choose a range and inspect a panel, and Escape leads back", async (t) => {
  const tab = await open(t, { at: "tabs", ready: "[data-tab]" });
  const { keyboard } = tab.page;

  await keyboard.press("/");
  await untilMatches(() => focused(tab), /^<input/);
  await keyboard.type("hos\n");
  await tab.shows(HOST.ready);

  await keyboard.press("t");
  await tab.shows(".menu");
  await until(async () => (await keyboard.press("Tab"), /from=now-15m/.test(await focused(tab))));
  await keyboard.press("Enter");
  await tab.shows("[data-picker=time] > button", /Last 15 minutes/);
  await tab.showsCount(".menu", 0);

  await until(async () => (await keyboard.press("Tab"), /data-do="inspect"/.test(await focused(tab))));
  await keyboard.press("i");
  await tab.shows("dialog [data-query]", /node_cpu_seconds_total/);
  await keyboard.press("Escape");
  await tab.showsCount("dialog", 0);
  assert.match(await focused(tab), /data-do="inspect"/);
});

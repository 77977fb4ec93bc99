// Every page of the demo, with real data: by axe-core in both themes, at 360 px, and by keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { faultsOf } from "../support/accessibility.js";
import { action, submitForm, untilOutbox } from "../support/actions.js";
import { config, dashboard, RARELY, stat } from "../support/configs.js";
import { startDemo } from "../support/demo.js";
import { json, status } from "../support/replies.js";
import { browserFor, stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const { url } = await startDemo({ after }, "--prometheus");

const HOST = { at: "d/host", ready: '[data-panel="cpu"] [data-series]' };
const ONE_CHART = { ...HOST, at: "d/host?viewPanel=cpu" };
const ALERTS = { at: "alerts", ready: "[data-alert]" };
const NOWHERE = { at: "nowhere", ready: "[data-not-found]" };

/** `press` opens something on top of the page. */
const VIEWS = {
  "a Prometheus dashboard": HOST,
  "a JSON dashboard": { at: "d/overview", ready: "[data-value]" },
  "tables and bar gauges": { at: "d/details", ready: "td" },
  "the time picker": { ...ONE_CHART, press: "[data-picker=time] > button" },
  "a variable's picker": { ...ONE_CHART, press: "[data-picker=var-interface] > button" },
  "the inspector": { ...ONE_CHART, press: '[data-panel="cpu"] [data-do=inspect]' },
  "the switcher": { ...NOWHERE, press: "[data-do=switch]" },
  "the list of keys": { ...NOWHERE, press: "[data-do=keys]" },
  "the Explore page": { at: "explore", ready: "[data-do=run]" },
  "the Alerts page": ALERTS,
  "the form for a silence": { ...ALERTS, press: "[data-silence-alert]" },
  "the Dashboards page": { at: "dashboards", ready: "[data-dashboard]" },
  "the Tabs page": { at: "tabs", ready: "[data-tab]" },
  "an address that leads nowhere": NOWHERE,
};

async function open(t, { at, ready }) {
  const tab = await (await browserFor(t)).openTab(`${url}#/${at}`);
  await tab.shows(ready);
  return tab;
}

async function openByKey(tab, button) {
  await tab.page.focus(button);
  await tab.page.keyboard.press("Enter");
  await tab.shows("dialog[open], .menu");
}

const focused = (tab) => tab.evaluate(() => document.activeElement.cloneNode().outerHTML);

test("at 360 px the navigation shows the link of the current page", async (t) => {
  const tab = await open(t, HOST);
  await tab.page.setViewport({ width: 360, height: 740 });

  for (const hash of ["#/tabs", "#/d/details", "#/d/host"]) {
    await tab.evaluate((hash) => (location.hash = hash), hash);
    const link = await tab.page.waitForSelector(`nav [aria-current][href="${hash}"]`);
    await until(() => link.isIntersectingViewport({ threshold: 0.95 }));
  }
});

test("the link of the current dashboard stays in view when the window narrows", async (t) => {
  const dashboards = ["orders", "deliveries", "complaints", "warehouses", "suppliers"].map((id) => dashboard(id, RARELY));
  const site = await stage(t, config({}, { dashboards }));
  const tab = await site.openTab({ at: "d/suppliers", prepare: [({ page }) => page.setViewport({ width: 1600, height: 740 })] });
  await tab.panel("suppliers").shows({ state: "fresh" });
  const link = await tab.page.$("nav [aria-current]");

  await tab.page.setViewport({ width: 360, height: 740 });

  await until(() => link.isIntersectingViewport({ threshold: 0.95 }));
});

for (const [name, view] of Object.entries(VIEWS)) {
  test(`${name} passes axe-core in both themes, and fits 360 px`, async (t) => {
    const tab = await open(t, view);
    if (view.press) await openByKey(tab, view.press);

    assert.deepEqual(await faultsOf(tab), []);
  });
}

test("old data is still readable", async (t) => {
  const site = await stage(t, config({ panels: [stat("orders", { type: "timeseries" })] }));
  const tab = await site.openTab();
  await tab.panel("orders").shows({ state: "fresh" });
  site.answer("orders", status(500));
  await tab.panel("orders").shows({ state: "stale" });

  assert.deepEqual(await faultsOf(tab), []);
});

test("an action's form, its failure, the outbox and the sign-in pass as well", async (t) => {
  const fields = [{ id: "order", default: "7" }, { id: "refund", type: "checkbox" }];
  const sources = { locked: { type: "json", url: "/locked", auth: { type: "basic" } } };
  const panels = [stat("orders"), stat("broken"), stat("private", { query: { source: "locked" } })];
  const site = await stage(t, config({ panels, actions: [action("cancel", { fields })] }, { sources }));
  site.answer("broken", status(500));
  site.answer("cancel", status(422));
  site.server.route("/locked/*", status(401));
  const tab = await site.openTab();
  await tab.shows("[data-sign-in]");

  await openByKey(tab, '[data-action="cancel"]');
  assert.deepEqual(await faultsOf(tab), []);
  await submitForm(tab);
  await untilOutbox([tab], 0, 1);
  assert.deepEqual(await faultsOf(tab), []);
  for (const button of ["[data-outbox]", "[data-sign-in] button"]) {
    await openByKey(tab, button);
    assert.deepEqual(await faultsOf(tab), [], button);
    await tab.page.keyboard.press("Escape");
    await tab.showsCount("dialog[open]", 0);
  }
});

test("a value past a threshold has a mark as well as a colour", async (t) => {
  const thresholds = [{ color: "green" }, { value: 80, color: "orange" }, { value: 90, color: "red" }];
  const panels = ["stat", "gauge", "bargauge", "table", "barchart", "timeseries"].map((type) => stat(type, { type, thresholds, query: { path: "load" } }));
  const site = await stage(t, config({ panels }));
  const tab = await site.openTab();
  const marks = () => tab.page.$$eval(".value, td, .series b", (all) => all.map((each) => getComputedStyle(each, "::before").content));

  for (const [value, mark] of [[85, /Warning/], [95, /Critical/], [10, /^none$/]]) {
    site.answer("load", json({ value }));
    await untilMatches(marks, (all) => all.length === panels.length && all.every((each) => mark.test(each)));
  }
});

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

test("keys read a panel's description and the values of its chart", async (t) => {
  const panel = stat("orders", { type: "timeseries", description: "Open ones", query: { select: "$" } });
  const site = await stage(t, config({ panels: [panel] }));
  site.answer("orders", json([11, 22, 33].map((value, index) => [1_790_000_000 + 60 * index, value])));
  const tab = await site.openTab();
  await tab.shows("[data-chart] canvas");
  const { keyboard } = tab.page;
  const tabTo = (element) => until(async () => (await keyboard.press("Tab"), element.test(await focused(tab))));

  await tabTo(/class="about"/);
  assert.equal(await tab.evaluate(() => getComputedStyle(document.activeElement, "::after").content), '"Open ones"');

  await tabTo(/data-chart/);
  for (const [key, value] of [["ArrowLeft", "33"], ["ArrowLeft", "22"], ["ArrowLeft", "11"], ["ArrowRight", "22"]]) {
    await keyboard.press(key);
    await tab.shows(".tooltip b", value);
  }
  await keyboard.press("Tab");
  await tab.showsCount(".tooltip", 0);
});

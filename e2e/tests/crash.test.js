// A tab that cannot start, or that panics, says so and lets the others carry on.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { untilKept } from "../support/builds.js";
import { withQuickUpkeep } from "../support/conditions.js";
import { config, RARELY } from "../support/configs.js";
import { status } from "../support/replies.js";
import { DIST } from "../support/server.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const FILES = await readdir(DIST);
const [WASM, LOADER, CHARTS] = [/\.wasm$/, /^boot-/, /^uPlot.*js$/].map((pattern) => `/${FILES.find((name) => pattern.test(name))}`);

/** Real panics, caused by browser APIs that misbehave once. */
const PANICS = {
  "in a component": (query = "") => {
    document.createElement = () => {
      delete document.createElement;
      throw new Error("No element");
    };
    location.hash = `#/tabs${query}`;
  },
  // A call never returns while the driver tells components of a change, and an event waits for it.
  "that leaves the state machine unusable": function strike() {
    const { queueMicrotask } = window;
    let hasStruck = false;
    window.queueMicrotask = (task) => {
      window.queueMicrotask = queueMicrotask;
      queueMicrotask(task);
      dispatchEvent(new Event("online"));
      hasStruck = !window.lookout.snapshot().online;
      if (hasStruck) throw new Error("No return");
    };
    dispatchEvent(new Event("offline"));
    if (hasStruck) return;
    // A render was due already, so Yew queued no task for this change.
    window.queueMicrotask = queueMicrotask;
    dispatchEvent(new Event("online"));
    setTimeout(strike, 50);
  },
};

/** Takes the watchdog's way away, so that the lock must be given up. */
const neverStealing = ({ page }) =>
  page.evaluateOnNewDocument(() => {
    const { request } = LockManager.prototype;
    LockManager.prototype.request = function (name, options, granted) {
      return request.call(this, name, { ...options, steal: false }, granted);
    };
  });

/** Other tests fail on any panic, and these fail without one. */
function expectFault(tab, message = /panicked at/) {
  assert.match(tab.errors.join(), message);
  tab.errors = [];
  tab.page.removeAllListeners("pageerror").removeAllListeners("console");
}

for (const [kind, panic] of Object.entries(PANICS)) {
  test(`after a panic ${kind}, the lock passes on and the tab offers a reload`, async (t) => {
    const site = await stage(t, config(RARELY));
    const [leader] = await site.openWindows(1, { at: "d/stock" });
    const follower = await site.openWindow({ prepare: [neverStealing] });
    await follower.panel("orders").shows({ state: "fresh" });

    await leader.evaluate(panic);

    await leader.shows("[data-crashed]", /crashed/);
    await follower.reports({ role: "leader" });
    expectFault(leader);
    await leader.click("[data-crashed] button");
    await leader.reports({ role: "follower" });
  });
}

test("a kiosk reloads by itself after a panic, once its host answers", async (t) => {
  const site = await stage(t);
  const [kiosk] = await site.openWindows(1, { prepare: [withQuickUpkeep] });
  const { tabId } = await kiosk.snapshot();
  site.server.route("/", status(503));

  await kiosk.evaluate(PANICS["in a component"], "?kiosk");

  await kiosk.shows("[data-crashed]");
  await site.server.requests.next("/", 3);
  await kiosk.shows("[data-crashed]");
  expectFault(kiosk);
  site.server.route("/", undefined);
  await kiosk.reports({ role: "leader", tabId: (id) => id !== tabId });
});

test("a page whose wasm cannot be loaded says so, and a kiosk tries again", async (t) => {
  const site = await stage(t);
  site.server.route(WASM, status(404));

  const tab = await site.openTab({ at: "d/orders?kiosk", prepare: [withQuickUpkeep] });

  await tab.shows("[data-boot-error]", /could not start/);
  site.server.route(WASM, undefined);
  await tab.panel("orders").shows({ state: "fresh" });
});

test("a page starts although the tab with the service worker crashes while that sends its files", async (t) => {
  const site = await stage(t);
  const first = await site.openWindow();
  await untilKept(first);
  const script = await first.evaluate(() => new URL(document.querySelector("link[href*=snippets]").href).pathname);
  site.server.route(script, (to) => to.writeHead(200, { "Content-Type": "text/javascript" }).write(" ".repeat(4096)));

  const [, second] = await Promise.all([site.server.requests.next(script), site.openWindow()]);
  await second.shows(".starting");
  site.server.route(script, undefined);
  await first.crash();

  // Where the file never comes, the page waits 15 s for it.
  await second.reports({ role: "leader" }, { timeout: 60_000 });
  await second.panel("orders").keepsUpdating();
});

test("a page that could draw no chart says so", async (t) => {
  const site = await stage(t);
  site.server.route(CHARTS, status(404));

  await (await site.openTab()).shows("[data-boot-error]", /charts/);
});

test("an exception that passes through the wasm counts as a crash", async (t) => {
  const tab = await (await stage(t)).openTab();
  await tab.panel("orders").shows({ state: "fresh" });

  await tab.evaluate(() => {
    Date.now = () => {
      throw new Error("No clock");
    };
  });

  await tab.shows("[data-crashed]");
  expectFault(tab, /No clock/);
});

test("a page whose loader cannot be loaded is not blank", async (t) => {
  const site = await stage(t);
  site.server.route(LOADER, status(404));

  const tab = await site.openTab();

  await until(async () => /reload the page/.test(await tab.evaluate(() => document.body.innerText)));
});

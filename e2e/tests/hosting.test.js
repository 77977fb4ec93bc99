import assert from "node:assert/strict";
import { test } from "node:test";
import { withViolationsNoted } from "../support/conditions.js";
import { config } from "../support/configs.js";
import { counter } from "../support/replies.js";
import { stage } from "../support/stage.js";

const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

test("the build works as it is under a sub-path of a bare host with a strict policy", async (t) => {
  const base = "/teams/ops/lookout/";
  const site = await stage(t, null, {
    base,
    headers: { "Content-Security-Policy": STRICT_POLICY },
  });

  const tab = await site.openTab({ prepare: [withViolationsNoted] });

  await tab.shows("[data-panel]");
  await tab.showsCount('[data-panel]:not([data-state="fresh"])', 0);
  await tab.shows("body", /sample/i);
  await tab.showsCount("script:not([src]), [data-config-error], [data-config-warning]", 0);
  assert.deepEqual(await tab.evaluate(() => window.violations), []);
  assert.deepEqual(
    site.server.requests.all.filter(({ path }) => !path.startsWith(base)),
    [],
  );
});

test("a source's url is relative to index.html, and names follow the path", async (t) => {
  const sources = { api: { type: "json", url: "data/" } };
  const site = await stage(t, config({}, { sources }), { base: "/shop/" });
  site.server.route("/shop/data/orders", counter());

  const tab = await site.browser.openTab(`${site.server.url}index.html#/d/orders`);

  await tab.panel("orders").keepsUpdating();
  const { held } = await tab.evaluate(() => navigator.locks.query());
  assert.deepEqual(
    held.map((lock) => lock.name),
    ["lookout:/shop/"],
  );
});

test("the address picks the dashboard, and a wrong one says so", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab({ at: "d/stock?from=now-1h&to=now" });
  await tab.panel("stock").shows({ state: "fresh" });

  await tab.page.goto(`${site.server.url}#/d/nowhere`);
  await tab.shows("[data-not-found]");

  await tab.goBack();
  await tab.panel("stock").shows({ state: "fresh" });
});

test("?kiosk works wherever it is typed, and Escape leaves it for good", async (t) => {
  const site = await stage(t, config(), { base: "/shop/" });
  const tab = await site.openOtherPage();
  for (const [typed, panel, left] of [
    ["?kiosk", "orders", "#/"],
    ["index.html?kiosk#/d/stock", "stock", "index.html#/d/stock"],
    ["?ticket=a+b&kiosk=1&refresh=5s", "orders", "?ticket=a+b#/?refresh=5s"],
    ["?kiosk&toggle=Deploys", "orders", "#/?toggle=Deploys"],
    ["#/?kiosk", "orders", "#/"],
    ["#/d/stock?refresh=5s?kiosk", "stock", "#/d/stock?refresh=5s"],
  ]) {
    await tab.page.goto(site.server.url + typed);
    await tab.shows(`[data-kiosk] [data-panel="${panel}"]`);

    await tab.page.keyboard.press("Escape");

    await tab.showsCount("[data-kiosk]", 0);
    assert.equal(await tab.evaluate(() => location.href), site.server.url + left);
  }
  await tab.page.goto(`${site.server.url}?kiosk&rotate=1s`);
  await tab.shows('[data-kiosk] [data-panel="stock"]');
});

test("a hash that is no route does not break the page", async (t) => {
  const site = await stage(t);

  const tab = await site.browser.openTab(`${site.server.url}#section-2`);

  await tab.click('nav a[href="#/d/stock"]');
  await tab.panel("stock").shows({ state: "fresh" });
});

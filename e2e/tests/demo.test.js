import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { WebSocket } from "ws";
import { submitForm } from "../support/actions.js";
import { startDemo } from "../support/demo.js";
import { json } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { browserFor, scratchFolder } from "../support/stage.js";
import { EventServer, live, streamConfig } from "../support/streams.js";
import { untilMatches } from "../support/until.js";

/** The paths that the first dashboard reads, each once a second. A slow machine only lowers that rate. */
const PATHS = { atFirst: 4, withAllRows: 5 };
const isOnePoller = (rate) => rate > 0.8 * PATHS.atFirst && rate < 1.2 * PATHS.atFirst;

/** The server averages over three seconds, so the fourth reading from now owes nothing to the past. */
async function settledRate(tab) {
  let reading = await tab.panel("rate").shows({ state: "fresh" });
  for (let count = 0; count < 4; count++) {
    const { updatedAt } = reading;
    reading = await tab.panel("rate").shows({ updatedAt: (next) => next > updatedAt });
  }
  return reading.value;
}

/** Opens every row of the dashboard that holds `landmark`, and waits for all of its panels. */
async function untilAllFresh(tab, landmark) {
  await tab.panel(landmark).shows({ state: "fresh" });
  const collapsed = '[data-row][aria-expanded="false"]';
  for (const row of await tab.page.$$(collapsed)) await row.click();
  await tab.showsCount(collapsed, 0);
  await tab.showsCount('[data-panel]:not([data-state="fresh"])', 0);
  // Opening a row may have scrolled the toolbar under the header.
  await tab.evaluate(() => scrollTo(0, 0));
}

test("in the demo all panels are live, and more tabs bring no more traffic", async (t) => {
  const browser = await browserFor(t);
  const { url } = await startDemo(t);
  let front = await browser.openTab(url);
  await untilAllFresh(front, "rate");

  for (let opened = 0; opened < 3; opened++) {
    front = await browser.tabOpenedBy(() => front.click("[data-open-tab]"));
  }

  await front.panel("tabs").shows({ value: 4 });
  const together = await settledRate(front);
  // A second poller would double it.
  assert.ok(together > 0 && together < 1.5 * PATHS.withAllRows, `${together} a second`);

  await front.click('nav a[href="#/d/details"]');
  await untilAllFresh(front, "volumes");
});

test("the demo's action runs once, and its alert can be silenced", async (t) => {
  const browser = await browserFor(t);
  const { url } = await startDemo(t, "--prometheus");
  const tab = await browser.openTab(`${url}#/d/overview`);

  await tab.click('[data-action="stress"]');
  await submitForm(tab);
  await tab.panel("stress").shows({ state: "fresh", value: 1 });

  await tab.click('nav a[href="#/alerts"]');
  await tab.click('[data-alert="AlertsReachNobody"] [data-silence-alert]');
  await submitForm(tab, { author: "ada", comment: "It is a demo" });
  await tab.shows('[data-alert="AlertsReachNobody"][data-silenced]');
  await tab.click("[data-expire]");
  await submitForm(tab);
  await tab.showsCount("[data-silence]", 0);
});

test("the demo's switch multiplies the traffic and the connections by the tabs, and takes that back", async (t) => {
  const browser = await browserFor(t);
  const { url } = await startDemo(t);
  const first = await browser.openTab(url);
  await first.reports({ role: "leader" });
  await browser.openTab(url);
  const front = await browser.openTab(url);
  await front.panel("tabs").shows({ value: 3 });
  await front.panel("rate").shows({ value: isOnePoller });

  await front.click("[data-election]");
  await front.panel("connections").shows({ value: 3 });
  await front.panel("rate").shows({ value: (rate) => rate > 2.5 * PATHS.atFirst });
  // The tabs switch one after the other, so an earlier warning may count two.
  await untilMatches(async () => (await front.texts('[data-line][data-level="warning"]')).at(-1), /from 3 clients/);

  await front.click("[data-election]");
  await front.panel("connections").shows({ value: 1 });
  await front.panel("rate").shows({ value: isOnePoller });
  await first.close();
  await front.shows('[data-panel="traffic"] [data-marks="1"]');
  await front.panel("log").shows({ state: "fresh", message: undefined });
});

test("--proxy serves an API's pages and its stream from the demo's origin", async (t) => {
  const api = await startServer();
  t.after(() => api.close());
  const events = new EventServer(api);
  api.route("/list", (to, { parameters }) => json([5], { headers: parameters.more ? {} : { Link: `<${api.origin}/list?more=1>; rel=next` } })(to));
  const dashboards = streamConfig({ type: "sse", url: "shop/events" }, [live("list", { reduce: "sum", query: { source: "api", path: "list" } })]);
  dashboards.sources.api.url = "shop";
  const file = join(await scratchFolder(), "dashboard.json");
  await writeFile(file, JSON.stringify(dashboards));
  const { url } = await startDemo(t, "--proxy", `shop=${api.origin}`, "--config", file);
  const tab = await (await browserFor(t)).openTab(url);

  await tab.panel("list").shows({ state: "fresh", value: 10 });
  await events.untilConnected();
  events.send(2);
  await events.untilShownIn([tab]);
  events.drop();
  events.send(2);
  await events.untilShownIn([tab]);

  const [refusal] = await once(new WebSocket(`${url}shop/socket`), "error");
  assert.match(refusal.message, /501/);
});

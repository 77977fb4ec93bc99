// Grafana exports over a real Prometheus. The fixtures ask for the series of `shops()`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { between, metricsConfig, PAST } from "./metrics.js";
import { HOUR, MINUTE, series } from "./prometheus.js";
import { raw } from "./replies.js";
import { REPOSITORY } from "./server.js";
import { stage } from "./stage.js";
import { untilMatches } from "./until.js";

/** Half an hour in which the orders of `north` rise from 1,000 to 1,200. */
export const VIEW = between(PAST - 30 * MINUTE, PAST);

export const fixturePath = (name) => join(REPOSITORY, "e2e/fixtures/grafana", `${name}.json`);
export const fixture = (name) => readFileSync(fixturePath(name), "utf8");

export function shops() {
  const from = PAST - HOUR;
  const one = (name, labels, value) => series(name, labels, value, { from });
  const growing = (perSecond) => (time) => (time - from) * perSecond;
  const rising = (time) => 1200 - Math.min(200, Math.max(0, PAST - time) / 9);
  return [
    one("shop_orders", { shop: "north" }, rising),
    one("shop_orders", { shop: "south" }, 400),
    one("shop_open", { shop: "north" }, 1),
    one("shop_open", { shop: "south" }, (time) => (time < PAST - 10 * MINUTE ? 1 : 0)),
    one("shop_stock_ratio", {}, 0.75),
    ...Object.entries({ in: 2000, out: 500, lost: 7 }).map(([way, rate]) => one("shop_bytes_total", { way }, growing(rate))),
    ...Object.entries({ "0.5": 1, "2": 4, "+Inf": 6 }).map(([le, rate]) => one("shop_wait_bucket", { le }, growing(rate))),
  ];
}

/** Serves `file`, which is text or an object, as the dashboard `export`. `entry` has further keys. */
export async function stageExport(t, db, file, entry) {
  const config = metricsConfig();
  config.dashboards.push({ id: "export", grafana: "exports/file.json", ...entry });
  const site = await stage(t, config);
  site.server.proxy("/prometheus", db);
  site.server.route("/exports/file.json", raw(typeof file === "string" ? file : JSON.stringify(file)));
  return site;
}

/** In a window so tall that every panel asks. */
export async function openExport(t, db, file, { entry, prepare = [] } = {}) {
  const site = await stageExport(t, db, file, entry);
  const tall = (tab) => tab.page.setViewport({ width: 1280, height: 1600 });
  return { site, tab: await site.openTab({ at: `d/export?${VIEW}`, prepare: [tall, ...prepare] }) };
}

/** Waits until the texts of all that `selector` finds in a panel are `expected`. */
export function lists(tab, id, selector, expected) {
  const within = `[data-panel="${id}"] ${selector}`;
  return untilMatches(() => tab.texts(within), expected, { what: within });
}

/** The statuses with which Prometheus answered, each once. */
export function statuses(site) {
  const asked = site.server.requests.all.filter(({ path, status }) => path.startsWith("/prometheus/") && status);
  return [...new Set(asked.map(({ status }) => status))];
}

export async function paste(tab, text) {
  await tab.shows("h1");
  await tab.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

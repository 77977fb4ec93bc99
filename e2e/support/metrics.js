// Dashboards over a real database of the Prometheus family, which is served under `/prometheus`.

import { after } from "node:test";
import { config, RARELY } from "./configs.js";
import { HOUR, nowInSeconds, startPrometheus } from "./prometheus.js";
import { stage } from "./stage.js";
import { untilMatches } from "./until.js";

export const INSTANT = "/prometheus/api/v1/query";
export const RANGE = "/prometheus/api/v1/query_range";

/** A whole hour that is well over, so that a range before it holds the same at every run. */
export const PAST = Math.floor(nowInSeconds() / HOUR) * HOUR - 2 * HOUR;

/** Address parameters for a fixed range, given in seconds. */
export const between = (from, to) => `from=${from * 1000}&to=${to * 1000}`;

/** A database that lasts as long as the test file. */
export async function database(load, start = startPrometheus) {
  const started = await start({ load });
  after(() => started.close());
  return started;
}

/** A panel of one expression. `query` holds further keys of that query. */
export function metric(type, id, expr, { query, ...keys } = {}) {
  return { id, type, query: { source: "metrics", expr, ...query }, ...keys };
}

/** The dashboard `orders` takes `keys`, and is polled once unless they say otherwise. */
export function metricsConfig(keys, source) {
  const metrics = { type: "prometheus", url: "/prometheus", ...source };
  return config({ ...RARELY, ...keys }, { sources: { metrics } });
}

/** As `stage`. The site's `forward` is the reply that passes a request on to `db`. */
export async function stageMetrics(t, db, keys, source) {
  const site = await stage(t, metricsConfig(keys, source));
  return Object.assign(site, { forward: site.server.proxy("/prometheus", db) });
}

/** Opens one tab on a dashboard, with the address parameters `view`. */
export async function openMetrics(t, db, keys, view = "", options = {}) {
  const site = await stageMetrics(t, db, keys);
  return { site, tab: await site.openTab({ at: `d/orders?${view}`, ...options }) };
}

/** The parameters of each query that reached `path`, or of those for `expr`. */
export function asked(site, path, expr) {
  const all = site.server.requests.to(path).map(({ parameters }) => parameters);
  return all.filter(({ query }) => expr === undefined || query === expr);
}

/** Waits until the names in a panel's legend are `names`. */
export function showsSeries(tab, id, names) {
  const named = (legend) => String(legend?.map(([name]) => name)) === String(names);
  return tab.panel(id).shows({ state: "fresh", legend: named });
}

/** Waits until the parameters in the address match `expected`, and returns them. */
export function hasAddress(tab, expected) {
  const read = () => tab.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.split("?")[1])));
  return untilMatches(read, expected, { what: "the address" });
}

export async function pick(tab, picker, option) {
  await tab.click(`[data-picker="${picker}"] > button`);
  await tab.click(`[data-picker="${picker}"] [data-option="${option}"]`);
}

/** Replaces the text of a field by typing. */
export async function type(tab, selector, text) {
  await (await tab.page.waitForSelector(selector)).evaluate((field) => (field.focus(), field.select?.() ?? document.execCommand("selectAll")));
  await tab.page.keyboard.type(text);
}

/** Presses one of the buttons that a panel shows under the pointer. */
export async function useTool(tab, id, tool) {
  await (await tab.page.waitForSelector(`[data-panel="${id}"]`)).hover();
  await tab.click(`[data-panel="${id}"] [data-do="${tool}"]`);
}

/** The page's coordinates of a place in a chart, from 0 at its left to 1 at its right. */
export async function placeIn(tab, id, share) {
  const plot = await tab.page.waitForSelector(`[data-panel="${id}"] .u-over`);
  const { x, y, width, height } = await plot.boundingBox();
  return [x + width * share, y + height / 2];
}

/** Keeps each file that the page offers for download in `window.files`, and saves none. */
export const keepingDownloads = (tab) =>
  tab.page.evaluateOnNewDocument(() => {
    window.files = [];
    HTMLAnchorElement.prototype.click = async function () {
      window.files.push(await (await fetch(this.href)).text());
    };
  });

/** Downloads a panel's CSV, and returns its lines. The tab needs `keepingDownloads`. */
export async function csvOf(tab, id) {
  await useTool(tab, id, "csv");
  const text = await untilMatches(() => tab.evaluate(() => window.files.pop()), /\r\n/);
  return text.split("\r\n").filter(Boolean);
}

/** What `csvOf` should hold after its heading, from the server's answer to a range query. */
export function asCsv({ result }) {
  const times = [...new Set(result.flatMap(({ values }) => values.map(([time]) => time)))];
  const columns = result.map(({ values }) => new Map(values));
  const line = (time) => [time, ...columns.map((column) => Number(column.get(time)))];
  return times.sort((a, b) => a - b).map(line);
}

/** The lines of `csvOf` after the heading, as numbers with the time in seconds. */
export function numbersIn([, ...lines]) {
  const rows = lines.map((line) => line.split(","));
  return rows.map(([time, ...cells]) => [Date.parse(time) / 1000, ...cells.map(parseFloat)]);
}

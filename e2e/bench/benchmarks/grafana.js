import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE, nowInSeconds } from "../../support/prometheus.js";
import { until } from "../../support/until.js";
import { expectedOf, exportsIn, isDrawn, LONG, openEveryRow, panelsOf, scrollThrough, shownBy, withExport } from "../exports.js";
import { percentile, sum } from "../figures.js";
import { startNode } from "../node.js";

const PAGE = "#/d/export";
const STRAGGLERS_MS = 1500;

export async function grafana({ folder, trials }) {
  if (!folder) return { skipped: "it needs a folder of Grafana exports" };
  const files = exportsIn(folder);
  if (files.length === 0) return { skipped: `there is no .json file in ${folder}` };
  const full = files.find(({ text }) => /"title":\s*"Node Exporter Full"/.test(text));
  const node = await startNode();
  return {
    title: "Grafana exports",
    method:
      "It takes a folder. Each export is opened at 1920 × 1080 on a real Prometheus and node exporter, whose past day is made " +
      "up from real scrapes, and is scrolled through with every row open. The rows after those are for Node Exporter Full. " +
      `Times are the median of ${trials} new browsers; the replay sends the same requests all at once from an empty page.`,
    columns: [{ name: "Lookout" }],
    rows: [...files.map((file) => support(file, node)), ...(full ? nodeExporterFull(full, node, trials) : [])],
    close: node.close,
  };
}

const toPrometheus = (server) => server.requests.all.filter(({ path }) => path.startsWith("/prometheus/"));
const row = (title, target, measure) => ({ title, target, measure, meets: ({ isMet }) => isMet });

function support(file, { db }) {
  return row(`\`${file.name}\``, "all supported, none in error or refused", () =>
    withExport(file, db, async (server, open) => {
      const tab = await open(PAGE);
      await openEveryRow(tab);
      const [refusal] = await tab.texts("[data-config-error]");
      if (refusal) return { text: refusal };
      await scrollThrough(tab);
      const errors = (await tab.texts('[data-state="error"]')).length;
      await tab.click('[data-do="report"]');
      const [, full, all] = (await tab.shows("[data-tally]")).match(/(\d+) of (\d+)/);
      const answered = toPrometheus(server).filter(({ status }) => status);
      const refused = answered.filter(({ status }) => status !== 200).length;
      return {
        isMet: full === all && errors + refused + tab.errors.length === 0,
        text: `${full} of ${all} panels fully supported, ${errors} in error; ${refused} of ${answered.length} requests refused`,
      };
    }),
  );
}

function nodeExporterFull(file, node, trials) {
  const onPage = (trial) => () => withExport(file, node.db, trial);
  const written = JSON.parse(file.text.trim());
  const outside = sum(panelsOf(written).map(({ targets = [] }) => targets.length));
  // The most that could be gained by converting a row only when it is opened. The importer skips `__requires`.
  const panels = written.panels.map((panel) => ({ ...panel, panels: [] }));
  const visiblePart = { text: JSON.stringify({ ...written, panels, __requires: written.panels.filter(({ type }) => type === "row") }, null, 2) };
  const opening = (opened, isCold) => async () => {
    const times = [];
    while (times.length < trials) times.push(await withExport(opened, node.db, (server, open) => timeOpening(server, open, isCold)));
    const [drawn, replay] = ["drawn", "replay"].map((key) => Math.round(percentile(times.map((time) => time[key]), 50)));
    return { isMet: drawn - replay <= 300, text: `${drawn - replay} ms more (${drawn} against ${replay})` };
  };
  return [
    row("Series whose values differ from the API's", "0", onPage((_, open) => compare(written, node, open))),
    row("Panel queries on opening", `≤ ${outside}`, onPage(async (server, open) => {
      await settle(await open(PAGE));
      const { length } = toPrometheus(server).filter(({ path }) => path.includes("/query"));
      return { isMet: length <= outside, text: String(length) };
    })),
    row("From a click on it to all visible panels drawn", "≤ 300 ms more than the replay", opening(file, false)),
    row("The same from its address, with the app's own load", "≤ 300 ms more than the replay", opening(file, true)),
    { title: "From a click, with the collapsed rows parsed but not converted", measure: opening(visiblePart, false) },
    { title: "From its address, with the collapsed rows parsed but not converted", measure: opening(visiblePart, true) },
    row("Longest task while scrolling with every row open", "≤ 100 ms", onPage((_, open) => longestTask(open))),
    row("Requests to Prometheus for a second tab", "0", onPage(async (server, open) => {
      await settle(await open(PAGE));
      const before = toPrometheus(server).length;
      await settle(await open(PAGE));
      const more = toPrometheus(server).length - before;
      return { isMet: more === 0, text: String(more) };
    })),
  ];
}

async function settle(tab) {
  await until(() => tab.evaluate(isDrawn), LONG);
  await sleep(STRAGGLERS_MS);
}

async function compare(written, { db, labels }, open) {
  const end = Math.floor(nowInSeconds() / MINUTE) * MINUTE - MINUTE;
  const tab = await open(`${PAGE}?from=${(end - 30 * MINUTE) * 1000}&to=${end * 1000}`);
  await openEveryRow(tab);
  await scrollThrough(tab);
  const isClose = (text, number) =>
    Number.isNaN(number) ? Number.isNaN(parseFloat(text)) : Math.abs(parseFloat(text) - number) <= Math.abs(number) * 1e-9;
  let [count, differing] = [0, 0];
  for (const panel of panelsOf(written, true)) {
    const expected = await expectedOf(panel, db, { job: labels.job, node: labels.instance }, end);
    const shown = await tab.evaluate(shownBy, panel.id);
    count += expected.length;
    const strays = shown.filter((figures) => {
      const index = expected.findIndex((own) => Object.entries(figures).every(([name, text]) => isClose(text, own[name])));
      return index < 0 || !expected.splice(index, 1);
    });
    const mayHide = JSON.stringify(panel.fieldConfig.overrides).includes('"legend":true');
    const faults = Math.max(strays.length, mayHide ? 0 : expected.length);
    count -= mayHide ? expected.length : 0;
    if (faults > 0) console.error(`Panel ${panel.id} shows`, strays, "where the API has", expected);
    differing += faults;
  }
  return { isMet: count > 0 && differing === 0, text: `${differing} of ${count}` };
}

/** Sets `window.drawnAt` at the end of the first frame in which all that is visible is drawn. */
const notingDrawn = (tab) =>
  tab.page.evaluateOnNewDocument(`{
    const look = () => requestAnimationFrame(() => (${isDrawn})() ? setTimeout(() => (window.drawnAt = performance.now())) : look());
    look();
  }`);

async function timeOpening(server, open, isCold) {
  const tab = await open("elsewhere", notingDrawn);
  let [first, start] = [server.requests.all.length, 0];
  await tab.page.goto(server.url + (isCold ? PAGE : "#/dashboards"));
  if (!isCold) {
    await tab.reports({ role: "leader" });
    await sleep(STRAGGLERS_MS);
    first = server.requests.all.length;
    start = await tab.evaluate((page) => ((location.hash = page), performance.now()), PAGE);
  }
  // Looking more often would take the processor from what is measured.
  await sleep(STRAGGLERS_MS);
  const drawnAt = await until(() => tab.evaluate(() => window.drawnAt), LONG);
  const origin = await tab.evaluate(() => performance.timeOrigin);
  const requests = server.requests.all.slice(first).filter(({ at }) => at < origin + drawnAt);
  await tab.close();
  const replay = await (await open("elsewhere")).evaluate(async (requests) => {
    const start = performance.now();
    await Promise.all(requests.map(async ({ url, ...options }) => (await fetch(url, options)).arrayBuffer()));
    return performance.now() - start;
  }, requests.map(({ url, method, body, headers }) => ({
    url, method, cache: "no-store", ...(body && { body, headers: { "content-type": headers["content-type"] } }),
  })));
  return { drawn: drawnAt - start, replay };
}

async function longestTask(open) {
  const tab = await open(PAGE);
  await openEveryRow(tab);
  await settle(tab);
  await tab.evaluate(() => {
    window.longest = 0;
    const note = (list) => list.getEntries().forEach(({ duration }) => (window.longest = Math.max(window.longest, duration)));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  await scrollThrough(tab);
  await settle(tab);
  const longest = await tab.evaluate(() => window.longest);
  // The browser reports no shorter ones.
  return { isMet: longest <= 100, text: longest ? `${longest} ms` : "under 50 ms" };
}

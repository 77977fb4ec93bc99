import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStore } from "../../support/database.js";
import { startNodeExporter, startPrometheus } from "../../support/prometheus.js";
import { now } from "../../support/request-log.js";
import { REPOSITORY } from "../../support/server.js";
import { until, untilMatches } from "../../support/until.js";
import { percentile } from "../figures.js";
import { exposeWasmMemory } from "../memory.js";
import { liveSample, sampleConfig } from "../sample.js";
import { INTERVAL, onStage } from "../stage.js";

const ROUND_MS = 15_000;
const VISITORS = 3;
const COMPARED_ROUNDS = 9;
/** This is not about speed, and a busy moment should not cost the whole run. */
const PATIENCE = { timeout: 120_000 };

const FIGURES = {
  heap: ["JavaScript heap", kilobytes],
  wasm: ["Wasm memory", kilobytes],
  nodes: ["DOM nodes", String],
  listeners: ["Event listeners", String],
  stored: ["Stored text", kilobytes],
};

export async function endurance({ minutes = 30 }) {
  const rounds = await withMonitoring((app) => onStage(app, {}, (stage) => endure(stage, minutes * 60_000)));
  const warm = Math.ceil(rounds.length / 2);
  return {
    title: "Memory over time",
    method:
      "One window shows the sample's JSON panels, and the demo's host panels from a real Prometheus, " +
      `for ${minutes} minutes. In each of ${rounds.length} rounds it gives up ` +
      `the lead if it has it, a tab opens, and the oldest of ${VISITORS} others is closed or crashed. The median of ` +
      `${COMPARED_ROUNDS} readings, each after a garbage collection; the first half, in which histories fill, is the warm-up.`,
    columns: [
      { name: "At the end", readings: rounds.slice(-COMPARED_ROUNDS) },
      { name: "After the warm-up", readings: rounds.slice(warm, warm + COMPARED_ROUNDS) },
    ],
    rows: Object.entries(FIGURES).map(([figure, [title, format]]) => ({
      title,
      target: "10% more at most",
      meets: (end, start) => end.value <= 1.1 * start.value,
      measure({ readings }) {
        const value = percentile(readings.map((reading) => reading[figure]), 50);
        return { value, text: format(value) };
      },
    })),
  };
}

/** Runs `trial` with an app whose one dashboard has both kinds of panel. */
async function withMonitoring(trial) {
  const node = await startNodeExporter();
  const prometheus = await startPrometheus({ scrape: { node }, interval: "2s" });
  const host = JSON.parse(readFileSync(join(REPOSITORY, "src/crates/demo/monitoring/dashboard.json")));
  const sample = sampleConfig();
  const [{ panels, rows = [], variables, time }] = host.dashboards;
  const charts = [panels, ...rows.map((row) => row.panels)].flat().filter(({ type }) => type !== "alertlist");
  const dashboard = {
    id: "all",
    refresh: `${INTERVAL}ms`,
    time,
    variables,
    panels: charts.map((panel) => ({ ...panel, id: `host-${panel.id}` })),
    rows: sample.dashboards[0].rows,
  };
  function install(server) {
    liveSample.install(server);
    server.configure({ ...sample, sources: { ...sample.sources, prom: host.sources.prom }, dashboards: [dashboard] });
    server.proxy("/prometheus", prometheus);
    return server.url;
  }
  return trial({ install }).finally(() => Promise.all([node.close(), prometheus.close()]));
}

async function endure({ browser, url }, duration) {
  const screen = await browser.openWindow(url, { prepare: [exposeWasmMemory, fitEveryPanel] });
  const [visitors, rounds, end] = [[], [], now() + duration];
  while (now() < end) {
    await screen.evaluate(yieldTheLead);
    visitors.push(await browser.openWindow(url));
    await until(() => visitors.at(-1).page.$("[data-value]"), PATIENCE);
    if (visitors.length > VISITORS) {
      const oldest = visitors.shift();
      if (rounds.length % 2 === 0) await oldest.crash();
      await oldest.close();
    }
    await sleep(ROUND_MS);
    await isLive(screen);
    rounds.push(await read(screen));
    console.error(`(round ${rounds.length}: ${JSON.stringify(rounds.at(-1))})`);
  }
  return rounds;
}

/** Waits until each panel that has data has had more. */
function isLive(tab) {
  const since = Date.now();
  const behind = () =>
    tab.evaluate((since) => {
      const panels = [...document.querySelectorAll("[data-updated-at]")].map(({ dataset }) => dataset);
      return panels.length > 0 && panels.filter(({ updatedAt }) => updatedAt < since).map(({ panel }) => panel);
    }, since);
  return untilMatches(behind, [], { what: `the panels that are behind in ${tab.name}`, ...PATIENCE });
}

/** A panel that is far off screen asks for nothing. */
function fitEveryPanel({ page }) {
  return page.setViewport({ width: 1280, height: 2400 });
}

/** Runs in the page. A follower keeps its place in the queue, and so leads in its turn. */
function yieldTheLead() {
  if (window.lookout?.snapshot().role !== "leader") return;
  for (const event of ["freeze", "resume"]) document.dispatchEvent(new Event(event));
}

async function read(tab) {
  const stores = await Promise.all(["cache", "meta"].map((store) => readStore(tab, store)));
  await tab.cdp.send("HeapProfiler.collectGarbage");
  const { usedSize: heap } = await tab.cdp.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners: listeners } = await tab.cdp.send("Memory.getDOMCounters");
  const wasm = await tab.evaluate(() => window.wasmMemory.buffer.byteLength);
  return { heap, wasm, nodes, listeners, stored: JSON.stringify(stores).length };
}

function kilobytes(bytes) {
  return `${Math.round(bytes / 1000)} KB`;
}

// The same charts in Lookout and in a bare page, for the Prometheus benchmarks.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.js";
import { HOUR, nowInSeconds, series, startPrometheus } from "../support/prometheus.js";
import { html } from "../support/replies.js";
import { REPOSITORY, startServer } from "../support/server.js";

export const RANGE = "/prometheus/api/v1/query_range";
const SCREEN = { width: 1920, height: 1080 };

/** 6 h in 20 panels that fill the screen. `width` and `height` are those of Lookout's charts. */
export const WALL = {
  panels: Array.from({ length: 20 }, (_, n) => `rate(work_total{panel="${n}"}[2m])`),
  columns: 5, rows: 5, width: 289, height: 111, range: 6 * HOUR, step: 20,
};
export const SERIES_PER_PANEL = 5;

/** Values with a drift and noise, which compress and draw as measurements do. */
export function measurement(seed) {
  return (time) => 50 + seed * 3 + 20 * Math.sin(time / 900 + seed) + ((Math.sin(time * 12.9898 + seed) * 43758.5453) % 2);
}

/** A Prometheus with the counters of `WALL`. Those of the next minutes are there too. */
export function startWallDatabase() {
  const span = { from: nowInSeconds() - 7 * HOUR, to: nowInSeconds() + 9 * 60 };
  const counter = (seed, total = 0) => (time) => (total += Math.round(measurement(seed)(time) * 15));
  const load = WALL.panels.flatMap((_, panel) =>
    Array.from({ length: SERIES_PER_PANEL }, (_, n) =>
      series("work_total", { panel: `${panel}`, instance: `host-${n}:9100`, job: "node" }, counter(panel + n), span),
    ),
  );
  return startPrometheus({ load });
}

export const lookout = {
  name: "Lookout",
  refresh: () => document.querySelector("[data-refresh]").click(),
  install(server, { panels, columns, rows, range, step, end, interval }) {
    const w = Math.floor(24 / columns);
    const panel = (expr, n) => ({
      id: `p${n}`,
      type: "timeseries",
      query: { source: "metrics", expr, legend: "{{instance}}" },
      position: { x: (n % columns) * w, y: Math.floor(n / columns) * rows, w, h: rows },
      max_points: Math.max(1000, range / step),
      fill: 0,
    });
    const time = end ? { from: `${(end - range) * 1000}`, to: `${end * 1000}` } : { from: `now-${range}s`, to: "now" };
    server.configure({
      version: 1,
      sources: { metrics: { type: "prometheus", url: "/prometheus", timeout: "1m" } },
      dashboards: [{ id: "wall", refresh: interval ? `${interval}ms` : "1h", time, panels: panels.map(panel) }],
    });
    return server.url;
  },
};

export const barePage = {
  name: "Bare page",
  refresh: () => window.refresh(),
  install(server, settings) {
    const read = (...path) => readFileSync(join(...path), "utf8");
    const uplot = (file) => read(REPOSITORY, "node_modules/uplot/dist", file);
    const scripts = [
      uplot("uPlot.iife.min.js"),
      `window.settings = ${JSON.stringify(settings)}`,
      read(import.meta.dirname, "peers/bare-charts.js"),
    ];
    const body = scripts.map((script) => `<script>${script}</script>`).join("");
    server.route("/bare", html(`<style>${uplot("uPlot.min.css")}</style><body>${body}`));
    return `${server.origin}/bare`;
  },
};

/** Runs `trial` with a new server and browser. It is given the server, and a way to open windows. */
export async function withCharts(contender, settings, trial) {
  const [server, browser] = [await startServer(), await launchBrowser()];
  try {
    const url = contender.install(server, settings);
    const sized = (tab) => tab.page.setViewport(SCREEN);
    return await trial(server, (...prepare) => browser.openWindow(url, { prepare: [sized, ...prepare] }));
  } finally {
    await browser.close();
    await server.close();
  }
}

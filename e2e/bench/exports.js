// Grafana exports in a browser, and what they should show.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.js";
import { raw } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { until } from "../support/until.js";

export const LONG = { timeout: 120_000 };
const STEP = 15;

export function exportsIn(folder) {
  const names = readdirSync(folder).filter((name) => /\.json$/i.test(name)).sort();
  return names.map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }));
}

/** Runs `trial` with a new server and browser. It is given the server, and a way to open a route. */
export async function withExport({ text }, db, trial) {
  const [server, browser] = [await startServer(), await launchBrowser()];
  try {
    server.configure({
      version: 1,
      sources: { metrics: { type: "prometheus", url: "/prometheus", timeout: "1m" } },
      dashboards: [{ id: "export", title: "Export", grafana: "export.json" }],
    });
    server.route("/export.json", raw(text));
    server.proxy("/prometheus", db);
    const sized = (tab) => tab.page.setViewport({ width: 1920, height: 1080 });
    const open = (path, ...prepare) => browser.openWindow(server.url + path, { prepare: [sized, ...prepare] });
    return await trial(server, open);
  } finally {
    await browser.close();
    await server.close();
  }
}

/** Runs in the page: whether each panel in the window has its answer, and its chart if it needs one. */
export function isDrawn() {
  const inView = [...document.querySelectorAll("[data-panel]")].filter((panel) => {
    const { top, bottom } = panel.getBoundingClientRect();
    return top < innerHeight && bottom > 0;
  });
  const isReady = (panel) => panel.dataset.state !== "loading" && !panel.querySelector("[data-chart]:not(:has(canvas))");
  return inView.length > 0 && inView.every(isReady);
}

export async function openEveryRow(tab) {
  await until(() => tab.page.$("[data-panel], [data-row], [data-config-error]"), LONG);
  const openOne = () => {
    const row = document.querySelector('[data-row][aria-expanded="false"]');
    row?.click();
    return !row;
  };
  await until(() => tab.evaluate(openOne), LONG);
}

/** By the wheel, down to the end, and no faster than the panels fill. */
export async function scrollThrough(tab) {
  if (!(await tab.page.$("[data-panel]"))) return;
  await tab.page.mouse.move(4, 500);
  for (;;) {
    await until(() => tab.evaluate(isDrawn), LONG);
    const [top, isEnd] = await tab.evaluate(() => [scrollY, scrollY + innerHeight >= document.documentElement.scrollHeight - 2]);
    if (isEnd) return;
    await tab.page.mouse.wheel({ deltaY: 500 });
    await until(() => tab.evaluate((top) => scrollY > top, top), LONG);
  }
}

/** Those of a classic export, with those in its collapsed rows if `all`. */
export function panelsOf({ panels }, all) {
  return panels.flatMap((panel) => (panel.type !== "row" ? [panel] : all ? (panel.panels ?? []) : []));
}

/**
 * The figures of each series that a panel's queries give in the half hour before `end`, worked out
 * from the export and the API with none of Lookout's code.
 */
export async function expectedOf(panel, db, variables, end) {
  // At 100 points, half an hour has the next step up.
  const step = panel.maxDataPoints === 100 ? 20 : STEP;
  const values = { ...variables, __rate_interval: `${4 * STEP}s` };
  const answers = panel.targets.filter(({ hide }) => !hide).map(({ expr, instant }) => {
    const query = expr.replace(/\$(\w+)/g, (_, name) => values[name]);
    return instant ? db.ask("query", { query, time: end }) : db.ask("query_range", { query, start: end - 1800, end, step });
  });
  return (await Promise.all(answers)).flatMap(({ result }) => result).map(({ value, values = [value] }) => {
    const numbers = values.map(([, text]) => Number(text)).filter((number) => !Number.isNaN(number));
    const mean = numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
    if (numbers.length === 0) return { last: NaN, min: NaN, mean, max: NaN };
    return { last: numbers.at(-1), min: Math.min(...numbers), mean, max: Math.max(...numbers) };
  });
}

/** Runs in the page: the same figures as a panel shows them, as far as it does. */
export function shownBy(id) {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const ofLegend = (entry) => Object.fromEntries(all("[data-reduced]", entry).map(({ dataset }) => [dataset.reduced, dataset.raw]));
  return [
    ...all(`[data-panel="${id}"]:not([data-state="empty"]) [data-value]`).map(({ dataset }) => ({ last: dataset.value })),
    ...all(`[data-panel="${id}"] [data-series]`).map(ofLegend),
  ];
}

import { setTimeout as sleep } from "node:timers/promises";
import { HOUR, nowInSeconds } from "../../support/prometheus.js";
import { held, json } from "../../support/replies.js";
import { until } from "../../support/until.js";
import { barePage, lookout, measurement, RANGE, withCharts } from "../charts.js";
import { percentile } from "../figures.js";
import { exposeWasmMemory } from "../memory.js";

const [SERIES, POINTS, STEP] = [100, 1000, 15];
const LATER_REPLIES = 3;
const LONG = { timeout: 40_000 };

export function paint({ trials }) {
  const runs = new Map();
  const run = (contender, points) => {
    const key = `${contender.name} ${points}`;
    if (!runs.has(key)) runs.set(key, medians(contender, points, trials));
    return runs.get(key);
  };
  const delay = (title, figure, factor) => ({
    title,
    target: `≤ ${factor}× the bare page`,
    meets: (ours, bare) => ours.ms <= bare.ms * factor,
    async measure(contender) {
      const ms = (await run(contender, POINTS))[figure];
      return { ms, text: `${ms.toFixed(0)} ms` };
    },
  });
  const growth = (title, figure, unit) => ({
    title,
    target: "≤ 11×",
    meets: ({ factor }) => factor <= 11,
    async measure(contender) {
      const [few, many] = [(await run(contender, POINTS))[figure], (await run(contender, POINTS * 10))[figure]];
      return { factor: many / few, text: `${(many / few).toFixed(1)}× (${many.toFixed(0)} ${unit})` };
    },
  });
  return {
    title: "From a reply to a painted chart",
    method:
      `One chart of ${SERIES} series with ${POINTS.toLocaleString("en")} points each, from the last byte of the reply to ` +
      `the end of the frame that shows it; the median of ${trials} new browsers. The bare page uses \`JSON.parse\` and uPlot, ` +
      "and has no legend. Memory is what the first reply adds to the JavaScript heap, its buffers and wasm memory.",
    columns: [lookout, barePage],
    rows: [
      delay("First reply", "first", 1.3),
      delay("Later replies", "later", 1.1),
      growth("Time at ten times the points", "first", "ms"),
      growth("Memory at ten times the points", "megabytes", "MB"),
      {
        title: "Memory for a million points",
        target: "≤ 20 MB",
        meets: ({ megabytes }) => megabytes <= 20,
        async measure(contender) {
          const { megabytes } = await run(contender, POINTS * 10);
          return { megabytes, text: `${megabytes.toFixed(1)} MB` };
        },
      },
    ],
  };
}

async function medians(contender, points, trials) {
  const results = [];
  while (results.length < trials) results.push(await trial(contender, points));
  const median = (figure) => [figure, percentile(results.map((result) => result[figure]), 50)];
  return Object.fromEntries(Object.keys(results[0]).map(median));
}

function trial(contender, points) {
  const end = Math.floor(nowInSeconds() / HOUR) * HOUR - HOUR;
  const settings = { panels: ["load"], columns: 1, rows: 14, width: 1860, height: 380, range: (points - 1) * STEP, step: STEP, end };
  return withCharts(contender, settings, async (server, open) => {
    const gate = held();
    server.route(RANGE, gate);
    const tab = await open(notingPaints, exposeWasmMemory);
    const answer = async (variant) => {
      const reply = json(matrix(end, points, variant));
      await until(() => gate.waiting.length > 0, LONG);
      await sleep(500);
      gate.release(reply);
      return until(() => tab.evaluate(replyToPaint, variant), LONG);
    };
    await until(() => gate.waiting.length > 0, LONG);
    const empty = await megabytesIn(tab);
    const first = await answer(0);
    const megabytes = (await megabytesIn(tab)) - empty;
    const later = [];
    while (points === POINTS && later.length < LATER_REPLIES) {
      await tab.evaluate(contender.refresh);
      later.push(await answer(later.length + 1));
    }
    return { first, later: percentile(later, 50), megabytes };
  });
}

function matrix(end, points, variant) {
  const times = Array.from({ length: points }, (_, n) => end - (points - 1 - n) * STEP);
  const result = Array.from({ length: SERIES }, (_, n) => ({
    metric: { __name__: "load", instance: `host-${n}:9100`, job: "node" },
    values: times.map((time) => [time, `${measurement(n + variant)(time)}`]),
  }));
  return { status: "success", data: { resultType: "matrix", result } };
}

/** Notes the end of each frame in which a canvas was drawn anew. */
const notingPaints = (tab) =>
  tab.page.evaluateOnNewDocument(() => {
    const { clearRect } = CanvasRenderingContext2D.prototype;
    const afterFrame = new MessageChannel();
    afterFrame.port1.onmessage = () => (window.paintedAt = performance.now());
    CanvasRenderingContext2D.prototype.clearRect = function (...area) {
      requestAnimationFrame(() => afterFrame.port2.postMessage(null));
      clearRect.apply(this, area);
    };
  });

/** Nothing until the page has been still for a while, so that a second draw counts too. */
function replyToPaint(index) {
  const replies = performance.getEntriesByType("resource").filter(({ name }) => name.includes("query_range"));
  const delay = window.paintedAt - replies[index]?.responseEnd;
  return delay > 0 && performance.now() - window.paintedAt > 700 && delay;
}

async function megabytesIn({ cdp, page }) {
  await cdp.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await cdp.send("Runtime.getHeapUsage");
  const wasm = await page.evaluate(() => window.wasmMemory?.buffer.byteLength ?? 0);
  return (usedSize + backingStorageSize + wasm) / 1e6;
}

import { setTimeout as sleep } from "node:timers/promises";
import { now } from "../../support/request-log.js";
import { live } from "../../support/streams.js";
import { sum } from "../figures.js";
import { takeLongestTask } from "../long-tasks.js";
import { exposeWasmMemory } from "../memory.js";
import { streamContenders, withStream } from "../streams.js";

const [RATE, WINDOWS] = [1000, 6];

export async function flood({ minutes = 10 }) {
  const panels = [live("chart", { type: "timeseries", query: { select: "$.n" } })];
  const columns = streamContenders(panels);
  for (const column of columns) {
    column.result = await withStream(column, (stage) => endure(stage, minutes * (column.elects ? 60_000 : 6_000)));
  }
  const row = (title, target, meets, text) => ({ title, target, meets, measure: ({ result }) => ({ ...result, text: text(result) }) });
  const task = (ms) => (ms > 0 ? `${ms} ms` : "under 50 ms");
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  return {
    title: "A flood of events",
    method:
      `${RATE} events a second for ${minutes} minutes, in ${WINDOWS} windows. Lookout shows three stats and a chart of ` +
      "them. The other page runs for a tenth of that time. Memory is the JavaScript heap and wasm memory of all windows, after a garbage collection.",
    columns,
    rows: [
      row("Longest task, in the first 10 s", "100 ms", ({ first }) => first <= 100, ({ first }) => task(first)),
      row("Longest task, after that", "100 ms", ({ longest }) => longest <= 100, ({ longest }) => task(longest)),
      row("Memory, after a fifth of the time and at the end", "10% more at most", ({ warm, end }) => end <= 1.1 * warm, ({ warm, end }) => `${megabytes(warm)} and ${megabytes(end)} MB`),
      row("Takeovers and reconnects", "0", ({ reconnects }) => reconnects === 0, ({ reconnects }) => String(reconnects)),
    ],
  };
}

async function endure({ events, openWindows }, duration) {
  const windows = await openWindows(WINDOWS, { prepare: [exposeWasmMemory] });
  const [start, connections] = [now(), events.requests.length];
  const longestTasks = () => Promise.all(windows.map((tab) => tab.evaluate(takeLongestTask)));
  await longestTasks();
  const timer = setInterval(() => events.send(Math.floor(((now() - start) * RATE) / 1000) - events.count, { sent: Date.now() }), 10);
  await sleep(10_000);
  const first = Math.max(...(await longestTasks()));
  const [readings, tasks] = [[], []];
  for (const share of [0.2, 0.8]) {
    await sleep(share * duration);
    tasks.push(...(await longestTasks()));
    readings.push(sum(await Promise.all(windows.map(memoryOf))));
    // The collection was a long task of this benchmark's own.
    await longestTasks();
  }
  clearInterval(timer);
  return { first, longest: Math.max(...tasks), warm: readings[0], end: readings[1], reconnects: events.requests.length - connections };
}

async function memoryOf(tab) {
  await tab.cdp.send("HeapProfiler.collectGarbage");
  const { usedSize } = await tab.cdp.send("Runtime.getHeapUsage");
  return usedSize + (await tab.evaluate(() => window.wasmMemory?.buffer.byteLength ?? 0));
}

import { setTimeout as sleep } from "node:timers/promises";
import { readStore } from "../../support/database.js";
import { now } from "../../support/request-log.js";
import { percentile } from "../figures.js";
import { liveSample } from "../sample.js";
import { onStage, showsData } from "../stage.js";

const ROUND_MS = 15_000;
const VISITORS = 3;
const COMPARED_ROUNDS = 5;

const FIGURES = {
  heap: ["JavaScript heap", kilobytes],
  wasm: ["Wasm memory", kilobytes],
  nodes: ["DOM nodes", String],
  listeners: ["Event listeners", String],
  stored: ["Stored text", kilobytes],
};

export async function endurance({ minutes = 30 }) {
  const rounds = await onStage(liveSample, {}, (stage) => endure(stage, minutes * 60_000));
  const warm = Math.ceil(rounds.length / 2);
  return {
    title: "Memory over time",
    method:
      `One window shows the sample dashboard for ${minutes} minutes. Every ${ROUND_MS / 1000} s it gives up ` +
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

async function endure({ browser, url }, duration) {
  const screen = await browser.openWindow(url, { prepare: [exposeWasmMemory] });
  const [visitors, rounds, end] = [[], [], now() + duration];
  while (now() < end) {
    await screen.evaluate(yieldTheLead);
    visitors.push(await browser.openWindow(url));
    await showsData(visitors.at(-1));
    if (visitors.length > VISITORS) {
      const oldest = visitors.shift();
      if (rounds.length % 2 === 0) await oldest.crash();
      await oldest.close();
    }
    await sleep(ROUND_MS);
    await screen.showsCount('[data-panel][data-state="stale"]', 0);
    rounds.push(await read(screen));
  }
  return rounds;
}

/** Runs in the page. A follower keeps its place in the queue, and so leads in its turn. */
function yieldTheLead() {
  if (window.lookout?.snapshot().role !== "leader") return;
  for (const event of ["freeze", "resume"]) document.dispatchEvent(new Event(event));
}

function exposeWasmMemory({ page }) {
  return page.evaluateOnNewDocument(() => {
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (...args) => {
      const result = await instantiateStreaming(...args);
      window.wasmMemory = result.instance.exports.memory;
      return result;
    };
  });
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

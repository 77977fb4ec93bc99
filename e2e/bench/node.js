// A real node exporter and Prometheus, with a day behind them.

import { setTimeout as sleep } from "node:timers/promises";
import { HOUR, nowInSeconds, series, startNodeExporter, startPrometheus } from "../support/prometheus.js";
import { status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { until } from "../support/until.js";

const PACE_SECONDS = 3;

/**
 * The day is made up from two real scrapes: each gauge keeps its value, and each counter its rate.
 * Prometheus takes no samples before those that it has, so it scrapes only once they are written.
 */
export async function startNode() {
  const [exporter, gate] = [await startNodeExporter(), await startServer()];
  gate.route("/metrics", status(503));
  const labels = { job: "node", instance: new URL(gate.origin).host };
  const db = await startPrometheus({ scrape: { node: { address: labels.instance } }, interval: "5s" });
  const close = () => Promise.all([db, gate, exporter].map((each) => each.close()));
  try {
    const before = await scrape(exporter);
    await sleep(PACE_SECONDS * 1000);
    const [after, to] = [await scrape(exporter), nowInSeconds()];
    for (const [line, { name, own, value, isCounter }] of after) {
      const rate = isCounter ? (value - (before.get(line)?.value ?? value)) / PACE_SECONDS : 0;
      const past = (time) => value - rate * (to - time);
      await db.write([series(name, { ...own, ...labels }, past, { from: to - 25 * HOUR, to, every: 30 })]);
    }
    gate.proxy("", exporter);
    gate.route("/metrics", undefined);
    await until(async () => (await db.ask("query", { query: "up == 1" })).result.length > 0);
    return { db, labels, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function scrape({ url }) {
  const text = await (await fetch(`${url}/metrics`)).text();
  const samples = [...text.matchAll(/^((?:node|process)_\w+)(\{.*\})? (\S+)$/gm)].map(([, name, labels = "", value]) => {
    const pairs = [...labels.matchAll(/(\w+)=("(?:[^"\\]|\\.)+")/g)].map(([, key, quoted]) => [key, JSON.parse(quoted)]);
    const isCounter = text.includes(`# TYPE ${name} counter`);
    return [name + labels, { name, own: Object.fromEntries(pairs), value: Number(value), isCounter }];
  });
  return new Map(samples);
}

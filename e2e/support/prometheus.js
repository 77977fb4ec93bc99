// Real servers of the Prometheus family. Each has a `url` and a `close()`, and `server.proxy` puts
// it on the app's origin. Times here are seconds since 1970, as in their API.

import { join } from "node:path";
import { startProgram } from "./program.js";
import { remoteWrite } from "./remote-write.js";
import { until } from "./until.js";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;

export function nowInSeconds() {
  return Math.floor(Date.now() / 1000);
}

/**
 * One series for `write`, with a sample at each multiple of `every` from `from` to `to`. `value`
 * is a number, or a function of the time that returns nothing where there is no sample.
 */
export function series(name, labels, value, options = {}) {
  const { to = nowInSeconds(), from = to - HOUR, every = 15 } = options;
  const samples = [];
  for (let time = Math.ceil(from / every) * every; time <= to; time += every) {
    const sample = typeof value === "function" ? value(time) : value;
    if (sample !== undefined) samples.push([time, sample]);
  }
  return { labels: { __name__: name, ...labels }, samples };
}

/**
 * - `load`: series to start with.
 * - `scrape`: servers to scrape by job name, such as `{ node: await startNodeExporter() }`.
 * - `rules`, `alertmanager`: alerting rules, and the server to tell when they fire.
 * - `features`: what `--enable-feature` turns on.
 * - `interval`: how often to scrape and to evaluate rules.
 */
export async function startPrometheus(options = {}) {
  const { load = [], scrape = {}, rules = [], alertmanager, interval = "1s", features = [] } = options;
  const at = ({ address }) => ({ static_configs: [{ targets: [address] }] });
  const program = await startProgram({
    names: ["prometheus"],
    files: {
      "rules.yml": { groups: [{ name: "test", rules }] },
      "prometheus.yml": {
        global: { scrape_interval: interval, evaluation_interval: interval },
        rule_files: ["rules.yml"],
        alerting: { alertmanagers: alertmanager ? [at(alertmanager)] : [] },
        scrape_configs: Object.entries(scrape).map(([job, to]) => ({ job_name: job, ...at(to) })),
      },
    },
    flags: ({ address, folder }) => [
      `--web.listen-address=${address}`,
      `--config.file=${join(folder, "prometheus.yml")}`,
      `--storage.tsdb.path=${join(folder, "data")}`,
      "--web.enable-remote-write-receiver",
      ...features.map((feature) => `--enable-feature=${feature}`),
      // Samples are accepted for half a block into the past.
      "--storage.tsdb.min-block-duration=30d",
      "--storage.tsdb.max-block-duration=30d",
      "--storage.tsdb.retention.time=1y",
    ],
    ready: "/-/ready",
  });
  return new Database("Prometheus", program).write(load);
}

/** Takes `load`, as `startPrometheus` does. */
export async function startVictoriaMetrics({ load = [] } = {}) {
  const program = await startProgram({
    names: ["victoria-metrics", "victoria-metrics-prod"],
    flags: ({ address, folder }) => [
      `-httpListenAddr=${address}`,
      `-storageDataPath=${join(folder, "data")}`,
      // By default it hides the last 30 s, and answers from its cache for some time after a backfill.
      "-search.latencyOffset=1s",
      "-search.disableCache",
    ],
    ready: "/health",
  });
  return new BufferedDatabase("VictoriaMetrics", program).write(load);
}

export function startNodeExporter() {
  return startProgram({
    names: ["prometheus-node-exporter", "node_exporter"],
    flags: ({ address }) => [`--web.listen-address=${address}`],
    ready: "/",
  });
}

/** It notifies nobody. Alerts come from a Prometheus, or by a POST to `/api/v2/alerts`. */
export function startAlertmanager() {
  return startProgram({
    names: ["prometheus-alertmanager", "alertmanager"],
    files: { "alertmanager.yml": { route: { receiver: "nobody" }, receivers: [{ name: "nobody" }] } },
    flags: ({ address, folder }) => [
      `--web.listen-address=${address}`,
      `--config.file=${join(folder, "alertmanager.yml")}`,
      `--storage.path=${join(folder, "data")}`,
      "--cluster.listen-address=",
    ],
    ready: "/-/ready",
  });
}

class Database {
  constructor(name, program) {
    Object.assign(this, { name }, program);
  }

  /**
   * Resolves once queries can see the samples. They may be up to two weeks late, but must follow
   * those that their own series already has.
   */
  async write(series) {
    await remoteWrite(this.url, series);
    return this;
  }

  /** The server's own answer: the `data` of `/api/v1/<endpoint>`. It throws the server's error. */
  async ask(endpoint, parameters) {
    const query = new URLSearchParams(parameters);
    const reply = await (await fetch(`${this.url}/api/v1/${endpoint}?${query}`)).json();
    if (reply.status !== "success") throw new Error(reply.error);
    return reply.data;
  }
}

/** VictoriaMetrics keeps new samples in a buffer that queries do not read. */
class BufferedDatabase extends Database {
  async write(series) {
    await super.write(series);
    const last = series.findLast(({ samples }) => samples.length > 0);
    if (!last) return this;
    const matchers = Object.entries(last.labels).map(([name, is]) => `${name}=${JSON.stringify(is)}`);
    const query = new URLSearchParams({ "match[]": `{${matchers}}`, start: last.samples.at(-1)[0] });
    await until(async () => {
      await fetch(`${this.url}/internal/force_flush`);
      return (await fetch(`${this.url}/api/v1/export?${query}`)).text();
    });
    return this;
  }
}

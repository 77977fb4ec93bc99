import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { searchPath } from "./program.js";
import { DIST, REPOSITORY } from "./server.js";

const BINARY = process.env.LOOKOUT_DEMO ?? join(REPOSITORY, "target/debug/demo");
const PATH = searchPath("prometheus", "prometheus-node-exporter", "prometheus-alertmanager");

/**
 * Runs the demo server with `options` for the test `t`. Resolves with the `url` that it prints,
 * its `pid`, and `stop`, which sends a signal and waits for its end.
 */
export async function startDemo(t, ...options) {
  const demo = spawn(BINARY, ["--port", "0", "--root", DIST, ...options], {
    env: { ...process.env, PATH: PATH.join(delimiter) },
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(demo, "spawn");
  const ended = once(demo, "exit");
  function stop(signal) {
    demo.kill(signal);
    return ended;
  }
  t.after(() => stop("SIGTERM"));
  for await (const line of createInterface(demo.stdout)) {
    const [url] = line.match(/http:\/\/\S+/) ?? [];
    if (url) return { url, pid: demo.pid, stop };
  }
  throw new Error(`${BINARY} ended without printing its address`);
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DIST, REPOSITORY } from "./server.js";

const BINARY = process.env.LOOKOUT_DEMO ?? join(REPOSITORY, "target/debug/demo");

/** Runs the demo server for the test `t`, and returns the address that it prints. */
export async function startDemo(t) {
  const demo = spawn(BINARY, ["--port", "0", "--root", DIST], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => demo.kill());
  await once(demo, "spawn");
  for await (const line of createInterface(demo.stdout)) {
    const [address] = line.match(/http:\/\/\S+/) ?? [];
    if (address) return address;
  }
  throw new Error(`${BINARY} ended without printing its address`);
}

// Gives cases to Lookout's own crates, through the example `evaluate` of lookout-grafana.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { REPOSITORY } from "../support/server.js";

export function evaluate(cases) {
  const input = cases.map((each) => JSON.stringify(each)).join("\n");
  const output = execFileSync(join(REPOSITORY, "target/debug/examples/evaluate"), { input, encoding: "utf8", maxBuffer: Infinity });
  return output.trim().split("\n").map((line) => JSON.parse(line));
}

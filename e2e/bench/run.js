// Prints the benchmark tables as Markdown, and fails if Lookout misses a target.

import { readFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchBrowser } from "../support/browser.js";
import { REPOSITORY } from "../support/server.js";
import { calm } from "./benchmarks/calm.js";
import { handover, lease } from "./benchmarks/handover.js";
import { latency } from "./benchmarks/latency.js";
import { messages } from "./benchmarks/messages.js";
import { opening } from "./benchmarks/opening.js";
import { requests } from "./benchmarks/requests.js";
import { size } from "./benchmarks/size.js";
import { PEER_PACKAGES } from "./contenders.js";
import { INTERVAL, PATHS } from "./stage.js";
import { printTable } from "./table.js";

/** Each is a function of the settings, and returns `{ title, method, rows }`. */
const BENCHMARKS = { requests, opening, latency, size, handover, lease, messages, calm };

const OPTIONS = {
  trials: { type: "string", default: "3" },
  minutes: { type: "string", default: "10" },
  help: { type: "boolean" },
};

const USAGE = `Usage: ./dev bench [names] [options]

  names        Any of ${Object.keys(BENCHMARKS).join(", ")}; all by default
  --trials N   How often to repeat an opening or a fault: ${OPTIONS.trials.default} by default
  --minutes N  How long calm runs: ${OPTIONS.minutes.default} by default`;

const { names, settings } = readCommandLine();
console.log(await describeSetup());
for (const name of names) {
  const { title, method, rows } = BENCHMARKS[name](settings);
  console.log(`\n### ${title}\n\n\`./dev bench ${name}\`. ${method}\n`);
  const start = performance.now();
  if (!(await printTable(rows))) process.exitCode = 1;
  console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}

function readCommandLine() {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
    if (unknown) throw new Error(`There is no benchmark called "${unknown}".`);
    const [trials, minutes] = [Number(values.trials), Number(values.minutes)];
    if (!Number.isInteger(trials) || trials < 1) throw new Error("--trials needs a count.");
    if (!(minutes > 0)) throw new Error("--minutes needs a number above 0.");
    const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
    return { names, settings: { trials, minutes } };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

async function describeSetup() {
  const browser = await launchBrowser();
  const browserVersion = await browser.chromium.version();
  await browser.close();
  const memory = Math.round(totalmem() / 2 ** 30);
  return [
    `- Machine: ${cpus()[0].model}, ${availableParallelism()} cores, ${memory} GiB, ${type()} ${machine()}`,
    `- Browser: ${browserVersion}, headless, driven by Node.js ${process.versions.node}`,
    `- Peers: ${PEER_PACKAGES.map((name) => `${name} ${installedVersion(name)}`).join(", ")}`,
    `- Every page polls ${PATHS.length} queries at a ${INTERVAL / 1000} s interval, unless a table says otherwise`,
  ].join("\n");
}

function installedVersion(name) {
  return JSON.parse(readFileSync(join(REPOSITORY, "node_modules", name, "package.json"))).version;
}

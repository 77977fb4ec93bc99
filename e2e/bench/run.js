// Prints the benchmark tables as Markdown, and fails if Lookout misses a target.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchBrowser } from "../support/browser.js";
import { REPOSITORY } from "../support/server.js";
import { PEER_PACKAGES } from "./contenders.js";
import { INTERVAL, PATHS } from "./stage.js";
import { printTable } from "./table.js";

/**
 * Each file in `benchmarks/` exports a function of its own name. That takes the settings
 * `{ trials, minutes, folder }`, and returns a table (see `table.js`) or `{ skipped: reason }`.
 */
const NAMES = readdirSync(join(import.meta.dirname, "benchmarks"))
  .filter((file) => file.endsWith(".js"))
  .map((file) => basename(file, ".js"));

const OPTIONS = {
  trials: { type: "string", default: "3" },
  minutes: { type: "string" },
  help: { type: "boolean" },
};

const USAGE = `Usage: ./dev bench [names] [folder] [options]

  names        Any of ${NAMES.join(", ")}; all by default
  folder       Grafana exports, for the benchmark that opens them
  --trials N   How often to repeat an opening or a fault: ${OPTIONS.trials.default} by default
  --minutes N  How long the endurance benchmarks run, in place of their own lengths`;

const { names, settings } = readCommandLine();
console.log(await describeSetup());
for (const name of names) {
  const start = performance.now();
  const { [name]: benchmark } = await import(`./benchmarks/${name}.js`);
  const table = await benchmark(settings);
  if (table.skipped) {
    console.log(`\nSkipped ${name}: ${table.skipped}`);
    continue;
  }
  console.log(`\n### ${table.title}\n\n\`./dev bench ${name}\`. ${table.method}\n`);
  if (!(await printTable(table).finally(table.close))) process.exitCode = 1;
  console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}

function readCommandLine() {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const named = positionals.filter((word) => NAMES.includes(word));
    const folders = positionals.filter((word) => !NAMES.includes(word)).map(existingFolder);
    if (folders.length > 1) throw new Error("Give one folder at most.");
    const [trials, minutes] = [Number(values.trials), values.minutes && Number(values.minutes)];
    if (!Number.isInteger(trials) || trials < 1) throw new Error("--trials needs a count.");
    if (minutes !== undefined && !(minutes > 0)) throw new Error("--minutes needs a number above 0.");
    const names = named.length > 0 ? named : NAMES;
    return { names, settings: { trials, minutes, folder: folders[0] } };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

function existingFolder(path) {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new Error(`"${path}" is neither a benchmark nor a folder.`);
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

// Runs the browser tests: all of them, or the files that are named. LOOKOUT_BROWSER picks the browser.
//
// Some files mostly wait for polls and timers, and others keep a core busy. Any fixed number at once
// would leave cores idle or starve the tabs, so each test takes a turn, and the turns follow the load.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const TESTS = join(import.meta.dirname, "tests");
const TURNS = new URL("support/turns.js", import.meta.url);
const AT_ONCE = { least: 2, most: Math.max(8, availableParallelism()) };
/** Shares of the cores' time over `SAMPLE_MS`. Above `spare` there is one more turn, and below `overloaded` one less. */
const IDLE = { spare: 0.12, overloaded: 0.02 };
const SAMPLE_MS = 1000;

/** Chromium takes a minute to throttle a tab. Of the other files, the size tells the length well enough. */
const LONGEST = "throttling.test.js";
/** These test what a page shows, and not how tabs get on. Their tabs share a process, and so start sooner. */
const ONE_PROCESS = [
  "accessibility", "alert-filters", "appearance", "budgets", "chart", "chart-keys", "config-errors", "editor", "explore",
  "first-moment", "grafana-features", "grafana-fields", "grafana-files", "hosting", "investigating", "json-data",
  "json-figures", "json-ranges", "loki", "nginx", "oracle-panels", "oracle-variables", "panels", "prometheus-panels",
  "prometheus-source", "prometheus-values", "saved-files", "saved-forms", "sharing", "tables", "time-controls", "variables",
];
/** The other engines run these files. Their drivers cannot do to a tab what the tests that are left out name. */
const OTHER_BROWSERS = {
  firefox: { files: ["handover", "invalidation", "lease", "polling", "opening"], leavesOut: "crash|freez|hang|hung" },
  webkit: {
    files: ["handover", "invalidation", "polling", "cache", "outbox", "actions-once", "streams", "chart", "parts", "large-replies"],
    // It also takes so long over a flood that the leader is replaced.
    leavesOut: "crash|freez|frozen|hang|hung|restart|the browser|offline|cleared|cookie|double tap|pointer|flood",
  },
};
const BROWSERS = process.env.LOOKOUT_BROWSER ? [process.env.LOOKOUT_BROWSER] : ["chromium", "firefox"];

const tally = { passed: 0, failed: 0, failedFiles: [] };

const named = process.argv.slice(2).map((file) => resolve(file));
const jobs = (named.length > 0 ? named : allFiles()).flatMap(jobsOf).sort((a, b) => b.length - a.length);
await runSideBySide(jobs.filter((job) => !job.isAlone));
// These fill the cores. Beside others, a leader would starve and rightly be replaced.
for (const job of jobs.filter((job) => job.isAlone)) await run(job);

// Again at the end, which is the part of a long log that is kept and read.
for (const { title, causes } of tally.failedFiles) console.log(`Failed: ${title}\n${causes}`);
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failedFiles.length > 0 ? 1 : 0;

function allFiles() {
  const names = readdirSync(TESTS, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".test.js")).map((name) => join(TESTS, name));
}

/** `length` orders them, so that no long one is left to run by itself at the end. */
function jobsOf(file) {
  const length = basename(file) === LONGEST ? Infinity : statSync(file).size;
  const job = { file, isAlone: basename(dirname(file)) === "alone", flags: [], length };
  return BROWSERS.flatMap((browser) => {
    const { files, leavesOut } = OTHER_BROWSERS[browser] ?? {};
    if (!files) return { ...job, browser };
    const flags = [`--test-name-pattern=^(?!.*(${leavesOut})).* `];
    return files.includes(basename(file, ".test.js")) ? { ...job, browser, flags, length: 2 * length, isAlone: job.isAlone || browser === "webkit" } : [];
  });
}

async function runSideBySide(jobs) {
  /** What starts a file, or lets it go on to its next test. */
  const waiting = jobs.map((job) => () => run(job, takeTurn).then(() => (left--, endTurn())));
  let [left, running, idle] = [jobs.length, 0, 1];
  function giveTurn() {
    running++;
    waiting.shift()();
  }
  function fill() {
    while (waiting.length > 0 && running < AT_ONCE.least) giveTurn();
  }
  function endTurn() {
    running--;
    if (waiting.length > 0 && idle > IDLE.overloaded) giveTurn();
    fill();
  }
  function takeTurn(goOn) {
    waiting.unshift(goOn);
    endTurn();
  }
  fill();
  while (left > 0) {
    idle = await idleShare();
    if (idle > IDLE.spare && waiting.length > 0 && running < AT_ONCE.most) giveTurn();
  }
}

async function idleShare() {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  const before = idleMs();
  await sleep(SAMPLE_MS);
  return (idleMs() - before) / SAMPLE_MS;
}

/** Prints the file's report in one piece. */
async function run({ file, browser, flags }, takeTurn = (goOn) => goOn()) {
  const child = spawn(process.execPath, [`--import=${TURNS}`, "--test-reporter=spec", ...flags, file], {
    env: { ...process.env, LOOKOUT_BROWSER: browser, LOOKOUT_ONE_PROCESS: ONE_PROCESS.includes(basename(file, ".test.js")) ? "1" : "" },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  let turn;
  child.on("message", () => (turn = new Promise(takeTurn).then(() => child.connected && child.send("go"))));
  const [report, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  // A file that dies while it waits has no turn to end yet.
  await turn;
  const title = `${relative(".", file)} in ${browser}`;
  console.log(`==> ${title}\n${report}`);
  const count = (word) => Number(report.match(new RegExp(`ℹ ${word} (\\d+)`))?.[1] ?? 0);
  tally.passed += count("pass");
  tally.failed += count("fail") + count("cancelled");
  if (status !== 0) tally.failedFiles.push({ title, causes: report.split("failing tests:")[1] ?? "" });
}

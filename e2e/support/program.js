// Other people's servers, run as child processes on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { until } from "./until.js";

/** Where `./dev` unpacks what is not on PATH, so that one test file can also be run by hand. */
export const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "lookout");
const KEPT_LOG_LENGTH = 4000;

/** The folders to look in for the programs of `packages`. */
export function searchPath(...packages) {
  const unpacked = packages.map((name) => join(TOOLS, name, "bin"));
  return [...(process.env.PATH ?? "").split(delimiter), ...unpacked];
}

/**
 * Starts a server on a free port, in a folder of its own. Resolves with `{ url, address, close }`
 * once the path `ready` answers.
 *
 * - `names`: what Debian calls the program, then what its makers do.
 * - `files`: objects to write into the folder as JSON, which is also YAML; or functions of
 *   `{ address, folder }` that return text.
 * - `flags`: a function of the same.
 */
export async function startProgram({ names, files = {}, flags, ready }) {
  const program = find(names);
  const folder = await mkdtemp(join(tmpdir(), `lookout-${names[0]}-`));
  const address = `127.0.0.1:${await freePort()}`;
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "function" ? content({ address, folder }) : JSON.stringify(content);
    await writeFile(join(folder, name), text);
  }
  const url = `http://${address}`;
  const child = spawn(program, flags({ address, folder }), { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-KEPT_LOG_LENGTH)));

  // Its data is thrown away, so there is nothing for a gentler signal to save.
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  async function close() {
    process.off("exit", kill);
    kill();
    await ended;
    await rm(folder, { recursive: true, force: true });
  }

  await until(async () => child.exitCode !== null || (await fetch(url + ready)).ok, {
    what: `${names[0]} to be ready`,
  });
  if (child.exitCode === null) return { url, address, close };
  await close();
  throw new Error(`${program} did not start:\n${log}`);
}

function find(names) {
  const candidates = searchPath(names[0]).flatMap((folder) => names.map((name) => join(folder, name)));
  const program = candidates.find(existsSync);
  if (!program) throw new Error(`No ${names[0]} on PATH. ./dev test installs it.`);
  return program;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

// Real nginx, with the config that ships.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { startProgram } from "./program.js";
import { DIST, REPOSITORY } from "./server.js";

const run = promisify(execFile);
const DEPLOY = join(REPOSITORY, "static/deploy");
const TEMPORARY_FILES = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

/** Packs the build as `./dev dist` does, unpacks it in `folder`, and returns the folder that makes. */
export async function unpackedArchive(folder) {
  const archive = (await run(join(DEPLOY, "pack.sh"), [DIST, folder])).stdout.trim();
  await run("tar", ["-xzf", archive, "-C", folder]);
  return archive.replace(/\.tar\.gz$/, "");
}

/**
 * Serves `root` and the two servers, changing only the lines to edit and the cache's place.
 *
 * - `api`: a server to add under `/api/`, as the config's example does.
 * - `origins`: to add to `connect-src`.
 */
export async function startNginx({ root, prometheus, alertmanager = prometheus, api, origins = [] }) {
  const shipped = await readFile(join(DEPLOY, "nginx.conf"), "utf8");
  const config = ({ address, folder }) => {
    const values = [new URL(prometheus.url).host, new URL(alertmanager.url).host, address, root];
    const site = shipped
      .replaceAll(/\S+(?=; +# EDIT)/g, () => values.shift())
      .replace(/connect-src 'self'(?=.*# EDIT)/, (own) => [own, ...origins].join(" "))
      .replace(/# (location \/api\/ .*)http:\/\/[^/]+/, (example, start) => (api ? start + api.origin : example))
      .replace("/run/lookout-cache", join(folder, "cache"));
    // One process, so that no worker outlives it, and no other user has to read the test's files.
    return `
      daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http {
        access_log off;
        ${TEMPORARY_FILES.map((kind) => `${kind}_temp_path ${kind};`).join("\n")}
        ${site}
      }`;
  };
  return startProgram({
    names: ["nginx"],
    files: { "nginx.conf": config },
    flags: ({ folder }) => ["-p", folder, "-c", "nginx.conf"],
    ready: "/index.html",
  });
}

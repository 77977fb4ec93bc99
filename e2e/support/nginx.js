// Real nginx, with the config that ships.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { startProgram, TOOLS } from "./program.js";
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
 * - `loki`: a server whose route is then switched on.
 * - `origins`: to add to `connect-src`.
 */
export async function startNginx({ root, prometheus, alertmanager = prometheus, loki, api, origins = [] }) {
  const shipped = await readFile(join(DEPLOY, "nginx.conf"), "utf8");
  const config = ({ address, folder }) => {
    const values = [new URL(prometheus.url).host, new URL(alertmanager.url).host, address, root];
    return shipped
      .replaceAll(/\S+(?=; +# EDIT)/g, () => values.shift())
      .replace(/connect-src 'self'(?=.*# EDIT)/, (own) => [own, ...origins].join(" "))
      .replace(/# (location \/api\/ .*)http:\/\/[^/]+/, (example, start) => (api ? start + api.origin : example))
      .replace(/# location ~ \S+loki[^]*?# \}/, (route) => (loki ? route.replaceAll("# ", "") : route))
      .replace("127.0.0.1:3100", (usual) => (loki ? new URL(loki.url).host : usual))
      .replace("/run/lookout-cache", join(folder, "cache"));
  };
  return startWith(config, "/index.html");
}

const NCHAN = join(TOOLS, "nchan/usr/lib/nginx/modules/ngx_nchan_module.so");
export const HAS_NCHAN = existsSync(NCHAN);

/** A POST to `/publish` goes to those who listen at `/events`, by either transport. */
export function startNchan() {
  const site = ({ address }) => `
    server {
      listen ${address};
      location = /publish { nchan_publisher; nchan_channel_id all; nchan_message_buffer_length 1000; }
      location = /events { nchan_subscriber; nchan_channel_id all; nchan_subscriber_first_message newest; }
      location = /status { nchan_stub_status; }
    }`;
  return startWith(site, "/status", `load_module ${NCHAN};`);
}

function startWith(site, ready, modules = "") {
  // One process, so that no worker outlives it, and no other user has to read the test's files.
  const config = (place) => `
      ${modules} daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http {
        access_log off;
        ${TEMPORARY_FILES.map((kind) => `${kind}_temp_path ${kind};`).join("\n")}
        ${site(place)}
      }`;
  return startProgram({
    names: ["nginx"],
    files: { "nginx.conf": config },
    flags: ({ folder }) => ["-p", folder, "-c", "nginx.conf"],
    ready,
  });
}

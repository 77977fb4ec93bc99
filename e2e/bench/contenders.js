// Lookout and its peers. `install` has a server offer a page that polls `paths` every `interval`
// milliseconds and shows each reply in a `[data-value]`, and returns that page's address.

import { join } from "node:path";
import { build } from "esbuild";
import { html, raw } from "../support/replies.js";

export const lookout = {
  name: "Lookout",
  elects: true,
  install(server, { paths, interval, charted = [] }) {
    const panels = [...paths, ...charted].map((path, index) => ({
      id: `panel-${index}`,
      type: index < paths.length ? "stat" : "timeseries",
      query: { source: "api", path: path.slice(1), select: "$.value" },
    }));
    server.configure({
      version: 1,
      sources: { api: { type: "json", url: server.origin } },
      dashboards: [{ id: "bench", refresh: `${interval / 1000}s`, panels }],
    });
    return server.url;
  },
};

export const contenders = [
  lookout,
  peer("TanStack Query", "tanstack.js", { elects: false }),
  peer("TanStack Query + broadcast-channel", "broadcast-channel.js", { elects: true }),
  peer("tab-election", "tab-election.js", { elects: true }),
];

export const PEER_PACKAGES = ["@tanstack/query-core", "broadcast-channel", "tab-election"];

export function peer(name, file, { elects }) {
  let script;
  async function install(server, { paths, interval }) {
    script ??= await bundle(join(import.meta.dirname, "peers", file));
    server.route("/peer.js", raw(script, { type: "text/javascript" }));
    server.route("/peer", html('<script type="module" src="peer.js"></script>'));
    const settings = [["interval", interval], ...paths.map((path) => ["path", path])];
    return `${server.origin}/peer?${new URLSearchParams(settings)}`;
  }
  return { name, elects, install };
}

async function bundle(entry) {
  const options = { bundle: true, minify: true, format: "esm", write: false };
  const { outputFiles } = await build({ entryPoints: [entry], ...options });
  return outputFiles[0].text;
}

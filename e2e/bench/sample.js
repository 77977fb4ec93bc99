import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "../support/replies.js";
import { DIST } from "../support/server.js";
import { INTERVAL } from "./stage.js";

const read = (file) => JSON.parse(readFileSync(join(DIST, file), "utf8"));

/** The config that ships, at the benchmarks' interval. */
export function sampleConfig() {
  const config = read("dashboard.json");
  for (const dashboard of config.dashboards) dashboard.refresh = `${INTERVAL}ms`;
  return config;
}

/** The sample dashboard, with figures that keep changing. */
export const liveSample = {
  name: "Lookout",
  install(server) {
    server.configure(sampleConfig());
    server.route("/sample/*", (response, { path }) => json(varied(read(path)))(response));
    return server.url;
  },
};

/** Moves each number by up to a tenth, but for those large enough to be times. */
function varied(value) {
  const vary = (_, part) =>
    typeof part === "number" && part < 1e9 ? Math.round(part * (90 + 20 * Math.random())) / 100 : part;
  return JSON.parse(JSON.stringify(value), vary);
}

import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "../../support/browser.js";
import { startNginx } from "../../support/nginx.js";
import { startPrometheus } from "../../support/prometheus.js";
import { now } from "../../support/request-log.js";
import { DIST, startServer } from "../../support/server.js";

const PROFILES = 10;
const REFRESH_MS = 5000;
/** A whole number of the steps that the queries are aligned to. */
const COUNTED_MS = 30_000;

const panel = (type) => ({ id: type, type, query: { source: "prom", expr: "vector(time())" } });
const CONFIG = {
  version: 1,
  sources: { prom: { type: "prometheus", url: "prometheus" } },
  dashboards: [{ id: "team", refresh: `${REFRESH_MS}ms`, panels: [panel("stat"), panel("timeseries")] }],
};

export async function team() {
  const [one, many] = await Promise.all([1, PROFILES].map(countRequests));
  return {
    title: "A team behind nginx",
    method:
      `Separate browsers show an instant and a range query at a ${REFRESH_MS / 1000} s interval, their ` +
      `polls spread over it. Requests are counted for ${COUNTED_MS / 1000} s on both sides of real ` +
      "nginx with the config that ships, in front of a real Prometheus.",
    columns: [
      { name: "Reach Prometheus", side: "behind" },
      { name: "Reach nginx", side: "front" },
    ],
    rows: [
      {
        title: `Requests from ${PROFILES} profiles against 1`,
        target: "1.2 times or less",
        meets: ({ growth }) => growth <= 1.2,
        measure({ side }) {
          const growth = many[side] / one[side];
          return { growth, text: `${growth.toFixed(2)} times (${many[side]} against ${one[side]})` };
        },
      },
    ],
  };
}

async function countRequests(profiles) {
  const started = [];
  const start = async (starting) => started[started.push(await starting) - 1];
  try {
    const [behind, front] = [await start(startServer()), await start(startServer({ config: CONFIG }))];
    behind.proxy("", await start(startPrometheus()));
    front.proxy("", await start(startNginx({ root: DIST, prometheus: behind })));
    const browsers = [];
    while (browsers.length < profiles) browsers.push(await start(launchBrowser()));
    await Promise.all(
      browsers.map(async (browser, index) => {
        await sleep((index * REFRESH_MS) / profiles);
        const tab = await browser.openTab(front.url);
        await tab.panel("timeseries").shows({ state: "fresh" });
      }),
    );
    await sleep(REFRESH_MS);
    const since = now();
    await sleep(COUNTED_MS);
    const queries = ({ requests }) => requests.all.filter(({ at, path }) => at > since && path.includes("/api/v1/"));
    return { behind: queries(behind).length, front: queries(front).length };
  } finally {
    for (const each of started.reverse()) await each.close();
  }
}

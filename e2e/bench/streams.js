// What the benchmarks of streams share: Lookout and a page with its own `EventSource`, on one server.

import { launchBrowser } from "../support/browser.js";
import { stat } from "../support/configs.js";
import { counter } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { EventServer, live, SOURCES, streamConfig } from "../support/streams.js";
import { peer } from "./contenders.js";

/** `more` are its panels beside the count, the sum and the time of the last event. */
export function streamContenders(more = []) {
  const source = { ...SOURCES.sse, invalidates: { order: ["api/orders"] } };
  const config = streamConfig(source, [live("sent", { query: { select: "$.sent" } }), stat("orders"), ...more]);
  for (const { query } of config.dashboards[0].panels) if (query.source === "live") query.event = "tick";
  return [
    { name: "Lookout", elects: true, install: (server) => (server.configure(config), server.url) },
    peer("An `EventSource` in each tab", "event-source.js", { elects: false }),
  ];
}

/** Runs `trial` on a new server and a new browser profile. */
export async function withStream(contender, trial) {
  const server = await startServer();
  server.route("/api/orders", counter());
  const events = new EventServer(server);
  const url = await contender.install(server, { paths: [] });
  const browser = await launchBrowser();
  async function openWindows(count, options) {
    const windows = [];
    while (windows.length < count) windows.push(await browser.openWindow(url, options));
    for (const tab of windows) await tab.panel("count").shows({ state: "fresh" });
    return windows;
  }
  try {
    return await trial({ server, events, browser, url, openWindows });
  } finally {
    await browser.close();
    await server.close();
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { INSECURE_HOST, launchBrowser } from "../support/browser.js";
import { json } from "../support/replies.js";
import { now } from "../support/request-log.js";
import { startServer } from "../support/server.js";
import { until } from "../support/until.js";

export const INTERVAL = 1000;
export const PATHS = ["/api/orders", "/api/errors"];

/** How long a silence lasts before it is taken to be for good. */
export const PATIENCE = 8 * INTERVAL;

/** An outcome with no figure to it. The message goes in the table. */
export class NoFigure extends Error {}

/**
 * Runs `trial` on a new server and a new browser profile, so that no trial inherits anything.
 * With `insecure`, the page is on a plain-HTTP host, which has no Web Locks.
 */
export async function onStage(contender, { insecure = false, interval = INTERVAL }, trial) {
  const server = await startServer(insecure ? { host: INSECURE_HOST } : {});
  let browser;
  try {
    // A value is the time at which it was sent, so a page can tell how long it took to show.
    for (const path of PATHS) server.route(path, (to) => json({ value: Date.now() })(to));
    const url = await contender.install(server, { paths: PATHS, interval });
    browser = await launchBrowser();
    return await trial(new Stage(server, browser, url));
  } finally {
    await browser?.close();
    await server.close();
  }
}

class Stage {
  constructor(server, browser, url) {
    Object.assign(this, { server, browser, url });
  }

  /** Opens `count` tabs in one window, where only the last is visible. */
  openTabs(count, options) {
    return this.#open(count, () => this.browser.openTab(this.url, options));
  }

  /** Opens `count` windows, all visible. */
  openWindows(count, options) {
    return this.#open(count, () => this.browser.openWindow(this.url, options));
  }

  /** The requests that arrived after `since`: one list for each query. */
  polls(since) {
    return PATHS.map((path) => this.server.requests.to(path).filter(({ at }) => at > since));
  }

  /** The latest request of the first query. */
  get lastPoll() {
    return this.polls(0)[0].at(-1);
  }

  /** The tab that polls, as the server sees it. */
  get leader() {
    return this.browser.tabs.find((tab) => tab.name === this.lastPoll.tab);
  }

  /** Returns just after the first poll that follows the bustle of opening, if one comes. */
  async #open(count, openOne) {
    const tabs = [];
    while (tabs.length < count) tabs.push(await openOne());
    await showsData(tabs.at(-1));
    const opened = now();
    await within(PATIENCE, () => this.lastPoll.at > opened);
    return tabs;
  }
}

export async function showsData(tab) {
  const shown = () => document.querySelectorAll("[data-value]:not([data-value=''])").length;
  const complete = async () => (await tab.evaluate(shown)) >= PATHS.length;
  if (!(await within(PATIENCE, complete))) throw new NoFigure("shows no data");
}

/** The first truthy result of `condition`, or nothing if `timeout` passes first. */
export function within(timeout, condition) {
  return until(condition, { timeout }).catch(() => undefined);
}

export function sleepUntil(time) {
  return sleep(Math.max(0, time - now()));
}

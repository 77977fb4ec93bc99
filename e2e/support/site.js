import assert from "node:assert/strict";
import { INTERVAL_MS } from "./configs.js";
import { counter } from "./replies.js";
import { senders } from "./request-log.js";
import { untilMatches } from "./until.js";

/** The app on a server, in a browser. A query is named by its path under `/api/`. */
export class Site {
  constructor(server, browser) {
    this.server = server;
    this.browser = browser;
    this.answer("*", counter());
  }

  /** Opens a tab that hides the one before it. `at` is a route, such as `d/stock` or `tabs`. */
  openTab({ at, ...options } = {}) {
    return this.browser.openTab(this.#address(at), options);
  }

  openWindow({ at, ...options } = {}) {
    return this.browser.openWindow(this.#address(at), options);
  }

  /** Opens a leader and then its followers in one window, where only the last is visible. */
  openTabs(count, options) {
    return openInOrder(count, () => this.openTab(options));
  }

  /** Opens a leader and then its followers, all visible. */
  openWindows(count, options) {
    return openInOrder(count, () => this.openWindow(options));
  }

  /** Opens a page of the same origin that is not the app, which hides the tab before it. */
  openOtherPage(options) {
    return this.browser.openTab(`${this.server.origin}/elsewhere`, options);
  }

  answer(query, reply) {
    this.server.route(`/api/${query}`, reply);
  }

  polls(query = "orders") {
    return this.server.requests.to(`/api/${query}`);
  }

  nextPolls(count = 1, query = "orders") {
    return this.server.requests.next(`/api/${query}`, count);
  }

  /**
   * Waits for polls of a dashboard that is there for nothing else, in a window of its own. What the
   * leader has not requested by then, it chose not to request.
   */
  async letIntervalsPass(count = 3) {
    const isOpen = this.browser.tabs.some((tab) => tab.name === "clock");
    if (!isOpen) await this.openWindow({ at: "d/clock", name: "clock" });
    await this.nextPolls(count, "clock");
  }

  /** Watches five polls: all come from `tab`, and no faster than the interval allows. */
  async assertPolledOnlyBy(tab, query = "orders") {
    const polls = await this.nextPolls(5, query);
    assert.deepEqual(senders(polls), [tab.name]);
    // They span four intervals, or two if each is doubled. A slow machine only stretches them.
    const span = polls.at(-1).at - polls[0].at;
    assert.ok(span > 2.5 * INTERVAL_MS, `five polls within ${Math.round(span)} ms`);
  }

  #address(route) {
    return route ? `${this.server.url}#/${route}` : this.server.url;
  }
}

/** Waits until `tabs` agree on one of them as the leader, and returns it. */
export async function leaderAmong(tabs) {
  const views = await untilMatches(() => Promise.all(tabs.map(viewOf)), agreeOnOneLeader, {
    what: "the snapshots",
  });
  return tabs[views.findIndex((view) => view.role === "leader")];
}

async function viewOf(tab) {
  const { tabId, role, epoch, leader } = await tab.snapshot();
  return { name: tab.name, tabId, role, epoch, leader };
}

function agreeOnOneLeader(views) {
  const leader = views.find((view) => view.role === "leader");
  const follows = (view) =>
    view.role === "follower" && view.leader === leader.tabId && view.epoch === leader.epoch;
  return leader && views.every((view) => view === leader || follows(view));
}

async function openInOrder(count, open) {
  const tabs = [];
  while (tabs.length < count) {
    const tab = await open();
    await tab.reports({ role: tabs.length === 0 ? "leader" : "follower" });
    tabs.push(tab);
  }
  return tabs;
}

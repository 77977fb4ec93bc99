import { until } from "./until.js";

// A tab signs its requests with its User-Agent: a header of our own would cause CORS preflights.
const AGENT_PREFIX = "lookout-e2e/";

export function userAgentOf(tabName) {
  return AGENT_PREFIX + tabName;
}

/**
 * What the server was asked, in order. An entry is `{ path, nth, method, tab, at, endedAt }`.
 * `nth` counts from 1 for each path. Times are milliseconds since 1970, and `endedAt` is unset
 * while the request is open.
 */
export class RequestLog {
  all = [];

  record(path, request, response) {
    const agent = request.headers["x-user-agent"] ?? request.headers["user-agent"] ?? "";
    const tab = agent.startsWith(AGENT_PREFIX) ? agent.slice(AGENT_PREFIX.length) : undefined;
    const nth = this.count(path) + 1;
    const entry = { path, nth, method: request.method, tab, at: now(), endedAt: undefined };
    response.on("close", () => (entry.endedAt = now()));
    this.all.push(entry);
    return entry;
  }

  to(path) {
    return this.all.filter((entry) => entry.path === path);
  }

  count(path) {
    return this.to(path).length;
  }

  /** Waits for `count` more requests to `path`, and returns them. */
  async next(path, count = 1, options) {
    const start = this.count(path);
    const what = `${count} more requests to ${path}`;
    await until(() => this.count(path) >= start + count, { what, ...options });
    return this.to(path).slice(start, start + count);
  }
}

/** The names of the tabs that sent `requests`, each once. */
export function senders(requests) {
  return [...new Set(requests.map((request) => request.tab))];
}

/** How often one of `requests` came from another tab than the one before it. */
export function changesOfSender(requests) {
  return requests.slice(1).filter(({ tab }, index) => tab !== requests[index].tab).length;
}

/** The milliseconds from each of `requests` to the next. */
export function gaps(requests) {
  return requests.slice(1).map((request, index) => request.at - requests[index].at);
}

/** The clock of the log: wall time that never steps. */
export function now() {
  return performance.timeOrigin + performance.now();
}

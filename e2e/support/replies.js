// Replies for `server.route`. Each is a function of the response and the request's log entry.

import { setTimeout as sleep } from "node:timers/promises";

/** Sends `body` byte for byte. */
export function raw(body, { status = 200, type = "application/json", headers } = {}) {
  return (response) => response.writeHead(status, { "Content-Type": type, ...headers }).end(body);
}

export function json(value, options) {
  return raw(JSON.stringify(value), options);
}

export function html(markup) {
  return raw(`<!doctype html>${markup}`, { type: "text/html" });
}

export function status(code, headers) {
  return raw("", { status: code, type: "text/plain", headers });
}

/** Answers `{"value": n}` to the nth request for a path, so that a page shows which reply it has. */
export function counter() {
  return (response, request) => json({ value: request.nth })(response);
}

export function delayed(ms, reply) {
  return async (response, request) => {
    await sleep(ms);
    reply(response, request);
  };
}

/** Starts a reply and never ends it. */
export function endless() {
  return (response) => response.writeHead(200, { "Content-Type": "application/json" }).write("[");
}

export function droppedConnection() {
  return (response) => response.destroy();
}

/** Keeps requests waiting, in `waiting`, until `release` answers the oldest. */
export function held() {
  const waiting = [];
  const hold = (...exchange) => void waiting.push(exchange);
  const release = (reply = counter()) => reply(...waiting.shift());
  return Object.assign(hold, { waiting, release });
}

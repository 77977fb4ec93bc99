// A server of events, by either transport, with the ways in which real ones treat a cursor.

import { WebSocketServer } from "ws";
import { config, RARELY, stat } from "./configs.js";
import { until } from "./until.js";

export const SOURCES = {
  sse: { type: "sse", url: "/events" },
  websocket: { type: "websocket", url: "/socket", cursor: "$.id", subscribe: { after: "{{cursor}}" } },
};

/** A panel of the source `live`. */
export const live = (id, { query, ...keys } = {}) => ({ id, type: "stat", query: { source: "live", ...query }, ...keys });

/** With the count and the sum of the events' `n`, which together show any loss or repeat. */
export function streamConfig(source, more = []) {
  const tally = ["count", "sum"].map((reduce) => live(reduce, { reduce, query: { select: "$.n" } }));
  return config({ ...RARELY, panels: [...tally, ...more] }, { sources: { live: source } });
}

/** Shows `/api/orders`, which is polled rarely, and which the event `order` invalidates. */
export function pushConfig(source) {
  const sources = { live: { ...source, invalidates: { order: ["api/orders"] } } };
  return config({ ...RARELY, panels: [stat("orders"), stat("other")] }, { sources });
}

/**
 * Serves `/events` and `/socket`. Each event is `{ id, type, n }`, and `n` counts from 1.
 *
 * `resumes` is `exactly`, `never`, or `from the start`; `without ids` also sends none.
 */
export class EventServer {
  /** Each has the `cursor` that it sent, and its `headers`. */
  requests = [];
  /** The clients that are connected. */
  open = new Set();
  count = 0;
  #events = [];

  constructor(server, { resumes = "exactly", guard = (reply) => reply } = {}) {
    Object.assign(this, { resumes });
    this.reply = (response, { headers }) => {
      response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8" }).flushHeaders();
      const id = (event) => (resumes === "without ids" ? "" : `id: ${event.id}\n`);
      const send = (event) => response.write(`${id(event)}event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      this.#join(response, { send, drop: () => response.destroy() }, headers["last-event-id"], headers);
    };
    server.route("/events", guard(this.reply));
    const sockets = new WebSocketServer({ noServer: true });
    server.onUpgrade((request, ...rest) =>
      sockets.handleUpgrade(request, ...rest, (socket) => {
        const client = { send: (event) => socket.send(JSON.stringify(event)), drop: () => socket.terminate() };
        socket.on("error", () => {});
        socket.once("message", (text) => this.#join(socket, client, JSON.parse(text).after ?? undefined, request.headers));
      }),
    );
  }

  #join(connection, client, cursor, headers) {
    this.requests.push({ cursor, headers });
    this.open.add(client);
    connection.on("close", () => this.open.delete(client));
    const first = { exactly: cursor, "from the start": cursor && 0 }[this.resumes] ?? this.count;
    this.#events.slice(Number(first)).forEach(client.send);
  }

  send(count = 1, fields = {}) {
    for (let sent = 0; sent < count; sent++) {
      const event = { id: ++this.count, type: "tick", n: this.count, ...fields };
      this.#events.push(event);
      for (const client of this.open) client.send(event);
    }
  }

  /** Sends an event every `ms`, until the function that it returns is called. */
  keepSending(ms, fields = () => ({})) {
    const timer = setInterval(() => this.send(1, fields()), ms).unref();
    return () => clearInterval(timer);
  }

  drop() {
    for (const client of this.open) client.drop();
    this.open.clear();
  }

  /** Waits until it has had `count` requests, and somebody listens. */
  untilConnected(count = 1) {
    return until(() => this.requests.length >= count && this.open.size > 0);
  }

  /** Waits until each of `tabs` shows every event once, and has nothing to remark. */
  async untilShownIn(tabs) {
    for (const tab of tabs) {
      await tab.panel("count").shows({ state: "fresh", value: this.count, message: undefined });
      await tab.panel("sum").shows({ value: (this.count * (this.count + 1)) / 2 });
    }
  }
}

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { forwardTo } from "./proxy.js";
import { html, json, raw, status } from "./replies.js";
import { RequestLog } from "./request-log.js";
import { IS_WEBKIT, PREPARING_SCRIPT } from "./webkit.js";

export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const DIST = resolve(process.env.LOOKOUT_DIST ?? join(REPOSITORY, "dist"));

/** A Cargo example, as `./dev test` and `./dev bench` build it. */
export const exampleSite = (name) => join(REPOSITORY, "target/examples", name);

const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Starts a static host on a free loopback port, with routes that a test can script.
 *
 * - `root`: the folder to serve.
 * - `base`: the path to serve it under, with a slash at both ends.
 * - `config`: served as `dashboard.json`, in place of the folder's own.
 * - `host`: the name that `url` uses, such as `INSECURE_HOST`.
 * - `headers`: added to every reply.
 */
export async function startServer(options) {
  const server = new Server(options);
  await server.listen();
  return server;
}

class Server {
  requests = new RequestLog();
  #routes = new Map();
  #sockets = new Set();
  #http = createServer((request, response) => this.#answer(request, response));

  constructor({ root = DIST, base = "/", host = "127.0.0.1", headers = {}, config } = {}) {
    Object.assign(this, { root, base, host, headers });
    this.route("/elsewhere", html("<title>Elsewhere</title>"));
    if (config) this.configure(config);
  }

  async listen() {
    await once(this.#http.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://${this.host}:${this.#http.address().port}`;
    this.url = this.origin + this.base;
  }

  /**
   * Answers the absolute `path` with `reply` (see `replies.js`) from now on. A path that ends in
   * `/*` stands for all below that folder that have no nearer route.
   *
   * The log entry that a reply is given also has the request's `url`, `headers` and `body`, and
   * the `parameters` of its query and form.
   */
  route(path, reply) {
    this.#routes.set(path, reply);
  }

  /**
   * Serves `upstream` (see `prometheus.js`) under `prefix`, such as `/prometheus`. Returns the
   * reply that does so, for a test to wrap in a fault of its own.
   */
  proxy(prefix, upstream) {
    const forward = forwardTo(upstream.url, prefix);
    this.route(`${prefix}/*`, forward);
    return forward;
  }

  /** Hands each request for a WebSocket to `accept`, as the event `upgrade` gives it. */
  onUpgrade(accept) {
    this.#http.on("upgrade", (request, socket, head) => {
      this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
      accept(request, socket, head);
    });
  }

  /** Replaces `dashboard.json` with an object, or with text as it is. */
  configure(config) {
    this.route(`${this.base}dashboard.json`, (typeof config === "string" ? raw : json)(config));
  }

  /** Refuses connections, as a host that is down does. Returns the function that ends that. */
  async stopListening() {
    const { port } = this.#http.address();
    await this.close();
    return () => once(this.#http.listen(port, "127.0.0.1"), "listening");
  }

  async close() {
    this.#http.close();
    this.#http.closeAllConnections();
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#http, "close");
  }

  async #answer(request, response) {
    // Parsing also resolves `..`, so no path leaves the root.
    const { pathname, search } = new URL(request.url, this.origin);
    const { url, headers } = request;
    const body = await text(request).catch(() => undefined);
    // The tab went before it had sent all of its request.
    if (body === undefined) return;
    const form = headers["content-type"]?.startsWith("application/x-www-form-urlencoded") ? body : "";
    const parameters = Object.fromEntries(new URLSearchParams(`${search}&${form}`));
    const entry = this.requests.record(pathname, request, response);
    Object.assign(entry, { url, headers, body, parameters });
    // Not `no-store`, which would keep the page out of the back/forward cache.
    response.setHeaders(new Headers({ "Cache-Control": "no-cache", ...this.headers }));
    const reply = this.#routeOf(pathname) ?? (await this.#file(pathname));
    reply(response, entry);
  }

  #routeOf(pathname) {
    const folders = [...pathname.matchAll(/\//g)].map(({ index }) => `${pathname.slice(0, index)}/*`);
    return [pathname, ...folders.reverse()].map((path) => this.#routes.get(path)).find(Boolean);
  }

  async #file(pathname) {
    if (!pathname.startsWith(this.base)) return status(404);
    const name = pathname.slice(this.base.length) || "index.html";
    const type = CONTENT_TYPES[extname(name)] ?? "application/octet-stream";
    return readFile(join(this.root, name)).then(
      (body) => raw(IS_WEBKIT && type === "text/html" ? String(body).replace("<head>", `$&${PREPARING_SCRIPT}`) : body, { type }),
      () => status(404),
    );
  }
}

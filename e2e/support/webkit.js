// WebKitGTK, behind the few methods of Puppeteer that the core tests use. WebDriver cannot read a tab
// without showing it, so each tab is a window. Nor can it crash, freeze or hang one.

import { spawn } from "node:child_process";
import { freePort } from "./program.js";
import { until } from "./until.js";

export const IS_WEBKIT = process.env.LOOKOUT_BROWSER === "webkit";

/** For a subtest, which a pattern of names does not reach. */
export const NOT_IN_WEBKIT = { skip: IS_WEBKIT && "WebDriver cannot crash a tab or take it offline" };

/** The server puts this first in each page, since WebDriver has no way to run a script that early. */
export const PREPARING_SCRIPT = "<script>eval(window.name)</script>";

export async function launchWebKit() {
  const port = await freePort();
  const command = ["--auto-servernum", "--server-args=-screen 0 1920x1200x24", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`];
  // Without a GPU, compositing would take most of the processor.
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("xvfb-run", command, { env, stdio: "ignore", detached: true });
  const stop = () => process.kill(-driver.pid);
  process.once("exit", stop);
  const origin = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${origin}/status`)).ok, { what: "WebKitWebDriver to start" });
  const capabilities = { alwaysMatch: { proxy: { proxyType: "direct" } } };
  const { sessionId } = await send("POST", `${origin}/session`, { capabilities });
  const session = new Session(`${origin}/session/${sessionId}`);
  // Closing the last window would end the session.
  const first = await session.send("GET", "window");
  return {
    newPage: async () => new Page(session, (await session.inWindow(first, "POST", "window/new", { type: "window" })).handle),
    cookies: () => [],
    deleteCookie() {},
    async close() {
      await session.send("DELETE", "");
      process.off("exit", stop);
      stop();
    },
  };
}

async function send(method, url, body) {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

class Session {
  #last = Promise.resolve();

  constructor(url) {
    this.url = url;
  }

  send(method, path, body) {
    return send(method, path ? `${this.url}/${path}` : this.url, body);
  }

  /** A session has one current window, so commands take turns. */
  inWindow(handle, method, path, body) {
    const done = this.#last.then(async () => {
      await this.send("POST", "window", { handle });
      return this.send(method, path, body);
    });
    this.#last = done.catch(() => {});
    return done;
  }
}

class Page {
  #scripts = [`(${noteErrors})()`];
  #address = "about:blank";
  #isClosed = false;
  #onError;

  constructor(session, handle) {
    this.send = (method, path, body) => session.inWindow(handle, method, path, body);
  }

  on(event, listener) {
    if (event === "pageerror") this.#onError = listener;
  }

  evaluateOnNewDocument(script, ...args) {
    this.#scripts.push(callOf(script, args));
  }

  setUserAgent({ userAgent }) {
    this.evaluateOnNewDocument(signRequests, userAgent);
  }

  async evaluate(script, ...args) {
    // As text, so that `undefined` does not become `null`.
    const source = `return (async () => JSON.stringify({ value: await ${callOf(script, args)}, errors: window.uncaught?.splice(0) }))()`;
    const { value, errors = [] } = JSON.parse(await this.send("POST", "execute/sync", { script: source, args: [] }));
    errors.forEach(this.#onError);
    return value;
  }

  async goto(url) {
    if (this.#address === "about:blank") {
      // A window keeps its name only within an origin.
      await this.send("POST", "url", { url: new URL("/elsewhere", url).href });
      await this.evaluate((scripts) => void (window.name = scripts), this.#scripts.join(";"));
    }
    this.#address = url;
    await this.send("POST", "url", { url });
  }

  url() {
    return this.#address;
  }

  reload() {
    return this.send("POST", "refresh", {});
  }

  goBack() {
    return this.send("POST", "back", {});
  }

  bringToFront() {}

  setViewport({ width, height }) {
    return this.send("POST", "window/rect", { width, height });
  }

  focus(selector) {
    return this.evaluate((selector) => document.querySelector(selector).focus(), selector);
  }

  keyboard = { sendCharacter: (text) => this.evaluate((text) => document.execCommand("insertText", false, text), text) };

  async evaluateHandle(script, ...args) {
    const value = await this.evaluate(script, ...args);
    return { evaluate: async (read) => read(value), dispose() {} };
  }

  locator(selector) {
    const act = (action, ...args) => until(() => this.evaluate(action, selector, ...args), { what: selector });
    const fill = (selector, value) => Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input", { bubbles: true }));
    return {
      click: () => act((selector) => (document.querySelector(selector).click(), true)),
      fill: (value) => act(fill, value),
    };
  }

  isClosed() {
    return this.#isClosed;
  }

  close() {
    this.#isClosed = true;
    return this.send("DELETE", "window");
  }
}

function callOf(script, args) {
  return typeof script === "string" ? script : `(${script})(...${JSON.stringify(args)})`;
}

function noteErrors() {
  window.uncaught = [];
  // That one is no exception: a size has changed twice in a frame, and is reported in the next.
  addEventListener("error", ({ message }) => message.startsWith("ResizeObserver loop") || window.uncaught.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.uncaught.push(String(reason)));
}

/** A window cannot have a User-Agent of its own. */
function signRequests(userAgent) {
  const { fetch } = window;
  window.fetch = (...args) => {
    const request = new Request(...args);
    if (request.url.startsWith(`${location.origin}/`)) request.headers.set("X-User-Agent", userAgent);
    return fetch(request);
  };
}

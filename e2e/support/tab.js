import { Panel } from "./panel.js";
import { userAgentOf } from "./request-log.js";
import { until, untilMatches } from "./until.js";
import { IS_WEBKIT } from "./webkit.js";

/** Firefox has no `cdp`, and so its tabs cannot be crashed, frozen or hung from outside. */
export const IS_FIREFOX = process.env.LOOKOUT_BROWSER === "firefox";

/** One browser tab, and what can befall it. `page` and `cdp` are there for everything else. */
export class Tab {
  /** Uncaught errors, unhandled rejections and wasm panics. */
  errors = [];

  static async attach(page, name) {
    const [agent, cdp] = [{ userAgent: userAgentOf(name) }, IS_FIREFOX || IS_WEBKIT ? undefined : await page.createCDPSession()];
    // In Chromium, Puppeteer sets it only while it watches the network.
    await (cdp?.send("Emulation.setUserAgentOverride", agent) ?? page.setUserAgent(agent));
    return new Tab(page, cdp, name);
  }

  constructor(page, cdp, name) {
    this.page = page;
    this.cdp = cdp;
    this.name = name;
    page.on("pageerror", (error) => this.errors.push(error?.stack ?? String(error)));
    page.on("console", (message) => {
      if (message.text().includes("panicked at")) this.errors.push(message.text());
    });
  }

  evaluate(script, ...args) {
    return this.page.evaluate(script, ...args);
  }

  snapshot() {
    return this.evaluate(() => window.lookout.snapshot());
  }

  /** Waits until the snapshot matches `expected`, and returns it. */
  reports(expected, options) {
    const what = `the snapshot of ${this.name}`;
    return untilMatches(() => this.snapshot(), expected, { what, ...options });
  }

  panel(id) {
    return new Panel(this, id);
  }

  /** The text of each element that `selector` finds. */
  texts(selector) {
    // `$$eval` takes several round trips, and waiting repeats this many times.
    const read = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent.trim());
    return this.evaluate(read, selector);
  }

  /** Waits for an element that `selector` finds and whose text matches `expected`. */
  shows(selector, expected = /^/) {
    const what = `${selector} in ${this.name}`;
    return untilMatches(async () => (await this.texts(selector))[0], expected, { what });
  }

  /** Waits until `selector` finds exactly `count` elements. */
  showsCount(selector, count) {
    const what = `the number of ${selector} in ${this.name}`;
    return untilMatches(async () => (await this.texts(selector)).length, count, { what });
  }

  click(selector) {
    return this.page.locator(selector).click();
  }

  /** Clicks as a script does. Soon after a click in the same place, `click` would make a double one. */
  async press(selector) {
    await this.shows(selector);
    await this.evaluate((selector) => document.querySelector(selector).click(), selector);
  }

  /** Pastes over a field's text. Puppeteer's `fill` empties it with no event, which a render would undo. */
  async fill(selector, text) {
    await this.shows(selector);
    await this.page.focus(selector);
    await this.evaluate((selector) => document.querySelector(selector).select(), selector);
    await this.page.keyboard.sendCharacter(text);
  }

  /** Brings the tab to the front of its window. */
  async show() {
    await this.page.bringToFront();
    await until(() => this.evaluate(() => document.visibilityState === "visible"));
  }

  close() {
    return this.page.close();
  }

  reload() {
    return this.page.reload();
  }

  /** Leaves for another page of the same host, which puts this one in the back/forward cache. */
  navigateAway() {
    return this.page.goto(new URL("/elsewhere", this.page.url()).href);
  }

  goBack() {
    return this.page.goBack();
  }

  /** Kills the renderer: no event fires, and no goodbye is sent. */
  async crash() {
    const crashed = new Promise((resolve) => this.page.once("error", resolve));
    // The process dies before it can answer.
    this.cdp.send("Page.crash").catch(() => {});
    await crashed;
  }

  /** Suspends the tab, as a browser does to hidden ones. A front tab stays hidden after `thaw`. */
  freeze() {
    return this.cdp.send("Page.setWebLifecycleState", { state: "frozen" });
  }

  thaw() {
    return this.cdp.send("Page.setWebLifecycleState", { state: "active" });
  }

  /**
   * Stops the main thread with no warning, until `resume`. To choose the moment, pass a script
   * that reaches a `debugger` statement then.
   */
  async hang(script = "debugger") {
    await this.readyToHang();
    const paused = new Promise((resolve) => this.cdp.once("Debugger.paused", resolve));
    // It answers only after `resume`, or never if the tab closes first.
    this.evaluate(script).catch(() => {});
    await paused;
  }

  /** The slow part of `hang`, for a test that must strike within a short time. */
  readyToHang() {
    return this.cdp.send("Debugger.enable");
  }

  resume() {
    return this.cdp.send("Debugger.disable");
  }

  /** Keeps the main thread busy, as a long render does. */
  block(ms) {
    return this.evaluate((ms) => {
      const end = performance.now() + ms;
      while (performance.now() < end);
    }, ms);
  }

  async goOffline() {
    await this.cdp.send("Network.enable");
    await this.#emulateNetwork({ offline: true });
  }

  goOnline() {
    return this.#emulateNetwork({ offline: false });
  }

  #emulateNetwork({ offline }) {
    return this.cdp.send("Network.emulateNetworkConditions", { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 });
  }

  /** Clears the storage of the whole origin, under all of its open tabs. */
  clearSiteData() {
    const { origin } = new URL(this.page.url());
    return this.cdp.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
  }
}

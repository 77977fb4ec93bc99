import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import { IS_FIREFOX, Tab } from "./tab.js";
import { IS_WEBKIT, launchWebKit } from "./webkit.js";

/** Resolves to loopback, yet is no secure context: like an intranet host, it has no Web Locks. */
export const INSECURE_HOST = "intranet.test";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Puppeteer's defaults switch off the very behaviour that tab coordination has to survive. */
const UNREALISTIC_DEFAULTS = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-back-forward-cache",
];

/** Each window would load its address bar as web pages, at twice the cost of the app. */
const BROWSER_INTERFACE = [
  "InitialWebUI",
  "PreloadTopChromeWebUI",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "WebUIOmniboxPopup",
  "WebUIReloadButton",
];

/** The tabs then share the compiled wasm, and also their fate: none can be crashed or hung by itself. */
const ONE_PROCESS = ["--renderer-process-limit=1", "--disable-site-isolation-trials"];
/** A hundred times V8's default. Optimising the wasm costs more than a short-lived tab wins back. */
const LATE_OPTIMISING = "--js-flags=--wasm-tiering-budget=1300000000";

/**
 * Starts a headless Chromium that can reach nothing but loopback, or Firefox (see `tab.js`), or WebKit.
 *
 * - `profile`: a folder that keeps storage from one launch to the next.
 * - `intensiveThrottling`: hidden tabs drop to one timer a minute within a minute, not five.
 * - `oneProcess`: all tabs run in one process.
 * - `optimisesLate`: only the hottest wasm is optimised, which no benchmark may ask for.
 */
export async function launchBrowser({ profile, ...chromium } = {}) {
  if (IS_WEBKIT) return new Browser(await launchWebKit());
  const options = IS_FIREFOX ? firefoxOptions() : chromiumOptions(chromium);
  const defaultViewport = { width: 1280, height: 800 };
  return new Browser(await puppeteer.launch({ ...options, userDataDir: profile, defaultViewport }));
}

function chromiumOptions({ intensiveThrottling, oneProcess, optimisesLate }) {
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    // Drawing the tab strip and the toolbar would take an eighth of the tests' time.
    "--kiosk",
    "--animation-duration-scale=0",
    `--disable-features=${BROWSER_INTERFACE.join()}`,
    `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
  ];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  if (intensiveThrottling) {
    args.push("--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1");
  }
  if (oneProcess) args.push(...ONE_PROCESS);
  if (optimisesLate) args.push(LATE_OPTIMISING);
  const executablePath = findBrowser("CHROMIUM", CHROMIUM_NAMES);
  // Requests are counted at the server. Watching them here would slow each, and copy its reply.
  return { executablePath, ignoreDefaultArgs: UNREALISTIC_DEFAULTS, args, issuesEnabled: false, networkEnabled: false };
}

function firefoxOptions() {
  return {
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    extraPrefsFirefox: { "network.dns.localDomains": INSECURE_HOST, "network.proxy.type": 0 },
  };
}

function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] || candidates.find(existsSync);
  if (!path) throw new Error(`No ${names[0]} on PATH. Install it, or set ${variable} to its binary.`);
  return path;
}

/**
 * Only the front tab of a window is visible. Both ways to open a page take these options:
 *
 * - `name`: what the server's log calls the tab; `tab-1`, `tab-2` and so on by default.
 * - `prepare`: async functions of the tab, run before it loads (see `conditions.js`).
 */
class Browser {
  /** Every tab opened so far, closed ones included. */
  tabs = [];
  #opened = 0;

  constructor(chromium) {
    this.chromium = chromium;
  }

  /** Opens `url` in front of the window that was used last, which hides the tab shown there. */
  async openTab(url, options) {
    return this.#load(await this.chromium.newPage(), url, options);
  }

  /** Opens `url` in a window of its own, so that it hides no other tab. */
  async openWindow(url, options) {
    return this.#load(await this.chromium.newPage({ type: "window" }), url, options);
  }

  /** Returns the tab that a page opens by itself during `action`. */
  async tabOpenedBy(action) {
    const known = new Set(this.chromium.targets());
    const [target] = await Promise.all([
      this.chromium.waitForTarget((target) => target.type() === "page" && !known.has(target)),
      action(),
    ]);
    return this.#adopt(await target.page());
  }

  /** The uncaught errors and panics of all tabs. */
  get errors() {
    return this.tabs.flatMap((tab) => tab.errors.map((error) => `${tab.name}: ${error}`));
  }

  /** Closes and forgets all tabs, which leaves the browser ready for another use. */
  async closeTabs() {
    const open = this.tabs.splice(0).filter((tab) => !tab.page.isClosed());
    await Promise.all(open.map((tab) => tab.close()));
  }

  close() {
    return this.chromium.close();
  }

  async #load(page, url, { name, prepare = [] } = {}) {
    const tab = await this.#adopt(page, name);
    for (const step of prepare) await step(tab);
    await page.goto(url);
    return tab;
  }

  async #adopt(page, name = `tab-${++this.#opened}`) {
    const tab = await Tab.attach(page, name);
    this.tabs.push(tab);
    return tab;
  }
}

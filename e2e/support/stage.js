import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { launchBrowser } from "./browser.js";
import { config } from "./configs.js";
import { startServer } from "./server.js";
import { Site } from "./site.js";

// The tests of a file share a browser. Each has a port, and so an origin and storage, of its own.
let sharedBrowser;
const SHARED_LAUNCH = { optimisesLate: true, oneProcess: Boolean(process.env.LOOKOUT_ONE_PROCESS) };
after(() => sharedBrowser?.close());

/**
 * Serves the app for the test `t`, and returns its `Site`. When the test ends, its tabs close,
 * and it fails if one of them had an uncaught error or a panic.
 *
 * `launch` asks for a browser of the test's own, with these options; the rest go to `startServer`.
 */
export async function stage(t, dashboards = config(), { launch, ...hosting } = {}) {
  const server = await startServer({ config: dashboards, ...hosting });
  t.after(() => server.close());
  return new Site(server, await browserFor(t, launch));
}

/** A browser that is checked and tidied when `t` ends. */
export async function browserFor(t, launch) {
  const browser = launch ? await launchBrowser(launch) : (sharedBrowser ??= await launchBrowser(SHARED_LAUNCH));
  t.after(async () => {
    const { errors } = browser;
    await (launch ? browser.close() : browser.closeTabs());
    // Cookies belong to a host, whatever the port.
    if (!launch) await browser.chromium.deleteCookie(...(await browser.chromium.cookies()));
    assert.deepEqual(errors, [], "uncaught errors in the page");
  });
  return browser;
}

const scratchFolders = [];
after(() =>
  Promise.all(scratchFolders.map((path) => rm(path, { recursive: true, maxRetries: 5 }))),
);

/** An empty folder that lasts as long as the test file. */
export async function scratchFolder() {
  const path = await mkdtemp(join(tmpdir(), "lookout-e2e-"));
  scratchFolders.push(path);
  return path;
}

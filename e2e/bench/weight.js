import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { sum } from "./figures.js";
import { tracingCalls, unusedBytes } from "./wasm-coverage.js";

/** Time enough for a service worker to install, and to ask for what it keeps. */
const SETTLING_MS = 2000;

/** What every file comes to, gzipped, that a new tab asks for until `isShown` resolves and a little after. */
export async function weightOfVisit({ browser, server, url }, isShown, prepare = []) {
  await isShown(await browser.openTab(url, { prepare }));
  await sleep(SETTLING_MS);
  const paths = [...new Set(server.requests.all.map(({ path }) => path))];
  const sizes = await Promise.all(paths.map((path) => gzippedSize(server.origin + path)));
  return weight(sum(sizes) / 1000);
}

/** The same without each function of the wasm that did not run, which is the least that loading on demand could come to. */
export async function weightOfUse(stage, isShown) {
  const { browser, server } = stage;
  const { kilobytes } = await weightOfVisit(stage, isShown, [tracingCalls]);
  const { path } = server.requests.all.find(({ path }) => path.endsWith("_bg.wasm"));
  const wasm = Buffer.from(await (await fetch(server.origin + path)).arrayBuffer());
  return weight(kilobytes - (await unusedBytes(browser.tabs[0], wasm)) / 1000);
}

const weight = (kilobytes) => ({ kilobytes, text: `${Math.ceil(kilobytes)} KB` });

async function gzippedSize(url) {
  const response = await fetch(url);
  return gzipSync(await response.arrayBuffer()).length;
}

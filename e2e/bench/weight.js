import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { sum } from "./figures.js";

/** Time enough for a service worker to install, and to ask for what it keeps. */
const SETTLING_MS = 2000;

/** What every file that the server was asked for comes to, gzipped. */
export async function weightOfVisit(server) {
  await sleep(SETTLING_MS);
  const paths = [...new Set(server.requests.all.map(({ path }) => path))];
  const sizes = await Promise.all(paths.map((path) => gzippedSize(server.origin + path)));
  const kilobytes = sum(sizes) / 1000;
  return { kilobytes, text: `${Math.ceil(kilobytes)} KB` };
}

async function gzippedSize(url) {
  const response = await fetch(url);
  return gzipSync(await response.arrayBuffer()).length;
}

import { SHARED_NAME, untilCached } from "../../support/database.js";
import { endless } from "../../support/replies.js";
import { exampleSite } from "../../support/server.js";
import { until } from "../../support/until.js";
import { lookout } from "../contenders.js";
import { percentile } from "../figures.js";
import { liveSample } from "../sample.js";
import { onStage, PATHS, showsData } from "../stage.js";

const [WARMING_LOADS, TIMED_LOADS] = [3, 11];

export function warm() {
  const emptyYew = { install: (server) => ((server.root = exampleSite("empty-yew")), server.url) };
  const row = (title, app, queries) => ({
    title,
    target: "2 times or less",
    meets: (ours, empty) => ours.ms <= 2 * empty.ms,
    async measure({ isOurs, isReplaced }) {
      const ms = await onStage(isOurs ? app : emptyYew, {}, (stage) => timeLoads(stage, isOurs && queries, isReplaced));
      return { ms, text: `${Math.round(ms)} ms` };
    },
  });
  return {
    title: "A warm start",
    method:
      "From the start of a navigation to the end of the first frame with a value in it, while the " +
      `API does not answer. The median of ${TIMED_LOADS} loads in one tab, after ${WARMING_LOADS} that warm the caches. ` +
      "The last column loads Lookout's files and stops it at its first step. A script then fetches the config, reads the cache and inserts the finished markup.",
    columns: [{ name: "Lookout", isOurs: true }, { name: "An empty Yew app" }, { name: "Lookout's files and finished markup", isOurs: true, isReplaced: true }],
    rows: [row("Two stats", lookout, PATHS), row("The sample dashboard", liveSample, ["/sample/*"])],
  };
}

async function timeLoads({ browser, server, url }, queries, isReplaced) {
  const tab = await browser.openTab(url, { prepare: [({ page }) => page.evaluateOnNewDocument(noteFirstValue)] });
  if (queries) {
    await showsData(tab);
    await untilCached(tab, "");
    for (const path of queries) server.route(path, endless());
  }
  if (isReplaced) await tab.page.evaluateOnNewDocument(replaceApp, await tab.page.$eval("#app", (app) => app.innerHTML), SHARED_NAME);
  const times = [];
  while (times.length < WARMING_LOADS + TIMED_LOADS) {
    await tab.navigateAway();
    await tab.page.goto(url);
    times.push(await until(() => tab.evaluate(() => window.shownAt)));
  }
  return percentile(times.slice(WARMING_LOADS), 50);
}

/** Runs in the page. A task that is queued during a frame runs once that is painted. */
function noteFirstValue() {
  requestAnimationFrame(function look() {
    if (!document.querySelector("[data-value]:not([data-value=''])")) requestAnimationFrame(look);
    else setTimeout(() => (window.shownAt = performance.now()));
  });
}

/** Runs in the page. Asking for the config is the first thing that the wasm does, and it gets no answer. */
function replaceApp(markup, databaseName) {
  const { fetch } = window;
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  window.fetch = async (request, options) => {
    if (!request.url?.endsWith("/dashboard.json")) return fetch(request, options);
    await (await fetch(request)).json();
    const database = await result(indexedDB.open(databaseName));
    await result(database.transaction("cache").objectStore("cache").getAll());
    database.close();
    document.querySelector("#app").innerHTML = markup;
    return new Promise(() => {});
  };
}

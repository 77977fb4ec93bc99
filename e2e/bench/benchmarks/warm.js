import { untilCached } from "../../support/database.js";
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
    async measure({ isOurs, time = () => window.shownAt }) {
      const ms = await onStage(isOurs ? app : emptyYew, {}, (stage) => timeLoads(stage, isOurs && queries, time));
      return { ms, text: `${Math.round(ms)} ms` };
    },
  });
  return {
    title: "A warm start",
    method:
      "From the start of a navigation to the end of the first frame with a value in it, while the " +
      `API does not answer. The median of ${TIMED_LOADS} loads in one tab, after ${WARMING_LOADS} that warm the caches.`,
    columns: [{ name: "Lookout", isOurs: true }, { name: "An empty Yew app" }, { name: "Lookout, until its wasm runs", isOurs: true, time: configAskedAt }],
    rows: [row("Two stats", lookout, PATHS), row("The sample dashboard", liveSample, ["/sample/*"])],
  };
}

async function timeLoads({ browser, server, url }, queries, time) {
  const tab = await browser.openTab(url, { prepare: [({ page }) => page.evaluateOnNewDocument(noteFirstValue)] });
  if (queries) {
    await showsData(tab);
    await untilCached(tab, "");
    for (const path of queries) server.route(path, endless());
  }
  const times = [];
  while (times.length < WARMING_LOADS + TIMED_LOADS) {
    await tab.navigateAway();
    await tab.page.goto(url);
    await until(() => tab.evaluate(() => window.shownAt));
    times.push(await tab.evaluate(time));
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

/** Runs in the page. Asking for the config is the first thing that the wasm does. */
function configAskedAt() {
  return performance.getEntriesByName(new URL("dashboard.json", location.href))[0].startTime;
}

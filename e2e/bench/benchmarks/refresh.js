import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../support/until.js";
import { barePage, lookout, RANGE, SERIES_PER_PANEL, startWallDatabase, WALL, withCharts } from "../charts.js";
import { sum } from "../figures.js";
import { shareOutsideLookout } from "../profile.js";

const PANELS = WALL.panels.length;
/** At a 30 s interval, one refresh in this many is Lookout's half-hourly whole one. */
const WHOLE_EVERY = 60;
/** The least that tails can cost. Lookout's short ones are as long. */
const bareTails = { name: "Bare page with tails", install: (server, settings) => barePage.install(server, { ...settings, tail: 360 }) };

export async function refresh() {
  const db = await startWallDatabase();
  const bytes = (title, windows, percent) => ({
    title,
    target: `≤ ${percent}% of the bare page`,
    meets: (ours, bare) => ours.bytes <= (bare.bytes * percent) / 100,
    measure: (contender) => bytesPerRefresh(db, contender, windows),
  });
  const busy = (title, interval, count, times) => ({
    title,
    target: `≤ ${times.toFixed(1)}× the bare page`,
    meets: (ours, bare) => ours.ms <= bare.ms * times,
    measure: (contender) => mainThreadPerRefresh(db, contender, interval, count),
    together: true,
  });
  return {
    title: "Refreshing a Prometheus dashboard",
    method:
      `${PANELS} charts of ${SERIES_PER_PANEL} series over 6 h, all on one screen, from a real Prometheus. ` +
      "The bare page fetches everything at each refresh, and draws it with `JSON.parse` and uPlot. " +
      "With tails, it fetches 6 minutes, as Lookout does at four polls in five, and draws only if there is a new point. " +
      "Bytes are reply bodies on the wire, gzipped, and include Lookout's share of the whole fetch that it makes " +
      "every half hour, at a 30 s interval. Main-thread time is processor time, and includes the time between refreshes.",
    columns: [lookout, barePage, bareTails],
    rows: [
      bytes("Bytes per refresh", 1, 5),
      bytes("Bytes per refresh, 6 visible windows", 6, 1),
      busy("Main thread per refresh, every 5 s", 5000, 12, 0.5),
      busy("Main thread per refresh, every 30 s, so each has a new point", 30_000, 3, 1),
    ],
    close: () => db.close(),
  };
}

const LONG = { timeout: 120_000 };

function bytesPerRefresh(db, contender, windows) {
  // One poll in five has a long tail.
  const [interval, count] = [5000, 5];
  return withCharts(contender, { ...WALL, interval }, async (server, open) => {
    server.proxy("/prometheus", db);
    for (let opened = 0; opened < windows; opened++) await open();
    await sleep(interval);
    const before = server.requests.count(RANGE);
    await sleep(interval * count);
    const sent = server.requests.to(RANGE).slice(before);
    await until(() => sent.every(({ endedAt }) => endedAt), LONG);
    const total = (requests) => sum(requests.map(({ bytes }) => bytes));
    // Each window that asks sends one request a panel at each refresh.
    const askers = new Set(sent.map(({ tab }) => tab)).size;
    const steady = (total(sent) / sent.length) * PANELS * askers;
    const whole = total(server.requests.to(RANGE).slice(0, PANELS));
    const bytes = contender === lookout ? steady + (whole - steady) / WHOLE_EVERY : steady;
    return { bytes, text: `${(bytes / 1000).toFixed(1)} KB` };
  });
}

function mainThreadPerRefresh(db, contender, interval, count) {
  return withCharts(contender, { ...WALL, interval }, async (server, open) => {
    server.proxy("/prometheus", db);
    const { cdp } = await open();
    await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async () => {
      const { metrics } = await cdp.send("Performance.getMetrics");
      return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
    };
    await until(() => server.requests.count(RANGE) >= 2 * PANELS, LONG);
    await sleep(2500);
    const [start, asked] = [await busy(), server.requests.count(RANGE)];
    await sleep(interval * count);
    const ms = ((await busy()) - start) / ((server.requests.count(RANGE) - asked) / PANELS);
    if (contender !== lookout) return { ms, text: `${ms.toFixed(0)} ms` };
    // Afterwards, since the profiler takes time itself.
    const share = await shareOutsideLookout(cdp, () => sleep(interval * count));
    return { ms, text: `${ms.toFixed(0)} ms, of which ${(ms * share).toFixed(0)} in the browser and uPlot` };
  });
}

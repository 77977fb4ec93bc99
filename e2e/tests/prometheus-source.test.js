// The same stories against each server, with the server's own answers as the right ones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withChannelWatched } from "../support/conditions.js";
import { INTERVAL } from "../support/configs.js";
import {
  asCsv, asked, between, csvOf, database, INSTANT, keepingDownloads, metric, numbersIn, openMetrics,
  PAST, RANGE, showsSeries, stageMetrics,
} from "../support/metrics.js";
import { HOUR, MINUTE, nowInSeconds, series, startPrometheus, startVictoriaMetrics } from "../support/prometheus.js";
import { senders } from "../support/request-log.js";
import { until, untilMatches } from "../support/until.js";

const since = { from: PAST - 2 * HOUR };
const load = [
  series("requests_total", { job: "api" }, (time) => (time - since.from) * 2 + (time % 7), since),
  series("requests_total", { job: "web" }, (time) => (time - since.from) * 5, since),
  series("queue", { job: "api" }, (time) => time % 1000, since),
  series("replicas", { job: "api", zone: "north" }, 3, since),
];
const LIVE = { refresh: INTERVAL, background: INTERVAL, time: { from: "now-30m", to: "now" } };
const EVERY_SECOND = { min_step: "1s", max_points: 2000, legend: { values: ["max"] } };
const lengthOf = ({ start, end }) => end - start;

for (const start of [startPrometheus, startVictoriaMetrics]) {
  const db = await database(load, start);
  const story = (name, body) => test(`${db.name}: ${name}`, body);

  story("range, instant and label queries show the server's own answers", async (t) => {
    const rate = "sum by (job) (rate(requests_total[5m]))";
    const panels = [
      metric("timeseries", "rate", rate, { query: { legend: "{{job}}" } }),
      metric("stat", "queue", "queue", { query: { instant: true } }),
      metric("table", "table", "replicas", { query: { instant: true, format: "table" } }),
    ];
    const variables = [
      { name: "job", type: "query", source: "metrics", query: "label_values(requests_total, job)" },
      { name: "label", type: "query", source: "metrics", query: "label_names()" },
    ];
    const view = between(PAST - HOUR, PAST);
    const { site, tab } = await openMetrics(t, db, { panels, variables }, view, { prepare: [keepingDownloads] });

    await showsSeries(tab, "rate", ["api", "web"]);
    const answer = await db.ask("query_range", { query: rate, start: PAST - HOUR, end: PAST, step: 15 });
    assert.deepEqual(numbersIn(await csvOf(tab, "rate")), asCsv(answer));

    const [{ value }] = (await db.ask("query", { query: "queue", time: PAST })).result;
    await tab.panel("queue").shows({ state: "fresh", raw: value[1] });
    await tab.panel("table").shows({ rows: ([row]) => ["api", "north", "3"].every((cell) => row?.includes(cell)) });

    for (const [name, options] of [["job", ["api", "web"]], ["label", ["__name__", "job", "zone"]]]) {
      await tab.click(`[data-picker="var-${name}"] > button`);
      await untilMatches(() => tab.texts(`[data-picker="var-${name}"] [data-option]`), options);
      await tab.page.keyboard.press("Escape");
    }
    assert.deepEqual(new Set(site.server.requests.all.map(({ method }) => method)), new Set(["GET"]));
  });

  story("after the first load only a tail is fetched and shared, and a late sample is caught", async (t) => {
    const now = nowInSeconds();
    const late = (value, options) => series("late", { job: "api" }, value, { every: 1, ...options });
    await db.write([late((time) => time % 977, { from: now - HOUR, to: now - MINUTE })]);
    const panels = [metric("timeseries", "late", "late", EVERY_SECOND)];
    const site = await stageMetrics(t, db, { ...LIVE, panels });
    const [leader, follower] = await site.openWindows(2, { prepare: [withChannelWatched, keepingDownloads] });
    const whole = await follower.panel("late").shows({ state: "fresh", points: (points) => points > 1700 });

    await db.write([late(5000, { from: now - MINUTE + 1, to: now })]);
    await follower.showsCount('[data-reduced="max"][data-raw="5000"]', 1);
    const longestPost = () => leader.evaluate(() => Math.max(...window.posted.splice(0).map((post) => JSON.stringify(post).length)));
    const first = await longestPost();
    await site.server.requests.next(RANGE, 3);
    const later = await longestPost();
    assert.ok(later < first / 3, `a tail took ${later} characters, and the whole ${first}`);

    const [opening, ...tails] = asked(site, RANGE);
    assert.equal(lengthOf(opening), 30 * MINUTE);
    assert.ok(tails.every((tail) => lengthOf(tail) >= 5 * MINUTE && lengthOf(tail) < 7 * MINUTE));
    assert.deepEqual(senders(site.server.requests.to(RANGE)), [leader.name]);

    const shown = numbersIn(await csvOf(follower, "late")).filter(([time]) => time <= now);
    assert.ok(shown.length > whole.points - MINUTE);
    assert.deepEqual(shown, asCsv(await db.ask("query_range", { query: "late", start: shown[0][0], end: now, step: 1 })));
  });

  story("a long query goes in a form, and the tenant header goes with every request", async (t) => {
    const long = `replicas{job=~"${Array.from({ length: 400 }, (_, n) => `job-${n}`).join("|")}|api"}`;
    const panels = [metric("stat", "long", long, { sparkline: true }), metric("stat", "short", "replicas", { query: { instant: true } })];
    const site = await stageMetrics(t, db, { panels }, { headers: { "X-Scope-OrgID": "payments" } });
    const tab = await site.openTab({ at: `d/orders?${between(PAST - HOUR, PAST)}` });
    for (const id of ["long", "short"]) await tab.panel(id).shows({ state: "fresh", value: 3 });

    const sent = [RANGE, INSTANT].flatMap((path) => site.server.requests.to(path));
    assert.deepEqual(
      sent.map(({ method, parameters, headers }) => [method, parameters.query, headers["x-scope-orgid"]]),
      [["POST", long, "payments"], ["GET", "replicas", "payments"]],
    );
  });

  story("a bad expression shows the server's message as text, and no data is no error", async (t) => {
    const bad = 'sum(queue{job="<b>x</b>"}';
    const panels = [metric("timeseries", "bad", bad), metric("timeseries", "empty", "no_such_metric")];
    const { site, tab } = await openMetrics(t, db, { panels }, between(PAST - HOUR, PAST));
    const [request] = await until(() => asked(site, RANGE, bad).length > 0 && asked(site, RANGE, bad));
    const { message } = await db.ask("query_range", request).catch((error) => error);
    await tab.panel("bad").shows({ state: "error", message: (text) => text?.includes(message.slice(0, 150)) });
    await tab.showsCount('[data-panel="bad"] [data-message] b', 0);
    await tab.panel("empty").shows({ state: "empty" });
  });

  story("a query that a tail would get wrong is fetched whole, as is all on a manual refresh", async (t) => {
    const own = db.name === "Prometheus" ? "queue @ start()" : "running_sum(queue)";
    const wholes = [own, "queue @ end()", "max_over_time(queue[$__range])"];
    const panels = ["queue", ...wholes].map((expr, n) => metric("timeseries", `p${n}`, expr));
    const { site, tab } = await openMetrics(t, db, { ...LIVE, panels });
    const sent = [own, "queue @ end()", "max_over_time(queue[1800s])"];
    await until(() => ["queue", ...sent].every((expr) => asked(site, RANGE, expr).length >= 3));
    for (const expr of sent) assert.ok(asked(site, RANGE, expr).every((each) => lengthOf(each) === 30 * MINUTE), expr);

    const fetchedWhole = () => asked(site, RANGE, "queue").filter((each) => lengthOf(each) === 30 * MINUTE).length;
    assert.equal(fetchedWhole(), 1);
    await tab.click("[data-refresh]");
    await untilMatches(fetchedWhole, 2);
  });
}

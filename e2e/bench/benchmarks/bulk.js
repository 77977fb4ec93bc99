import { setTimeout as sleep } from "node:timers/promises";
import { raw } from "../../support/replies.js";
import { changesOfSender } from "../../support/request-log.js";
import { barePage, lookout, measurement, RANGE, withCharts } from "../charts.js";
import { takeLongestTask } from "../long-tasks.js";

const [WINDOWS, SERIES, POINTS, STEP, INTERVAL] = [4, 100, 9_000, 15, 5_000];

export async function bulk({ minutes = 1 }) {
  const columns = [];
  for (const contender of [lookout, barePage]) columns.push({ name: contender.name, result: await endure(contender, minutes * 60_000) });
  const row = (title, key, most, unit = "") => ({
    title,
    target: `${most}${unit}`,
    meets: (ours) => ours[key] <= most,
    measure: ({ result }) => ({ ...result, text: result[key] === undefined ? "no leader" : `${result[key]}${unit}` }),
  });
  return {
    title: "Large replies",
    method:
      `${WINDOWS} windows show a chart whose whole range of ${columns[0].result.megabytes} MB comes every ${INTERVAL / 1000} s, ` +
      `for ${minutes * 60} s. The bare page fetches it in each window.`,
    columns,
    rows: [
      row("Longest task in any window, in the first interval", "first", 200, " ms"),
      row("Longest task after that", "longest", 200, " ms"),
      row("Takeovers", "takeovers", 0),
    ],
  };
}

function endure(contender, duration) {
  // `@ end()` makes old points depend on the range, so that a tail will not do.
  const settings = { panels: ["load @ end()"], columns: 1, rows: 14, width: 1860, height: 380, range: (POINTS - 1) * STEP, step: STEP, interval: INTERVAL };
  return withCharts(contender, settings, async (server, open) => {
    let bytes = 0;
    server.route(RANGE, (response, request) => {
      const body = replyTo(request.parameters);
      bytes = body.length;
      raw(body)(response, request);
    });
    const windows = [];
    while (windows.length < WINDOWS) windows.push(await open());
    const longestTasks = () => Promise.all(windows.map((tab) => tab.evaluate(takeLongestTask)));
    await longestTasks();
    await sleep(INTERVAL);
    const first = Math.max(...(await longestTasks()));
    await sleep(duration - INTERVAL);
    const takeovers = contender === lookout ? changesOfSender(server.requests.to(RANGE)) : undefined;
    return { first, longest: Math.max(...(await longestTasks())), takeovers, megabytes: Math.round(bytes / 1e6) };
  });
}

/** All series have the same samples, so that making a reply takes little from what is measured. */
function replyTo({ start, end, step }) {
  const times = Array.from({ length: (end - start) / step + 1 }, (_, index) => Number(start) + index * step);
  const values = JSON.stringify(times.map((time) => [time, String(measurement(1)(time))]));
  const series = Array.from({ length: SERIES }, (_, n) => `{"metric":{"instance":"host-${n}"},"values":${values}}`);
  return `{"status":"success","data":{"resultType":"matrix","result":[${series}]}}`;
}

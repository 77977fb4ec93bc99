import assert from "node:assert/strict";
import { test } from "node:test";
import { withViolationsNoted } from "../support/conditions.js";
import { asked, database, hasAddress, openMetrics, RANGE, showsSeries, stageMetrics, type } from "../support/metrics.js";
import { series } from "../support/prometheus.js";
import { json } from "../support/replies.js";
import { until, untilMatches } from "../support/until.js";

const db = await database([
  series("node_load1", { instance: "a" }, 7),
  series("node_load5", { instance: "a" }, 5),
  series("other", { interface: "eth0" }, 1),
]);
const suggests = (tab, names) => untilMatches(() => tab.texts('[role="option"] .cm-completionLabel'), names);

test("a query is completed, run, and copied as a panel that shows the same", async (t) => {
  const site = await stageMetrics(t, db);
  const tab = await site.openTab({ at: "explore?source=metrics" });
  const { keyboard } = tab.page;
  await type(tab, '[name="expr"]', "node_lo");
  await suggests(tab, ["node_load1", "node_load5"]);
  await keyboard.press("Tab");
  await keyboard.type("{in");
  await suggests(tab, ["instance"]);
  await keyboard.press("Tab");
  await keyboard.type('="a"}');
  await tab.click('[data-do="run"]');
  const name = 'node_load1{instance="a"}';
  await hasAddress(tab, { expr: name });
  await tab.panel("result").shows({ state: "fresh", legend: [[name, "7"]] });
  const runs = asked(site, RANGE).length;
  await tab.click('[data-do="run"]');
  await until(() => asked(site, RANGE).slice(runs).some(({ start, end }) => end - start >= 3600));

  await tab.click('[data-do="copy"]');
  await type(tab, '[name="expr"]', " ");
  await keyboard.down("Control");
  await keyboard.press("v", { commands: ["paste"] });
  const panel = JSON.parse(await untilMatches(() => tab.page.$eval('[name="expr"]', ({ innerText }) => innerText), /\{/));
  const { tab: other } = await openMetrics(t, db, { panels: [panel] });
  await showsSeries(other, panel.id, [name]);
});

test("PromQL is highlighted and linted under a strict policy, and Enter runs it", async (t) => {
  const site = await stageMetrics(t, db);
  site.server.headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:" };
  const tab = await site.openTab({ at: "explore?source=metrics", prepare: [withViolationsNoted] });
  await type(tab, '[name="expr"]', "rate(node_load1)");
  await tab.shows(".tok-variableName", "rate");
  await tab.shows(".cm-lintRange-error");
  await type(tab, '[name="expr"]', "sum(node_load5)\n");
  await tab.panel("result").shows({ state: "fresh", legend: [["sum(node_load5)", "5"]] });
  await tab.showsCount(".cm-lintRange-error", 0);
  assert.deepEqual(await tab.evaluate(() => window.violations), []);
});

test("of several queries, a blank one is not sent and the others still show", async (t) => {
  const site = await stageMetrics(t, db);
  const panel = JSON.stringify({ queries: [{}, { source: "metrics", expr: "node_load5", legend: "five" }] });

  const tab = await site.openTab({ at: `explore?${new URLSearchParams({ source: "metrics", panel })}` });

  await showsSeries(tab, "result", ["five"]);
  assert.deepEqual([...new Set(site.server.requests.to(RANGE).map(({ parameters }) => parameters.query))], ["node_load5"]);
});

test("a JSON path and selector show their result, and a bad selector is named", async (t) => {
  const site = await stageMetrics(t, db);
  site.answer("hosts", json({ hosts: [{ name: "a", load: 1 }, { name: "b", load: 2 }] }));
  const tab = await site.openTab({ at: "explore?source=api&type=table" });
  await type(tab, '[name="path"]', "hosts");
  await type(tab, '[name="select"]', "$.hosts\n");
  await tab.panel("result").shows({ rows: [["a", "1"], ["b", "2"]] });
  await type(tab, '[name="select"]', "$.typo\n");
  await tab.panel("result").shows({ state: "empty", rows: [], message: /\$\.typo matches nothing/ });
  await type(tab, '[name="select"]', "$.hosts[\n");
  await tab.panel("result").shows({ state: "error", message: /\$\.hosts\[/ });
});

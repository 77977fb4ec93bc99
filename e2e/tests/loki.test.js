import assert from "node:assert/strict";
import { test } from "node:test";
import { config, RARELY } from "../support/configs.js";
import { lists, VIEW } from "../support/grafana.js";
import { LOKI, serveLoki } from "../support/loki.js";
import { asked, hasAddress, PAST, pick, type } from "../support/metrics.js";
import { raw } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const ago = (seconds) => (PAST - seconds) * 1000;
const LINES = [
  [ago(500), { app: "shop", level: "info" }, "deployed v2"],
  [ago(400), { app: "shop", level: "error" }, "<b>payment</b> failed"],
  [ago(300), { app: "shop", level: "error" }, "<b>payment</b> failed"],
  [ago(200), { app: "bank", level: "warn" }, "slow"],
  [ago(100), { app: "shop", level: "info" }, '{"order":7}'],
];

async function stageLoki(t, keys, entries = LINES) {
  const written = config({ ...RARELY, ...keys }, { sources: { logs: { type: "loki", url: "/loki" } } });
  written.dashboards.push({ id: "export", grafana: "export.json" });
  const site = await stage(t, written);
  serveLoki(site.server, entries);
  return site;
}

test("an export's logs, counts, variable and annotation come from Loki, once for all tabs", async (t) => {
  const site = await stageLoki(t);
  const datasource = { type: "loki", uid: "${ds}" };
  const selector = '{app=~"$app"}';
  site.server.route("/export.json", raw(JSON.stringify({
    templating: { list: [
      { type: "datasource", name: "ds", query: "loki" },
      { type: "query", name: "app", datasource, query: "label_values({}, app)", current: { value: "shop" } },
    ] },
    annotations: { list: [{ name: "Deploys", enable: true, datasource, expr: `${selector} |= "deployed"`, titleFormat: "{{app}}" }] },
    panels: [
      { id: 1, type: "timeseries", datasource, options: { legend: { calcs: ["sum"] } }, targets: [{ expr: `sum by (level) (count_over_time(${selector}[$__auto]))`, legendFormat: "{{level}}" }] },
      { id: 2, type: "logs", datasource, options: { dedupStrategy: "exact", prettifyLogMessage: true }, targets: [{ expr: selector }] },
    ].map((panel, x) => ({ ...panel, gridPos: { x: 12 * x, y: 0, w: 12, h: 10 } })),
  })));
  const at = `d/export?${VIEW}`;
  const tab = await site.openTab({ at });
  await lists(tab, 1, "[data-series]", ["errorSum2", "infoSum2"]);
  await tab.shows('[data-panel="1"] [data-annotation="shop · deployed v2"]');
  await untilMatches(() => tab.page.$$eval("summary", (all) => all.map((it) => it.textContent)), ['{\n  "order": 7\n}', "<b>payment</b> failed", "deployed v2"]);
  await lists(tab, 2, '[data-level="error"] [data-repeats]', ["2×"]);
  await tab.click('[data-level="error"] summary');
  await lists(tab, 2, "details[open] > span", ["app=shop"]);

  const before = site.server.requests.to(`${LOKI}/query_range`).length;
  const second = await site.openWindow({ at });
  await second.showsCount("[data-line]", 3);
  await second.panel(1).shows({ state: "fresh" });
  assert.deepEqual([before, site.server.requests.to(`${LOKI}/query_range`).length], [3, 3]);

  await pick(second, "var-app", "bank");
  await lists(second, 2, "summary", ["slow"]);
});

test("a logs panel gets each new line, and says when it has only the newest", async (t) => {
  const entries = [[Date.now() - 5000, { app: "shop" }, "one"]];
  const panels = [{ id: "log", type: "logs", query: { source: "logs", expr: '{app="shop"}', max_lines: 2 } }];
  const site = await stageLoki(t, { refresh: "1s", panels }, entries);
  const tab = await site.openTab();
  await lists(tab, "log", "[data-line] > span", ["one app=shop"]);
  entries.push([Date.now() - 1, { app: "shop" }, "two"], [Date.now(), { app: "shop" }, "three"]);
  await lists(tab, "log", "[data-line] > span", ["two app=shop", "three app=shop"]);
  await tab.panel("log").shows({ message: /only the newest 2 lines/ });
});

test("Explore completes LogQL's labels, shows lines as logs, and gives Loki's words for a fault", async (t) => {
  const site = await stageLoki(t);
  const tab = await site.openTab({ at: `explore?source=logs&${VIEW}` });
  const { keyboard } = tab.page;
  const suggests = (names) => untilMatches(() => tab.texts('[role="option"] .cm-completionLabel'), names);
  await type(tab, '[aria-label="LogQL"]', "{ap");
  await suggests(["app"]);
  await keyboard.press("Tab");
  await keyboard.type('="ba');
  await suggests(["bank"]);
  await keyboard.press("Tab");
  await keyboard.type('"}\n');
  await hasAddress(tab, { expr: '{app="bank"}' });
  await lists(tab, "result", '[data-level="warning"] > span', ["slow app=bank"]);
  assert.equal(asked(site, `${LOKI}/query_range`)[0].end, String(PAST));

  await type(tab, '[aria-label="LogQL"]', " {}\n");
  await tab.panel("result").shows({ state: "error", message: /parse error at line 1/ });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, dashboard } from "../support/configs.js";
import { startAlertmanager } from "../support/prometheus.js";
import { held, json, status } from "../support/replies.js";
import { seeded } from "../support/seeded.js";
import { stage } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const list = (id, filter) => ({ id, type: "alertlist", query: { source: "alerts", filter } });

function stageAlerts(t, panels = [list("list", "")]) {
  const sources = { alerts: { type: "alertmanager", url: "/api" } };
  return stage(t, config({}, { sources, dashboards: [dashboard("orders", { panels })] }));
}

/** For each filter, the names of the alerts that the page lists, or that it refuses. */
function findOnPage(tab, filters) {
  return tab.evaluate(async (filters) => {
    const field = document.querySelector("[data-alert-filter]");
    const found = [];
    for (const filter of filters) {
      field.value = filter;
      field.dispatchEvent(new InputEvent("input", { bubbles: true }));
      while (document.querySelector("[data-filtered-by]").dataset.filteredBy !== filter) {
        await new Promise((resolve) => setTimeout(resolve));
      }
      const names = [...document.querySelectorAll("[data-alert]")].map(({ dataset }) => dataset.alert);
      found.push({ filter, names: document.querySelector("[data-filter-error]") ? "refused" : names.sort() });
    }
    return found;
  }, filters);
}

test("a filter finds what Alertmanager finds, and is refused where that refuses", async (t) => {
  const alertmanager = await startAlertmanager();
  t.after(() => alertmanager.close());
  const instances = ["db-1", "DB-22", "dé-1", "a", "aa", "a\nb", "a\rb", "a b", "a\u00a0b", "K", "\u212a", "😀", "a]", "a{,2}", 'a"\\', "α"];
  const alerts = [{}, ...instances.map((instance) => ({ instance }))].map((labels, index) => ({ labels: { alertname: `A${index}`, ...labels } }));
  const address = `${alertmanager.url}/api/v2/alerts`;
  await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(alerts) });
  const ask = async (filter) => {
    const reply = await fetch(`${address}?${new URLSearchParams({ filter })}`);
    return { filter, names: reply.ok ? (await reply.json()).map(({ labels }) => labels.alertname).sort() : "refused" };
  };
  const { pick } = seeded(3);
  const parts = String.raw`a a b k . . .* .* .+ * + ? | | ( ) (a|b) (?i) (?s) (?m) (?U) (?-i) (?i:K) (?P<n>.) (?=a) ^ $ \A \z \Z \b \B \d \D \s \S \w \W
    \pL \PL \p{Lu} \p{^Lu} \p{Greek} \Q]\E \1 \141 \x61 \x{1F600} \n \- \e [[:digit:]] [[:^alpha:]] [^[:space:]] []a] [^]a] [a-] [\d-z] [^\W] [ ] {2} {,2} {1,} {`.split(/\s+/);
  const expression = () => Array.from({ length: pick([1, 2, 2, 3, 4]) }, () => pick(parts)).join("");
  const filters = [
    ...String.raw`=~"db-[[:digit:]]+" =~"\\pL+-1" =~"\pL+-1" =~db-\d =~db =~"(?i)db.*" ="" !="" =~"" !~"" =a\nb ="a\"\\" =a" ="a ='a' ==a =~a{2} ~a`.split(" "),
    ...Array.from({ length: 400 }, () => `${pick(["=~", "=~", "!~"])}"${expression().replaceAll("\\", "\\\\")}"`),
  ].map((rest) => `instance${rest}`);
  const expected = [];
  for (const filter of filters) expected.push(await ask(filter));
  const site = await stageAlerts(t, [list("quoted", '"instance"="db-1"'), list("invalid", 'instance=~"(?=db)"')]);
  site.answer("api/v2/alerts", json(await (await fetch(address)).json()));
  const tab = await site.openTab();

  await tab.showsCount('[data-panel="quoted"] [data-alert]', 1);
  await tab.panel("invalid").shows({ state: "error", message: /Go has no lookahead/ });

  await tab.evaluate(() => (location.hash = "#/alerts"));
  await tab.showsCount("[data-filtered-by] [data-alert]", alerts.length);
  assert.deepEqual(await findOnPage(tab, filters), expected);
});

test("an Alertmanager that is loading, late, down or something else never looks like all clear", async (t) => {
  const site = await stageAlerts(t);
  const waiting = held();
  site.answer("api/v2/alerts", waiting);
  site.answer("api/v2/silences", json([]));
  const [panel] = await site.openWindows(1);
  const page = await site.openWindow({ at: "alerts" });
  const look = () => ({
    title: /^\(\?\) /.test(document.title),
    icon: decodeURIComponent(document.querySelector("link[rel=icon]").href).includes(">?<"),
    text: !/No alerts/.test(document.querySelector("main").textContent),
  });
  const doubts = (doubt) => Promise.all([panel, page].map((tab) => untilMatches(() => tab.evaluate(look), { title: doubt, icon: doubt, text: doubt })));
  const answer = (reply) => {
    site.answer("api/v2/alerts", reply);
    while (waiting.waiting.length > 0) waiting.release(reply);
  };

  await page.shows(".calm", "Loading…");
  await doubts(true);

  answer(json([]));
  await doubts(false);

  answer(json({ status: "success" }));
  await panel.panel("list").shows({ state: "error", message: /not one of Alertmanager's/ });
  await page.shows("[data-source-failure]", /not one of Alertmanager's/);
  await doubts(true);

  answer(json([]));
  await doubts(false);

  site.answer("api/v2/alerts", waiting);
  await panel.shows("[data-doubt]", /A newer reply has yet to come/);

  answer(status(502));
  await panel.shows("[data-doubt]", /HTTP 502/);
  await page.shows("[data-source-failure]", /HTTP 502/);
  await doubts(true);
});

test("in a storm every count is true, and the last alert and silence can be reached", async (t) => {
  const site = await stageAlerts(t);
  const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(String(index).padStart(4, "0"), index));
  const startsAt = "2026-01-01T00:00:00Z";
  const labels = (id, index) => ({ alertname: index < 2_990 ? "Down" : "Slow", instance: `db-${id}` });
  const matchers = (id) => [{ name: "instance", value: `web-${id}`, isRegex: false }];
  site.answer("api/v2/alerts", json(numbered(3_000, (id, index) => ({ fingerprint: id, startsAt, labels: labels(id, index) }))));
  site.answer("api/v2/silences", json(numbered(450, (id) => ({ id, startsAt, endsAt: "2100-01-01T00:00:00Z", matchers: matchers(id) }))));
  const tab = await site.openTab();
  const lastPage = async (pager) => {
    await tab.shows(pager);
    await tab.page.select(`${pager} select`, await tab.page.$eval(`${pager} option:last-child`, ({ value }) => value));
  };
  const lastRow = (rows, expected) => untilMatches(async () => (await tab.texts(rows)).at(-1), expected);

  await untilMatches(() => tab.page.title(), /^\(3000\) /);
  await lastPage('[data-panel] [data-pager="alerts"]');
  await lastRow("[data-alert]", /db-2999/);

  await tab.evaluate(() => (location.hash = "#/alerts"));
  await untilMatches(() => tab.texts(".alerts h2"), ["Down2990", "Slow10", "Silences450"]);
  await lastPage('[data-pager="alerts"]');
  await lastRow('[data-alert="Down"]', /db-2989/);
  await tab.page.select("[data-group-by]", "instance");
  await lastPage('[data-pager="groups"]');
  await lastRow("[data-alert-group]", "db-2999");

  await tab.click('[data-pager="silences"] [data-next]');
  await lastRow("[data-silence]", /web-0399/);
  await tab.fill("[data-silence-search]", "instance=web-0449");
  await tab.showsCount("[data-silence]", 1);
  await tab.shows('[data-silence="0449"]');

  await tab.click("[data-silence-alert]");
  await tab.fill('[name="matchers"]', 'instance=~"db-[[:digit:]]+"');
  await tab.shows("[data-silence-preview]", /It matches 3000 alerts now/);
  await lastPage("[data-silence-preview] [data-pager]");
  await lastRow("[data-silence-preview] li", /db-2999/);
  site.answer("api/v2/alerts", json({}));
  await tab.shows("[data-silence-preview]", /What it matches is not known/);
});

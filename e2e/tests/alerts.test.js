import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fillForm, submitForm, untilOutbox } from "../support/actions.js";
import { shiftClock, withSettableClock } from "../support/conditions.js";
import { config, dashboard, stat } from "../support/configs.js";
import { hangInTransaction, hangOutsideTransactions } from "../support/database.js";
import { startAlertmanager } from "../support/prometheus.js";
import { json, status } from "../support/replies.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const RUNBOOK = "https://wiki.example/disk";

let alertmanager;
before(async () => {
  alertmanager = await startAlertmanager();
  const disk = { summary: "<i>Nearly</i> full", runbook_url: RUNBOOK };
  await fire({ alertname: "DiskFull", severity: "critical", instance: "db-1" }, disk);
  await fire({ alertname: "DiskFull", severity: "warning", instance: "db-2" }, disk);
  await fire({ alertname: "Slow", instance: "db-2" }, { runbook_url: "javascript:alert(1)" });
});
after(() => alertmanager.close());

async function fire(labels, annotations = {}) {
  const [body, headers] = [JSON.stringify([{ labels, annotations }]), { "Content-Type": "application/json" }];
  const reply = await fetch(`${alertmanager.url}/api/v2/alerts`, { method: "POST", headers, body });
  assert.ok(reply.ok);
}

async function silences() {
  const all = await (await fetch(`${alertmanager.url}/api/v2/silences`)).json();
  return all.filter(({ status }) => status.state !== "expired");
}

/** Its one dashboard lists the alerts of `db-2`, and turns red at 90. */
async function stageWithAlerts(t, urls) {
  const sources = Object.entries(urls).map(([id, url]) => [id, { type: "alertmanager", url }]);
  const list = { id: "list", type: "alertlist", query: { source: "alerts", filter: "instance=db-2" } };
  const thresholds = [{ value: 80, color: "orange" }, { value: 90, color: "red" }];
  const dashboards = [dashboard("orders", { panels: [list, stat("load", { title: "Load", thresholds })] })];
  const site = await stage(t, config({}, { sources: Object.fromEntries(sources), dashboards }));
  site.answer("load", json({ value: 10 }));
  return { site, forward: site.server.proxy("/alertmanager", alertmanager) };
}

test("the page and the panel show a real Alertmanager, though another is down", async (t) => {
  const { site, forward } = await stageWithAlerts(t, { alerts: "/alertmanager", spare: "/down" });
  site.server.route("/down/*", status(502));
  const [panel] = await site.openWindows(1);
  const page = await site.openWindow({ at: "alerts" });
  const title = (tab, expected) => untilMatches(() => tab.page.title(), expected);

  await panel.showsCount('[data-panel="list"][data-state="fresh"] [data-alert]', 2);
  await page.showsCount("[data-alert]", 3);
  await page.shows('[data-source-failure="spare"]', /HTTP 502/);
  await page.shows('[data-alert][data-severity="critical"]', /<i>Nearly<\/i> full/);
  const links = await page.page.$$eval("[data-runbook]", (all) => all.map(({ href }) => href));
  assert.deepEqual(links, [RUNBOOK, RUNBOOK]);
  await title(panel, /^\(3\?\) /);
  assert.match(await panel.page.$eval("link[rel=icon]", ({ href }) => decodeURIComponent(href)), />3\?</);

  await t.test("alerts are grouped by a label, and filtered by matchers", async () => {
    assert.deepEqual(await page.texts("[data-alert-group]"), ["DiskFull", "Slow"]);
    await page.page.select("[data-group-by]", "instance");
    await page.shows("[data-alert-group]", "db-1");
    const filter = (text) => page.fill("[data-alert-filter]", text);
    await filter('severity=~"warn.*|critical", instance!=db-1');
    await page.showsCount("[data-alert]", 1);
    await filter("severity=~(");
    await page.shows("[data-filter-error]", /not a regular expression/);
    await filter("alertname=DiskFull");
  });

  await t.test("no group cuts its alerts off, however tall they are", async () => {
    const { page: window } = await site.openWindow({ at: "alerts?filter=alertname=DiskFull" });
    await window.setViewport({ width: 240, height: 600 });
    await window.waitForSelector("[data-alert]");
    const cutOff = await window.$$eval(".card:has([data-alert])", (all) => all.map((card) => card.scrollHeight - card.clientHeight));
    await window.close();
    assert.deepEqual(cutOff, [0]);
  });

  await t.test("a silence whose reply is lost is made once", async () => {
    let posts = 0;
    site.server.route("/alertmanager/api/v2/silences", async (response, request) => {
      if (request.method !== "POST" || ++posts > 1) return forward(response, request);
      const { method, body } = request;
      const headers = { "Content-Type": "application/json" };
      await fetch(`${alertmanager.url}/api/v2/silences`, { method, headers, body });
      response.destroy();
    });
    await page.click('[data-severity="critical"] [data-silence-alert]');
    await page.showsCount("[data-silence-preview] li", 1);
    await fillForm(page, { matchers: "alertname=DiskFull" });
    await page.showsCount("[data-silence-preview] li", 2);
    await submitForm(page, { duration: "1h", author: "ada", comment: "Resizing" });

    await page.shows('[data-toast="delivered"]');
    await page.showsCount("[data-alert][data-silenced]", 2);
    await panel.showsCount("[data-alert][data-silenced]", 1);
    await title(panel, /^\(1\?\) /);
    await page.shows("[data-silence]", (text) => /Resizing/.test(text) && !/lookout:/.test(text));
    assert.equal((await silences()).length, 1);
  });

  await t.test("it is extended, and then expired", async () => {
    const end = async () => (await silences()).map(({ endsAt }) => Date.parse(endsAt));
    const [before] = await end();
    await page.click("[data-extend]");
    await submitForm(page, { duration: "2h" });
    await untilMatches(end, [before + 7_200_000]);
    await untilOutbox([page], 0);
    await page.shows("[data-silence]", /in (2h|3h)/);
    await page.click("[data-expire]");
    await submitForm(page);
    await page.showsCount("[data-silence]", 0);
    await title(panel, /^\(3\?\) /);
    assert.deepEqual(await silences(), []);
  });
});

test("on another origin, where DELETE is refused, a silence is made and expired", async (t) => {
  const { site } = await stageWithAlerts(t, { alerts: alertmanager.url });
  // Its date cannot be read from here either, and this clock is ten minutes fast.
  const page = await site.openTab({ at: "alerts", prepare: [withSettableClock] });
  await shiftClock([page], 600_000);

  await page.click("[data-silence-alert]");
  await submitForm(page, { duration: "1h", author: "ada", comment: "Known" });
  await page.shows('[data-toast="delivered"]');
  const [{ startsAt, endsAt }] = await silences();
  assert.equal(Math.round((Date.parse(endsAt) - Date.parse(startsAt)) / 60_000), 60);
  await page.click("[data-expire]");
  await submitForm(page);

  await untilMatches(silences, []);
  await untilOutbox([page], 0);
});

test("a silence that a colleague narrows while the form is open stays as they made it", async (t) => {
  const { site } = await stageWithAlerts(t, { alerts: "/alertmanager" });
  const page = await site.openTab({ at: "alerts" });
  async function post(silence) {
    const [body, headers] = [JSON.stringify(silence), { "Content-Type": "application/json" }];
    assert.ok((await fetch(`${alertmanager.url}/api/v2/silences`, { method: "POST", headers, body })).ok);
  }
  const matcher = (name) => ({ name, value: "a", isRegex: false });
  const endsAt = new Date(Date.now() + 3_600_000).toISOString();
  await post({ matchers: [matcher("team")], startsAt: new Date().toISOString(), endsAt, createdBy: "grace", comment: "Moving" });

  for (const [failed, button] of ["[data-extend]", "[data-expire]"].entries()) {
    const [seen] = await silences();
    await page.press(`[data-silence="${seen.id}"] ${button}`);
    await page.shows("dialog[open]");
    await post({ ...seen, matchers: [...seen.matchers, matcher(`zone${failed}`)] });
    const narrowed = await silences();
    await submitForm(page);
    await untilOutbox([page], 0, failed + 1);
    await page.shows('[data-toast="failed"]', /somebody has changed it/);
    assert.deepEqual(await silences(), narrowed);
  }
  await fetch(`${alertmanager.url}/api/v2/silence/${(await silences())[0].id}`, { method: "DELETE" });
});

/** Notes the title of each desktop notification in `window.notified`. */
function withNotificationsWatched(tab) {
  return tab.page.evaluateOnNewDocument(() => {
    window.notified = [];
    window.Notification = new Proxy(Notification, {
      construct: (Real, args) => (window.notified.push(args[0]), (window.lastShown = new Real(...args))),
    });
  });
}

async function notified(tabs) {
  return (await Promise.all(tabs.map((tab) => tab.evaluate(() => window.notified)))).flat();
}

/** The last one is visible, and has opted in for all. */
async function openNotifiedTabs(site, count) {
  const context = site.browser.chromium.defaultBrowserContext();
  await context.overridePermissions(site.server.origin, ["notifications"]);
  const tabs = await site.openTabs(count, { prepare: [withNotificationsWatched] });
  await tabs.at(-1).click("[data-notify]");
  await tabs.at(-1).shows('[data-notify][aria-pressed="true"]');
  await site.nextPolls(3, "load");
  return tabs;
}

test("news is one toast in a visible tab, or else one desktop notification", async (t) => {
  const { site } = await stageWithAlerts(t, { alerts: "/alertmanager" });
  const tabs = await openNotifiedTabs(site, 3);
  const letIntervalsPass = () => site.nextPolls(3, "load");

  site.answer("load", json({ value: 85 }));
  await tabs[2].shows('[data-toast="notice"]', /Load.*85/);

  await site.openOtherPage();
  await fire({ alertname: "Fire", severity: "critical" });
  await untilMatches(() => notified(tabs), ["Fire"]);
  await until(async () => /^\(4\) /.test(await tabs[1].page.title()));

  const before = await notified([tabs[0]]);
  await tabs[0].close();
  await letIntervalsPass();
  site.answer("load", json({ value: 95 }));
  await untilMatches(() => notified(tabs.slice(1)), (all) => all.includes("Load"));
  await letIntervalsPass();
  assert.deepEqual([...before, ...(await notified(tabs.slice(1)))].sort(), ["Fire", "Load"]);
});

test("a visible tab that has hung does not suppress a critical notice", async (t) => {
  const { site } = await stageWithAlerts(t, { alerts: "/alertmanager" });
  const [hidden, visible] = await openNotifiedTabs(site, 2);

  await hangOutsideTransactions(visible);
  site.answer("load", json({ value: 95 }));

  await untilMatches(() => notified([hidden]), ["Load"]);
  await hidden.reports({ tabs: (all) => all.every(({ liveness }) => liveness === "alive") });

  await t.test("a click on it opens its dashboard", async () => {
    await hidden.evaluate(() => (location.hash = "#/tabs"));
    await hidden.evaluate(() => window.lastShown.dispatchEvent(new Event("click")));
    await untilMatches(() => hidden.evaluate(() => location.hash), /^#\/(d\/orders)?$/);
  });
});

test("a tab that hangs inside a transaction does not suppress a critical notice", async (t) => {
  const { site } = await stageWithAlerts(t, { alerts: "/alertmanager" });
  const [hidden, visible] = await openNotifiedTabs(site, 2);

  await hangInTransaction(visible);
  site.answer("load", json({ value: 95 }));

  await untilMatches(() => notified([hidden]), ["Load"]);
});

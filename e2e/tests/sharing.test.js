// Links to a view, dashboards that travel in a link, and wall screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { faultsOf } from "../support/accessibility.js";
import { action, submitForm } from "../support/actions.js";
import { config, RARELY, stat } from "../support/configs.js";
import { doing, field, onDesk, save, startEditing } from "../support/editor.js";
import { hasAddress, type } from "../support/metrics.js";
import { counter } from "../support/replies.js";
import { Site } from "../support/site.js";
import { browserFor, stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const fileOf = (dashboard, sources = {}) => JSON.stringify({ version: 1, sources, dashboards: [{ id: "gift", ...dashboard }] });
const routeOf = (text) => `shared?d=${deflateRawSync(text).toString("base64url")}`;
const linkIn = async (tab) => (await tab.page.waitForSelector("[data-link]")).evaluate(({ value }) => value);
const parametersOf = (link) => Object.fromEntries(new URLSearchParams(link.split("?").at(-1)));

test("a link has the range as it is chosen, or fixed", async (t) => {
  const site = await stage(t, config({ ...RARELY, panels: [stat("orders", { type: "timeseries" })] }));
  const tab = await site.openTab({ at: "d/orders?from=now-3h&to=now&timezone=utc" });
  await tab.click(doing("share"));
  assert.equal(await linkIn(tab), `${site.server.url}#/d/orders?from=now-3h&to=now&timezone=utc`);
  await tab.click('[value="fixed"]');
  const { from, to } = parametersOf(await untilMatches(() => linkIn(tab), /from=\d/));
  assert.ok(to - from === 3 * 3_600_000 && Math.abs(to - Date.now()) < 60_000);
  await tab.click(doing("copy-link"));
  await tab.shows(doing("copy-link"), "Copied");
  assert.deepEqual(await faultsOf(tab), []);
});

test("a dashboard of this browser travels in its link, without its actions, and can be saved", async (t) => {
  const site = await stage(t, config({ ...RARELY, actions: [action("restart")] }));
  const tab = await site.openTab({ prepare: [onDesk] });
  await startEditing(tab);
  await type(tab, field("/title"), "Only here");
  await save(tab);
  await tab.click(doing("share"));
  const link = await linkIn(tab);
  assert.doesNotMatch(String(inflateRawSync(Buffer.from(parametersOf(link).d, "base64url"))), /restart/);

  const friend = await new Site(site.server, await browserFor(t, {})).browser.openTab(link);
  await friend.shows("h1", "Only here");
  await friend.panel("orders").shows({ state: "fresh" });
  await friend.showsCount('nav [href^="#/d/"]', 3);
  await friend.click(`[data-preview] ${doing("save")}`);
  await friend.shows("nav [aria-current]", "Only here");
  await friend.panel("orders").shows({ state: "fresh" });
});

test("a link's source is added only once the user has seen where it is, and its actions never", async (t) => {
  const site = await stage(t, config(RARELY));
  site.server.route("/theirs/*", counter());
  const sources = { api: { type: "json", url: "/planted" }, theirs: { type: "json", url: "/theirs" } };
  const panels = [stat("ours"), stat("other", { query: { source: "theirs" } })];
  const tab = await site.openTab({ at: routeOf(fileOf({ panels, actions: [action("go")] }, sources)) });
  await tab.panel("ours").shows({ state: "fresh" });
  await tab.shows('[data-missing-source="theirs"]', /\/theirs/);
  await tab.showsCount("[data-action], [data-missing-source]", 1);
  await tab.click(doing("review-source"));
  await tab.shows("[data-destinations]", new RegExp(`${site.server.origin}/theirs`));
  assert.deepEqual(site.server.requests.all.filter(({ path }) => /planted|theirs/.test(path)), []);

  await submitForm(tab);
  await tab.panel("other").shows({ state: "fresh" });
  await tab.showsCount("[data-missing-source]", 0);
});

test("a link or a file asks before it sends a POST or a sign-in", async (t) => {
  const sources = { inner: { type: "json", url: "/api", auth: { type: "cookie" } } };
  const site = await stage(t, config(RARELY, { sources }));
  const post = (id) => stat(id, { query: { body: { wipe: true } } });
  const explore = `explore?source=api&path=explored&panel=${encodeURIComponent(JSON.stringify({ queries: [{ body: {} }] }))}`;
  for (const [at, path, said] of [
    [routeOf(fileOf({ panels: [post("linked")] })), "linked", /POST to .*\/api\/linked with \{"wipe":true\}/],
    [routeOf(fileOf({ panels: [stat("signed", { query: { source: "inner" } })] })), "signed", /sign-in for inner, to http/],
    [explore, "explored", /POST/],
    [`${explore.replace("explore?", "edit?add&").replace("explored", "added")}`, "added", /POST/],
  ]) {
    const tab = await site.openWindow({ at });
    await tab.shows("[data-consent]", said);
    await site.letIntervalsPass(2);
    assert.equal(site.polls(path).length, 0);
    await tab.click(doing("allow"));
    await until(() => site.polls(path).length > 0);
    await tab.close();
  }

  const tab = await site.openWindow({ at: "dashboards" });
  await tab.fill(".import textarea", fileOf({ panels: [post("filed")] }));
  await tab.click(doing("import"));
  await tab.shows("[data-consent]", /filed/);
  await tab.showsCount("[data-dashboard]", 3);
  await submitForm(tab);
  await tab.panel("filed").shows({ state: "fresh" });
});

test("a link that unpacks past the limit, or is cut short, is refused", async (t) => {
  const site = await stage(t, config(RARELY));
  await (await site.openTab({ at: routeOf(" ".repeat(50 << 20)) })).shows("[data-link-error]", /limit of 4 MB/);
  await (await site.openTab({ at: routeOf(fileOf({})).slice(0, -9) })).shows("[data-link-error]", /cut short/);
});

test("a kiosk rotates through a chosen playlist, each dashboard fitted to the screen", async (t) => {
  const rows = ["a", "b", "c", "d"].map((id) => ({ title: id, panels: [stat(id, { type: "timeseries" }), stat(`${id}2`)] }));
  const site = await stage(t, config({ ...RARELY, rows }));
  const tab = await site.openTab({ at: "dashboards" });
  await tab.click(doing("playlist"));
  await tab.click('[name="play-stock"]');
  await submitForm(tab, { rotate: "2s" });
  await hasAddress(tab, { playlist: "orders,clock", fit: "" });
  const seen = [];
  await until(async () => {
    const [title] = await tab.texts("h1");
    if (title !== seen.at(-1) && title !== "Dashboards") seen.push(title);
    return seen.length === 3;
  });
  assert.deepEqual(seen.toSorted().filter((title, at, all) => title !== all[at - 1]), ["clock", "orders"]);

  const fitted = await site.openTab({ at: "d/orders?kiosk&fit" });
  await fitted.panel("d").shows({ state: "fresh" });
  const overflow = () => Math.max(document.documentElement.scrollHeight, ...[...document.querySelectorAll(".panel")].map((it) => it.getBoundingClientRect().bottom)) - innerHeight;
  assert.equal(await fitted.evaluate(overflow), 0);
  await (await site.openTab({ at: "?kiosk&playlist=gone,stock" })).shows("[data-playlist-error]", /gone/);
});

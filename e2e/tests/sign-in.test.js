import assert from "node:assert/strict";
import { test } from "node:test";
import { action, idempotent, submitForm, untilOutbox } from "../support/actions.js";
import { Authority, authOf, SECRET } from "../support/authority.js";
import { INSECURE_HOST, launchBrowser } from "../support/browser.js";
import { withChannelWatched, withoutChannel } from "../support/conditions.js";
import { config, dashboard, stat } from "../support/configs.js";
import { cachedKeys, hangInTransaction, hangOutsideTransactions, readStore, storedOutbox, untilCached } from "../support/database.js";
import { counter, held, json, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { scratchFolder, stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";

const ASKS = '[data-sign-in="api"]';
const [ADA, GRACE] = [{ value: "ada".length }, { value: "grace".length }];

/** `orders` and `stock` need a sign-in. `clock` is at a source that needs none. */
async function stageWithUsers(t, auth, { timeout, ...options } = {}) {
  const sources = { api: { type: "json", url: "/api", auth, timeout }, open: { type: "json", url: "/open" } };
  const panels = [stat("orders"), stat("stock"), stat("clock", { query: { source: "open" } })];
  const actions = [action("retry"), action("ask", { confirm: true }), action("other", { source: "open" })];
  const dashboards = [dashboard("orders", { panels, actions })];
  const site = await stage(t, config({}, { sources, dashboards }), options);
  const [authority, server] = [new Authority(site), idempotent()];
  site.answer("retry", authority.guard(server));
  site.server.route("/open/*", counter());
  const letIntervalsPass = () => site.server.requests.next("/open/clock", 3);
  return { site, authority, server, letIntervalsPass };
}

async function signIn(tab, fields, { remember } = {}) {
  await tab.click(`${ASKS} button`);
  if (remember) await tab.click('[name="remember"]');
  await submitForm(tab, fields);
}

function allShow(tabs, expected) {
  return Promise.all(tabs.map((tab) => tab.panel("orders").shows(expected)));
}

/** All that `tabs` have posted, stored or sent, apart from where a credential belongs. */
async function tracesOf(site, tabs) {
  await untilCached(tabs[0]);
  const stores = ["meta", "cache", "outbox", "notices"].map((name) => readStore(tabs[0], name));
  const inPage = () => [window.posted, { ...localStorage }, { ...sessionStorage }, window.lookout.snapshot()];
  const ofTabs = await Promise.all(tabs.map((tab) => tab.evaluate(inPage)));
  assert.ok(ofTabs.every(([posted]) => posted.length > 0));
  const { all } = site.server.requests;
  const elsewhere = all.filter(({ path }) => !/^\/(api|auth)\//.test(path));
  return JSON.stringify([await Promise.all(stores), ofTabs, elsewhere, all.map(({ url }) => url)]);
}

test("a token typed in one tab serves all, and goes only to its source", async (t) => {
  const { site, authority, server, letIntervalsPass } = await stageWithUsers(t, authOf("bearer"));
  const tabs = await site.openWindows(3, { prepare: [withChannelWatched] });
  await Promise.all(tabs.map((tab) => tab.shows(ASKS)));
  assert.deepEqual(site.polls(), []);

  await signIn(tabs[1], authority.grant("ada"), { remember: true });

  await allShow(tabs, { state: "fresh", ...ADA });
  await tabs[2].shows("[data-account]", "ada");

  await t.test("401s cause one refresh, and the waiting requests go on", async () => {
    const refresh = held();
    site.server.route("/auth/refresh", refresh);
    authority.expire();
    await until(() => refresh.waiting.length > 0);
    await tabs[2].click('[data-action="retry"]');
    await untilOutbox(tabs, 1);
    refresh.release(authority.refresh.bind(authority));
    await untilOutbox(tabs, 0);
    await allShow(tabs, { state: "fresh" });
    assert.equal(authority.refreshes.length, 1);
    assert.equal(server.effects.length, 1);
  });

  await t.test("no credential is in a message, the cache, a log or an address", async () => {
    await tabs[0].evaluate(() => (location.hash = "#/tabs"));
    const log = await tabs[0].shows("main", /renews the sign-in/);
    await tabs[0].evaluate(() => (location.hash = ""));
    assert.ok(!(log + (await tracesOf(site, tabs))).includes(SECRET));
    assert.ok(JSON.stringify(await readStore(tabs[0], "credentials")).includes(SECRET));
  });

  await t.test("a failed refresh asks every tab, pauses the source and keeps actions", async () => {
    site.server.route("/auth/refresh", status(401));
    authority.revoke();
    await Promise.all(tabs.map((tab) => tab.showsCount(ASKS, 1)));
    await allShow(tabs, { state: "error", value: undefined, message: /sign in/ });
    await tabs[2].press('[data-action="retry"]');
    const polls = site.polls().length;
    await letIntervalsPass();
    await untilOutbox(tabs, 1);
    assert.deepEqual([site.polls().length, authority.refreshes.length], [polls, 2]);
  });

  await t.test("one user's action is not sent as another's", async () => {
    await signIn(tabs[0], authority.grant("grace"));
    await allShow(tabs, { state: "fresh", ...GRACE });
    await untilOutbox(tabs, 0, 1);
    assert.equal(server.effects.length, 1);
    const receipts = async () => (await storedOutbox(tabs[0])).receipts;
    await untilMatches(receipts, []);
    assert.deepEqual(await tabs[2].texts("[data-toast]"), []);
  });

  await t.test("a sign-out clears every tab, a frozen one and a late reply too", async () => {
    await untilCached(tabs[0]);
    await tabs[2].freeze();
    const late = held();
    site.answer("orders", late);
    await until(() => late.waiting.length > 0);
    await tabs[1].click("[data-account]");
    await tabs[1].click('[data-sign-out="api"]');
    await allShow(tabs.slice(0, 2), { state: "error", value: undefined });
    late.release(json(GRACE));
    await tabs[2].thaw();
    await letIntervalsPass();
    await allShow(tabs, { value: undefined });
    const isOfApi = (key) => key.startsWith("api/");
    assert.deepEqual((await cachedKeys(tabs[0])).filter(isOfApi), []);
    assert.ok(!JSON.stringify(await readStore(tabs[0], "credentials")).includes(SECRET));
    assert.equal(site.server.requests.count("/auth/logout"), 1);
  });

  await t.test("the action is sent when its own user returns", async () => {
    await signIn(tabs[0], authority.grant("ada"));
    await untilOutbox(tabs.slice(0, 2), 0);
    assert.deepEqual(server.effects.map(({ user }) => user), ["ada", "ada"]);
  });
});

test("tabs that each poll, with no locks, share one refresh of a cookie", async (t) => {
  const { site, authority } = await stageWithUsers(t, authOf("cookie"), { host: INSECURE_HOST });
  await authority.setCookie(site.browser, "ada");
  const open = () => site.openWindow({ prepare: [withoutChannel] });
  const tabs = [await open(), await open()];
  await allShow(tabs, { state: "fresh", ...ADA });
  const refresh = held();
  site.server.route("/auth/refresh", refresh);

  authority.expire();
  const refused = () => site.server.requests.all.filter((at) => /^\/api/.test(at.path) && !at.user);
  await until(() => senders(refused()).length === 2 && refresh.waiting.length > 0);
  refresh.release(authority.refresh.bind(authority));

  const since = site.polls().length;
  await until(() => senders(site.polls().slice(since).filter(({ user }) => user)).length === 2);
  assert.equal(authority.refreshes.length, 1);

  await t.test("a change of user is noticed before an action leaves", async () => {
    await authority.setCookie(site.browser, "grace");
    await tabs[0].evaluate(() => document.querySelector('[data-action="retry"]').click());
    await untilOutbox(tabs, 0, 1);
    for (const tab of tabs) await tab.shows("[data-account]", "grace");
    assert.deepEqual(site.polls("retry"), []);
  });
});

test("a typed token outlives the browser only if it is to be remembered", async (t) => {
  const { site, authority } = await stageWithUsers(t, authOf("bearer"));
  const profile = await scratchFolder();
  async function inNewRun(story) {
    const browser = await launchBrowser({ profile });
    await story(() => browser.openTab(site.server.url)).finally(() => browser.close());
  }

  await inNewRun(async (open) => {
    const tab = await open();
    await signIn(tab, authority.grant("ada"));
    await untilCached(tab);
    assert.ok(!JSON.stringify(await readStore(tab, "credentials")).includes(SECRET));
    await tab.close();
    await allShow([await open()], { state: "fresh", ...ADA });
  });
  await inNewRun(async (open) => {
    const tab = await open();
    await tab.shows(ASKS, /Sign in to see/);
    await allShow([tab], { state: "error", value: undefined });
    await untilMatches(async () => (await cachedKeys(tab)).filter((key) => key.startsWith("api/")), []);
    await signIn(tab, authority.grant("grace"), { remember: true });
    await untilCached(tab);
  });
  await inNewRun(async (open) => allShow([await open()], { state: "fresh", ...GRACE }));
});

test("a token endpoint that fails costs no refresh token", async (t) => {
  const { site, authority } = await stageWithUsers(t, { ...authOf("bearer"), client_id: "lookout" });
  const tab = await site.openTab();
  await signIn(tab, authority.grant("ada"));
  await allShow([tab], { state: "fresh" });
  const refresh = (response, request) => (request.nth <= 3 ? status(503)(response) : authority.refresh(response, request));
  site.server.route("/auth/refresh", refresh);

  authority.expire();

  await allShow([tab], { state: "stale", message: /renewal gets no answer/ });
  await allShow([tab], { state: "fresh", ...ADA });
  assert.deepEqual(authority.refreshes.map(({ parameters }) => parameters.client_id), Array(4).fill("lookout"));
});

test("a sign-out hides that user's work at once, and reaches the server when the connection returns", async (t) => {
  const { site, authority } = await stageWithUsers(t, authOf("cookie"));
  const tabs = await site.openWindows(2);
  // A tab that has just loaded tries the cookie once more.
  for (const tab of tabs.toReversed()) await tab.shows(ASKS, /Sign in to see/);
  await authority.setCookie(site.browser, "ada");
  await signIn(tabs[0]);
  await allShow(tabs, { state: "fresh", ...ADA });
  site.answer("retry", status(422));
  site.server.route("/open/other", status(422));
  await tabs[1].click('[data-action="retry"]');
  await tabs[1].click('[data-action="other"]');
  await tabs[1].showsCount('[data-toast="failed"]', 2);
  await tabs[1].click('[data-action="ask"]');
  await tabs[1].shows("dialog[open]");

  await tabs[0].goOffline();
  await tabs[0].click("[data-account]");
  await tabs[0].click('[data-sign-out="api"]');

  await tabs[1].showsCount("dialog[open]", 0);
  await untilMatches(() => tabs[1].texts("[data-toast] b"), ["other"]);
  await tabs[1].click("[data-outbox]");
  await tabs[1].shows("[data-outbox-hidden]", /1 action is from another sign-in/);
  assert.deepEqual(await tabs[1].texts("[data-outbox-item] b"), ["other"]);
  await tabs[1].shows(ASKS, /as soon as it can be reached/);
  await tabs[0].goOnline();
  await tabs[1].shows(ASKS, /Sign in to see/);
  assert.equal(site.server.requests.count("/auth/logout"), 1);
});

test("a wrong password asks again, without the browser's own prompt", async (t) => {
  const { site } = await stageWithUsers(t, { type: "basic" });
  const encoded = Buffer.from(`ada:${SECRET}£`).toString("base64");
  site.answer("*", (response, { headers }) => {
    const challenge = status(401, { "WWW-Authenticate": 'Basic realm="api"' });
    (headers.authorization === `Basic ${encoded}` ? json(ADA) : challenge)(response);
  });
  const tabs = await site.openWindows(2, { prepare: [withChannelWatched] });
  const [, tab] = tabs;

  await signIn(tab, { user: "ada", password: "wrong" });
  await tab.shows(ASKS, /refuses/);
  await signIn(tab, { user: "ada", password: `${SECRET}£` });

  await allShow(tabs, { state: "fresh", ...ADA });
  const traces = await tracesOf(site, tabs);
  assert.deepEqual([SECRET, encoded].flatMap((secret) => traces.match(`.{0,200}${secret}.{0,50}`) ?? []), []);
  await tab.reload();
  await tab.shows("[data-account]", "ada");
});

for (const [when, hang] of [
  ["outside its transactions", hangOutsideTransactions],
  ["inside a transaction", hangInTransaction],
]) {
  test(`a tab that hangs ${when} while it refreshes holds nobody up for good`, async (t) => {
    const { site, authority } = await stageWithUsers(t, authOf("cookie"), { timeout: "4s" });
    await authority.setCookie(site.browser, "ada");
    const [leader, follower] = await site.openWindows(2);
    await allShow([follower], { state: "fresh" });
    await leader.readyToHang();
    site.server.route("/auth/refresh", held());
    authority.expire();
    await until(() => authority.refreshes.length > 0);

    await hang(leader);
    site.server.route("/auth/refresh", authority.refresh.bind(authority));

    await follower.reports({ role: "leader" });
    await until(() => authority.refreshes.length > 1);
    await until(() => site.polls().some(({ tab, user }) => tab === follower.name && user));
    assert.deepEqual(authority.refreshes.map(({ tab }) => tab), [leader.name, follower.name]);
  });
}

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { action, IDEMPOTENT, idempotent, keyOf, submitForm, untilOutbox } from "../support/actions.js";
import { INSECURE_HOST, launchBrowser } from "../support/browser.js";
import { anotherBuild } from "../support/builds.js";
import { withoutChannel, withStorageDenied } from "../support/conditions.js";
import { config, RARELY } from "../support/configs.js";
import { readStore, storedOutbox, writeStore } from "../support/database.js";
import { droppedConnection, held, json, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { REPOSITORY } from "../support/server.js";
import { Site } from "../support/site.js";
import { browserFor, scratchFolder, stage } from "../support/stage.js";
import { until } from "../support/until.js";
import { NOT_IN_WEBKIT } from "../support/webkit.js";

const CONFIG = config({
  ...RARELY,
  actions: [
    action("retry", { title: "Retry", body: { limit: 50 }, invalidates: ["api/orders"] }),
    action("cancel", {
      path: "cancel/{{order}}",
      confirm: "Cancel it for good?",
      fields: [{ id: "order" }, { id: "refund", type: "number", default: 5 }, { id: "why", options: ["late", "lost"] }],
      body: { refund: "{{refund}}", why: "{{why}}" },
    }),
  ],
}, { sources: IDEMPOTENT });
const RETRY = '[data-action="retry"]';

async function stageWithActions(t, options) {
  const [site, server] = [await stage(t, CONFIG, options), idempotent()];
  site.answer("retry", server);
  return { site, server, requests: () => site.polls("retry") };
}

test("a follower's action is sent once by the leader, and refreshes every tab", async (t) => {
  const { site, requests } = await stageWithActions(t);
  const tabs = await site.openWindows(2);
  await tabs[1].panel("orders").shows({ value: 1 });

  await tabs[1].click(RETRY);

  await tabs[1].shows('[data-toast="delivered"]', /Retry/);
  for (const tab of tabs) await tab.panel("orders").shows({ state: "fresh", value: 2 });
  const sent = requests().map(({ tab, method, body }) => [tab, method, body]);
  assert.deepEqual(sent, [[tabs[0].name, "POST", '{"limit":50}']]);
  assert.match(keyOf(requests()[0]), /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);

  await t.test("a refusal shows in every tab, blocks nothing, and can be retried", async () => {
    site.answer("cancel/*", json({ error: "<b>Shipped</b>" }, { status: 422 }));
    await tabs[1].click('[data-action="cancel"]');
    await tabs[1].shows("dialog[open]", /Cancel it for good\?/);
    await submitForm(tabs[1], { order: ".." });
    await tabs[1].shows("[data-form-error]", /only dots/);
    await submitForm(tabs[1], { order: "a/7" });
    await untilOutbox(tabs, 0, 1);
    await tabs[1].click(RETRY);
    await tabs[1].panel("orders").shows({ value: 3 });

    await tabs[0].click("[data-outbox]");
    await tabs[0].shows('[data-outbox-item="failed"]', /HTTP 422.*<b>Shipped<\/b>/);
    await tabs[0].click("[data-retry]");
    const cancels = () => site.polls("cancel/a%2F7");
    await until(() => cancels().length === 2);
    assert.deepEqual(cancels().map(keyOf), Array(2).fill(keyOf(cancels()[0])));
    assert.equal(cancels()[1].body, '{"refund":5,"why":"late"}');
    await tabs[0].click('[data-outbox-item="failed"] [data-discard]');
    await untilOutbox(tabs, 0);
  });

  await t.test("an action made offline survives a reload, and is one request online", NOT_IN_WEBKIT, async () => {
    const before = requests().length;
    await tabs[0].goOffline();
    await tabs[1].press(RETRY);
    await tabs[0].shows('[data-outbox-item="backing-off"]', /offline/);
    await tabs[1].reload();
    await untilOutbox(tabs, 1);
    await tabs[0].goOnline();
    await untilOutbox(tabs, 0);
    assert.equal(requests().length, before + 1);
  });
});

for (const [fault, mode, hosting] of [
  ["crash", "locks"],
  ["hang", "locks"],
  ["crash", "lease", { host: INSECURE_HOST }],
]) {
  test(`a leader's ${fault} in mid-send loses and doubles nothing, with ${mode}`, async (t) => {
    const { site, server, requests } = await stageWithActions(t, hosting);
    const [leader, follower] = await site.openWindows(2);
    await follower.reports({ mode });
    server.reply = held();
    await follower.click(RETRY);
    await until(() => requests().length === 1);
    await follower.press(RETRY);
    await untilOutbox([follower], 2);

    server.reply = json({});
    await leader[fault]();

    await untilOutbox([follower], 0);
    const [first, second] = server.effects.map(keyOf);
    assert.deepEqual(requests().map(keyOf), [first, first, second]);
    assert.deepEqual(senders(requests()), [leader.name, follower.name]);
    if (fault !== "hang") return;

    await leader.resume();
    await leader.reports({ role: "follower" });
    await leader.click(RETRY);
    await leader.shows('[data-toast="delivered"]');
    assert.deepEqual(senders(requests().slice(3)), [follower.name]);
    assert.equal(requests().length, 4);
  });
}

test("an action outlives lost replies, the browser and the build", async (t) => {
  const launch = { profile: await scratchFolder() };
  const { site, server, requests } = await stageWithActions(t);
  const before = await launchBrowser(launch);
  try {
    server.reply = droppedConnection();
    const tab = await new Site(site.server, before).openTab();
    await tab.click(RETRY);
    await tab.click("[data-outbox]");
    await tab.shows('[data-outbox-item="backing-off"]');
    server.reply = status(503, { "Retry-After": "2" });
    await tab.shows('[data-outbox-item="limited"]', /HTTP 503/);
  } finally {
    await before.close();
  }

  const asked = requests().at(-1).at;
  site.server.root = await anotherBuild();
  server.reply = json({});
  const tab = await new Site(site.server, await browserFor(t, launch)).openTab();

  await until(() => requests().at(-1).at > asked);
  await untilOutbox([tab], 0);
  assert.ok(requests().at(-1).at - asked > 1900, "Retry-After was cut short");
  assert.equal(server.effects.length, 1);
});

test("408 and 429 are tried again, by tabs that cannot even hear each other", async (t) => {
  const { site, server, requests } = await stageWithActions(t);
  const open = () => site.openWindow({ prepare: [withoutChannel] });
  const tabs = [await open(), await open()];
  const statuses = [408, 429, 204, 204];
  server.reply = (response) => status(statuses.shift())(response);

  for (const tab of tabs) {
    await tab.click(RETRY);
    await tab.shows("[data-toast]");
  }

  await until(() => statuses.length === 0);
  await untilOutbox(tabs, 0);
  const [first, second] = server.effects.map(keyOf);
  assert.deepEqual(requests().map(keyOf), [first, first, first, second]);
});

const FORMATS = join(REPOSITORY, "src/crates/leader-proto/src/storage/outbox/formats");
const SAMPLES = await readdir(FORMATS);
const FORMAT = Math.max(...SAMPLES.map((file) => parseInt(file)));
const storeQueue = (tab, queue) => writeStore(tab, "outbox", { queue });
const storedQueue = async (tab) => (await readStore(tab, "outbox")).queue;

const essenceOf = ({ key, mutation: { title, endpoint, kind, args } }) => [key, title, endpoint, kind === "request/1" && JSON.parse(args)];

/** For each format: its entries in the store, and the essence of each action in order. The first is made an hour old. */
const READERS = {
  "2.json"(sample, address) {
    const { items } = sample.queue;
    Object.assign(items[0], { asked_at: Date.now() - 3_600_000 }).draft.source[1] = address;
    const actions = items.filter((item) => !item.is_sequel).map(({ key, draft }) => [key, draft.title, draft.source, draft.errand.Request ?? false]);
    return [{ queue: sample }, actions];
  },
  "3.json"(sample, address) {
    const items = Object.values(sample).flatMap(({ queued }) => queued ?? []);
    Object.assign(items[0], { requested_at: Date.now() - 3_600_000 }).mutation.endpoint[1] = address;
    return [sample, items.filter(isAction).map(essenceOf)];
  },
};

function isAction({ key }) {
  return !key.endsWith("/follow-up");
}

for (const file of SAMPLES) {
  test(`the stored sample ${file} is taken over whole, with three tabs open`, async (t) => {
    const { site, server } = await stageWithActions(t);
    site.answer("orders/*", server);
    const tabs = await site.openWindows(3);
    const sample = JSON.parse(await readFile(join(FORMATS, file), "utf8"));
    const [entries, actions] = READERS[file](sample, `${site.server.origin}/api`);
    const [[firstKey]] = actions;

    await writeStore(tabs[0], "outbox", Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, JSON.stringify(value)])));
    await Promise.all(tabs.map((tab) => tab.reload()));

    await untilOutbox(tabs, 0, 5);
    const { header, items } = await storedOutbox(tabs[0]);
    assert.equal(header.format, FORMAT);
    assert.deepEqual(items.filter(isAction).map(essenceOf), actions);

    await t.test("an action past its age asks before it is sent", async () => {
      await tabs[1].click("[data-outbox]");
      await tabs[1].shows('[data-outbox-item="overdue"]', /Retry failed orders/);
      assert.deepEqual(server.effects, []);
      await tabs[1].click("[data-retry]");
      await untilOutbox(tabs, 0, 4);
      assert.deepEqual(site.polls("orders/retry").map(keyOf), [firstKey]);
    });

    await t.test("an edit by another tab keeps the new receipt", async () => {
      await tabs[2].click("[data-outbox]");
      await tabs[2].click("[data-discard]");
      await untilOutbox(tabs, 0, 3);
      assert.equal((await storedOutbox(tabs[0])).receipts[0].key, firstKey);
    });
  });
}

test("a queue of a newer format is left alone, and a damaged one is kept", async (t) => {
  const { site, requests } = await stageWithActions(t);
  const [tab] = await site.openTabs(1);
  const newer = JSON.stringify({ format: FORMAT + 1, queue: "unknown" });

  await storeQueue(tab, newer);
  await tab.click(RETRY);
  await tab.shows('[data-toast="failed"]', /newer version/);
  assert.deepEqual([await storedQueue(tab), requests()], [newer, []]);

  await storeQueue(tab, '{"format": 2, "que');
  await tab.press(RETRY);
  await tab.click("[data-outbox]");
  await tab.shows("[data-outbox-sent]", /Retry/);
  await tab.shows("[data-outbox-unreadable]");
  assert.equal((await storedOutbox(tab)).header.unreadable, '{"format": 2, "que');
});

test("an action that cannot be stored is refused, and not sent", async (t) => {
  const { site, requests } = await stageWithActions(t);
  const tab = await site.openTab({ prepare: [withStorageDenied] });
  await tab.panel("orders").shows({ value: 1 });

  await tab.click(RETRY);

  await tab.shows('[data-toast="failed"]', /Retry.*storage is unavailable/);
  await tab.click("[data-refresh]");
  await tab.panel("orders").shows({ value: 2 });
  assert.deepEqual(requests(), []);
});

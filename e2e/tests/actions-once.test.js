// Actions at a server that knows no `Idempotency-Key`, and so acts on every request.

import assert from "node:assert/strict";
import { test } from "node:test";
import { action, submitForm, untilOutbox } from "../support/actions.js";
import { config, RARELY } from "../support/configs.js";
import { held, html, json, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { stage } from "../support/stage.js";
import { until, untilMatches } from "../support/until.js";
import { NOT_IN_WEBKIT } from "../support/webkit.js";

const ACTIONS = [
  action("pay", { title: "Pay" }),
  action("next"),
  action("hasty", { timeout: "1s" }),
  action("set", { method: "PUT" }),
  action("drop", { confirm: true }),
  action("refund", { path: "$env/refund/{{id}}", fields: [{ id: "id", type: "number" }], body: { id: "{{id}}", env: "$env" } }),
];
const [PAY, NEXT] = ['[data-action="pay"]', '[data-action="next"]'];
const SIGN_IN_PAGES = [
  html("<h1>Sign in</h1>"),
  ...["<h1>Please log in</h1>", '<meta http-equiv="refresh" content="0;url=/login">', "Warning: deprecated\n<!DOCTYPE html>"].map(
    (page) => (response) => response.end(page),
  ),
];
const UNKNOWN = '[data-toast="unknown"]';

function stageActions(t, source) {
  const variables = [{ name: "env", type: "custom", options: ["eu west"] }];
  return stage(t, config({ ...RARELY, variables, actions: ACTIONS }, { sources: { api: { type: "json", url: "/api", ...source } } }));
}

/** Part of a reply, since the browser itself sends a request again that gets none at all. */
const cutOff = (response) => response.socket.end("HTTP/1.1 2");

test("an action that may have had its effect waits for a person, and later ones go on", async (t) => {
  const site = await stageActions(t, { timeout: "1s" });
  const tabs = await site.openWindows(2);
  let asked = 0;

  for (const reply of [status(500), status(502), status(504), ...SIGN_IN_PAGES, status(303, { Location: "/" })]) {
    site.answer("pay", reply);
    await tabs[1].press(PAY);
    for (const tab of tabs) await tab.shows(UNKNOWN, /Pay Outcome unknown/);
    await tabs[1].press(NEXT);
    await until(() => site.polls("next").length > asked);
    assert.equal(site.polls("pay").length, ++asked);
    await tabs[0].press(`${UNKNOWN} [data-do="dismiss"]`);
    await tabs[1].showsCount(UNKNOWN, 0);
  }

  await t.test("it gets longer than a poll, unless its own timeout ends it", async () => {
    const slow = held();
    site.answer("hasty", held());
    site.answer("pay", slow);
    await tabs[1].press('[data-action="hasty"]');
    await tabs[1].press(PAY);
    await tabs[1].shows(UNKNOWN, /No reply within 1s/);
    await tabs[1].press(`${UNKNOWN} [data-do="dismiss"]`);
    await site.letIntervalsPass(4);
    slow.release(json({}));
    await untilOutbox(tabs, 0);
    assert.deepEqual([site.polls("hasty").length, site.polls("pay").length], [1, ++asked]);
  });

  await t.test("a sender that dies leaves it unknown, and Send again sends it once more", NOT_IN_WEBKIT, async () => {
    await tabs[1].press(PAY);
    await until(() => site.polls("pay").length > asked);
    await tabs[0].crash();
    site.answer("pay", json({}));
    await tabs[1].click("[data-outbox]");
    await tabs[1].shows('[data-outbox-item="unknown"]', /Outcome unknown.*Send again.*Dismiss/);
    assert.equal(site.polls("pay").length, ++asked);
    await tabs[1].click("[data-retry]");
    await untilOutbox([tabs[1]], 0);
    await tabs[1].showsCount(UNKNOWN, 0);
    assert.equal(site.polls("pay").length, asked + 1);
  });

  await t.test("what surely had no effect, or can do no harm twice, goes again by itself", NOT_IN_WEBKIT, async () => {
    const inTurn = (...replies) => (response) => replies.shift()(response);
    site.answer("next", inTurn(status(503), json({})));
    site.answer("set", inTurn(status(502), json({})));
    for (const button of [NEXT, '[data-action="set"]']) await tabs[1].press(button);
    await until(() => site.polls("set").length === 2);
    await untilOutbox([tabs[1]], 0);
  });
});

test("on another origin, an action waits for a server that is down, and no probe goes to its address", async (t) => {
  const api = await startServer({ headers: { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" } });
  t.after(() => api.close());
  const site = await stageActions(t, { url: api.origin });
  const sent = () => api.requests.to("/pay").map(({ method }) => method).filter((method) => method !== "OPTIONS");
  let reply = json({});
  api.route("/pay", (response, { method }) => (method === "OPTIONS" ? status(204) : reply)(response));
  const tab = await site.openTab();
  const listenAgain = await api.stopListening();

  await tab.click(PAY);
  await tab.click("[data-outbox]");
  await tab.shows('[data-outbox-item="backing-off"]', /Cannot reach/);
  await listenAgain();
  await untilOutbox([tab], 0);
  assert.deepEqual(sent(), ["POST"]);

  reply = cutOff;
  await tab.press(PAY);
  await tab.shows('[data-outbox-item="unknown"]');
  assert.deepEqual(sent(), ["POST", "POST"]);
});

test("at an idempotent source, a 409 to a repeat is tried later", async (t) => {
  const site = await stageActions(t, { idempotent: true });
  site.answer("pay", (response, { nth }) => status([504, 409, 200][nth - 1])(response));
  const tab = await site.openTab();
  await tab.click(PAY);
  await tab.shows('[data-toast="delivered"]');
  assert.equal(site.polls("pay").length, 3);
});

test("a double click, a double tap or a second Enter counts once", async (t) => {
  const site = await stageActions(t);
  const tab = await site.openTab({ prepare: [({ page }) => page.setViewport({ width: 900, height: 700, hasTouch: true })] });
  const { keyboard, mouse, touchscreen } = tab.page;
  const middleOf = async (selector) => {
    const { x, y, width, height } = await (await tab.page.waitForSelector(selector)).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  // All of it is sent at once, so that a slow machine does not part the halves.
  const twice = (act) => Promise.all([act(), act()].flat());
  const enterTwice = () => twice(() => [keyboard.down("Enter"), keyboard.up("Enter")]);
  site.answer("pay", status(422));

  await mouse.click(...(await middleOf(PAY)), { count: 2 });
  await tab.page.focus(PAY);
  await enterTwice();
  await touchscreen.tap(...(await middleOf(NEXT)));
  await until(() => site.polls("next").length > 0);
  assert.equal(site.polls("pay").length, 2);

  await t.test("its second half does not confirm a question", async () => {
    await tab.page.focus('[data-action="drop"]');
    await enterTwice();
    await tab.shows("dialog[open]", /Are you sure/);
    await mouse.click(...(await middleOf("[data-confirm]")), { clickCount: 2 });
    await tab.press(NEXT);
    await until(() => site.polls("next").length > 1);
    assert.deepEqual(site.polls("drop"), []);
    await keyboard.press("Escape");
  });

  await t.test("it discards one action at most, and that can be undone", async () => {
    await tab.page.focus("[data-outbox]");
    await keyboard.press("Enter");
    await tab.showsCount("[data-outbox-item]", 2);
    assert.equal(await tab.evaluate(() => document.activeElement.closest("button")), null);
    const place = await middleOf("[data-discard]");
    await mouse.click(...place);
    await tab.showsCount("[data-outbox-discarded]", 1);
    await mouse.click(...(await middleOf("[data-discard]")), { clickCount: 2 });
    await tab.press("[data-undo]");
    await tab.showsCount("[data-outbox-discarded]", 0);
    await untilOutbox([tab], 0, 2);
  });

  await t.test("a retry that succeeds takes its failure's toast away", async () => {
    site.answer("pay", json({}));
    for (const left of [1, 0]) {
      await tab.press("[data-retry]");
      await untilOutbox([tab], 0, left);
    }
    await tab.showsCount('[data-toast="failed"]', 0);
  });
});

test("a connection that drops is one request, at a server that keeps none open", async (t) => {
  const site = await stageActions(t);
  site.answer("orders", json({ value: 1 }, { headers: { Connection: "close" } }));
  site.answer("pay", (response) => response.destroy());
  const tab = await site.openTab();
  // These use up the connections that loaded the page.
  await tab.evaluate(async () => {
    for (let count = 0; count < 12; count++) await fetch("api/orders", { cache: "no-store" });
  });

  await tab.press(PAY);

  await tab.shows(UNKNOWN);
  assert.equal(site.polls("pay").length, 1);
});

test("what was typed and chosen is sent exactly, and tells the deliveries apart", async (t) => {
  const site = await stageActions(t);
  const tab = await site.openTab();
  for (const id of ["0042", "012345678901234567891"]) {
    await tab.press('[data-action="refund"]');
    await submitForm(tab, { id });
    await tab.showsCount("dialog[open]", 0);
  }

  await tab.click("[data-outbox]");
  const sent = ["12345678901234567891", "42"].map((id) => [`eu%20west/refund/${id}`, `{"id":${id},"env":"eu west"}`]);
  await untilMatches(() => tab.texts("[data-outbox-sent] code"), sent.map(([path, body]) => `POST api/${path} ${body}`));
  for (const [path, body] of sent) assert.deepEqual(site.polls(path).map((request) => request.body), [body]);
});

test("storage that is slow or cleared loses no action in silence", async (t) => {
  const site = await stageActions(t);
  // Holds back the news of a commit while `window.commits` is a list, and notes a call of `persist`.
  const watched = (tab) =>
    tab.page.evaluateOnNewDocument(() => {
      const { set } = Object.getOwnPropertyDescriptor(IDBTransaction.prototype, "oncomplete");
      Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
        set(done) {
          set.call(this, () => (window.commits && this.durability === "strict" ? window.commits.push(done) : done()));
        },
      });
      StorageManager.prototype.persist = async () => (window.askedToPersist = true);
    });
  const tabs = await site.openWindows(2, { prepare: [watched] });
  assert.equal(await tabs[1].evaluate(() => window.askedToPersist), undefined);

  await tabs[1].evaluate(() => (window.commits = []));
  await tabs[1].click(PAY);
  await tabs[1].shows("[data-toast]", /Storage is slow/);
  await tabs[1].evaluate(() => window.commits.splice(0).forEach((done) => done((window.commits = undefined))));
  await tabs[1].shows('[data-toast="delivered"]');
  assert.deepEqual([site.polls("pay").length, await tabs[1].evaluate(() => window.askedToPersist)], [1, true]);

  await tabs[0].goOffline();
  await tabs[1].press(NEXT);
  await untilOutbox(tabs, 1);
  await tabs[0].clearSiteData();
  await tabs[0].goOnline();
  for (const tab of tabs) await tab.shows(UNKNOWN, /storage was cleared/);
  await tabs[1].press('[data-do="send-again"]');
  await untilOutbox(tabs, 0);
  assert.equal(site.polls("next").length, 1);
});

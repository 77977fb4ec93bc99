// From the last release to this build, with what that release itself has stored.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { action, keyOf, submitForm, untilOutbox } from "../support/actions.js";
import { Authority, authOf } from "../support/authority.js";
import { untilKept } from "../support/builds.js";
import { config, dashboard, stat } from "../support/configs.js";
import { readStore, storedOutbox } from "../support/database.js";
import { fixturePath } from "../support/grafana.js";
import { counter, held, json, status } from "../support/replies.js";
import { DIST, REPOSITORY } from "../support/server.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

const RELEASED = join(REPOSITORY, "target/released");
const skip = !existsSync(RELEASED) && "./dev test builds the last release, in a clone that has its commit";

const SOURCES = {
  users: { type: "json", url: "/api", auth: authOf("bearer") },
  api: { type: "json", url: "/open" },
  prometheus: { type: "prometheus", url: "/prometheus" },
};
const ORDERS = dashboard("orders", {
  panels: [stat("orders"), stat("mine", { query: { source: "users" } })],
  actions: [action("act", { fields: [{ id: "n", type: "number" }], body: "{{n}}" })],
});

/** Its server knows no idempotency key, and `effects` has the number of each action that it took. */
async function stageRelease(t) {
  const site = await stage(t, config({}, { sources: SOURCES, dashboards: [ORDERS] }), { root: RELEASED });
  const [authority, effects] = [new Authority(site), []];
  site.server.route("/open/*", counter());
  const take = (response, request) => {
    effects.push(Number(request.body));
    json({})(response);
  };
  const answer = (reply) => site.server.route("/open/act", reply);
  return { site, authority, effects, take, answer, requests: () => site.server.requests.to("/open/act") };
}

async function act(tab, n) {
  await tab.press('[data-action="act"]');
  await submitForm(tab, { n: String(n) });
  await tab.showsCount("dialog[open]", 0);
}

/** Action 1 has failed, and 2 to 4 wait for a server that is busy. */
async function queueFour(tab, answer) {
  answer(status(422));
  await act(tab, 1);
  await untilOutbox([tab], 0, 1);
  answer(status(503));
  for (const n of [2, 3, 4]) await act(tab, n);
  await untilOutbox([tab], 3, 1);
}

/** Closes `tab` between two attempts. During one, the outcome would rightly be unknown. */
async function closeAtRest(site, tab) {
  await tab.goOffline();
  const other = await site.openOtherPage();
  const stored = async () => (await readStore(other, "outbox")).queue;
  await until(async () => /offline/.test(await stored()) && !/"sending"/.test(await stored()));
  await tab.close();
  return { other, text: await stored(), keys: JSON.parse(await stored()).queue.items.map(({ key }) => key) };
}

async function allStayFresh(site, tabs) {
  const { nth } = (await site.server.requests.next("/open/orders", 2)).at(-1);
  for (const tab of tabs) await tab.panel("orders").shows({ state: "fresh", value: (value) => value > nth });
}

describe("an upgrade", { skip }, () => {
  test("opens actions, a sign-in, a saved dashboard and settings whole", async (t) => {
    const { site, authority, effects, take, answer, requests } = await stageRelease(t);
    const old = await site.openWindow({ at: "dashboards" });
    await (await old.page.waitForSelector('input[type="file"]')).uploadFile(fixturePath("modern"));
    await old.shows('[data-import="opened"]');
    await old.press('[data-sign-in="users"] button');
    await submitForm(old, authority.grant("ada"));
    await old.press('[data-theme-choice="dark"]');
    await old.press("[data-notify]");
    await old.press('nav a[href="#/d/orders"]');
    await old.panel("mine").shows({ state: "fresh", value: 3 });
    await queueFour(old, answer);
    const { keys } = await closeAtRest(site, old);

    site.server.root = DIST;
    const tabs = await site.openWindows(3);
    await untilOutbox(tabs, 3, 1);
    await until(async () => (await storedOutbox(tabs[0])).header.format === 3);
    assert.deepEqual((await storedOutbox(tabs[0])).items.map(({ key }) => key), keys);
    answer(take);
    await untilOutbox(tabs, 0, 1);
    assert.deepEqual(effects, [2, 3, 4]);
    assert.deepEqual(requests().slice(-3).map(keyOf), keys.slice(1));

    const [, , tab] = tabs;
    await tab.panel("mine").shows({ state: "fresh", value: 3 });
    authority.expire();
    await until(() => authority.refreshes.length === 1);
    await tab.panel("mine").shows({ state: "fresh", value: 3 });
    await tab.shows('[data-theme="dark"] [data-notify][aria-pressed="true"]');
    await tab.press("[data-outbox]");
    await tab.shows('[data-outbox-item="failed"]', /HTTP 422/);
    await tab.press('[data-outbox-item="failed"] [data-retry]');
    await untilOutbox(tabs, 0);
    assert.deepEqual([effects, keyOf(requests().at(-1))], [[2, 3, 4, 1], keys[0]]);
    await tab.press('nav a[href^="#/d/"]:not([href="#/d/orders"])');
    await tab.shows("h1", "Shops");
    await tab.showsCount("[data-panel]", (count) => count > 5);
  });

  test("survives a crash half-way through the migration", async (t) => {
    const { site, effects, take, answer } = await stageRelease(t);
    const old = await site.openWindow();
    await queueFour(old, answer);
    const { other, text } = await closeAtRest(site, old);

    site.server.root = DIST;
    answer(take);
    const stopAtThirdRow = (tab) =>
      tab.page.evaluateOnNewDocument(() => {
        const { put } = IDBObjectStore.prototype;
        let rows = 0;
        IDBObjectStore.prototype.put = function (value, key) {
          if (key.startsWith("mutation ") && ++rows === 3) {
            const request = new XMLHttpRequest();
            request.open("GET", "/half-way", false);
            request.send();
          }
          return put.call(this, value, key);
        };
      });
    const halfWay = held();
    site.server.route("/half-way", halfWay);
    const doomed = await site.openWindow({ prepare: [stopAtThirdRow] });
    await until(() => halfWay.waiting.length === 1);
    await doomed.crash();
    assert.deepEqual(await readStore(other, "outbox"), { queue: text });

    await untilOutbox(await site.openWindows(2), 0, 1);
    assert.deepEqual(effects, [2, 3, 4]);
  });

  for (const closing of ["old", "new"]) {
    test(`keeps old and new tabs fresh, and each action single, when the ${closing} ones close`, async (t) => {
      const { site, effects, take, answer } = await stageRelease(t);
      const old = await site.openWindows(2);
      const first = held();
      answer(first);
      for (const n of [1, 2, 3]) await act(old[n % 2], n);
      await until(() => first.waiting.length === 1);

      site.server.root = DIST;
      answer(take);
      const fresh = [await site.openWindow(), await site.openWindow()];
      await Promise.all(old.map((tab) => tab.reports({ outdated: true })));
      first.release(take);
      await act(fresh[1], 4);
      await allStayFresh(site, [...old, ...fresh]);
      await until(() => effects.length === 4);
      await untilKept(fresh[0]);

      const [going, staying] = closing === "old" ? [old, fresh] : [fresh, old];
      for (const tab of going) await tab.close();
      await allStayFresh(site, staying);

      const last = await site.openWindow();
      await act(last, 5);
      await last.reports({ outbox: { pending: 0 } });
      await allStayFresh(site, [...staying, last]);
      assert.deepEqual(effects.toSorted(), [1, 2, 3, 4, 5]);
    });
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { submitForm } from "../support/actions.js";
import { Authority, authOf } from "../support/authority.js";
import { stat } from "../support/configs.js";
import { stageExample } from "../support/library.js";
import { json, status } from "../support/replies.js";
import { leaderAmong } from "../support/site.js";
import { stage } from "../support/stage.js";
import { EventServer, live, pushConfig, SOURCES, streamConfig } from "../support/streams.js";
import { until } from "../support/until.js";

async function stageStream(t, dashboards, count, options) {
  const site = await stage(t, dashboards);
  const events = new EventServer(site.server, options);
  const windows = await site.openWindows(count);
  await events.untilConnected();
  return { site, events, windows };
}

for (const [transport, source] of Object.entries(SOURCES)) {
  test(`all tabs share one ${transport} connection, and one that joins late has every event`, async (t) => {
    const { site, events, windows } = await stageStream(t, streamConfig(source), 2);
    events.send(20);
    await events.untilShownIn(windows);

    const late = await site.openWindow();
    await events.untilShownIn([late]);
    assert.equal(events.requests.length, 1);

    for (const tab of [...windows, late]) await tab.press('nav a[href="#/d/stock"]');
    await until(() => events.open.size === 0);
  });

  test(`no ${transport} event is lost or doubled when leaders close, crash, freeze and hang`, async (t) => {
    const { events, windows } = await stageStream(t, streamConfig(source), 5);
    const stop = events.keepSending(100);
    let hung;
    for (const fault of ["close", "crash", "freeze", "hang"]) {
      const [leader, connections] = [await leaderAmong(windows), events.requests.length];
      const seen = events.count;
      await leader.panel("count").shows({ state: "fresh", value: (count) => count > seen });
      await leader[fault]();
      hung = windows.splice(windows.indexOf(leader), 1)[0];
      await events.untilConnected(connections + 1);
    }
    await hung.resume();
    stop();

    await events.untilShownIn([...windows, hung]);
    await until(() => events.open.size === 1);
  });

  test(`an event over ${transport} invalidates once for all tabs, and so does a reconnect`, async (t) => {
    const { site, events, windows } = await stageStream(t, pushConfig(source), 3);
    const allShow = (value) => Promise.all(windows.map((tab) => tab.panel("orders").shows({ state: "fresh", value })));
    await allShow((value) => value === site.polls().length);
    const before = site.polls().length;

    events.send(3);
    events.send(1, { type: "order" });
    await allShow(before + 1);
    events.drop();
    await allShow(before + 2);
    events.send(200, { type: "order" });
    await allShow((value) => value > before + 2);

    await site.letIntervalsPass();
    assert.ok(site.polls().length <= before + 5, `${site.polls().length - before - 2} requests for one burst`);
    assert.equal(site.polls("other").length, 1);
  });
}

test("a page says when the stream that invalidates its panels is down", async (t) => {
  const { site, events, windows } = await stageStream(t, pushConfig(SOURCES.sse), 2);
  await until(() => events.open.size === 1);

  const listenAgain = await site.server.stopListening();
  await windows[1].shows("[data-invalidation-error]", /pushed by "live" do not arrive/);

  await listenAgain();
  await until(async () => (await windows[1].texts("[data-invalidation-error]")).length === 0);
});

test("a server that sends all of its events again doubles none", async (t) => {
  const { events, windows } = await stageStream(t, streamConfig(SOURCES.sse), 2, { resumes: "from the start" });
  events.send(10);
  await events.untilShownIn(windows);

  await windows.shift().close();
  events.send(5);

  await events.untilShownIn(windows);
  assert.equal(events.requests.at(-1).cursor, "10");
});

for (const resumes of ["never", "without ids"]) {
  test(`a server that resumes ${resumes} leaves a gap, which every panel shows`, async (t) => {
    const more = [live("chart", { type: "timeseries", query: { select: "$.n" } }), live("log", { type: "logs" })];
    const { events, windows } = await stageStream(t, streamConfig(SOURCES.sse, more), 2, { resumes });
    events.send(3);
    await events.untilShownIn(windows);

    events.drop();
    events.send(2);
    await events.untilConnected(2);
    events.send(1);

    for (const tab of windows) {
      await tab.panel("sum").shows({ state: "fresh", value: 1 + 2 + 3 + 6, message: /Events may be missing/ });
      await tab.shows('[data-panel="chart"] [data-marks="1"]');
      await tab.shows('[data-panel="log"] li:nth-child(4)[data-gap]');
    }
  });
}

test("a stream that is down says why in every tab, and catches up when it is back", async (t) => {
  const { site, events, windows } = await stageStream(t, streamConfig(SOURCES.sse), 2);
  events.send(3);
  await events.untilShownIn(windows);

  for (const [reply, message] of [[status(503), /HTTP 503/], [json({}), /not an event stream/]]) {
    site.server.route("/events", reply);
    events.drop();
    for (const tab of windows) await tab.panel("count").shows({ state: "stale", value: 3, message, age: /Stale/ });
  }
  events.send(2);
  site.server.route("/events", events.reply);

  await events.untilShownIn(windows);
});

test("a connection that has gone silent is replaced", async (t) => {
  const { events, windows } = await stageStream(t, streamConfig({ ...SOURCES.sse, timeout: "2s" }), 1);
  events.send(2);
  await events.untilShownIn(windows);

  // As when a router forgets it: nothing arrives, and nothing says so.
  events.open.clear();
  events.send(2);

  await events.untilShownIn(windows);
});

test("a stream carries its source's headers and sign-in, outlives a refresh, and goes with a sign-out", async (t) => {
  const source = { ...SOURCES.sse, headers: { "X-Team": "ops" }, auth: { ...authOf("bearer"), user: undefined } };
  const site = await stage(t, streamConfig(source));
  const authority = new Authority(site);
  const events = new EventServer(site.server, { guard: (reply) => authority.guard(reply) });
  const windows = await site.openWindows(2);
  await windows[1].click('[data-sign-in="live"] button');
  await submitForm(windows[1], authority.grant("ada"));
  await events.untilConnected();
  events.send(3);
  await events.untilShownIn(windows);

  authority.expire();
  events.drop();
  events.send(2);
  await events.untilShownIn(windows);
  assert.deepEqual([authority.refreshes.length, events.requests.at(-1).headers["x-team"]], [1, "ops"]);

  await windows[1].click("[data-account]");
  await windows[1].click("[data-sign-out]");
  for (const tab of windows) await tab.panel("count").shows({ value: undefined, message: /sign in/ });
  await until(() => events.open.size === 0);
});

test("a stream does not outlive the cookie that another source of its host has found dead", async (t) => {
  const site = await stage(t, streamConfig(SOURCES.sse, [stat("orders")]));
  const authority = new Authority(site);
  await authority.setCookie(site.browser, "ada");
  const events = new EventServer(site.server, { guard: (reply) => authority.guard(reply) });
  const windows = await site.openWindows(2);
  await events.untilConnected();
  events.send(3);
  await events.untilShownIn(windows);

  authority.revoke();
  await windows[1].press("[data-refresh]");

  for (const tab of windows) await tab.panel("count").shows({ value: undefined, message: /HTTP 401/ });
});

test("an id in any script is sent back, and a flood leaves the last events and no other leader", async (t) => {
  const { events, windows } = await stageStream(t, streamConfig(SOURCES.sse), 2);
  const { epoch } = await windows[0].snapshot();

  events.send(30_000);
  events.send(1, { id: "é-注文" });

  const [last, covered] = [events.count, /covers the last 1000 events/];
  for (const tab of windows) await tab.panel("sum").shows({ value: 1000 * last - 499_500, message: covered });
  assert.equal((await windows[1].snapshot()).epoch, epoch);
  events.drop();
  await events.untilConnected(2);
  assert.equal(Buffer.from(events.requests[1].cursor, "latin1").toString(), "é-注文");
});

test("a log follows, pauses, searches and colours its lines, which stay text", async (t) => {
  const { events, windows } = await stageStream(t, streamConfig(SOURCES.sse, [live("log", { type: "logs" })]), 1);
  const [tab] = windows;
  events.send(150, { level: "info", message: "served" });
  events.send(1, { level: "ERROR", message: "<b>disk</b> full" });
  await tab.shows('[data-line][data-level="error"]', /<b>disk<\/b> full id=151/);
  const isNewestInView = () => {
    const [list, line] = ["[role=log]", "[data-line]:last-child"].map((it) => document.querySelector(it).getBoundingClientRect());
    return line.bottom <= list.bottom + 1 && line.top >= list.top;
  };
  assert.ok(await tab.evaluate(isNewestInView));

  for (const pause of [() => tab.press('[data-do="pause"]'), () => tab.evaluate(() => document.querySelector("[role=log]").scrollBy(0, -200))]) {
    await pause();
    await tab.shows("[data-paused]");
    events.send(1, { message: "later" });
    await events.untilShownIn(windows);
    await tab.shows("[data-line]:last-child", new RegExp(`id=${events.count - 1}`));
    await tab.press('[data-do="follow"]');
    await tab.shows("[data-line]:last-child", new RegExp(`id=${events.count}`));
    assert.ok(await tab.evaluate(isNewestInView));
  }

  await tab.press('[data-do="earlier"]');
  await tab.showsCount("[data-line]", events.count);
  await tab.fill("[data-logs] [data-search]", "DISK");
  await tab.showsCount("[data-line]", 1);
});

test("an app with use_stream counts each event once in all tabs, across a frozen leader", async (t) => {
  const { site, open } = await stageExample(t, "ticker-from-git");
  const sales = [];
  site.answer("sales", (response, { headers }) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    const first = Number(headers["last-event-id"] ?? 0) + 1;
    response.write(`id: ${first}\ndata: ${10 * first}\n\n`);
    sales.push(10 * first);
  });
  const [leader, ...others] = await open(3);
  for (const tab of others) await tab.shows('output[data-live="true"]', "10");

  await leader.freeze();

  for (const tab of others) await tab.shows('output[data-live="true"]', "30");
  assert.deepEqual(sales, [10, 20]);
});

test("a restarted server whose first event looks like a repeat leaves a gap", async (t) => {
  const site = await stage(t, streamConfig(SOURCES.sse));
  const connections = [];
  site.server.route("/events", (response) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const id of connections.push(response) === 1 ? [1, 2, 3] : [1]) response.write(`id: ${id}\ndata: {"n":1}\n\n`);
  });
  const tab = await site.openTab();
  await tab.panel("count").shows({ state: "fresh", value: 3, message: undefined });

  connections[0].destroy();

  await tab.panel("count").shows({ state: "fresh", value: 3, message: /Events may be missing/ });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY } from "../support/configs.js";
import { droppedConnection, json, raw, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { stage } from "../support/stage.js";

const sum = (id, query) => panel("stat", id, { reduce: "sum", query });

test("a query with a body is one POST for all tabs, and a variable in it stays one value", async (t) => {
  const body = { query: "query ($who: String) { n(who: $who) }", variables: { who: "$who", from: "$__from" } };
  const panels = [
    panel("stat", "n", { query: { path: "graphql", method: "POST", body, select: "$.data.n" } }),
    panel("stat", "part", { query: { path: "graphql", body: { query: "{ m }" }, select: "$.data.m" } }),
  ];
  const who = 'a", "admin": "\\';
  const site = await stage(t, config({ ...RARELY, panels, variables: [{ name: "who", type: "text", default: who }] }));
  site.answer("graphql", (to, request) =>
    json(JSON.parse(request.body).variables ? { data: { n: 7 } } : { data: { m: 1 }, errors: [{ message: "A shard is down" }] })(to),
  );

  for (const tab of await site.openWindows(2)) {
    await tab.panel("n").shows({ state: "fresh", value: 7 });
    await tab.panel("part").shows({ value: 1, message: /A shard is down/ });
  }

  const sent = site.polls("graphql");
  assert.deepEqual(sent.map(({ method, headers }) => [method, headers["content-type"]]), Array(2).fill(["POST", "application/json"]));
  const { query, variables } = sent.map((request) => JSON.parse(request.body)).find((it) => it.variables);
  assert.deepEqual([query, variables.who, typeof variables.from], [body.query, who, "number"]);
});

test("a GraphQL query that fails as a whole shows the server's error, in a panel and in a variable", async (t) => {
  const query = (select) => ({ source: "api", path: "graphql", body: { query: "{ n }" }, select });
  const panels = [panel("stat", "one", { query: query("$.data.n") }), sum("many", query("$.data.orders[*].amount"))];
  const site = await stage(t, config({ ...RARELY, panels, variables: [{ name: "shop", type: "query", query: query("$.data.shops[*]") }] }));
  site.answer("graphql", json({ data: null, errors: [{ message: "The database is down" }] }));

  const tab = await site.openTab();

  for (const { id } of panels) await tab.panel(id).shows({ value: undefined, message: /The database is down/ });
  await tab.shows("[data-variable-error]", /The database is down/);
});

test("CSV, JSON Lines and a bare number give the same figure", async (t) => {
  const replies = {
    comma: raw("name,amount\na,10.5\nb,120\n", { type: "text/csv" }),
    excel: raw("\uFEFFSales;\r\n;\r\nname;amount\r\na;10,5\r\n\r\nb;120\r\n", { type: "text/csv; charset=utf-8" }),
    "utf16.tsv": raw(Buffer.from("\uFEFFname\tamount\na\t10.5\nb\t120", "utf16le"), { type: "text/plain; charset=utf-16" }),
    lines: raw('{"amount": 10.5}\r\n\r\n{"amount": 120}\r\n', { type: "application/x-ndjson" }),
  };
  const panels = [...Object.keys(replies).map((id) => sum(id, { select: "$[*].amount" })), panel("stat", "number"), sum("cut", { select: "$[*].amount" })];
  const site = await stage(t, config({ ...RARELY, panels }));
  for (const [id, reply] of Object.entries(replies)) site.answer(id, reply);
  site.answer("number", raw("+130.5\r\n", { type: "text/plain" }));
  site.answer("cut", raw('{"amount": 10.5}\n{"amou', { type: "application/jsonl" }));

  const [, follower] = await site.openWindows(2);

  for (const id of [...Object.keys(replies), "number"]) await follower.panel(id).shows({ state: "fresh", value: 130.5, message: undefined });
  await follower.panel("cut").shows({ state: "error", message: /cut off/ });
});

test("pages are followed by next or by Link, and one that fails is never a smaller sum", async (t) => {
  const panels = [
    sum("next", { next: "$.next", select: "$.items[*].amount" }),
    panel("table", "rows", { query: { path: "next", next: "$.next", select: "$.items" } }),
    sum("link", { select: "$.items", value: "amount" }),
    panel("stat", "total", { query: { path: "link", select: "$.total" } }),
    sum("totals", { path: "next", next: "$.next", select: "$.total" }),
    sum("first", { path: "link", next: false, select: "$.items[*].amount" }),
  ];
  const site = await stage(t, config({ ...RARELY, panels }));
  let broken;
  const paged = (reply) => (to, { path, parameters }) => {
    const page = Number(parameters.page ?? 1);
    const [items, next] = [[{ amount: page }, { amount: 10 }], page < 3 ? `${path}?page=${page + 1}` : null];
    ((page === 2 && broken) || reply(items, next))(to);
  };
  site.answer("next", paged((items, next) => json({ items, next, total: 6 })));
  site.answer("link", paged((items, next) => json({ items, total: 6 }, { headers: next ? { Link: `<${next}>; rel="next"` } : {} })));
  const [, tab] = await site.openWindows(2);

  for (const id of ["next", "link"]) await tab.panel(id).shows({ state: "fresh", value: 36, message: undefined });
  await tab.panel("rows").shows({ rows: [["1"], ["10"], ["2"], ["10"], ["3"], ["10"]] });
  await tab.panel("total").shows({ texts: ["6"] });
  await tab.panel("totals").shows({ message: /^\$\.total is the same on all 3 pages/ });
  await tab.panel("first").shows({ value: 11 });
  assert.equal(site.polls("next").length, 3);

  broken = status(500);
  await tab.press("[data-refresh]");
  for (const id of ["next", "link"]) await tab.panel(id).shows({ state: "stale", value: 36, message: /HTTP 500/ });

  broken = json({ error: "Too many requests" });
  await tab.press("[data-refresh]");
  for (const id of ["next", "link"]) await tab.panel(id).shows({ state: "error", value: undefined, message: /Page 2/ });
});

test("a reply that says that it is not whole has a note", async (t) => {
  const items = [{ amount: 1 }, { amount: 2 }];
  const replies = {
    stripe: { items, has_more: true },
    django: { items, count: 40, next: "http://api.test/orders?page=2" },
    graphql: { items, orders: { pageInfo: { hasNextPage: true } } },
    kubernetes: { items, metadata: { continue: "abc" } },
    hal: { items, _links: { next: { href: "/orders?page=2" } } },
    elasticsearch: { items, timed_out: false, _shards: { failed: 3 } },
  };
  const select = "$.items[*].amount";
  const quiet = [sum("accepted", { path: "stripe", next: false, select }), sum("total", { path: "django", select: "$.count" }), sum("whole", { select })];
  const site = await stage(t, config({ ...RARELY, panels: [...Object.keys(replies).map((id) => sum(id, { select })), ...quiet] }));
  for (const [id, reply] of Object.entries({ ...replies, whole: { items, has_more: false, next_cursor: "abc" } })) site.answer(id, json(reply));
  const tab = await site.openTab();

  for (const id of Object.keys(replies)) await tab.panel(id).shows({ value: 3, message: /list goes on|is partial/ });
  for (const { id } of quiet) await tab.panel(id).shows({ state: "fresh", message: undefined });
});

test("pages end at their limit, at a circle, and at the edge of their source", async (t) => {
  const elsewhere = await startServer({ headers: { "Access-Control-Allow-Origin": "*" } });
  t.after(() => elsewhere.close());
  const nexts = { endless: (nth) => `?page=${nth}`, circle: () => "?page=2", host: () => `${elsewhere.origin}/api/x`, up: () => "../secret", escaped: () => "%2e%2e/secret" };
  const site = await stage(t, config({ ...RARELY, panels: Object.keys(nexts).map((id) => sum(id, { next: "$.next", select: "$.items[*]" })) }));
  for (const [id, next] of Object.entries(nexts)) site.answer(id, (to, { nth }) => json({ items: [1], next: next(nth) })(to));

  const tab = await site.openWindow();

  await tab.panel("endless").shows({ value: 50, message: /first 50 pages/ });
  await tab.panel("circle").shows({ state: "error", message: /circle/ });
  for (const id of ["host", "up", "escaped"]) await tab.panel(id).shows({ state: "error", message: /next page/ });
  assert.deepEqual([elsewhere.requests.all, site.server.requests.to("/secret")], [[], []]);
});

test("no redirect takes a later page out of its source, or a source's headers to another origin", async (t) => {
  const open = { headers: { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" } };
  const [foreign, elsewhere] = [await startServer(open), await startServer(open)];
  t.after(() => Promise.all([foreign.close(), elsewhere.close()]));
  const tenant = (url) => ({ type: "json", url, headers: { "X-Scope-OrgID": "shop" } });
  const sources = { api: { type: "json", url: "/api" }, near: tenant("/api"), far: tenant(`${foreign.origin}/api`), moved: tenant("/api") };
  const paged = (id) => sum(id, { next: "$.next", select: "$.items[*]" });
  const panels = [paged("paged"), paged("slash"), ...["near", "far", "moved"].map((id) => panel("stat", id, { query: { source: id } }))];
  const site = await stage(t, config({ ...RARELY, panels }, { sources }));
  const away = status(307, { Location: `${elsewhere.origin}/api/x` });
  site.answer("paged", (to, { parameters }) => (parameters.page ? away : json({ items: [1], next: "?page=2" }))(to));
  site.answer("slash", status(301, { Location: "/api/slash/" }));
  site.answer("slash/", (to, { parameters }) => json({ items: [1], next: parameters.page ? null : "?page=2" })(to));
  site.answer("near", away);
  foreign.route("/api/far", (to, { method }) => (method === "OPTIONS" ? status(204) : away)(to));
  site.answer("moved", status(301, { Location: "/api/here" }));
  site.answer("here", json(7));

  const tab = await site.openWindow();

  await tab.panel("paged").shows({ state: "error", message: /next page redirects/ });
  for (const id of ["near", "far"]) await tab.panel(id).shows({ state: "error", message: /redirects to another page/ });
  await tab.panel("moved").shows({ state: "fresh", value: 7 });
  await tab.panel("slash").shows({ state: "fresh", value: 2 });
  assert.deepEqual(elsewhere.requests.all, []);
});

test("a health check shows each status, and no answer, as fresh data with a history", async (t) => {
  const check = (type, id, select) => panel(type, id, { query: { source: "shop", path: "health", select } });
  const panels = [check("stat", "state"), check("stat", "status", "$.status"), check("state-timeline", "past"), check("timeseries", "latency")];
  panels.push(panel("stat", "uptime", { reduce: "mean", query: { source: "shop", path: "health", value: "available" } }));
  const site = await stage(t, config({ panels }, { sources: { shop: { type: "health", url: "/api" } } }));
  site.answer("health", raw("OK", { type: "text/plain" }));
  const [, tab] = await site.openWindows(2);
  await tab.panel("state").shows({ state: "fresh", text: "Up" });
  await tab.panel("uptime").shows({ value: 1, message: undefined });
  await tab.panel("latency").shows({ points: (count) => count > 1, legend: ([[, last]]) => /s$/.test(last) });

  for (const code of [503, 401]) {
    site.answer("health", status(code, { "Retry-After": "600" }));
    await tab.panel("status").shows({ state: "fresh", value: code });
    await tab.panel("state").shows({ state: "fresh", text: "Down", message: undefined });
  }
  site.answer("health", droppedConnection());

  await tab.panel("state").shows({ state: "fresh", text: "No answer" });
  await tab.shows('[data-panel="past"]', /Up.*Down.*No answer/s);
});

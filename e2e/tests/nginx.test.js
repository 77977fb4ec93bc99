// The archive, unpacked away from the checkout and served by real nginx with the config that ships.

import assert from "node:assert/strict";
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { action, keyOf } from "../support/actions.js";
import { withViolationsNoted } from "../support/conditions.js";
import { startNginx, unpackedArchive } from "../support/nginx.js";
import { startPrometheus } from "../support/prometheus.js";
import { counter, delayed, held, json, status } from "../support/replies.js";
import { senders } from "../support/request-log.js";
import { startServer } from "../support/server.js";
import { browserFor, scratchFolder } from "../support/stage.js";
import { until } from "../support/until.js";

const FOLDER = "teams/ops/";
const PERIOD_MS = 5000;
const TENANTS = { thanos: { "THANOS-TENANT": "a" }, own: { "X-Team": "b", team_id: "c" } };
const panel = (id, type, source = "prom") => ({ id, type, query: { source, expr: "vector(6 * 7)" } });
const count = (source) => ({ id: source, type: "stat", query: { source, path: "count", select: "$.value" } });
const configWith = (foreign) => ({
  version: 1,
  sources: {
    prom: { type: "prometheus", url: "prometheus" },
    thanos: { type: "prometheus", url: "prometheus", headers: TENANTS.thanos },
    own: { type: "prometheus", url: "prometheus", headers: TENANTS.own },
    api: { type: "json", url: "/api", headers: TENANTS.own },
    foreign: { type: "json", url: foreign.url },
  },
  dashboards: [
    { id: "answer", panels: [panel("now", "stat"), panel("past", "timeseries")] },
    {
      id: "sources",
      panels: [panel("thanos", "stat", "thanos"), panel("own", "stat", "own"), count("api"), count("foreign")],
      actions: [action("restart")],
    },
  ],
});

let root, behind, api, prometheus, nginx;

before(async () => {
  const anyOrigin = { headers: { "Access-Control-Allow-Origin": "*" } };
  [behind, api, prometheus] = await Promise.all([startServer(), startServer(anyOrigin), startPrometheus()]);
  root = join(await unpackedArchive(await scratchFolder()), "site");
  await writeFile(join(root, "dashboard.json"), JSON.stringify(configWith(api)));
  const copy = await scratchFolder();
  await cp(root, copy, { recursive: true });
  await cp(copy, join(root, FOLDER), { recursive: true });
  nginx = await startNginx({ root, prometheus: behind, api, origins: [api.origin] });
});

after(() => Promise.all([nginx, behind, api, prometheus].map((server) => server?.close())));

const ask = (path, options) => fetch(`${nginx.url}/${path}`, options);
const echo = (response, { nth, url, headers, body }) => json({ nth, url, headers, body })(response);

/** As the app asks Prometheus. The browser adds the cookie by itself. */
function query(path, headers = {}, options = {}) {
  const named = Object.keys(headers).filter((name) => name !== "cookie");
  const all = { "cache-control": "no-cache", "lookout-headers": named.join() || "none", ...headers };
  return ask(`${FOLDER}prometheus/api/v1/${path}`, { headers: all, ...options });
}

/** Repeats `run` if nginx's cache began a new period while it ran. */
function inOnePeriod(run) {
  const period = () => Math.floor(Date.now() / PERIOD_MS);
  return until(async () => {
    const began = period();
    const result = await run(`query=${crypto.randomUUID()}`);
    return period() === began && result;
  });
}

for (const folder of ["", FOLDER]) {
  test(`the app shows Prometheus's answer at /${folder}, within the policy`, async (t) => {
    behind.proxy("", prometheus);
    const browser = await browserFor(t);

    const tab = await browser.openTab(`${nginx.url}/${folder}`, { prepare: [withViolationsNoted] });

    await tab.panel("now").shows({ state: "fresh", value: 42 });
    await tab.panel("past").shows({ state: "fresh", points: (count) => count > 0 });
    await tab.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    assert.deepEqual(await tab.evaluate(() => window.violations), []);
    // Only the cached route drops the header that names the tab.
    assert.deepEqual(senders(behind.requests.all), [undefined]);
  });
}

test("under a sub-path, each source gets its headers, an action its key, and another origin its requests", async (t) => {
  behind.proxy("", prometheus);
  api.route("/*", counter());
  const browser = await browserFor(t);
  const start = behind.requests.all.length;

  const tab = await browser.openTab(`${nginx.url}/${FOLDER}#/d/sources`, { prepare: [withViolationsNoted] });
  await tab.showsCount('[data-panel][data-state="fresh"]', 4);
  await tab.click('[data-action="restart"]');

  const [sent] = await until(() => api.requests.count("/restart") && api.requests.to("/restart"));
  const tenantOf = ({ headers }) => [headers["thanos-tenant"], headers["x-team"], headers.team_id].join();
  assert.match(keyOf(sent), /\w{8}/);
  assert.equal(tenantOf(sent), ",b,c");
  assert.deepEqual(new Set(behind.requests.all.slice(start).map(tenantOf)), new Set(["a,,", ",b,c"]));
  assert.deepEqual(await tab.evaluate(() => window.violations), []);
});

test("hashed files come precompressed and are kept for ever, and the rest are checked", async () => {
  const wasm = (await readdir(root)).find((name) => name.endsWith(".wasm"));
  const [plain, gzip, brotli] = await Promise.all(["", ".gz", ".br"].map((end) => readFile(join(root, wasm + end))));

  for (const [accepted, packed] of [["gzip, deflate", gzip], ["gzip, br;q=0", gzip], ["gzip, br, zstd", brotli]]) {
    const reply = await ask(wasm, { headers: { "Accept-Encoding": accepted } });
    assert.equal(reply.headers.get("Content-Type"), "application/wasm");
    assert.equal(reply.headers.get("Content-Length"), String(packed.length), accepted);
    assert.equal(reply.headers.get("Vary"), "Accept-Encoding");
    assert.match(reply.headers.get("Cache-Control"), /immutable/);
    assert.ok(plain.equals(Buffer.from(await reply.arrayBuffer())));
  }
  for (const name of ["", "dashboard.json", (await (await ask("")).text()).match(/snippets\/.*?\.js/)[0], "offline.js"]) {
    const { headers } = await ask(name);
    assert.equal(headers.get("Cache-Control"), "no-cache", name);
    assert.match(headers.get("Content-Security-Policy"), /^default-src 'self'/, name);
  }
  const missing = await ask("lookout-0123456789abcdef.js");
  assert.deepEqual([missing.status, missing.headers.get("Cache-Control")], [404, null]);
});

test("only the routes that the app uses reach the servers", async () => {
  behind.route("/*", echo);
  for (const [method, path, expected] of [
    ["POST", "prometheus/api/v1/query_range", 200],
    ["GET", "prometheus/api/v1/label/__name__/values", 200],
    ["GET", "alertmanager/api/v2/alerts", 200],
    ["POST", "alertmanager/api/v2/silences", 200],
    ["DELETE", "alertmanager/api/v2/silence/0a1b-2c3d", 200],
    ["GET", "prometheus/api/v1/status/config", 404],
    ["POST", "prometheus/api/v1/admin/tsdb/delete_series", 404],
    ["POST", "prometheus/api/v1/write", 404],
    ["POST", "prometheus/-/quit", 404],
    ["DELETE", "prometheus/api/v1/series", 403],
    ["POST", "alertmanager/api/v2/alerts", 403],
    ["GET", "alertmanager/api/v2/status", 404],
  ]) {
    const before = behind.requests.all.length;
    assert.equal((await ask(path, { method })).status, expected, `${method} ${path}`);
    assert.equal(behind.requests.all.length - before, expected === 200 ? 1 : 0, `${method} ${path}`);
  }
});

test("a label's name reaches Prometheus as it was written", async () => {
  behind.route("/*", echo);
  for (const name of ["service.name", "U__service_2e_name", "gr%C3%B6%C3%9Fe%20%3F"]) {
    const path = `label/${name}/values?match[]=up%20`;
    for (const reply of [await query(path), await ask(`prometheus/api/v1/${path}`)]) {
      assert.equal((await reply.json()).url, `/api/v1/${path}`);
    }
  }
});

test("ten equal queries at once reach Prometheus as one", async () => {
  behind.route("/api/v1/series", delayed(100, echo));

  const replies = await inOnePeriod((own) => Promise.all(Array.from({ length: 10 }, () => query(`series?${own}`))));

  const answers = await Promise.all(replies.map((reply) => reply.json()));
  assert.equal(behind.requests.all.filter(({ url }) => url === answers[0].url).length, 1);
  for (const answer of answers) assert.deepEqual(answer, answers[0]);
  assert.equal(replies[0].headers.get("Cache-Control"), "no-store");
});

test("a reply is shared only between requests with the same credentials and tenant", async () => {
  behind.route("/*", echo);
  const people = [
    { authorization: `Bearer ${"a".repeat(6000)}` },
    { authorization: "Bearer b" },
    { cookie: "session=c" },
    { "x-scope-orgid": "d" },
    { "thanos-tenant": "d" },
    { "thanos-tenant": "e" },
    {},
  ];

  const [first, second, unnamed] = await inOnePeriod(async (own) => {
    const everybody = () => Promise.all(people.map(async (headers) => (await query(`query?${own}`, headers)).json()));
    const unnamed = await query(`labels?${own}`, { "lookout-headers": "none", "x-api-key": "f" });
    return [await everybody(), await everybody(), await unnamed.json()];
  });

  assert.equal(new Set(first.map(({ nth }) => nth)).size, people.length);
  for (const [index, headers] of people.entries()) {
    assert.deepEqual(first[index].headers, { ...first[index].headers, ...headers });
  }
  assert.deepEqual(second, first);
  assert.equal(unnamed.headers["x-api-key"], undefined, "a header outside the key must not shape a shared reply");
});

test("a header that the key lacks reaches the server, from any client, and its reply is not shared", async () => {
  behind.route("/*", echo);
  await query("query?query=who");
  for (const send of [
    (headers) => query("query?query=who", headers),
    (headers) => ask("prometheus/api/v1/query?query=who", { headers }),
    (headers) => ask("alertmanager/api/v2/alerts", { headers }),
  ]) {
    for (const team of ["a", "b"]) {
      const { headers } = await (await send({ "x-team": team, origin: "http://elsewhere.test" })).json();
      assert.deepEqual([headers["x-team"], headers.origin], [team, undefined]);
    }
  }
});

test("a cached reply keeps its Date and says its Age, and none outlives 5 s of a hung Prometheus", async () => {
  const hung = held();
  const { path, date } = await inOnePeriod(async (own) => {
    behind.route("/*", echo);
    const { headers } = await query(`query?${own}`);
    assert.equal(headers.get("Age"), null);
    return Date.now() % PERIOD_MS < 3000 && { path: `query?${own}`, date: headers.get("Date") };
  });
  behind.route("/*", hung);
  const timed = async (sent = Date.now()) => ({ sent, headers: (await query(path)).headers, received: Date.now() });

  const asked = [];
  await until(() => asked.push(timed()) && hung.waiting.length > 0);
  const late = timed();
  // By the time it has served a later request, nginx has answered that one or made it wait.
  await ask("offline.js");
  behind.route("/*", echo);
  while (hung.waiting.length > 0) hung.release(echo);

  assert.notEqual((await late).headers.get("Date"), date);
  const cached = (await Promise.all(asked)).filter(({ headers }) => headers.get("Date") === date);
  const secondsTo = (time) => Math.floor((time - Date.parse(date)) / 1000);
  assert.ok(cached.some(({ headers }) => headers.get("Age") > 0));
  for (const { sent, received, headers } of cached) {
    const age = Number(headers.get("Age") ?? NaN);
    assert.ok(secondsTo(sent) <= age && age <= secondsTo(received), `Age ${age} after ${secondsTo(sent)} s`);
    assert.ok(secondsTo(sent) < PERIOD_MS / 1000);
  }
});

test("a request for new data passes the cache, and renews it for the others", async () => {
  behind.route("/*", echo);

  const [old, renewed, next] = await inOnePeriod(async (own) => {
    const nth = async (headers) => (await (await query(`query?${own}`, headers)).json()).nth;
    return [await nth(), await nth({ "cache-control": "max-age=0" }), await nth()];
  });

  assert.deepEqual([renewed, next], [old + 1, old + 1]);
});

test("forms, refusals, silences and another cache's replies are never cached", async () => {
  behind.route("/*", echo);
  for (const expr of ["a", "b"]) {
    const reply = await query("query", {}, { method: "POST", body: new URLSearchParams({ query: expr }) });
    assert.equal((await reply.json()).body, `query=${expr}`);
  }
  const named = { headers: { "lookout-headers": "none" } };
  const silences = async () => (await (await ask("alertmanager/api/v2/silences", named)).json()).nth;
  assert.notEqual(await silences(), await silences());
  for (const [code, age] of [[401, null], [200, "40"], [200, "41"]]) {
    behind.route("/api/v1/labels", status(code, age && { Age: age }));
    const reply = await query("labels");
    assert.deepEqual([reply.status, reply.headers.get("Age")], [code, age]);
  }
});

test("Loki has no route until it is switched on, and then only those that read", async (t) => {
  const loki = await startServer();
  const opened = await startNginx({ root, prometheus: behind, loki });
  t.after(() => Promise.all([opened.close(), loki.close()]));
  loki.route("/loki/*", json({}));
  const statusOf = async (server, path, method) => (await fetch(`${server.url}/${FOLDER}loki/loki/api/v1/${path}`, { method })).status;
  assert.equal(await statusOf(nginx, "labels"), 404);
  for (const path of ["query_range?query=a", "label/app/values"]) assert.equal(await statusOf(opened, path), 200);
  for (const path of ["push", "delete"]) await statusOf(opened, path, "POST");
  assert.deepEqual(loki.requests.all.map(({ url }) => url), ["/loki/api/v1/query_range?query=a", "/loki/api/v1/label/app/values"]);
});

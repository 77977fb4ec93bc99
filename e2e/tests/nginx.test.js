// The archive, unpacked away from the checkout and served by real nginx with the config that ships.

import assert from "node:assert/strict";
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { withViolationsNoted } from "../support/conditions.js";
import { startNginx, unpackedArchive } from "../support/nginx.js";
import { startPrometheus } from "../support/prometheus.js";
import { delayed, json, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { browserFor, scratchFolder } from "../support/stage.js";

const FOLDER = "teams/ops/";
const panel = (id, type) => ({ id, type, query: { source: "prom", expr: "vector(6 * 7)" } });
const CONFIG = {
  version: 1,
  sources: { prom: { type: "prometheus", url: "prometheus" } },
  dashboards: [{ id: "answer", panels: [panel("now", "stat"), panel("past", "timeseries")] }],
};

let root, behind, prometheus, nginx;

before(async () => {
  root = join(await unpackedArchive(await scratchFolder()), "site");
  await writeFile(join(root, "dashboard.json"), JSON.stringify(CONFIG));
  const copy = await scratchFolder();
  await cp(root, copy, { recursive: true });
  await cp(copy, join(root, FOLDER), { recursive: true });
  [behind, prometheus] = await Promise.all([startServer(), startPrometheus()]);
  nginx = await startNginx({ root, prometheus: behind });
});

after(() => Promise.all([nginx, behind, prometheus].map((server) => server?.close())));

const ask = (path, options) => fetch(`${nginx.url}/${path}`, options);
const echo = (response, entry) => json({ nth: entry.nth, headers: entry.headers, body: entry.body })(response);

for (const folder of ["", FOLDER]) {
  test(`the app shows Prometheus's answer at /${folder}, within the policy`, async (t) => {
    behind.proxy("", prometheus);
    const browser = await browserFor(t);

    const tab = await browser.openTab(`${nginx.url}/${folder}`, { prepare: [withViolationsNoted] });

    await tab.panel("now").shows({ state: "fresh", value: 42 });
    await tab.panel("past").shows({ state: "fresh", points: (count) => count > 0 });
    await tab.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    assert.deepEqual(await tab.evaluate(() => window.violations), []);
  });
}

test("hashed files come precompressed and are kept for ever, and the rest are checked", async () => {
  const wasm = (await readdir(root)).find((name) => name.endsWith(".wasm"));
  const [plain, gzip, brotli] = await Promise.all(["", ".gz", ".br"].map((end) => readFile(join(root, wasm + end))));

  const reply = await ask(wasm);

  assert.equal(reply.headers.get("Content-Type"), "application/wasm");
  assert.equal(reply.headers.get("Content-Length"), String(gzip.length));
  assert.match(reply.headers.get("Cache-Control"), /immutable/);
  assert.ok(plain.equals(Buffer.from(await reply.arrayBuffer())));
  assert.ok(plain.equals(brotliDecompressSync(brotli)));
  for (const name of ["", "dashboard.json", "clock.js", "offline.js"]) {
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

test("ten equal queries at once reach Prometheus as one", async () => {
  behind.route("/api/v1/series", delayed(100, echo));

  const replies = await Promise.all(Array.from({ length: 10 }, () => ask("prometheus/api/v1/series?match[]=up")));

  for (const reply of replies) assert.equal((await reply.json()).nth, 1);
  assert.equal(replies[0].headers.get("Cache-Control"), "no-store");
});

test("a reply is shared only between requests with the same credentials", async () => {
  behind.route("/*", echo);
  const query = async (headers) => (await ask("prometheus/api/v1/query?query=who", { headers })).json();
  const people = [
    { authorization: `Bearer ${"a".repeat(6000)}` },
    { authorization: "Bearer b" },
    { cookie: "session=c" },
    { "x-scope-orgid": "d" },
    {},
  ];

  const first = [];
  for (const headers of people) first.push(await query(headers));

  assert.equal(new Set(first.map(({ nth }) => nth)).size, people.length);
  for (const [index, headers] of people.entries()) {
    assert.deepEqual(first[index].headers, { ...first[index].headers, ...headers });
    assert.deepEqual(await query(headers), first[index]);
  }
  const unkeyed = await ask("prometheus/api/v1/query?query=key", { headers: { "x-api-key": "e" } });
  assert.equal((await unkeyed.json()).headers["x-api-key"], undefined);
});

test("forms, refusals and silences are never cached", async () => {
  behind.route("/*", echo);
  for (const query of ["a", "b"]) {
    const reply = await ask("prometheus/api/v1/query", { method: "POST", body: new URLSearchParams({ query }) });
    assert.equal((await reply.json()).body, `query=${query}`);
  }
  const silences = async () => (await (await ask("alertmanager/api/v2/silences")).json()).nth;
  assert.notEqual(await silences(), await silences());
  for (const code of [401, 200]) {
    behind.route("/api/v1/labels", status(code));
    assert.equal((await ask("prometheus/api/v1/labels")).status, code);
  }
});

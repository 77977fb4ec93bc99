// The demo server's options, over plain HTTP.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { config } from "../support/configs.js";
import { startDemo } from "../support/demo.js";
import { raw, status } from "../support/replies.js";
import { startServer } from "../support/server.js";
import { scratchFolder } from "../support/stage.js";
import { untilMatches } from "../support/until.js";

const getJson = async (url) => (await fetch(url)).json();

function processes() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim();
  return lines.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
}

test("--prometheus scrapes this machine, and an alert fires with a runbook", async (t) => {
  const { url } = await startDemo(t, "--prometheus");

  const hosts = await getJson(`${url}prometheus/api/v1/label/instance/values?match[]=node_cpu_seconds_total`);
  assert.deepEqual(hosts.data, ["localhost"], "the hosts, at the moment that the address is printed");
  await untilMatches(() => getJson(`${url}prometheus/api/v1/query?query=sum(up)`), {
    data: { result: ([series]) => series?.value[1] === "3" },
  });
  const firing = async () => (await getJson(`${url}alertmanager/api/v2/alerts`))[0];
  const { annotations } = await untilMatches(firing, {
    labels: { alertname: "AlertsReachNobody", severity: "warning" },
    annotations: { summary: /nobody/, description: /localhost/ },
  });

  assert.match(await (await fetch(annotations.runbook_url)).text(), /id="AlertsReachNobody"/);
  assert.equal((await getJson(`${url}dashboard.json`)).dashboards[0].id, "host");
  assert.equal((await fetch(`${url}prometheus/api/v1/status/config`)).status, 403);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`the servers of --prometheus end with the demo on ${signal}`, async (t) => {
    const demo = await startDemo(t, "--prometheus");
    const children = processes().flatMap(([pid, parent]) => (parent === demo.pid ? [pid] : []));
    assert.equal(children.length, 3);

    await demo.stop(signal);

    assert.deepEqual(processes().filter(([pid]) => children.includes(pid)), []);
  });
}

test("--prometheus URL passes on sign-in, tenants and forms, but no cookies", async (t) => {
  const theirs = await startServer();
  t.after(() => theirs.close());
  const { url } = await startDemo(t, "--prometheus", `${theirs.origin}/metrics/`);
  const query = `${url}prometheus/api/v1/query`;

  theirs.route("/metrics/api/v1/query", status(401, { "WWW-Authenticate": 'Basic realm="ours"' }));
  const refused = await fetch(`${query}?query=a%2Bb`);
  assert.equal(refused.status, 401);
  assert.equal(refused.headers.get("WWW-Authenticate"), 'Basic realm="ours"');

  const gzip = { headers: { "Content-Encoding": "gzip" } };
  theirs.route("/metrics/api/v1/query", raw(gzipSync('{"status":"success"}'), gzip));
  const headers = { Authorization: "Basic dTpw", "X-Scope-OrgID": "blue", Cookie: "other=app" };
  const body = new URLSearchParams({ query: "a+b" });
  const accepted = await fetch(query, { method: "POST", headers, body });
  assert.deepEqual(await accepted.json(), { status: "success" });

  const [get, post] = theirs.requests.all;
  assert.deepEqual([get.parameters, post.parameters], [{ query: "a+b" }, { query: "a+b" }]);
  const { authorization, "x-scope-orgid": tenant, cookie } = post.headers;
  assert.deepEqual([authorization, tenant, cookie], ["Basic dTpw", "blue", undefined]);
});

test("--prometheus URL says so when that server is down", async (t) => {
  const theirs = await startServer();
  const { url } = await startDemo(t, "--prometheus", theirs.origin);
  await theirs.close();

  const reply = await fetch(`${url}prometheus/api/v1/query?query=up`);

  assert.equal(reply.status, 502);
  assert.match(await reply.text(), /No answer.*refused/i);
});

test("--config replaces the dashboards and keeps the way to Prometheus", async (t) => {
  const file = join(await scratchFolder(), "mine.json");
  await writeFile(file, JSON.stringify(config()));

  const { url } = await startDemo(t, "--prometheus", "--config", file);

  assert.deepEqual(await getJson(`${url}dashboard.json`), config());
  assert.equal((await getJson(`${url}prometheus/api/v1/query?query=6*7`)).data.result[1], "42");
});

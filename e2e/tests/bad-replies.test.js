import assert from "node:assert/strict";
import { test } from "node:test";
import { action } from "../support/actions.js";
import { config, INTERVAL_MS, stat } from "../support/configs.js";
import {
  counter,
  droppedConnection,
  endless,
  held,
  html,
  json,
  raw,
  status,
} from "../support/replies.js";
import { gaps, senders } from "../support/request-log.js";
import { startServer } from "../support/server.js";
import { stage } from "../support/stage.js";
import { until } from "../support/until.js";

/** Each with the message that it must get. The key is the id of the panel that receives it. */
const FAULTS = {
  failing: [status(500), /HTTP 500/],
  login: [html("<h1>Sign in</h1>"), /web page/],
  truncated: [raw('{"value": [1, 2'), /cut off/],
  endless: [endless(), /No reply within/],
  unreachable: [droppedConnection(), /Cannot reach/],
  prose: [raw("all is well", { type: "text/plain" }), /not JSON/],
  huge: [raw("[", { headers: { "Content-Length": 33 * 2 ** 20 } }), /larger than/],
  reshaped: [json({ other: 1 }), /matches nothing/],
};

/** Serves a panel for each fault beside a healthy one. */
function stageFaults(t) {
  const panels = ["orders", ...Object.keys(FAULTS)].map((id) => stat(id));
  const sources = { api: { type: "json", url: "/api", timeout: "2s" } };
  return stage(t, config({ panels }, { sources }));
}

function breakAll(site) {
  for (const [id, [reply]] of Object.entries(FAULTS)) site.answer(id, reply);
}

test("each bad reply gets its own message, in followers too, and spares the other panels", async (t) => {
  const site = await stageFaults(t);
  breakAll(site);

  const [, follower] = await site.openTabs(2);

  for (const [id, [, message]] of Object.entries(FAULTS)) {
    await follower.panel(id).shows({ state: id === "reshaped" ? "empty" : "error", message });
  }
  await follower.panel("orders").keepsUpdating();
});

test("through each bad reply the last good data stays, marked stale, until it recovers", async (t) => {
  const site = await stageFaults(t);
  const ids = Object.keys(FAULTS);
  for (const id of ids) site.answer(id, json({ value: 42 }));
  const [, follower] = await site.openTabs(2);
  for (const id of ids) await follower.panel(id).shows({ state: "fresh" });

  breakAll(site);
  for (const [id, [, message]] of Object.entries(FAULTS)) {
    await follower.panel(id).shows({ state: "stale", value: 42, message, age: /\d/ });
  }

  for (const id of ids) site.answer(id, json({ value: 43 }));
  for (const id of ids)
    await follower.panel(id).shows({ state: "fresh", value: 43, message: undefined });
});

test("a reply of unknown length is refused once it passes the limit", async (t) => {
  const site = await stage(t);
  site.answer("orders", (response) => response.write(" ".repeat(33 * 2 ** 20)));

  const tab = await site.openTab();

  await tab.panel("orders").shows({ state: "error", message: /larger than/ });
});

test("a CORS refusal is named, and the panel recovers when the API allows the origin", async (t) => {
  const api = await startServer();
  t.after(() => api.close());
  api.route("/orders", counter());
  const site = await stage(t, config({}, { sources: { api: { type: "json", url: api.origin } } }));

  const panel = (await site.openTab()).panel("orders");
  await panel.shows({ state: "error", message: /CORS/ });

  api.headers = { "Access-Control-Allow-Origin": site.server.origin };
  await panel.shows({ state: "fresh" });
});

test("failures back off, with no takeover, and a success restores the interval", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2);

  site.answer("orders", status(500));
  const failures = await site.nextPolls(4);
  site.answer("orders", counter());

  assert.ok(gaps(failures).at(-1) > 2 * INTERVAL_MS, `gaps of ${gaps(failures)} ms`);
  await follower.panel("orders").keepsUpdating();
  assert.deepEqual(senders(site.polls()), [leader.name]);
});

test("slow paths leave connections for a quick one and for an action", async (t) => {
  const slow = [1, 2, 3, 4, 5, 6].map((n) => stat(`a${n}`));
  const sources = { api: { type: "json", url: "/api", timeout: "5m" } };
  const site = await stage(t, config({ panels: [...slow, stat("orders")], actions: [action("act")] }, { sources }));
  for (const { id } of slow) site.answer(id, held());
  const tab = await site.openTab();

  await tab.panel("orders").keepsUpdating();
  site.answer("act", held());
  await tab.click('[data-action="act"]');
  await until(() => site.polls("act").length > 0);
  await tab.panel("orders").keepsUpdating();
});

test("Retry-After is honoured, also by the next leader", async (t) => {
  const site = await stage(t);
  const [leader, follower] = await site.openWindows(2);
  site.answer("orders", status(429, { "Retry-After": "3" }));
  const [refused] = await site.nextPolls();
  site.answer("orders", counter());
  await follower.panel("orders").shows({ message: /429/ });

  await leader.close();

  await follower.panel("orders").shows({ state: "fresh" });
  const [wait] = gaps(site.polls().slice(refused.nth - 1));
  assert.ok(wait >= 2900, `the next request came after ${wait} ms`);
});

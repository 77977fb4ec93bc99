import assert from "node:assert/strict";
import { test } from "node:test";
import { config, stat } from "../support/configs.js";
import { html, json, raw, status } from "../support/replies.js";
import { stage } from "../support/stage.js";

test("a config that cannot be used names the file, the place and the cause", async (t) => {
  const site = await stage(t);
  const tab = await site.openTab();
  await tab.panel("orders").shows({ state: "fresh" });

  for (const [reply, message] of [
    [raw('{\n  "version": 1,\n}'), /dashboard\.json.*line 3.*trailing comma/],
    [status(404), /dashboard\.json.*404/],
    [html("<h1>Not here</h1>"), /dashboard\.json.*web page/],
    [json(config({}, { version: 2 })), /dashboard\.json.*version 2/],
    [json(config({ refresh: "soon" })), /dashboard\.json.*dashboards\[0\]\.refresh.*"soon"/],
    [
      json(config({}, { presence: { expire_after: "10s" } })),
      /presence.*expire_after must be longer/,
    ],
  ]) {
    site.server.route("/dashboard.json", reply);
    await tab.reload();
    await tab.shows("[data-config-error]", message);
  }
});

test("a config that could not be loaded is tried again, with nobody there", async (t) => {
  const site = await stage(t);
  site.server.route("/dashboard.json", status(502));
  const tab = await site.openTab();
  await tab.shows("[data-config-error]", /502/);

  site.server.configure(config());

  await tab.panel("orders").shows({ state: "fresh" });
});

test("a faulty panel is reported, and the others work", async (t) => {
  const panels = [
    stat("orders"),
    stat("typo", { query: { source: "apl" } }),
    stat("map", { type: "geomap" }),
  ];
  const site = await stage(t, config({ panels }));

  const tab = await site.openTab();

  await tab.shows("[data-config-error]", /panels\[1\]\.query\.source.*unknown source "apl".*"api"/);
  await tab.panel("typo").shows({ state: "error" });
  await tab.panel("map").shows({ state: "unsupported", message: /geomap/ });
  await tab.panel("orders").keepsUpdating();
  assert.equal(site.polls("typo").length + site.polls("map").length, 0);
});

test("a repeated key gets a warning, and the dashboard runs", async (t) => {
  const site = await stage(t, JSON.stringify(config()).replace('"sources":', '"sources":{},$&'));
  const tab = await site.openTab();

  await tab.shows("[data-config-warning]", /sources: this key is repeated/);
  await tab.panel("orders").shows({ state: "fresh" });
});

test("an unknown key gets a warning with the nearest known one", async (t) => {
  const site = await stage(t, config({ stale_tmie: "1s" }));

  const tab = await site.openTab();

  await tab.shows("[data-config-warning]", /"stale_tmie".*"stale_time"/);
  await tab.panel("orders").shows({ state: "fresh" });
  await tab.showsCount("[data-config-error]", 0);
});

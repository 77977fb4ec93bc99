import assert from "node:assert/strict";
import { test } from "node:test";
import { action, submitForm } from "../support/actions.js";
import { config, panel, RARELY } from "../support/configs.js";
import { json, raw } from "../support/replies.js";
import { stage } from "../support/stage.js";

const wide = (keys) => panel("table", "jobs", { position: { w: 24, h: 14 }, ...keys });
const inTable = (selector) => `[data-panel="jobs"] ${selector}`;

test("a long table is searched, filtered and paged, and its footer follows", async (t) => {
  const jobs = Array.from({ length: 20_000 }, (_, n) => ({ name: `job-${n}`, state: n % 4 ? "done" : "Failed", runs: n }));
  const site = await stage(t, config({ ...RARELY, panels: [wide({ overrides: [{ name: "runs", footer: "sum" }] })] }));
  site.answer("jobs", json(jobs));
  const tab = await site.openTab();
  const table = tab.panel("jobs");
  const startsWith = (name) => table.shows({ rows: (rows) => rows[0]?.[0] === name });

  await table.shows({ rows: { length: 100 } });
  await tab.click(inTable("[data-next]"));
  await startsWith("job-100");

  await tab.page.type(inTable("[data-search]"), "failed JOB-1999");
  await table.shows({ rows: [["job-19992", "Failed", "19992"], ["job-19996", "Failed", "19996"]] });
  await tab.shows(inTable("[data-found]"), "2 of 20000 rows");
  await tab.shows(inTable("tfoot"), "Sum 39988");

  await tab.click(inTable('[data-do="filter"]'));
  await tab.page.type(inTable('[data-filter="runs"]'), ">19992");
  await table.shows({ rows: [["job-19996", "Failed", "19996"]] });

  site.answer("jobs", json([...jobs, { name: "job-19999x", state: "failed", runs: 30_000 }]));
  await tab.click("[data-refresh]");
  await table.shows({ rows: { length: 2 } });
  await table.sortBy("runs");
  await table.sortBy("runs");
  await startsWith("job-19999x");
});

test("objects and lists open within their cell, as text", async (t) => {
  const site = await stage(t, config({ ...RARELY, panels: [wide()] }));
  site.answer("jobs", json([{ tags: ["a", "b"], owner: { name: "<b>Ada</b>", teams: [{ id: 7 }] }, note: "", next: null }]));
  const tab = await site.openTab();
  await tab.panel("jobs").shows({ rows: [["a, b", "name: <b>Ada</b>, teams: 1 item", "", "–"]] });

  await tab.click(inTable("td:nth-child(2) summary"));
  await tab.click(inTable("dd summary"));
  await tab.click(inTable("dd dd summary"));

  await tab.shows(inTable("dd dd dl"), "id7");
  assert.deepEqual(await tab.texts(inTable("td b")), []);
});

test("a row's action and links are filled from its fields, and a refresh leaves an open form alone", async (t) => {
  const body = { id: "{{id}}", owner: "{{owner.name}}", why: "{{why}}" };
  const retry = action("retry", { path: "retry/{{name}}", body, confirm: "Retry {{name}}?", fields: [{ id: "why" }] });
  const links = [{ title: "Log", url: "/logs/{{name}}" }, { title: "Page", url: "{{page}}" }];
  const site = await stage(t, config({ panels: [wide({ row_actions: [retry], row_links: links })] }));
  const first = '{"id": 1234567890123456789, "name": "a/$b", "owner": {"name": "Ada"}, "page": "https://ci.test/a?b=1"}';
  site.answer("jobs", raw(`[${first}, {"name": "bare", "page": "javascript:alert(1)"}]`));
  site.answer("retry/*", json({}));
  const [, tab] = await site.openWindows(2);
  await tab.panel("jobs").shows({ rows: { length: 2 } });

  const addresses = await tab.page.$$eval(inTable("tbody a"), (links) => links.map((link) => link.getAttribute("href")));
  assert.deepEqual(addresses, ["/logs/a%2F%24b", "https://ci.test/a?b=1", "/logs/bare", "javascript%3Aalert%281%29"]);
  await tab.shows(inTable('tr:nth-child(2) [data-action="retry"]:disabled[title="This row has no id."]'));

  await tab.press(inTable('[data-action="retry"]'));
  await tab.shows("dialog[open] p", "Retry a/$b?");
  site.answer("jobs", json([{ id: 2, name: "other", owner: { name: "Bo" } }]));
  await tab.panel("jobs").shows({ rows: { length: 1 } });
  const sent = site.nextPolls(1, "retry/a%2F%24b");
  await submitForm(tab, { why: "flaky" });

  assert.equal((await sent)[0].body, '{"id":1234567890123456789,"owner":"Ada","why":"flaky"}');
  await tab.reports({ outbox: { pending: 0, failed: 0 } });
  assert.equal(site.polls("retry/a%2F%24b").length, 1);
});

// The config and replies as editors, Windows and other people's servers write them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { config, panel, RARELY, stat } from "../support/configs.js";
import { json, raw } from "../support/replies.js";
import { stage } from "../support/stage.js";

const TITLE = "Café 東京 הזמנות 🛒";
const pretty = (value) => JSON.stringify(value, null, "\t");
const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

const SAVES = {
  "a BOM and CRLF": (value) => `\uFEFF${pretty(value).replaceAll("\n", "\r\n")}\r\n`,
  "escapes for all but ASCII": (value) => pretty(value).replace(/[\x80-\uFFFF]/g, escape),
};

for (const [form, save] of Object.entries(SAVES)) {
  test(`a config and a reply with ${form} keep their accents and scripts`, async (t) => {
    const panels = [stat("größe", { title: TITLE, query: { path: "data", select: "$['größe']" } })];
    const site = await stage(t, save(config({ ...RARELY, id: "東京", panels })));
    site.answer("data", raw(save({ größe: TITLE }), { type: "text/plain" }));

    const tab = await site.openTab({ at: "d/東京" });

    await tab.panel("größe").shows({ state: "fresh", text: TITLE });
    assert.deepEqual(await tab.texts("[data-panel] h3"), [TITLE]);
    await tab.showsCount("[data-config-error], [data-config-warning]", 0);
  });
}

test("a config in another encoding is named as such", async (t) => {
  const text = pretty(config({ title: "Café" }));
  const site = await stage(t);
  const tab = await site.openTab();

  for (const bytes of [Buffer.from(`\uFEFF${text}`, "utf16le"), Buffer.from(text, "latin1")]) {
    site.server.route("/dashboard.json", raw(bytes));
    await tab.reload();
    await tab.shows("[data-config-error], [data-config-warning]", /not UTF-8/);
  }
});

test("a number may be spelled in any way that leaves no doubt, and is text otherwise", async (t) => {
  const site = await stage(t, config({ ...RARELY, panels: [panel("table", "data", { decimals: 1 })] }));
  const spellings = ["12.50", "1.25E1", " 12.5 ", "+12.5", "12,5", "1,250"];
  site.answer("data", json(spellings.map((amount) => ({ amount }))));

  const tab = await site.openTab();

  await tab.panel("data").shows({ rows: [...Array(4).fill(["12.5"]), ["12,5"], ["1,250"]] });
});

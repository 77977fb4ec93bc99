// JSON as editors and servers on Windows write it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { RARELY, config, panel, stat } from "../support/configs.js";
import { raw } from "../support/replies.js";
import { stage } from "../support/stage.js";

const DASHBOARDS = config({
  ...RARELY,
  panels: [
    stat("open", { title: "Commandes reçues", query: { path: "orders", select: "$.open" } }),
    panel("table", "cities", { title: "都市", query: { path: "orders", select: "$.cities" } }),
  ],
});
const REPLY = {
  open: 42,
  cities: [
    { city: "Zürich", orders: 30 },
    { city: "東京", orders: 12 },
  ],
};

const clean = (value) => JSON.stringify(value, null, 2);
const withBomAndCrlf = (value) => `\uFEFF${clean(value).replaceAll("\n", "\r\n")}\r\n`;

async function shownWhenSaved(t, save) {
  const site = await stage(t, save(DASHBOARDS));
  site.answer("orders", raw(save(REPLY)));
  const tab = await site.openTab();
  return {
    value: (await tab.panel("open").shows({ state: "fresh" })).value,
    rows: (await tab.panel("cities").shows({ state: "fresh" })).rows,
    titles: await tab.texts("[data-panel] :is(h2, h3)"),
    faults: await tab.texts("[data-config-error], [data-config-warning]"),
  };
}

for (const [name, save] of Object.entries({ "clean files": clean, "a BOM and CRLF": withBomAndCrlf })) {
  test(`the config and a reply read the same with ${name}`, async (t) => {
    assert.deepEqual(await shownWhenSaved(t, save), {
      value: 42,
      rows: [
        ["Zürich", "30"],
        ["東京", "12"],
      ],
      titles: ["Commandes reçues", "都市"],
      faults: [],
    });
  });
}

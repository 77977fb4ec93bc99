// Steps in the editor. A field is named by the end of its JSON Pointer, such as `/title`.

import { json } from "./replies.js";
import { until, untilMatches } from "./until.js";

export const SHOP = {
  open_orders: 12,
  revenue: 1530.5,
  orders: [
    { id: "A-1", amount: 10.5, state: "open" },
    { id: "A-2", amount: 20, state: "paid" },
  ],
};

export const withShop = (site) => (site.answer("shop", json(SHOP)), site);

/** Wide enough for the grid and the forms side by side. */
export const onDesk = (tab) => tab.page.setViewport({ width: 1400, height: 900 });

export const doing = (name) => `[data-do="${name}"]`;
export const field = (end) => `.drawer [name$="${end}"]`;
export const handle = (id) => `[data-slot="${id}"] ${doing("move")}`;

export async function startEditing(tab) {
  await tab.click(doing("edit"));
  await tab.shows(".drawer");
}

export const openForm = (tab, name) => tab.click(`.drawer [data-form="${name}"]`);

export async function save(tab) {
  await tab.click(doing("save"));
  await tab.shows(doing("edit"));
}

/** What is selected, as its JSON form has it. */
export async function writtenIn(tab) {
  await openForm(tab, "json");
  return JSON.parse(await until(() => tab.page.$eval('.drawer [name="json"]', ({ value }) => value)));
}

/** Waits until a panel's place in the editor is `[x, y, w, h]`. */
export function liesAt(tab, id, expected) {
  const read = ({ style }) => ["x", "y", "w", "h"].map((key, index) => style.getPropertyValue(`--${key}`) - (index < 2 ? 1 : 0));
  return untilMatches(() => tab.page.$eval(`[data-slot="${id}"]`, read), expected, { what: `the place of ${id}` });
}

/** Drags from the middle of an element by so many cells, or onto another element. */
export async function drag(tab, selector, to, steps = 4) {
  const boxOf = async (selector) => (await tab.page.waitForSelector(selector)).boundingBox();
  const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const [x, y] = middle(await boxOf(selector));
  const cell = await tab.page.$eval(".canvas .grid", (grid) => [grid.clientWidth / 24, parseFloat(getComputedStyle(grid).gridAutoRows)]);
  const target = typeof to === "string" ? middle(await boxOf(to)) : [x + to[0] * cell[0], y + to[1] * cell[1]];
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down();
  await tab.page.mouse.move(...target, { steps });
  await tab.page.mouse.up();
}

export async function pressWith(tab, modifier, key) {
  await tab.page.keyboard.down(modifier);
  await tab.page.keyboard.press(key);
  await tab.page.keyboard.up(modifier);
}

/** Waits until the unsaved work that has `text` in it is in storage. */
export function untilDraftHas(tab, text) {
  const isStored = async (text) => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open("lookout:/"));
    const all = await settled(database.transaction("records").objectStore("records").getAll());
    database.close();
    return all.some((body) => body.includes('"opened"') && body.includes(text));
  };
  return until(() => tab.evaluate(isStored, text));
}

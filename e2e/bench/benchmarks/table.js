import { setTimeout as sleep } from "node:timers/promises";
import { html, json } from "../../support/replies.js";
import { seeded } from "../../support/seeded.js";
import { until } from "../../support/until.js";
import { withCharts } from "../charts.js";
import { percentile } from "../figures.js";

const [ROWS, PAGE] = [50_000, 100];
const LONG = { timeout: 40_000 };

const lookout = {
  name: "Lookout",
  install(server) {
    const overrides = [{ name: "amount", unit: "currencyEUR", footer: "sum" }];
    const panel = { id: "orders", type: "table", query: { source: "api", path: "orders" }, position: { w: 24, h: 20 }, overrides };
    server.configure({
      version: 1,
      sources: { api: { type: "json", url: "/api" } },
      dashboards: [{ id: "orders", refresh: "1h", panels: [panel] }],
    });
    return server.url;
  },
};

const barePage = {
  name: "Bare page",
  install(server) {
    server.route("/bare", html(`<input type="search"><table></table><script>(${bareTable})(${PAGE})</script>`));
    return `${server.origin}/bare`;
  },
};

export function table({ trials }) {
  const runs = new Map();
  const longest = (title, figure) => ({
    title,
    target: "≤ 100 ms",
    meets: ({ ms }) => ms <= 100,
    async measure(contender) {
      if (!runs.has(contender)) runs.set(contender, allTrials(contender, trials));
      const ms = percentile((await runs.get(contender)).map((run) => run[figure]), 50);
      return { ms, text: `${ms.toFixed(0)} ms` };
    },
  });
  return {
    title: "A long table",
    method:
      `${ROWS.toLocaleString("en")} orders of eight fields, ${PAGE} to a page. The figure is the longest task on the main thread ` +
      `from a click on a heading, or from the first key of a search, until the page is still; the median of ${trials} new ` +
      "browsers. The bare page sorts and filters an array, and writes plain cells.",
    columns: [lookout, barePage],
    rows: [longest("Sorting by a number", "number"), longest("Sorting by a text", "text"), longest("Searching", "search")],
  };
}

async function allTrials(contender, trials) {
  const results = [];
  while (results.length < trials) results.push(await trial(contender));
  return results;
}

function trial(contender) {
  return withCharts(contender, {}, async (server, open) => {
    server.route("/api/orders", json(orders()));
    const tab = await open();
    const firstRow = () => tab.evaluate(() => document.querySelector("tbody tr")?.textContent);
    await until(firstRow, LONG);
    const longestTask = async (act) => {
      await sleep(1000);
      const before = await firstRow();
      await tab.page.tracing.start({ categories: ["disabled-by-default-devtools.timeline", "devtools.timeline"] });
      await act();
      await until(async () => (await firstRow()) !== before, LONG);
      await sleep(1500);
      const { traceEvents } = JSON.parse(Buffer.from(await tab.page.tracing.stop()).toString());
      const { pid, tid } = traceEvents.find(({ name }) => name === "EventDispatch");
      const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.pid === pid && event.tid === tid);
      return Math.max(...tasks.map(({ dur = 0 }) => dur)) / 1000;
    };
    const click = async (heading) => {
      const button = await tab.page.$(`th button::-p-text(${heading})`);
      return longestTask(() => button.click());
    };
    return {
      number: await click("amount"),
      text: await click("customer"),
      search: await longestTask(() => tab.page.type('input[type="search"]', "oslo 77", { delay: 120 })),
    };
  });
}

function orders() {
  const { pick } = seeded(1);
  const digits = (count) => Array.from({ length: count }, () => pick([..."0123456789"])).join("");
  return Array.from({ length: ROWS }, (_, n) => ({
    id: `A-${n}`,
    customer: `Customer ${digits(6)}`,
    city: pick(["Oslo", "Zürich", "São Paulo", "Nairobi", "Osaka"]),
    state: pick(["open", "paid", "shipped", "failed"]),
    amount: Number(digits(5)) / 100,
    items: Number(digits(1)),
    express: pick([true, false]),
    placed: new Date(1_767_225_600_000 + Number(digits(9))).toISOString(),
  }));
}

async function bareTable(page) {
  const [search, table] = document.querySelectorAll("input, table");
  const rows = await (await fetch("/api/orders")).json();
  const [head, body] = [table.createTHead().insertRow(), table.createTBody()];
  const draw = () => {
    const words = search.value.toLowerCase().split(" ");
    const has = (text) => words.every((word) => text.includes(word));
    const found = search.value ? rows.filter((row) => has(Object.values(row).join("\n").toLowerCase())) : rows;
    body.replaceChildren();
    for (const row of found.slice(0, page)) {
      const line = body.insertRow();
      for (const cell of Object.values(row)) line.insertCell().textContent = cell;
    }
  };
  for (const field of Object.keys(rows[0])) {
    const button = head.appendChild(document.createElement("th")).appendChild(document.createElement("button"));
    button.textContent = field;
    button.onclick = () => draw(rows.sort((a, b) => (a[field] > b[field]) - (a[field] < b[field])));
  }
  search.oninput = draw;
  draw();
}

// The examples of yew-leader, as they are built outside the checkout.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { json, raw } from "./replies.js";
import { exampleSite } from "./server.js";
import { stage } from "./stage.js";

const STRICT = { "Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; img-src 'self'" };

/** Notes in `window.violations` whatever the policy refuses. */
const noteViolations = (tab) =>
  tab.page.evaluateOnNewDocument(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
  });

/** Under a strict Content-Security-Policy. `open(count)` gives a leader and then its followers. */
export async function stageExample(t, name) {
  const site = await stage(t, null, { root: exampleSite(name), headers: STRICT });
  async function open(count, how = "openWindow") {
    const tabs = [];
    while (tabs.length < count) {
      tabs.push(await site[how]({ prepare: [noteViolations] }));
      await tabs.at(-1).shows("p", tabs.length === 1 ? /is the leader/ : /is the follower/);
    }
    return tabs;
  }
  return { site, open };
}

/** With a server that has five orders, in pages of two. */
export async function stageShop(t) {
  const { site, open } = await stageExample(t, "shop-from-git");
  const states = new Map();
  const idIn = ({ path }) => Number(path.split("/").at(-1));
  const order = (to, request) => json({ id: idIn(request), state: states.get(idIn(request)) ?? "open", customer: idIn(request) + 10 })(to);
  site.answer("me", json({ name: "Ada" }));
  site.answer("order/*", order);
  site.answer("customers/*", (to, request) => json({ name: `Customer ${idIn(request)}` })(to));
  site.answer("orders", (to, { parameters }) => {
    const first = Number(parameters.from);
    json(first < 5 ? { ids: [first, first + 1], next: first + 2 } : { ids: [first], next: null })(to);
  });
  async function deploy(release) {
    const page = await readFile(join(site.server.root, "index.html"), "utf8");
    site.server.route("/", raw(page.replace("<body>", `<meta name="release" content="${release}"><body>`), { type: "text/html" }));
  }
  return { site, open, states, order, deploy };
}

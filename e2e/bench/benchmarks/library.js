import { json } from "../../support/replies.js";
import { exampleSite } from "../../support/server.js";
import { onStage } from "../stage.js";
import { weightOfVisit } from "../weight.js";

function example(name, site, selector) {
  function install(server) {
    server.root = exampleSite(site);
    server.route("/api/orders", json({ value: 1 }));
    return server.url;
  }
  return { name, selector, install };
}

export function library() {
  return {
    title: "The library's weight",
    method:
      "Every file that a first visit to `examples/counter.rs` asks for, gzipped. It is built outside the checkout " +
      "from `cargo package`, with Lookout's release profile and `wasm-opt -Oz`.",
    columns: [example("The example", "counter-from-package", "output"), example("An empty Yew app", "empty-yew", "[data-value]")],
    rows: [
      {
        title: "Gzipped",
        target: "150 KB or less",
        meets: ({ kilobytes }) => kilobytes <= 150,
        measure: (app) => onStage(app, {}, (stage) => weigh(stage, app.selector)),
      },
    ],
  };
}

async function weigh({ browser, server, url }, selector) {
  const tab = await browser.openTab(url);
  await tab.page.waitForSelector(selector);
  return weightOfVisit(server);
}

import { json } from "../../support/replies.js";
import { exampleSite } from "../../support/server.js";
import { onStage } from "../stage.js";
import { weightOfUse, weightOfVisit } from "../weight.js";

function example(name, site, selector, weigh = weightOfVisit) {
  function install(server) {
    server.root = exampleSite(site);
    server.route("/api/orders", json({ value: 1 }));
    return server.url;
  }
  return { name, install, weigh: (stage) => weigh(stage, (tab) => tab.page.waitForSelector(selector)) };
}

export function library() {
  return {
    title: "The library's weight",
    method:
      "Every file that a first visit to `examples/counter.rs` asks for, gzipped. It is built outside the checkout " +
      "from `cargo package`, with Lookout's release profile and `wasm-opt -Oz`.",
    columns: [
      example("The example", "counter-from-package", "output"),
      example("The example, less each function that did not run", "counter-from-package", "output", weightOfUse),
      example("An empty Yew app", "empty-yew", "[data-value]"),
    ],
    rows: [
      {
        title: "Gzipped",
        target: "150 KB or less",
        meets: ({ kilobytes }) => kilobytes <= 150,
        measure: (app) => onStage(app, {}, app.weigh),
      },
    ],
  };
}

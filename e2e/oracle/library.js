// Loads Grafana's libraries under Node. They expect a page, and the rest of Grafana around them.

import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { JSDOM } from "jsdom";

/** What only draws. Anything may be read from it, called or constructed. */
const INTERFACE = /^(@grafana\/(ui|runtime|e2e-selectors|schema\/dist|plugin-compat)|react-router|react-select|react-grid|@floating-ui|@emotion)/;
const ANYTHING = `
  const get = (_, key) => (key === Symbol.toPrimitive ? () => "" : any);
  const any = new Proxy(function () {}, { get, apply: () => any, getPrototypeOf: () => any });
  module.exports = any;`;

function withoutInterface({ onResolve, onLoad }) {
  onResolve({ filter: INTERFACE }, ({ path }) => ({ path, namespace: "interface" }));
  onLoad({ filter: /./, namespace: "interface" }, () => ({ contents: ANYTHING }));
}

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, "entry.js")],
  plugins: [{ name: "without-interface", setup: withoutInterface }],
  mainFields: ["module", "main"],
  platform: "node",
  bundle: true,
  write: false,
});

const { window } = new JSDOM("", { url: "http://localhost/" });
Object.assign(globalThis, { window, document: window.document, localStorage: window.localStorage, IntersectionObserver: class {} });
globalThis.navigator ??= window.navigator;
process.env.TZ = "UTC";

const module = {};
new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));

export const { data } = module.exports;
export const scenes = module.exports;

// Trunk's last step. It adds the parts that load on demand, and minifies the scripts, since Trunk's own
// minifier cannot parse wasm-bindgen's output.
//
// LOOKOUT_SPLIT names a module that was built with the feature `split`. Its parts are then cut out of it,
// which takes wasm-split-cli, wasm-bindgen and wasm-opt. Otherwise they stay in the main module.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { buildSync, transformSync } from "esbuild";

const SITE = process.env.TRUNK_STAGING_DIR;
const run = promisify(execFile);
const staged = (pattern) => readdirSync(SITE, { recursive: true }).filter((name) => pattern.test(name)).map((name) => join(SITE, name));
const rewrite = (file, change) => writeFileSync(file, change(readFileSync(file, "utf8")));
const bundle = (entry, options) => buildSync({ entryPoints: [entry], bundle: true, format: "esm", minify: true, write: false, ...options }).outputFiles[0].text;

const hashOf = (...contents) => contents.reduce((hash, content) => hash.update(content), createHash("sha256")).digest("hex").slice(0, 16);

/** Returns its address. */
function addPart(name, extension, content) {
  const path = `parts/${name}-${hashOf(content)}.${extension}`;
  mkdirSync(join(SITE, "parts"), { recursive: true });
  writeFileSync(join(SITE, path), content);
  return `./${path}`;
}

/** Runs in the page. A request that stalls must fail, or it is never tried again. */
function download(url) {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(30_000);
    // WebKit goes on waiting for the body of a request that is aborted.
    signal.addEventListener("abort", reject);
    fetch(url, { signal }).then((reply) => reply.arrayBuffer()).then(resolve, reject);
  });
}

/** The code that gives a module as a response. Dozens of chunks are too small to be worth a request. */
function loaderOf(name, bytes) {
  const address = () => addPart(name.replace(/^split_|\.wasm$/g, ""), "wasm", bytes);
  const body = bytes.length < 1000 ? `Promise.resolve(Uint8Array.of(${bytes.join()}))` : `download(new URL("${address()}", import.meta.url))`;
  // Not every host knows the type, and browsers insist on it.
  return `${body}.then((body) => new Response(body, { headers: { "Content-Type": "application/wasm" } }))`;
}

async function split(module, folder) {
  const at = (name) => join(folder, name);
  const parameters = readFileSync("index.html", "utf8").match(/data-wasm-opt-params="(.*?)"/)[1].split(" ");
  const optimise = (from, to) => run("wasm-opt", [from, "--output", to, "-Oz", ...parameters]);
  await run("wasm-split-cli", [module, folder, "--out-name", "lookout"]);
  await run("wasm-bindgen", [at("lookout.wasm"), "--target=web", "--keep-lld-exports", "--no-demangle", "--no-typescript", `--out-dir=${folder}`]);
  // A chunk holds what several parts share.
  const parts = readdirSync(folder).filter((name) => /^(split|chunk)_.*\.wasm$/.test(name));
  await Promise.all([optimise(at("lookout_bg.wasm"), staged(/_bg\.wasm$/)[0]), ...parts.map((name) => optimise(at(name), at(name)))]);
  const withPart = (loader, name) => loader.replace(`fetch(new URL("./${name}", import.meta.url))`, loaderOf(name, readFileSync(at(name))));
  rewrite(at("__wasm_split.js"), (loader) => `${parts.reduce(withPart, loader)}\n${download}`);
  // wasm-bindgen lists the loader among the imports once for each part.
  const options = { external: ["./snippets/*"], logOverride: { "duplicate-object-key": "silent" } };
  writeFileSync(staged(/^lookout-\w+\.js$/)[0], bundle(at("lookout.js"), options));
}

/** Browsers keep a hashed file for good, and Trunk has hashed these before they were changed here. */
function hashAgain(files, parts) {
  const hash = hashOf(parts.join(), ...files.toSorted().map((file) => readFileSync(file)));
  for (const name of files.map((file) => basename(file))) {
    const renamed = name.replace(/-[0-9a-f]+(?=(_bg)?\.\w+$)/, `-${hash}`);
    renameSync(join(SITE, name), join(SITE, renamed));
    rewrite(join(SITE, "index.html"), (page) => page.replaceAll(name, renamed));
  }
}

if (process.env.LOOKOUT_SPLIT) {
  const folder = mkdtempSync(join(tmpdir(), "lookout-split-"));
  await split(resolve(process.env.LOOKOUT_SPLIT), folder).finally(() => rmSync(folder, { recursive: true }));
}
for (const script of staged(/^(boot-.*|offline|lookout-.*|snippets.*)\.js$/)) {
  rewrite(script, (code) => transformSync(code, { minify: true }).code);
}
// Lookout writes all numbers itself. uPlot's formatter is slow to make, and throws where the locale is "C", as on a bare kiosk.
rewrite(staged(/^uPlot.*\.js$/)[0], (code) => code.replace(/new Intl\.NumberFormat\([^)]*\)/, "{ format: String }"));
const [promql, worker] = ["promql", "worker"].map((name) => addPart(name, "js", bundle(`static/${name}.js`)));
const parts = readdirSync(join(SITE, "parts")).map((name) => `./parts/${name}`);
rewrite(join(SITE, "index.html"), (page) => page.replace('<meta name="build"', `$& data-promql="${promql}" data-worker="${worker}" data-parts="${parts}"`));
hashAgain(staged(/^(boot|lookout|uPlot)[^/]*\.(js|wasm)$/), parts);

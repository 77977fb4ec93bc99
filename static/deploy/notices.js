// Prints the licence notices of everything that the built app holds.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const REPOSITORY = join(import.meta.dirname, "../..");
const TARGET = "wasm32-unknown-unknown";

const cargo = (line) => execFileSync("cargo", line.split(" "), { cwd: REPOSITORY, encoding: "utf8", maxBuffer: 1 << 26 });
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function crates() {
  const tree = cargo(`tree -p lookout --features split --target ${TARGET} --edges normal,no-proc-macro --prefix none`);
  const bundled = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return JSON.parse(cargo(`metadata --features split --format-version 1 --filter-platform ${TARGET}`))
    .packages.filter(({ name, version, source }) => source && bundled.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function scripts() {
  const { packages } = JSON.parse(readFileSync(join(REPOSITORY, "package-lock.json"), "utf8"));
  const folders = Object.entries(packages).filter(([path, { dev }]) => path && !dev).map(([path]) => join(REPOSITORY, path));
  return folders.map((folder) => ({ ...manifestIn(folder), folder }));
}

function textsOf({ folder, authors = [], repository }) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name));
  const texts = files.map(({ name }) => readFileSync(join(folder, name), "utf8").trim());
  return texts.length > 0 ? texts : [`The package holds no licence file. It is by ${authors.join(", ") || "its contributors"}: ${repository}`];
}

const holders = new Map();
for (const part of [...crates(), ...scripts()]) {
  for (const text of textsOf(part)) holders.set(text, [...(holders.get(text) ?? []), `${part.name} ${part.version} (${part.license})`]);
}
console.log("Lookout bundles the software below, and Rust's standard library (MIT OR Apache-2.0).");
for (const [text, names] of holders) console.log(`\n${"=".repeat(80)}\n${names.join("\n")}\n\n${text}`);

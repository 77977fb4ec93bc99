import { execFile } from "node:child_process";
import { cp, readFile, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { DIST, REPOSITORY } from "./server.js";
import { scratchFolder } from "./stage.js";
import { untilMatches } from "./until.js";
import { IS_WEBKIT } from "./webkit.js";

const NEXT_BUILD_ID = "0123456789abcdef";

async function copyOfBuild() {
  const root = await scratchFolder();
  await cp(DIST, root, { recursive: true });
  return root;
}

/** A copy of the build under another id, which is the hash in the names of its files. */
export async function anotherBuild() {
  const root = await copyOfBuild();
  const names = await readdir(root);
  const [, id] = names.join().match(/lookout-(\w+)_bg\.wasm/);
  for (const name of names.filter((name) => name.includes(id))) {
    await rename(join(root, name), join(root, name.replace(id, NEXT_BUILD_ID)));
  }
  const index = join(root, "index.html");
  await writeFile(index, (await readFile(index, "utf8")).replaceAll(id, NEXT_BUILD_ID));
  return root;
}

/** A copy of the build in which only Trunk's last step has had something else to do: there is one more part. */
export async function buildWithAnotherPart() {
  const root = await copyOfBuild();
  await writeFile(join(root, `parts/another-${NEXT_BUILD_ID}.js`), "");
  await promisify(execFile)(process.execPath, ["static/deploy/bundle.js"], { cwd: REPOSITORY, env: { TRUNK_STAGING_DIR: root } });
  return root;
}

export const wasmOf = (tab) => tab.evaluate(() => document.querySelector("[data-wasm]").dataset.wasm);

/** Waits until the build that `tab` runs is the only one kept, and its worker is in charge. */
export async function untilKept(tab) {
  const look = async (wasm) => {
    const { active } = await navigator.serviceWorker.ready;
    const builds = (await caches.keys()).filter((name) => name.startsWith("lookout-build"));
    return { state: active.state, builds: builds.length, hasWasm: Boolean(await caches.match(wasm)) };
  };
  // WebKit may go on calling an active worker "installing".
  const state = IS_WEBKIT ? /^(activated|installing)$/ : "activated";
  await untilMatches(async () => tab.evaluate(look, await wasmOf(tab)), { state, builds: 1, hasWasm: true });
}

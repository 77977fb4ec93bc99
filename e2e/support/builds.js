import { cp, readFile, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DIST } from "./server.js";
import { scratchFolder } from "./stage.js";

const NEXT_BUILD_ID = "0123456789abcdef";

/** A copy of the build under another id, which is the hash in the names of its files. */
export async function anotherBuild() {
  const root = await scratchFolder();
  await cp(DIST, root, { recursive: true });
  const names = await readdir(root);
  const [, id] = names.join().match(/lookout-(\w+)_bg\.wasm/);
  for (const name of names.filter((name) => name.includes(id))) {
    await rename(join(root, name), join(root, name.replace(id, NEXT_BUILD_ID)));
  }
  const index = join(root, "index.html");
  await writeFile(index, (await readFile(index, "utf8")).replaceAll(id, NEXT_BUILD_ID));
  return root;
}

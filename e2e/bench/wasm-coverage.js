// Which functions of a wasm module a page has run. V8 compiles each when it is first called.

import { gzipSync } from "node:zlib";

const CODE_SECTION = 10;

export const tracingCalls = ({ page }) => page.tracing.start({ categories: ["v8.wasm"] });

/** Ends `tracingCalls`, and gives the gzipped bytes of `wasm` that are in functions which never ran. */
export async function unusedBytes({ page }, wasm) {
  const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()));
  const compiled = traceEvents.filter(({ name }) => name === "wasm.CompileLazy");
  if (compiled.length === 0) throw new Error("The trace names no function.");
  const called = new Set(compiled.map(({ args }) => args.func_index));
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function").length;
  const all = functionBodies(wasm);
  const weight = (bodies) => gzipSync(Buffer.concat(bodies)).length;
  return weight(all) - weight(all.filter((_, index) => called.has(imported + index)));
}

function functionBodies(wasm) {
  let at = 8;
  const leb128 = () => (wasm[at] < 128 ? wasm[at++] : wasm[at++] - 128 + 128 * leb128());
  const sized = () => {
    const length = leb128();
    return wasm.subarray(at, (at += length));
  };
  while (wasm[at++] !== CODE_SECTION) sized();
  leb128();
  return Array.from({ length: leb128() }, sized);
}

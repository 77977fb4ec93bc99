/** For the `prepare` option of a new tab. It sets `window.wasmMemory`. */
export function exposeWasmMemory({ page }) {
  return page.evaluateOnNewDocument(() => {
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (...args) => {
      const result = await instantiateStreaming(...args);
      window.wasmMemory ??= result.instance.exports.memory;
      return result;
    };
  });
}

// Starts the app's wasm in a Worker, where it reads one large reply. The page has compiled it already.

addEventListener(
  "message",
  async ({ data: { js, module } }) => {
    const { default: init } = await import(js);
    await init({ module_or_path: module });
  },
  { once: true },
);

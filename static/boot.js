// Starts the app, or says why it cannot start. The file names come from this script's own tag.

const { js = "", wasm } = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;

try {
  const { default: init } = await import(js);
  await init({ module_or_path: wasm });
} catch (error) {
  const message = document.createElement("p");
  message.className = "splash";
  message.setAttribute("role", "alert");
  message.setAttribute("data-boot-error", "");
  message.textContent = `Lookout could not start. Reload the page to try again. (${error})`;
  document.body.replaceChildren(message);
}

// Starts the app, keeps a copy of it for offline use, and says so when it cannot start or has
// crashed.

const KIOSK_RETRY_MS = 10_000;

const { js = "", wasm } = /** @type {HTMLElement} */ (document.querySelector("[data-wasm]")).dataset;
let hasStopped = false;

// Rust cannot unwind here, so an exception that has passed through it leaves it as broken as a panic.
addEventListener("error", ({ error }) => (isPanic(error) || /wasm-function/.test(error?.stack)) && crash());
addEventListener("unhandledrejection", ({ reason }) => isPanic(reason) && crash());

try {
  if (!("uPlot" in window)) throw new Error("The script that draws charts did not load.");
  const { default: init } = await import(js);
  await init({ module_or_path: wasm });
  keepForOffline();
} catch (error) {
  stop("data-boot-error", "Lookout could not start", String(error));
}

/** @param {unknown} thrown */
function isPanic(thrown) {
  return thrown instanceof WebAssembly.RuntimeError;
}

function crash() {
  stop("data-crashed", "Lookout has crashed in this tab", "Other tabs carry on. The browser's console has the cause.");
}

/**
 * @param {string} attribute
 * @param {string} heading
 * @param {string} detail
 */
function stop(attribute, heading, detail) {
  if (hasStopped) return;
  hasStopped = true;
  // The app gives up its lock, its place in the queue and its channel, as if the page were going.
  // It may be further up the stack just now.
  Promise.resolve().then(() => dispatchEvent(new Event("pagehide")));
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  const button = element("button", { className: "button primary", textContent: "Reload" });
  button.addEventListener("click", () => location.reload());
  const message = element("div", { className: "splash", role: "alert" });
  message.toggleAttribute(attribute);
  message.append(element("h1", { textContent: heading }), element("p", { textContent: detail }), button);
  document.body.replaceChildren(element("main"));
  document.body.firstElementChild?.append(message);

  const kiosk = new URLSearchParams(location.hash.split("?")[1]).get("kiosk");
  if (![null, "false", "0"].includes(kiosk)) setInterval(reloadIfServed, KIOSK_RETRY_MS);
}

/** Nothing would bring a kiosk back from the browser's own error page. */
async function reloadIfServed() {
  const page = await fetch(location.href, { cache: "no-store" }).catch(() => undefined);
  if (page?.ok) location.reload();
}

/**
 * @param {string} tag
 * @param {Partial<HTMLElement>} [properties]
 */
function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** The worker's address lists this build's files, so that each build gets a worker of its own. */
async function keepForOffline() {
  const assets = document.querySelectorAll("head > link[href^='./'], head > script[src^='./']");
  const files = [...assets].map((asset) => asset.getAttribute("href") ?? asset.getAttribute("src"));
  const query = new URLSearchParams({ files: [...new Set(files)].join() });
  try {
    await navigator.serviceWorker.register(`offline.js?${query}`);
  } catch {
    // Plain HTTP has no service workers, and a browser may deny them. All else works without.
  }
}

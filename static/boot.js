// Starts the app, keeps a copy of it for offline use, and says so when it cannot start or has
// crashed.

const KIOSK_RETRY_MS = 10_000;
const START_PATIENCE_MS = 15_000;
/** The parameters of a view. Any other on the page's own address belongs to the host. */
const VIEW_PARAMETER = /^(kiosk|rotate|playlist|fit|compare|toggle|from|to|refresh|timezone|viewPanel|var-[^=]+)(=|$)/;

const { js = "", wasm, promql, worker: workerJs = "", parts = "" } = /** @type {HTMLElement} */ (document.querySelector("[data-wasm]")).dataset;
let hasStopped = false;

// Rust cannot unwind here, so an exception that has passed through it leaves it as broken as a panic.
addEventListener("error", ({ error }) => (isPanic(error) || /wasm-function/.test(error?.stack)) && crash());
addEventListener("unhandledrejection", ({ reason }) => isPanic(reason) && crash());

// A browser remembers that an import has failed, unless the next has another fragment.
let failedImports = 0;
Object.assign(window, {
  importPromqlEditor: () => import(`${promql}#${failedImports}`).catch((error) => (failedImports++, Promise.reject(error))),
  startAppWorker,
});

moveKioskIntoHash();

const watchdog = setTimeout(reloadIfKept, START_PATIENCE_MS);
try {
  if (!("uPlot" in window)) throw new Error("The script that draws charts did not load.");
  const { default: init } = await import(js);
  await init({ module_or_path: wasm });
  keepForOffline();
} catch (error) {
  stop("data-boot-error", "Lookout could not start", String(error));
  reloadIfKept();
} finally {
  clearTimeout(watchdog);
}

/**
 * The service worker runs in some tab's process. If that crashes, the files that it was sending fail or never
 * come. One more load gets them from a new worker.
 */
async function reloadIfKept() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    if (load.type !== "reload" && navigator.serviceWorker.controller && (await caches.match(String(wasm)))) location.reload();
  } catch {
    // The browser has no service workers here.
  }
}

/** @param {WebAssembly.Module} module */
function startAppWorker(module) {
  const started = new Worker(workerJs, { type: "module" });
  started.postMessage({ js: new URL(js, location.href).href, module });
  return started;
}

/** @param {string} query Without its first `?`. People add `?kiosk` to one that has parameters. */
function pairsOf(query) {
  return query.replaceAll("?kiosk", "&kiosk").split("&").filter(Boolean);
}

function splitHash() {
  const [path, ...query] = location.hash.split("?");
  return { path: path || "#/", pairs: pairsOf(query.join("?")) };
}

/** The app reads only the hash. Left before it, `?kiosk` would also outlive Escape. */
function moveKioskIntoHash() {
  const typed = pairsOf(location.search.slice(1));
  const nameOf = (/** @type {string} */ pair) => pair.split("=")[0];
  if (!typed.map(nameOf).includes("kiosk")) return;
  const { path, pairs } = splitHash();
  const moved = typed.filter((pair) => VIEW_PARAMETER.test(pair) && !pairs.map(nameOf).includes(nameOf(pair)));
  const address = new URL(location.href);
  address.search = typed.filter((pair) => !VIEW_PARAMETER.test(pair)).join("&");
  address.hash = `${path}?${[...pairs, ...moved].join("&")}`;
  history.replaceState(history.state, "", address);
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

  const kiosk = new URLSearchParams(splitHash().pairs.join("&")).get("kiosk");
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
    const registration = await navigator.serviceWorker.register(`offline.js?${query}`);
    keepParts(registration.installing ?? registration.waiting ?? registration.active);
  } catch {
    // Plain HTTP has no service workers, and a browser may deny them. All else works without.
  }
}

/**
 * The worker keeps each part that passes through it, and has to be told of the others.
 *
 * @param {ServiceWorker | null} worker This build's.
 */
function keepParts(worker) {
  const all = parts.split(",").map((part) => new URL(part, location.href).href);
  const keepAll = () => worker?.postMessage(all);
  addEventListener("appinstalled", keepAll);
  if (matchMedia("(display-mode: standalone)").matches) keepAll();
  if (worker === navigator.serviceWorker.controller) return;
  const observer = new PerformanceObserver((requests) => {
    const loaded = all.filter((part) => requests.getEntries().some(({ name }) => name.startsWith(part)));
    if (loaded.length > 0) worker?.postMessage(loaded);
  });
  observer.observe({ type: "resource", buffered: true });
}

// The service worker. It keeps one whole build, so that the app opens without its host. The page
// always comes from the host while that answers, and so a deploy shows at the next load. Data never
// passes through here.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const PATIENCE_MS = 5000;
const PART_PATIENCE_MS = 30_000;
/** Trunk's hashes have 16 digits, less any leading zeros. */
const HASHED = /-[0-9a-f]{12,16}(_bg)?\.\w+$/;

const PAGE = worker.registration.scope;
const NAMED_BY_PAGE = new URLSearchParams(location.search).get("files")?.split(",") ?? [];
const FILES = NAMED_BY_PAGE.map((file) => new URL(file, PAGE).href);
/** Other copies of Lookout may share the origin. */
const CACHE_PREFIX = `lookout-build ${PAGE} `;
const CACHE = CACHE_PREFIX + location.search;

worker.addEventListener("install", (event) => {
  event.waitUntil(Promise.all([install(event), worker.skipWaiting()]));
});

worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));

// The page names parts to keep.
worker.addEventListener("message", (event) => {
  event.waitUntil(keepParts(event.data, event));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && [PAGE, `${PAGE}index.html`].includes(address)) {
    event.respondWith(servedOrKept(request, PAGE));
  } else if (FILES.includes(address)) {
    event.respondWith(HASHED.test(address) ? keptOrServed(request) : servedOrKept(request, address));
  } else if (isPart(address)) {
    event.respondWith(keptOnceServed(address, event));
  }
});

/**
 * Fails if another build was deployed meanwhile, which leaves the last whole one in place.
 *
 * @param {ExtendableEvent} event
 */
async function install(event) {
  const page = await fetch(PAGE, { cache: "no-cache" });
  const markup = await page.text();
  if (!NAMED_BY_PAGE.every((file) => markup.includes(file))) throw new Error("The page has changed");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: HASHED.test(file) ? "force-cache" : "no-cache" })));
  // Made anew, since a reply that was redirected cannot answer a navigation.
  await cache.put(PAGE, new Response(markup, { headers: page.headers }));
  await addRoutes(event, page);
  // What worked offline must go on doing so. Which of the new parts that takes cannot be told from their names.
  if (await hasOlderParts()) await keepParts(markup.match(/\.\/parts\/[\w.-]+/g) ?? [], event);
}

/**
 * Where the browser can, it sends the app's own `fetch` calls and other pages past this worker without waking it.
 *
 * The worker runs in some tab's process. If that crashes while a page waits for the worker, Chromium waits for
 * ever. So it also asks the host itself, unless its own cache might answer with a page from before a deploy.
 *
 * @param {ExtendableEvent & { addRoutes?: (rules: object[]) => Promise<void> }} event
 * @param {Response} page
 */
async function addRoutes(event, page) {
  const directives = page.headers.get("Cache-Control") ?? "";
  const isRevalidated = /(no-cache|no-store|max-age=0) *(,|$)/i.test(directives) && !/stale-while-revalidate/i.test(directives);
  const source = isRevalidated ? "race-network-and-fetch-handler" : "fetch-event";
  await event.addRoutes?.([
    ...["./", "./index.html"].map((urlPattern) => ({ condition: { urlPattern, requestMode: "navigate" }, source })),
    { condition: { requestMode: "navigate" }, source: "network" },
    { condition: { urlPattern: "*.wasm" }, source: "fetch-event" },
    { condition: { requestDestination: "" }, source: "network" },
  ]);
}

async function otherBuilds() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
}

async function dropOtherBuilds() {
  await Promise.all((await otherBuilds()).map((name) => caches.delete(name)));
}

async function hasOlderParts() {
  const files = await Promise.all((await otherBuilds()).map(async (name) => (await caches.open(name)).keys()));
  return files.flat().some(({ url }) => isPart(url));
}

/** @param {string} address */
function kept(address) {
  return caches.match(address, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);
}

/** @param {Request} request */
async function keptOrServed(request) {
  return (await kept(request.url)) ?? fetch(request);
}

/** @param {string} address */
function isPart(address) {
  return address.startsWith(`${PAGE}parts/`);
}

/**
 * @param {string[]} parts
 * @param {ExtendableEvent} event
 */
function keepParts(parts, event) {
  const addresses = parts.map((part) => new URL(part, PAGE).href).filter(isPart);
  return Promise.allSettled(addresses.map((address) => keptOnceServed(address, event)));
}

/**
 * @param {string} address A part that is loaded on demand.
 * @param {ExtendableEvent} event
 */
async function keptOnceServed(address, event) {
  const known = await kept(address);
  if (known) return known;
  const reply = await fetch(address, { signal: AbortSignal.timeout(PART_PATIENCE_MS) });
  event.waitUntil(keepIfGenuine(address, reply.clone()).catch(() => {}));
  return reply;
}

/**
 * A host may answer any address with something else, such as a page to sign in. A part's name has
 * the start of its SHA-256.
 *
 * @param {string} address
 * @param {Response} reply
 */
async function keepIfGenuine(address, reply) {
  const digest = await crypto.subtle.digest("SHA-256", await reply.clone().arrayBuffer());
  const hash = new DataView(digest).getBigUint64(0).toString(16).padStart(16, "0");
  if (address.includes(hash)) await (await caches.open(CACHE)).put(address, reply);
}

/**
 * A refusal or a redirect to sign in is the host's answer, and is passed on.
 *
 * @param {Request} request
 * @param {string} address
 */
async function servedOrKept(request, address) {
  // A bare host sends no Cache-Control, and the browser would guess that an old page is fresh.
  const served = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([served, silence]).catch(() => undefined);
  return reply && reply.status < 500 ? reply : ((await kept(address)) ?? served);
}

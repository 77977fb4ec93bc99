// Builders for `dashboard.json`, so that a test spells out only what its story is about.

/** Short, to keep the suite quick. No test depends on a poll being punctual. */
export const INTERVAL_MS = 400;
export const INTERVAL = `${INTERVAL_MS}ms`;

/** Polled once within a test, so that any further request has another cause. */
export const RARELY = { refresh: "1h", background: "1h" };

/** Lets a test see a silent tab go from alive to removed. */
export const QUICK_PRESENCE = {
  beat_visible: "200ms",
  beat_hidden: "300ms",
  suspect_after: "2s",
  expire_after: "3500ms",
  remove_after: "5s",
};

/** A panel that reads the whole reply of `/api/<id>`. */
export function panel(type, id, { query, ...keys } = {}) {
  return { id, type, query: { source: "api", path: id, ...query }, ...keys };
}

/** A panel that reads `value` in the reply of `/api/<id>`, as `counter()` sends it. */
export function stat(id, { query, type = "stat", ...keys } = {}) {
  return panel(type, id, { query: { select: "$.value", ...query }, ...keys });
}

/** By default it holds one stat of the same id, and hiding it does not slow it down. */
export function dashboard(id, keys) {
  return { id, refresh: INTERVAL, background: INTERVAL, panels: [stat(id)], ...keys };
}

/** The dashboard `orders` comes first and takes `keys`. `stock` is there to be another one. */
export function config(keys, { sources, ...top } = {}) {
  return {
    version: 1,
    sources: { api: { type: "json", url: "/api" }, ...sources },
    dashboards: [dashboard("orders", keys), dashboard("stock"), dashboard("clock")],
    ...top,
  };
}

// A server that acts once for each `Idempotency-Key`, and the app's side of an action.

import { json } from "./replies.js";

/** For the `sources` of a config whose server honours the key. */
export const IDEMPOTENT = { api: { type: "json", url: "/api", idempotent: true } };

/** A POST to `/api/<id>`. */
export function action(id, keys) {
  return { id, source: "api", path: id, ...keys };
}

export function keyOf(request) {
  return request.headers["idempotency-key"];
}

/**
 * A reply that notes the first request with each key in `effects`. It then answers with `reply`,
 * which a test may replace by a fault that comes after the effect.
 */
export function idempotent(reply = json({})) {
  const keys = new Set();
  const act = (response, request) => {
    if (!keyOf(request) || !keys.has(keyOf(request))) act.effects.push(request);
    keys.add(keyOf(request));
    act.reply(response, request);
  };
  return Object.assign(act, { effects: [], reply });
}

/** Sets the fields of the open dialog by name, and submits it. */
export async function submitForm(tab, fields = {}) {
  await fillForm(tab, fields);
  await tab.press("dialog[open] [data-confirm]");
}

export async function fillForm(tab, fields) {
  for (const [name, value] of Object.entries(fields)) {
    await tab.page.locator(`dialog[open] [name="${name}"]`).fill(value);
  }
}

/** Waits until each of `tabs` counts so many actions in the outbox. */
export function untilOutbox(tabs, pending, failed = 0) {
  return Promise.all(tabs.map((tab) => tab.reports({ outbox: { pending, failed } })));
}

// What the benchmarks of actions share: a dashboard, and the ways in which a page submits one.

import { action } from "../support/actions.js";
import { launchBrowser } from "../support/browser.js";
import { config } from "../support/configs.js";
import { startServer } from "../support/server.js";
import { Site } from "../support/site.js";

/** Both go to `/api/act`. The first has a form that asks for a number. */
const DASHBOARD = {
  actions: [action("act", { fields: [{ id: "n", type: "number" }], body: "{{n}}" }), action("quick", { path: "act" })],
};

/** Runs `trial` on a new server and a new browser profile. */
export async function withActions({ sources, host }, trial) {
  const server = await startServer({ config: config(DASHBOARD, sources ? { sources } : {}), host });
  const site = new Site(server, await launchBrowser());
  try {
    return await trial(site);
  } finally {
    await site.browser.close();
    await server.close();
  }
}

/**
 * Runs in the page: fills in the form, and sends it through the outbox. The dialog closes once the
 * action is stored. With `isPlain` it cancels the form instead, and queues a `fetch` that is retried.
 */
export async function throughForm(n, isPlain) {
  const appears = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 2));
    return find();
  };
  const send = async () => {
    const post = () => fetch("/api/act", { method: "POST", body: n }).catch(() => ({}));
    while (!(await post()).ok);
    window.sending--;
  };
  (await appears(() => document.querySelector('[data-action="act"]'))).click();
  const dialog = await appears(() => document.querySelector("dialog[open]"));
  dialog.querySelector("[name=n]").value = n;
  if (isPlain) {
    window.sending = (window.sending ?? 0) + 1;
    window.queue = Promise.resolve(window.queue).then(send);
  }
  dialog.querySelector(isPlain ? "[data-cancel]" : "[data-confirm]").click();
  await appears(() => !dialog.isConnected || dialog.querySelector("[data-form-error]"));
  return !dialog.isConnected;
}

/** Runs in the page: presses the button that has no form. */
export function pressQuick(count) {
  for (let pressed = 0; pressed < count; pressed++) document.querySelector('[data-action="quick"]').click();
}

// The timer of a tab. A hidden page's own timers are throttled, and a Worker's are not.
//
// wasm-bindgen puts this module beside the app, and it starts itself as the Worker. So there is no
// file to copy, and no blob: address for a Content-Security-Policy to refuse.

/** An app that runs its wasm in a Worker of its own loads this module there too. */
const NAME = "yew-leader timer";

export function startTimerWorker() {
  return new Worker(import.meta.url, { type: "module", name: NAME });
}

// Each message is a delay in milliseconds, which replaces the last and is answered when it has passed.
if (typeof document === "undefined" && self.name === NAME) {
  /** @type {number | undefined} */
  let timer;
  addEventListener("message", ({ data: delay }) => {
    clearTimeout(timer);
    timer = setTimeout(() => postMessage(null), delay);
  });
}

// A Worker that answers a delay in milliseconds when it has passed. A hidden page's own timers
// are throttled, and a Worker's are not.

/** @type {number | undefined} */
let timer;

addEventListener("message", ({ data: delay }) => {
  clearTimeout(timer);
  timer = setTimeout(() => postMessage(null), delay);
});

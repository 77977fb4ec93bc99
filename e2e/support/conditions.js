// Browsers as people really have them. Pass these in the `prepare` option of a new tab.

const onLoad = (script) => (tab) => tab.page.evaluateOnNewDocument(script);

export const withoutLocks = onLoad(() => delete Navigator.prototype.locks);

export const withoutChannel = onLoad(() => delete window.BroadcastChannel);

export const withoutWorker = onLoad(() => delete window.Worker);

/** The API is there but refuses, as in a sandboxed frame. */
export const withLocksRefused = onLoad(() => {
  LockManager.prototype.request = () => Promise.reject(new DOMException("Denied", "SecurityError"));
});

/** As with "block all cookies". */
export const withStorageDenied = onLoad(() => {
  const deny = () => {
    throw new DOMException("Access is denied for this document.", "SecurityError");
  };
  IDBFactory.prototype.open = deny;
  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get: deny });
  }
});

/** Gives the page a wall clock that `shiftClock` can set. Monotonic time runs on as it would. */
export const withSettableClock = onLoad(() => {
  window.clockShift = 0;
  const RealDate = Date;
  const now = () => RealDate.now() + window.clockShift;
  window.Date = new Proxy(RealDate, {
    construct: (_, args) => (args.length > 0 ? new RealDate(...args) : new RealDate(now())),
    get: (_, key) => (key === "now" ? now : RealDate[key]),
  });
});

export function shiftClock(tabs, ms) {
  return Promise.all(tabs.map((tab) => tab.evaluate((ms) => (window.clockShift += ms), ms)));
}

/** Notes the store of each write in `window.writes`, and each connection in `window.connections`. */
export const withStorageWatched = onLoad(() => {
  Object.assign(window, { writes: [], connections: [] });
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...args) {
    window.writes.push(this.name);
    return put.apply(this, args);
  };
  const { open } = IDBFactory.prototype;
  IDBFactory.prototype.open = function (...args) {
    const request = open.apply(this, args);
    request.addEventListener("success", () => window.connections.push(request.result));
    return request;
  };
});

/** Notes each posted message in `window.posted`. While `window.muted` is set, posting throws. */
export const withChannelWatched = onLoad(() => {
  window.posted = [];
  const { postMessage } = BroadcastChannel.prototype;
  BroadcastChannel.prototype.postMessage = function (message) {
    if (window.muted) throw new DOMException("The message could not be cloned.", "DataCloneError");
    window.posted.push(message);
    postMessage.call(this, message);
  };
});

/** Runs a chain of 100 ms timers and notes in `window.lastTimer` when it last fired. */
export const withTimerProbe = onLoad(() => {
  const tick = () => {
    window.lastTimer = performance.now();
    setTimeout(tick, 100);
  };
  tick();
});

/** Notes in `window.violations` what the Content-Security-Policy refuses. */
export const withViolationsNoted = onLoad(() => {
  window.violations = [];
  addEventListener("securitypolicyviolation", (event) =>
    window.violations.push(`${event.violatedDirective}: ${event.blockedURI}`),
  );
});

/** Intervals of 10 s or more pass in 200 ms. The election sets none, and keeps its pace. */
export const withQuickUpkeep = onLoad(() => {
  const { setInterval } = window;
  window.setInterval = (task, ms) => setInterval(task, ms >= 10_000 ? 200 : ms);
});

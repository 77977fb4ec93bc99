import { setTimeout as sleep } from "node:timers/promises";
import { inspect, isDeepStrictEqual } from "node:util";

/** Generous, because it only bounds a failure: a passing test never waits this long. */
const PATIENCE_MS = 20_000;
/** Asking another process costs time that the tabs need, so that is done less often. */
const RETRY_MS = { local: 25, remote: 100 };
const NO_ANSWER = Symbol("no answer");

/** Resolves with the first truthy result of `condition`. */
export function until(condition, options) {
  return poll(condition, Boolean, { what: String(condition), ...options });
}

/**
 * Resolves with the first result of `read` that matches `expected`. A RegExp matches text, a
 * function is a predicate, an object names only the keys that matter, and the rest must be equal.
 */
export function untilMatches(read, expected, { what = String(read), ...options } = {}) {
  return poll(read, (actual) => matches(actual, expected), {
    what: `${what} to match ${describe(expected)}`,
    ...options,
  });
}

function matches(actual, expected) {
  if (typeof expected === "function") return Boolean(expected(actual));
  if (expected instanceof RegExp) return typeof actual === "string" && expected.test(actual);
  if (expected?.constructor !== Object) return isDeepStrictEqual(actual, expected);
  return Object.entries(expected).every(([key, part]) => matches(actual?.[key], part));
}

async function poll(read, accept, { what, timeout = PATIENCE_MS }) {
  // Made before the first await, so that its stack points at the test.
  const failure = new Error();
  const deadline = performance.now() + timeout;
  let last = NO_ANSWER;
  while (performance.now() < deadline) {
    let reading;
    try {
      // A hung or frozen tab never answers.
      const gaveUp = sleep(deadline - performance.now(), NO_ANSWER, { ref: false });
      reading = read();
      const result = await Promise.race([reading, gaveUp]);
      if (result === NO_ANSWER) break;
      if (accept(result)) return result;
      last = result;
    } catch (error) {
      // Reading a tab throws while it navigates or starts.
      last = error;
    }
    await sleep(reading instanceof Promise ? RETRY_MS.remote : RETRY_MS.local);
  }
  failure.message = `Waited ${timeout} ms for ${what}\nLast seen: ${describe(last)}`;
  throw failure;
}

function describe(value) {
  const functionsAsSource = (part) => {
    if (typeof part === "function") return { [inspect.custom]: () => String(part) };
    if (part?.constructor !== Object) return part;
    return Object.fromEntries(Object.entries(part).map(([k, v]) => [k, functionsAsSource(v)]));
  };
  return inspect(functionsAsSource(value), { depth: 4, breakLength: 100 });
}

// The app's IndexedDB database, as any page of its origin can reach it.

import { until } from "./until.js";

/** Lock, channel and database share this name when the app is served at the root. */
export const SHARED_NAME = "lookout:/";

/** All entries of `store`, as an object. */
export function readStore(tab, store) {
  return tab.evaluate(transact, SHARED_NAME, store, {});
}

export function writeStore(tab, store, entries) {
  return tab.evaluate(transact, SHARED_NAME, store, entries);
}

/** The stored outbox: its `header`, its queued `items` in order, and its `receipts`, newest first. */
export async function storedOutbox(tab) {
  const { queue, ...texts } = await readStore(tab, "outbox");
  const [header, rows] = [JSON.parse(queue), Object.values(texts).map((text) => JSON.parse(text))];
  const items = rows.flatMap(({ queued }) => queued ?? []).sort((a, b) => a.position - b.position);
  const receipts = rows.flatMap(({ sent }) => sent ?? []).sort((a, b) => b.at - a.at);
  return { header, items, receipts };
}

/** Who leads according to the database: `{ epoch, holder }`. */
export async function storedTerm(tab) {
  return JSON.parse((await readStore(tab, "meta")).term);
}

/** Waits until the cache holds a reply to `query`, and returns its key. */
export function untilCached(tab, query = "orders") {
  const key = async () => (await cachedKeys(tab)).find((key) => key.includes(query));
  return until(key, { what: `${query} to be cached` });
}

export async function cachedKeys(tab) {
  // The entries can be megabytes, so they stay in the page.
  const entries = await tab.page.evaluateHandle(transact, SHARED_NAME, "cache", {});
  return entries.evaluate((entries) => Object.keys(entries)).finally(() => entries.dispose());
}

/** Hangs `tab` with a write transaction open, which blocks that of every other tab. */
export function hangInTransaction(tab) {
  return tab.hang(`
    indexedDB.open("${SHARED_NAME}").onsuccess = ({ target: { result: database } }) => {
      const transaction = database.transaction(database.objectStoreNames, "readwrite");
      transaction.objectStore("meta").get("term").onsuccess = () => { debugger; };
    }`);
}

/** Hangs `tab` once its transactions have ended, so that it blocks no other tab's. */
export function hangOutsideTransactions(tab) {
  return tab.hang(`
    indexedDB.open("${SHARED_NAME}").onsuccess = ({ target: { result: database } }) => {
      const { transaction } = IDBDatabase.prototype;
      let latest;
      IDBDatabase.prototype.transaction = function (...scope) {
        return (latest = transaction.apply(this, scope));
      };
      (function hangIfLast() {
        database.transaction(database.objectStoreNames, "readwrite").oncomplete = ({ target }) => {
          if (target !== latest) return hangIfLast();
          debugger;
        };
      })();
    }`);
}

/** Hangs `tab` while it creates the database, so that no other tab can even open it. */
export function hangInUpgrade(tab) {
  return tab.hang(`indexedDB.open("${SHARED_NAME}").onupgradeneeded = () => { debugger; }`);
}

/** Opens the database at `version` and adds a store, as another build might. */
export async function upgradeDatabase(tab, version) {
  await tab.evaluate(
    (name, version) => {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => request.result.createObjectStore(`added-in-${version}`);
      request.onsuccess = () => {
        window.upgradedTo = request.result.version;
        request.result.close();
      };
    },
    SHARED_NAME,
    version,
  );
  const upgraded = () => tab.evaluate((version) => window.upgradedTo === version, version);
  await until(upgraded, { what: `the upgrade to version ${version}` });
}

function transact(name, storeName, entries) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name);
    // Looking must not create the database.
    request.onupgradeneeded = () => request.transaction.abort();
    request.onerror = () => reject(new Error(`${name}: ${request.error.message}`));
    request.onsuccess = () => {
      // The app has yet to add its stores, and this connection would block it.
      if (!request.result.objectStoreNames.contains(storeName)) {
        request.result.close();
        return reject(new Error(`${name} has no store ${storeName}`));
      }
      const writes = Object.entries(entries);
      const mode = writes.length > 0 ? "readwrite" : "readonly";
      const transaction = request.result.transaction(storeName, mode);
      const store = transaction.objectStore(storeName);
      for (const [key, value] of writes) store.put(value, key);
      const [keys, values] = [store.getAllKeys(), store.getAll()];
      transaction.onabort = () => reject(new Error(transaction.error.message));
      transaction.oncomplete = () =>
        resolve(Object.fromEntries(keys.result.map((key, index) => [key, values.result[index]])));
      request.result.close();
    };
  });
}

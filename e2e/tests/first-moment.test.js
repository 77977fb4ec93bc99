// After a slow render, Yew lets the browser in before it runs effects. The page must listen by then.

import { test } from "node:test";
import { stage } from "../support/stage.js";

/** Opens a tab whose first render is slow, and runs `act` in it as soon as that is on the page. */
async function openAndAtOnce(t, act) {
  const slowDown = () => {
    const { createElement } = Document.prototype;
    Document.prototype.createElement = function (name) {
      const end = performance.now() + (name === "footer" ? 50 : 0);
      while (performance.now() < end);
      return createElement.call(this, name);
    };
  };
  const onceShown = (act) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("footer")) return;
      observer.disconnect();
      act();
    });
    observer.observe(document, { childList: true, subtree: true });
  };
  const prepare = (tab) => tab.page.evaluateOnNewDocument(`(${slowDown})(); (${onceShown})(${act})`);
  return (await stage(t)).openTab({ prepare: [prepare] });
}

test("a key works from the moment that the page shows", async (t) => {
  const tab = await openAndAtOnce(t, () => dispatchEvent(new KeyboardEvent("keydown", { key: "/" })));

  await tab.shows("dialog[open] input:focus");
});

test("a change of address in that moment is followed", async (t) => {
  const tab = await openAndAtOnce(t, () => {
    history.replaceState(null, "", "#/tabs");
    dispatchEvent(new HashChangeEvent("hashchange"));
  });

  await tab.shows("[data-tab]");
});

test("a paste in that moment gets an answer", async (t) => {
  const tab = await openAndAtOnce(t, () => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "{ oops");
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });

  await tab.shows("[data-import=refused]");
});

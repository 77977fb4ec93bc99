import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { untilMatches } from "./until.js";

const AXE = await readFile(fileURLToPath(import.meta.resolve("axe-core/axe.min.js")), "utf8");
const DESK = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };

/** What is wrong with the page as it stands: on a desk in the light theme, and on a phone in the dark. */
export async function faultsOf(tab) {
  if (!(await tab.evaluate(() => "axe" in window))) await tab.evaluate(AXE);
  const faults = [];
  for (const [viewport, theme] of [
    [PHONE, "dark"],
    [DESK, "light"],
  ]) {
    await tab.page.setViewport(viewport);
    await tab.page.emulateMediaFeatures([
      { name: "prefers-color-scheme", value: theme },
      // No colour is judged in the middle of a transition.
      { name: "prefers-reduced-motion", value: "reduce" },
    ]);
    await untilMatches(() => tab.evaluate(cutOff), [], { what: `what is cut off at ${viewport.width} px` });
    faults.push(...(await tab.evaluate(seriousViolations)).map((fault) => `${theme}: ${fault}`));
  }
  return faults;
}

/** Runs in the page. */
async function seriousViolations() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary.split("\n")[1]}`));
}

/** Runs in the page. A control may lie beyond the window only within something that scrolls to it. */
function cutOff() {
  const { clientWidth, scrollWidth } = document.documentElement;
  const scrolls = (element) =>
    element && (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
  const isOutside = (element) => {
    const { left, right } = element.getBoundingClientRect();
    return (left < 0 || right > clientWidth) && !scrolls(element.parentElement);
  };
  const controls = [...document.querySelectorAll("a, button, input, select, textarea, dialog, .menu")];
  const outside = controls.filter(isOutside).map((element) => element.cloneNode().outerHTML);
  return scrollWidth > clientWidth ? ["the page scrolls sideways", ...outside] : outside;
}

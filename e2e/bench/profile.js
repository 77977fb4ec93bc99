// Chromium's sampling profiler.

import { sum } from "./figures.js";

/** The wasm modules, the bindings that wasm-bindgen writes, and the calls between the two. */
const isLookout = ({ url, functionName }) => /^wasm:|\/lookout-/.test(url) || /^(wasm-to-js|js-to-wasm|decode)/.test(functionName);

/** The share of a page's busy samples that the browser and uPlot take while `act` runs. */
export async function shareOutsideLookout(cdp, act) {
  await cdp.send("Profiler.enable");
  await cdp.send("Profiler.setSamplingInterval", { interval: 500 });
  await cdp.send("Profiler.start");
  await act();
  const { profile } = await cdp.send("Profiler.stop");
  const busy = profile.nodes.filter(({ callFrame }) => callFrame.functionName !== "(idle)");
  const samples = (nodes) => sum(nodes.map(({ hitCount }) => hitCount));
  return samples(busy.filter(({ callFrame }) => !isLookout(callFrame))) / samples(busy);
}

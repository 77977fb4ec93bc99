import { launchBrowser } from "../../support/browser.js";
import { config, stat } from "../../support/configs.js";
import { drag as dragBy, handle, liesAt, onDesk, startEditing } from "../../support/editor.js";
import { startServer } from "../../support/server.js";
import { Site } from "../../support/site.js";

const PANELS = 50;
const TYPES = ["stat", "timeseries", "gauge", "table"];
/** Each is made in 40 moves of the pointer, and undone by the next. */
const DRAGS = [[12, 7], [-12, -7]];

export async function drag({ trials }) {
  const panels = Array.from({ length: PANELS }, (_, index) => stat(`p${index}`, { type: TYPES[index % 4], query: { path: "orders" }, position: { w: 6, h: 5 } }));
  const server = await startServer({ config: config({ refresh: "1h", panels }) });
  const browser = await launchBrowser();
  const tab = await new Site(server, browser).openTab({ prepare: [onDesk] });
  await startEditing(tab);
  await tab.showsCount('.canvas [data-state="fresh"]', PANELS);

  async function longestTask(selector) {
    await tab.page.tracing.start({ categories: ["toplevel", "devtools.timeline", "disabled-by-default-devtools.timeline"] });
    for (let trial = 0; trial < trials; trial++) for (const by of DRAGS) await dragBy(tab, selector, by, 40);
    const { traceEvents } = JSON.parse(Buffer.from(await tab.page.tracing.stop()));
    const { pid, tid } = traceEvents.find(({ name, args }) => name === "EventDispatch" && args.data.type === "pointermove");
    const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.pid === pid && event.tid === tid);
    return Math.round(Math.max(...tasks.map(({ dur = 0 }) => dur)) / 1000);
  }
  await tab.click(handle("p0"));
  const dragging = await longestTask(handle("p0"));
  await liesAt(tab, "p0", [0, 0, 6, 5]);
  const idle = await longestTask('[data-slot="p0"] .face');
  await Promise.all([browser.close(), server.close()]);

  return {
    title: "Dragging a panel",
    method: `A panel is dragged past others and back, ${trials} times, on a dashboard of ${PANELS}. The baseline is the same movement with no panel in hand. Tasks are from Chromium's trace.`,
    columns: [{ name: "Dragging", ms: dragging }, { name: "The pointer alone", ms: idle }],
    rows: [{ title: "Longest task", target: "50 ms", meets: ({ ms }) => ms <= 50, measure: ({ ms }) => ({ ms, text: `${ms} ms` }) }],
  };
}

// The labels of a chart's axes exist only on its canvas.

import { untilMatches } from "./until.js";

/** Keeps the labels as last drawn: values in `window.axis`, and times in `window.timeAxis`. */
export const recordingAxis = (tab) =>
  tab.page.evaluateOnNewDocument(() => {
    const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (...area) {
      Object.assign(window, { axis: [], timeAxis: [], rightAxis: [] });
      clearRect.apply(this, area);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      const labels = { right: window.axis, center: window.timeAxis, left: window.rightAxis };
      labels[this.textAlign]?.push(text);
      fillText.call(this, text, ...place);
    };
  });

/** Waits for labels that `accepts`, on the axis that `recordingAxis` keeps under `name`. */
export function axis(tab, accepts, name = "axis") {
  const drawn = (labels) => labels?.length > 1 && accepts(labels);
  return untilMatches(() => tab.evaluate((name) => window[name], name), drawn, { what: name });
}

export const reaches = (least, most) => (labels) =>
  Number(labels.at(-1)) >= least && Number(labels.at(-1)) <= most;

/** Keeps the chart that was made last in `window.chart`. */
export const keepingChart = (tab) =>
  tab.page.evaluateOnNewDocument(() =>
    addEventListener("DOMContentLoaded", () => {
      window.uPlot = new Proxy(window.uPlot, { construct: (Chart, options) => (window.chart = new Chart(...options)) });
    }),
  );

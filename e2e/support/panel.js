import { untilMatches } from "./until.js";

/** One panel, as a visible tab draws it. */
export class Panel {
  constructor(tab, id) {
    this.tab = tab;
    this.selector = `[data-panel="${id}"]`;
  }

  read() {
    return this.tab.evaluate(readPanel, this.selector);
  }

  /** Waits until the reading matches `expected`, and returns it. */
  shows(expected) {
    const what = `${this.selector} in ${this.tab.name}`;
    return untilMatches(() => this.read(), expected, { what });
  }

  /** Waits for two updates from a counter: one alone could be the tab catching up. */
  async keepsUpdating() {
    let { value } = await this.shows({ state: "fresh" });
    for (let update = 0; update < 2; update++) {
      ({ value } = await this.shows({ state: "fresh", value: (next) => next > value }));
    }
  }

  /** Starts to note each value that is drawn, and returns a function that lists them. */
  async recordValues() {
    const values = await this.tab.page.evaluateHandle((selector) => {
      const values = [];
      new MutationObserver(() => {
        const value = document.querySelector(`${selector} [data-value]`)?.dataset.value;
        if (value !== undefined && Number(value) !== values.at(-1)) values.push(Number(value));
      }).observe(document.body, { subtree: true, childList: true, attributes: true });
      return values;
    }, this.selector);
    return () => values.jsonValue();
  }

  /** Clicks the heading of a table's column. */
  sortBy(column) {
    return this.tab.click(`${this.selector} th button::-p-text(${column})`);
  }
}

function readPanel(selector) {
  const panel = document.querySelector(selector);
  if (!panel) return undefined;
  const one = (selector, within = panel) => within.querySelector(selector);
  const all = (selector, within = panel) => [...within.querySelectorAll(selector)];
  const text = (element) => element?.textContent.trim();
  const number = (attribute) => (attribute ? Number(attribute) : undefined);
  const values = all("[data-value]");
  return {
    state: panel.dataset.state,
    updatedAt: number(panel.dataset.updatedAt),
    message: text(one("[data-message]")),
    age: text(one("[data-age]")),
    raw: values[0]?.dataset.value,
    value: number(values[0]?.dataset.value),
    text: text(values[0]),
    texts: values.map(text),
    tones: values.map((value) => value.style.getPropertyValue("--tone").trim()),
    sparkline: Boolean(one("[data-sparkline]")),
    points: number(one("[data-chart]")?.dataset.points),
    gaps: number(one("[data-chart]")?.dataset.gaps),
    legend: all("[data-series]").map((entry) => [
      entry.dataset.series,
      text(one("[data-last]", entry)),
    ]),
    rows: all("tbody tr").map((row) => all("td", row).map(text)),
  };
}

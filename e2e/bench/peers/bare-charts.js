// The least that a page can do to chart Prometheus: fetch all of it, `JSON.parse`, and uPlot.
// With `tail`, a refresh fetches only so many seconds, and draws only if there is a new point.

/* global uPlot */

const { panels, width, height, columns, range, step, end, interval, tail } = window.settings;
const charts = [];

document.body.style.cssText = `margin: 0; display: grid; grid-template-columns: repeat(${columns}, 1fr)`;
const hosts = panels.map(() => document.body.appendChild(document.createElement("div")));

async function update(query, index) {
  const last = end ?? Math.floor(Date.now() / 1000 / step) * step;
  const held = tail && charts[index]?.data;
  const parameters = new URLSearchParams({ query, start: last - (held ? tail : range), end: last, step });
  const reply = await fetch(`/prometheus/api/v1/query_range?${parameters}`);
  const { result } = JSON.parse(await reply.text()).data;
  const data = [
    result[0].values.map(([time]) => time),
    ...result.map(({ values }) => values.map(([, value]) => Number(value))),
  ];
  if (held) {
    const steps = (last - held[0].at(-1)) / step;
    const joined = (column, n) => held[n].slice(steps, steps - column.length).concat(column);
    return steps > 0 && charts[index].setData(data.map(joined));
  }
  if (charts[index]) return charts[index].setData(data);
  const lines = result.map((_, n) => ({ stroke: `hsl(${n * 47} 70% 50%)`, width: 1 }));
  const options = { width, height, legend: { show: false }, series: [{}, ...lines] };
  charts[index] = new uPlot(options, data, hosts[index]);
}

window.refresh = () => panels.forEach(update);
window.refresh();
if (interval) setInterval(window.refresh, interval);

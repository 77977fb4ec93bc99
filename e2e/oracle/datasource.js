// The frames that Grafana's Prometheus data source makes of replies. It is not among the libraries, so
// this follows its documented behaviour.

const sample = (text) => Number(text.replace("Inf", "Infinity"));
const pointsOf = ({ values, value }) => values ?? [value];
const field = (name, type, values, rest) => ({ name, type, values, config: {}, ...rest });
const frame = (refId, fields) => ({ refId, fields, length: fields[0].values.length });

/** Empty where Grafana's library names the series. */
function legend({ legendFormat, expr }, { __name__: metric = "", ...labels }) {
  const all = metric ? { __name__: metric, ...labels } : labels;
  if (legendFormat && legendFormat !== "__auto") return legendFormat.replace(/\{\{\s*(.+?)\s*\}\}/g, (_, name) => all[name] ?? "");
  if (Object.keys(all).length === 0) return expr;
  const pairs = Object.keys(labels).sort().map((name) => `${name}="${labels[name]}"`);
  return legendFormat ? "" : metric + (pairs.length > 0 ? `{${pairs.join(", ")}}` : "");
}

function seriesFrame(target, series) {
  const [points, labels] = [pointsOf(series), series.metric];
  const config = { displayNameFromDS: legend(target, labels) || undefined };
  return frame(target.refId, [
    field("Time", "time", points.map(([time]) => time * 1000)),
    field(labels.__name__ ?? "Value", "number", points.map(([, text]) => sample(text)), { labels: { ...labels }, config }),
  ]);
}

function tableFrame({ refId }, result, valueName) {
  const rows = result.flatMap((series) => pointsOf(series).map((point) => [series.metric, ...point]));
  const names = new Set(result.flatMap(({ metric }) => Object.keys(metric).sort()));
  const label = (name) =>
    name === "le" ? field(name, "number", rows.map(([labels]) => sample(labels.le))) : field(name, "string", rows.map(([labels]) => labels[name] ?? ""));
  return frame(refId, [
    field("Time", "time", rows.map(([, time]) => time * 1000)),
    ...[...names].map(label),
    field(valueName, "number", rows.map(([, , text]) => sample(text))),
  ]);
}

export function framesOf(targets, replies) {
  const isTable = ({ format }) => format === "table";
  return targets.flatMap((target) => {
    const { result } = replies[target.refId].data;
    if (!isTable(target)) return result.map((series) => seriesFrame(target, series));
    return tableFrame(target, result, targets.filter(isTable).length > 1 ? `Value #${target.refId}` : "Value");
  });
}

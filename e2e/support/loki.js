// Stands for Loki, which no package offers. Its replies have the shape of Loki 3.7's.

import { json, raw } from "./replies.js";

export const LOKI = "/loki/loki/api/v1";

/**
 * Serves `entries`, each `[milliseconds, labels, line]`, as they are at each request. It understands a
 * selector of streams with `=` and `=~`, one `|=`, and counting by one label.
 */
export function serveLoki(server, entries) {
  const selected = (query) => {
    const matchers = [.../\{(.*?)\}/.exec(query)[1].matchAll(/(\w+)=~?"(.*?)"/g)];
    const text = /\|= "(.*?)"/.exec(query)?.[1] ?? "";
    return entries.filter(([, labels, line]) => line.includes(text) && matchers.every(([, name, value]) => new RegExp(`^(${value})$`).test(labels[name])));
  };
  const route = (path, answer) => server.route(`${LOKI}/${path}`, (response, entry) => answer(entry.parameters)(response, entry));
  const success = (data) => json({ status: "success", data });
  const distinct = (values) => [...new Set(values)].sort();

  route("labels", () => success(distinct(entries.flatMap(([, labels]) => Object.keys(labels)))));
  for (const label of distinct(entries.flatMap(([, labels]) => Object.keys(labels)))) {
    route(`label/${label}/values`, ({ query }) => success(distinct((query ? selected(query) : entries).map(([, labels]) => labels[label]))));
  }
  route("query_range", ({ query, start, end, step, limit }) => {
    if (!/\{.+\}/.test(query)) return raw("parse error at line 1, col 2: syntax error: unexpected }\n", { status: 400, type: "text/plain" });
    if (query.startsWith("{")) return success(streams(selected(query).filter(([at]) => at >= start * 1000 && at < end * 1000), limit));
    const times = Array.from({ length: (end - start) / step + 1 }, (_, index) => Number(start) + index * step);
    return success(counts(selected(query), /by \((\w+)\)/.exec(query)[1], times, step));
  });
}

function streams(entries, limit) {
  const newest = entries.toSorted((a, b) => b[0] - a[0]).slice(0, limit);
  const names = new Set(newest.map(([, labels]) => JSON.stringify(labels)));
  const valuesOf = (name) => newest.filter(([, labels]) => JSON.stringify(labels) === name).map(([at, , line]) => [`${at}000000`, line]);
  return { resultType: "streams", result: [...names].map((name) => ({ stream: JSON.parse(name), values: valuesOf(name) })) };
}

function counts(entries, label, times, step) {
  const countAt = (value, time) => entries.filter(([at, labels]) => labels[label] === value && at > (time - step) * 1000 && at <= time * 1000).length;
  const series = (value) => ({ metric: { [label]: value }, values: times.map((time) => [time, String(countAt(value, time))]).filter(([, count]) => count !== "0") });
  return { resultType: "matrix", result: [...new Set(entries.map(([, labels]) => labels[label]))].map(series) };
}

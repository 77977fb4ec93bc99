// Panels with replies, and the comparison of what the two make of them.

import assert from "node:assert/strict";
import { differences } from "./agreement.js";
import { drawnByGrafana } from "./grafana.js";
import { evaluate } from "./lookout.js";

/** In seconds. The range has eight steps of a minute, and is long over. */
export const END = 1_780_000_020;
export const TIMES = Array.from({ length: 8 }, (_, step) => END - (7 - step) * 60);
export const NOW = (END + 86_400) * 1000;
export const ADDRESS = `from=${TIMES[0] * 1000}&to=${END * 1000}`;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const spelled = (number) => String(number).replace("Infinity", number > 0 ? "+Inf" : "Inf");
const success = (resultType, result) => ({ status: "success", data: { resultType, result } });

/** Each series is its labels, and a value or `undefined` for each of `TIMES`. */
export function range(...series) {
  const points = (values) => values.flatMap((value, step) => (value === undefined ? [] : [[TIMES[step], spelled(value)]]));
  return success("matrix", series.map(([metric, values]) => ({ metric, values: points(values) })));
}

export const instant = (...series) => success("vector", series.map(([metric, value]) => ({ metric, value: [END, spelled(value)] })));

/** Each of `queries` is a reply and further keys of its target. */
export function panelCase(type, queries, keys = {}) {
  const targets = queries.map(([reply, target], index) => ({ refId: "ABCD"[index], expr: `q${index}`, instant: reply.data.resultType === "vector", ...target }));
  const options = type === "table" || type === "timeseries" ? {} : { reduceOptions: { calcs: ["lastNotNull"] } };
  const panel = { id: 1, type, pluginVersion: "13.0.0", interval: "1m", targets, options, ...keys };
  return { panel, replies: Object.fromEntries(targets.map(({ refId }, index) => [refId, queries[index][0]])) };
}

export const forLookout = ({ panel, replies }) => ({ export: { schemaVersion: 41, panels: [panel] }, replies, now: NOW, address: ADDRESS });

/** Each case is fully supported, and both draw it alike in `keys`. */
export async function assertAgreement(cases, keys) {
  assert.ok(cases.length > 0);
  const failures = [];
  for (const [index, { error, findings, data }] of evaluate(cases.map(forLookout)).entries()) {
    const { panel, replies } = cases[index];
    const found = error ? [error] : [...findings, ...differences(await drawnByGrafana(panel, replies), data, keys)];
    if (found.length > 0) failures.push(`${found.slice(0, 3).join("\n")}\n  for ${JSON.stringify(cases[index])}`);
  }
  assert.ok(failures.length === 0, `${failures.length} of ${cases.length} differ.\n${failures.slice(0, Number(process.env.SHOWN ?? 3)).join("\n")}`);
}

// What Grafana's own code shows for a panel, in the form in which `evaluate` gives Lookout's.

import { framesOf } from "./datasource.js";
import { data as grafana } from "./library.js";

const theme = grafana.createTheme();
const common = { theme, timeZone: "utc", replaceVariables: (text) => text };

grafana.standardTransformersRegistry.setInit(() => {
  const all = new Set(Object.values(grafana.standardTransformers));
  return [...all].map((each) => ({ id: each.id, name: each.name, aliasIds: each.aliasIds, transformation: async () => each }));
});

/** Grafana's application registers these, with the library's processors. */
const fieldConfigRegistry = new grafana.FieldConfigOptionsRegistry(() => {
  const { numberOverrideProcessor: number, stringOverrideProcessor: text, identityOverrideProcessor: asIs } = grafana;
  const processors = {
    ...{ min: number, max: number, decimals: number, unit: text, noValue: text, displayName: grafana.displayNameOverrideProcessor },
    ...{ thresholds: asIs, mappings: asIs, color: asIs, fieldMinMax: asIs, nullValueMode: asIs, "custom.hidden": asIs },
  };
  const shouldApply = ({ type }) => type !== "time";
  return Object.entries(processors).map(([id, process]) => ({ id, name: id, path: id.replace("custom.", ""), isCustom: id.includes("."), process, shouldApply }));
});

/** As a panel is loaded: JSON cannot hold the base of thresholds, and some settings have defaults. */
function loaded({ fieldConfig }) {
  const { defaults = {}, overrides = [] } = structuredClone(fieldConfig ?? {});
  defaults.thresholds ??= { mode: "absolute", steps: [{ color: "green" }, { value: 80, color: "red" }] };
  defaults.color ??= { mode: "thresholds" };
  const overriding = overrides.flatMap(({ properties }) => properties.filter(({ id }) => id === "thresholds"));
  for (const { steps } of [defaults.thresholds, ...overriding.map(({ value }) => value)]) if (steps[0]) steps[0].value = -Infinity;
  return { defaults, overrides };
}

const cell = (display, raw) => ({ text: grafana.formattedValueToString(display), color: display.color, raw });

export async function drawnByGrafana(panel, replies) {
  const steps = structuredClone(panel.transformations ?? []);
  const transformed = await grafana.transformDataFrame(steps, framesOf(panel.targets, replies)).toPromise();
  const fieldConfig = loaded(panel);
  const data = grafana.applyFieldOverrides({ ...common, data: transformed, fieldConfig, fieldConfigRegistry });
  const fields = data.flatMap((frame) => frame.fields.map((field) => [field, frame]));
  const labels = fields.flatMap(([{ labels }]) => labels ?? []);
  const shared = labels.length > 1 ? grafana.findCommonLabels(labels) : undefined;
  // A metric's name is written before its labels, and once is enough.
  const leftOut = (field) => (field.labels?.__name__ === field.name ? { ...shared, __name__: field.name } : shared);
  for (const [field, frame] of fields) grafana.getFieldDisplayName(field, frame, data, leftOut(field));
  const nameOf = (field) => field.state.displayName;

  if (panel.type === "table") {
    const column = (field) => ({ name: nameOf(field), cells: field.values.map((value) => cell(field.display(value), value)) });
    return data.filter(({ length }) => length > 0).map((frame) => frame.fields.filter(({ config }) => !config.custom?.hidden).map(column));
  }
  if (panel.type === "timeseries") {
    const reduced = (field, id) => cell(field.display(grafana.reduceField({ field, reducers: [id] })[id])).text;
    const series = fields.map(([field]) => field).filter(({ type }) => type === "number");
    return series.map((field) => ({ name: nameOf(field), legend: (panel.options?.legend?.calcs ?? []).map((id) => reduced(field, id)) }));
  }
  const { reduceOptions, showPercentChange: percentChange } = panel.options;
  const values = grafana.getFieldDisplayValues({ ...common, data, fieldConfig, reduceOptions, percentChange });
  return values
    .filter(({ view }) => view)
    .map(({ display }) => ({ ...cell(display, display.numeric), name: display.title, fraction: display.percent, percentChange: display.percentChange }));
}

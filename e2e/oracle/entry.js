// The parts of Grafana that `library.js` bundles.

export * as data from "@grafana/data";
export { ConstantVariable, CustomVariable, sceneGraph, SceneObjectBase, SceneVariableSet } from "@grafana/scenes";
export { metricNamesToVariableValues } from "./node_modules/@grafana/scenes/dist/esm/variables/variants/query/utils.js";

//! Schema v2, which has `elements` and a `layout`, as the classic schema with `rows`.

use lookout_dashboard::GRID_COLUMNS;
use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::{self, mark},
    json::{self, Paths, object},
    known,
    layout::within_limit,
    rule::Read::*,
};

const DASHBOARD: &[Rule] = &[
    ("timeSettings.from", "time.from", AS_IS),
    ("timeSettings.to", "time.to", AS_IS),
    ("timeSettings.weekStart", "weekStart", AS_IS),
    ("timeSettings.fiscalYearStartMonth", "fiscalYearStartMonth", AS_IS),
    ("timeSettings.autoRefresh", "refresh", AS_IS),
    ("timeSettings.nowDelay", "timepicker.nowDelay", AS_IS),
    ("timeSettings.timezone", "timezone", AS_IS),
];

/// Where the alpha has `kind`, the beta has `group`.
const PANEL: &[Rule] = &[
    ("id", "id", AS_IS),
    ("title", "title", AS_IS),
    ("description", "description", AS_IS),
    ("links", "links", AS_IS),
    ("libraryPanel", "libraryPanel", AS_IS),
    ("transparent", "transparent", AS_IS),
    ("vizConfig.version", "pluginVersion", TEXT),
    ("vizConfig.spec.pluginVersion", "pluginVersion", TEXT),
    ("vizConfig.kind", "type", TEXT),
    ("vizConfig.group", "type", TEXT),
    ("vizConfig.spec.options", "options", AS_IS),
    ("vizConfig.spec.fieldConfig", "fieldConfig", AS_IS),
];

const DATA_SOURCE: &[Rule] = &[
    ("datasource", "datasource", AS_IS),
    ("query.kind", "datasource.type", TEXT),
    ("query.group", "datasource.type", TEXT),
    ("query.datasource.name", "datasource.uid", TEXT),
];

const VARIABLE: &[Rule] = &[
    (
        "kind",
        "type",
        Words(
            "QueryVariable=query CustomVariable=custom IntervalVariable=interval TextVariable=textbox \
         ConstantVariable=constant DatasourceVariable=datasource SwitchVariable=switch GroupByVariable=groupby *=adhoc",
        ),
    ),
    ("spec.query.spec.__legacyStringValue", "query", TEXT),
    ("spec.query.spec.expr", "query", TEXT),
    ("spec.query.spec.query", "query", TEXT),
    ("group", "datasource.type", TEXT),
    ("datasource.name", "datasource.uid", TEXT),
    ("spec.pluginId", "query", TEXT),
    ("spec.current", "current.value", With(|current, _| json::text(current.text("")))),
    (
        "spec.sort",
        "sort",
        Words(
            "disabled=0 alphabetical=1 alphabeticalAsc=1 alphabeticalDesc=2 numericalAsc=3 numericalDesc=4 \
         alphabeticalCaseInsensitiveAsc=5 alphabeticalCaseInsensitiveDesc=6 naturalAsc=7 \
         naturalDesc=8",
        ),
    ),
];

const ITEM: &[Rule] = &[
    ("x", "gridPos.x", AS_IS),
    ("y", "gridPos.y", AS_IS),
    ("width", "gridPos.w", AS_IS),
    ("height", "gridPos.h", AS_IS),
    ("repeat.value", "repeat", AS_IS),
    ("repeat.direction", "repeatDirection", AS_IS),
    ("repeat.maxPerRow", "maxPerRow", AS_IS),
    CONDITIONS,
];

const CONDITIONS: Rule = (
    "conditionalRendering",
    "",
    With(|rules, findings| {
        if mark(rules).has("spec.items") {
            findings.note("Rules that hide a panel or a row are not followed.".into());
        }
        Json::Null
    }),
);

pub fn to_classic(v2: &Json, findings: &mut Findings) -> Result<Json, String> {
    findings.audit(v2, &[known::V2], |findings| classic(v2, findings))
}

/// What it copies is audited later, as a part of the classic dashboard.
fn classic(v2: &Json, findings: &mut Findings) -> Result<Json, String> {
    let mut classic = findings.read(DASHBOARD, v2);
    for key in ["title", "description", "links", "tags", "uid", "__inputs"] {
        classic.put(key, mark(v2.at(key)).clone());
    }
    for annotation in v2.list("annotations") {
        let spec = mark(annotation).at("spec");
        let mut own =
            spec.at("legacyOptions").clone().with("target", spec.at("query.spec").clone());
        for (key, value) in spec
            .entries("")
            .into_iter()
            .filter(|(key, _)| !matches!(*key, "query" | "legacyOptions"))
        {
            own.put(key, value.clone());
        }
        findings.copy(DATA_SOURCE, spec, &mut own);
        classic.push("annotations.list", own);
    }
    let (elements, rows) = (v2.at("elements").clone(), Json::Array(Vec::new()));
    let mut rows = Rows { elements, rows, variables: Json::Null, findings };
    rows.add_variables(v2);
    rows.add(v2.at("layout"), object("hideHeader", true))?;
    Ok(classic.with("rows", rows.rows).with("templating.list", rows.variables))
}

/// Lookout's rows do not nest, so one within another takes both titles.
struct Rows<'a> {
    /// Those that have no place yet.
    elements: Json,
    rows: Json,
    /// Those of a row or a tab become the dashboard's.
    variables: Json,
    findings: &'a mut Findings,
}

impl Rows<'_> {
    fn add(&mut self, layout: &Json, row: Json) -> Result<(), String> {
        let (added, unread) =
            audit::unread(layout, &[known::V2_LAYOUT], || self.add_items(layout, row));
        unread.iter().for_each(|setting| self.findings.lose("setting", setting));
        added
    }

    fn add_items(&mut self, layout: &Json, mut row: Json) -> Result<(), String> {
        let spec = layout.at("spec");
        within_limit(spec.list("items").len(), "panels")?;
        within_limit(self.rows.list("").len(), "rows or more")?;
        for (index, tab) in spec.list("tabs").iter().enumerate() {
            let inner = self.within(&row, tab.at("spec"));
            self.add(
                tab.at("spec.layout"),
                inner.with("collapse", index > 0 || row.has("collapse")),
            )?;
        }
        for inner in spec.list("rows").iter().map(|inner| inner.at("spec")) {
            let own = self.within(&row, inner);
            self.add(inner.at("layout"), own)?;
        }
        let across =
            spec.number("maxColumnCount").map_or(3, |count| count as u32).clamp(1, GRID_COLUMNS);
        let across = across.min(spec.list("items").len().max(1) as u32);
        for item in spec.list("items") {
            let mut panel = self.panel(item.at("spec"));
            if layout.text("kind") == "AutoGridLayout" {
                let pixels =
                    translate("short=168 tall=512 custom= *=320", spec.text("rowHeightMode"));
                panel.set("gridPos.w", GRID_COLUMNS / across);
                panel = panel
                    .with("height", spec.number("rowHeight"))
                    .with("height", json::text(pixels.unwrap_or_default()));
                panel.set("maxPerRow", spec.number("maxColumnCount").unwrap_or(3.0));
            }
            row.push("panels", panel);
        }
        if spec.at("items").is_array() {
            self.rows.push("", row);
        }
        Ok(())
    }

    fn add_variables(&mut self, owner: &Json) {
        for written in owner.list("variables") {
            let (spec, mut variable) = (mark(written).at("spec"), written.at("spec").clone());
            for key in ["pluginId", "enabledValue", "disabledValue", "sort"] {
                variable.as_object_mut().and_then(|keys| keys.shift_remove(key));
            }
            if spec.at("query").is_object() {
                *variable.slot("query") = Json::Null;
            }
            self.findings.copy(DATA_SOURCE, spec, &mut variable);
            self.findings.copy(VARIABLE, written, &mut variable);
            if spec.has("enabledValue") {
                let option = |key| object("value", spec.text(key));
                variable.set("options", vec![option("enabledValue"), option("disabledValue")]);
            }
            self.variables.push("", variable);
        }
    }

    fn within(&mut self, outer: &Json, inner: &Json) -> Json {
        self.findings.read(&[CONDITIONS], inner);
        self.add_variables(inner);
        let (title, repeat) = (inner.text("title"), inner.text("repeat.value"));
        if outer.has("repeat") && !repeat.is_empty() {
            self.findings.lose("repeat within a repeat by", repeat);
        }
        let title = match (outer.text("title"), if inner.has("hideHeader") { "" } else { title }) {
            ("", only) | (only, "") => only.into(),
            (outer, inner) => format!("{outer} / {inner}"),
        };
        object("title", shortened(&title))
            .with("showTitle", true)
            .with("hideHeader", inner.has("hideHeader") && outer.has("hideHeader"))
            .with("collapse", inner.has("collapse") || outer.has("collapse"))
            .with("repeat", json::text(&shortened(repeat)))
            .with("repeat", outer.at("repeat").clone())
    }

    fn panel(&mut self, item: &Json) -> Json {
        let element = self.elements[item.text("element.name")].take();
        let mut panel =
            self.findings.audit(&element, &[known::V2_ELEMENT], |it| Self::element(&element, it));
        self.findings.copy(ITEM, item, &mut panel);
        panel
    }

    fn element(element: &Json, findings: &mut Findings) -> Json {
        let (element, data) = (element.at("spec"), element.at("spec.data.spec"));
        let mut panel = mark(data.at("queryOptions")).clone();
        findings.copy(PANEL, element, &mut panel);
        for query in data.list("queries").iter().map(|query| query.at("spec")) {
            let mut target =
                mark(query.at("query.spec")).clone().with("refId", query.text("refId"));
            findings.copy(DATA_SOURCE, query, &mut target);
            panel.push("targets", target.with("hide", query.has("hidden")));
        }
        for step in data.list("transformations") {
            let id = [step.text("spec.id"), step.text("group"), step.text("kind")]
                .into_iter()
                .find(|id| !id.is_empty());
            panel.push("transformations", mark(step.at("spec")).clone().with("id", id));
        }
        panel
    }
}

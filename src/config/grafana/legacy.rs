//! The panels of older Grafanas, which keep their settings at their top level.

use serde_json::Value as Json;

use super::{
    color::{COLOR, color},
    field::{self, DECIMALS, UNIT, when},
    json::{self, Paths, object, spelled},
    reducer::{REDUCER, look_up},
    rule::{Read::*, *},
    text,
    transform::{step, summary},
};

/// A graph has these for all its series, and an override for some.
const SERIES: &[Rule] = &[
    ("points", "draw", Words("true=points *=")),
    ("lines", "draw", Words("true=lines *=")),
    ("steppedLine", "draw", Words("true=steps *=")),
    ("bars", "draw", Words("true=bars *=")),
    ("points", "points", FLAG),
    (
        "fill",
        "fill",
        With(|tenths, _| whole(&json::number(tenths.number("").map(|n| n * 10.0)), 100.0)),
    ),
    ("linewidth", "line_width", SMALL),
    ("dashes", "dashed", FLAG),
    ("stack", "stack", Words("false=false *=true")),
    ("stack", "stack_group", TEXT),
    ("nullPointMode", "connect_gaps", Words("connected=true *=false")),
    ("transform", "negative", Words("negative-Y=true constant=false")),
    ("transform", "constant", Words("constant=true *=")),
    ("fillBelowTo", "Fills between two series", Lost),
];

const AXIS: &[Rule] = &[
    ("format", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("min", "min", NUMBER),
    ("max", "max", NUMBER),
    ("label", "axis_label", TEXT),
    ("logBase", "log", Words("1=false *=true")),
    ("show", "axis", Words("false=hidden *=")),
];

const GRAPH: &[Rule] = &[
    ("y_formats.0", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("percentage", "percent", IF_ON),
    ("legend.alignAsTable", "legend.table", IF_ON),
    ("legend.rightSide", "legend.placement", Words("true=right *=")),
    ("legend.show", "legend.placement", Words("false=hidden *=")),
    ("legend.sort", "legend.sort", REDUCER),
    ("legend.sortDesc", "legend.descending", IF_ON),
    ("timeRegions", "Time regions", Lost),
    ("options.dataLinks", "Data links", Lost),
];

const SINGLE: &[Rule] = &[
    ("format", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("sparkline.show", "sparkline", IF_ON),
    ("colorValue", "paint", Words("true=text *=")),
    ("colorBackground", "paint", Words("true=background *=")),
];

const COLUMN: &[Rule] = &[
    ("alias", "title", TEXT),
    ("unit", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("type", "unit", Words("string=string date=datetime *=")),
    ("type", "hidden", Words("hidden=true *=false")),
    ("colorMode", "paint", Words("value=text cell=background row=background")),
];

/// Null if there is no name or pattern to go by.
fn named(name: &str, findings: &mut Findings) -> Json {
    match name.starts_with('/') && name[1..].contains('/') {
        true => object("regex", findings.pattern(name)),
        false => object("name", json::text(name)),
    }
}

fn named_colors(written: &Json, panel: &mut Json, findings: &mut Findings) {
    for (name, fixed) in
        written.entries("aliasColors").into_iter().filter(|(name, _)| !name.is_empty())
    {
        let own = object("name", name).with("color", color(fixed, findings));
        panel.push("overrides", own.with("color_by", "fixed"));
    }
}

pub fn graph(written: &Json, panel: &mut Json, findings: &mut Findings) {
    findings.copy(SERIES, written, panel);
    findings.copy(AXIS, written.at("yaxes.0"), panel);
    findings.copy(GRAPH, written, panel);
    for id in ["min", "max", "avg", "current", "total"] {
        if written.has("legend.values") && written.at("legend").has(id) {
            panel.push("legend.values", look_up(id).unwrap_or_default().0.into());
        }
    }
    for (key, reducer, value) in
        [("legend.hideEmpty", "count", 0.0), ("legend.hideZero", "all_zero", 1.0)]
    {
        if written.has(key) {
            panel.push("overrides", when(reducer, "==", Some(value)).with("in_legend", false));
        }
    }
    named_colors(written, panel, findings);
    for series in written.list("seriesOverrides") {
        let mut own = named(series.text("alias"), findings);
        if own.is_null() {
            continue;
        }
        findings.copy(SERIES, series, &mut own);
        findings.copy(
            &[
                ("color", "color", COLOR),
                ("color", "color_by", Words("*=fixed")),
                ("legend", "in_legend", FLAG),
                ("hiddenSeries", "in_chart", NOT),
            ],
            series,
            &mut own,
        );
        if series.number("yaxis") == Some(2.0) {
            findings.copy(AXIS, written.at("yaxes.1"), &mut own);
            own = own.with("axis", "right").with("unset", vec!["min", "max"]);
        }
        panel.push("overrides", own);
    }
    for line in written.list("thresholds").iter().filter(|line| line.number("value").is_some()) {
        // Lookout's thresholds hold from a value up, so this one would warn of the healthy side.
        if line.text("op") == "lt" {
            findings.lose("threshold", "less than");
            continue;
        }
        let color = translate("ok=green warning=orange *=red", line.text("colorMode"));
        panel.push("thresholds", object("value", line.number("value")).with("color", color));
        panel.set("threshold_lines", true);
    }
}

/// A graph with a bar for each series.
pub fn bars(written: &Json, panel: &mut Json, findings: &mut Findings) {
    panel.set("type", "barchart");
    panel.set("legend.placement", "hidden");
    findings.copy(AXIS, written.at("yaxes.0"), panel);
    let id = written.at("xaxis.values.0").as_str().unwrap_or("total");
    let value = summary(id, look_up(id).unwrap_or_default().1, findings);
    if !value.is_null() {
        panel.push("transformations", step("reduce").with("values", vec![value]));
    }
}

/// Colours, the values between them, and mappings.
fn scale(written: &Json, into: &mut Json, findings: &mut Findings) {
    let limits = json::texts(written.at("thresholds"));
    let limits = limits.list("").iter().flat_map(|limit| limit.text("").split(','));
    let limits: Vec<Json> = limits.map(|limit| json::number(limit.trim().parse().ok())).collect();
    for (index, written) in written.list("colors").iter().enumerate().filter(|_| !limits.is_empty())
    {
        let from =
            index.checked_sub(1).and_then(|index| limits.get(index)).filter(|from| !from.is_null());
        let color = color(written, findings);
        if !color.is_null() && (index == 0 || from.is_some()) {
            into.push("thresholds", object("value", from.cloned()).with("color", color));
        }
    }
    let maps = if spelled(written.at("mappingType")) == "2" { "rangeMaps" } else { "valueMaps" };
    into.put("mappings", field::mappings(written.at(maps), findings));
}

pub fn singlestat(written: &Json, panel: &mut Json, findings: &mut Findings) {
    panel.set("paint", "none");
    findings.copy(SINGLE, written, panel);
    scale(written, panel, findings);
    // The column stays in the file when the query stops asking for a table.
    if panel.list("queries").iter().any(|query| query.text("format") == "table") {
        findings.copy(&[("tableColumn", "fields", PATTERN)], written, panel);
    }
    match written.text("valueName") {
        "name" => panel.set("caption", "name"),
        "" => panel.set("reduce", "mean"),
        _ => findings.copy(&[("valueName", "reduce", REDUCER)], written, panel),
    }
    if written.has("gauge.show") {
        panel.set("type", "gauge");
        findings.copy(
            &[("minValue", "min", NUMBER), ("maxValue", "max", NUMBER)],
            written.at("gauge"),
            panel,
        );
    }
    for (key, kind) in [("prefix", "prefix"), ("postfix", "suffix")] {
        match (written.text(key).trim(), panel.text("unit")) {
            ("", _) => {}
            (text, "" | "none") => panel.set("unit", format!("{kind}:{text}")),
            (text, "short") if kind == "suffix" => panel.set("unit", format!("count:{text}")),
            ("%", "percent" | "percentunit") => {}
            (text, _) => findings.lose(kind, text),
        }
    }
}

pub fn pie(written: &Json, panel: &mut Json, findings: &mut Findings) {
    const PIE: &[Rule] = &[
        ("format", "unit", UNIT),
        ("decimals", "decimals", DECIMALS),
        ("valueName", "reduce", REDUCER),
        ("pieType", "donut", Words("donut=true *=")),
        (
            "legendType",
            "legend.placement",
            With(|place, _| (place.text("") == "Right side").then_some("right").into()),
        ),
    ];
    panel.set("reduce", "last_value");
    findings.copy(PIE, written, panel);
    named_colors(written, panel, findings);
    if written.number("combine.threshold").is_some_and(|share| share > 0.0) {
        findings.note("Small slices are not combined.".into());
    }
}

pub fn table(written: &Json, panel: &mut Json, findings: &mut Findings) {
    // The first style that matches wins, where of overrides the last does.
    for style in written.list("styles").iter().rev() {
        let mut own = named(style.text("pattern"), findings);
        if !own.is_null() {
            own.set("unset", vec!["display_name", "decimals", "link"]);
            findings.copy(COLUMN, style, &mut own);
            scale(style, &mut own, findings);
            if style.has("link") && style.has("linkUrl") {
                own.put("link", text::cell_link(style.text("linkUrl"), findings));
            }
            panel.push("overrides", own);
        }
    }
    match written.text("transform") {
        "table" => panel.push("transformations", step("merge")),
        "timeseries_to_rows" => panel.push("transformations", step("series_to_rows")),
        "timeseries_to_columns" | "" => panel.push("transformations", step("join")),
        "timeseries_aggregations" => {
            let mut reduce = step("reduce");
            for column in written.list("columns") {
                reduce.push("values", summary(column.text("value"), column.text("text"), findings));
            }
            panel.push("transformations", reduce);
            panel.push("transformations", step("rename").with("names.Field", "Metric"));
        }
        other => findings.skip("transformation", other),
    }
}

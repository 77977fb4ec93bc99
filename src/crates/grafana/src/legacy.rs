//! The panels of older Grafanas, which keep their settings at their top level.

use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::mark,
    color::{COLOR, color},
    field::{ALIGN, Fields, MISSING_AS, UNIT, when},
    json::{self, Paths, object, spelled},
    mapping::mappings,
    options::COUNT,
    reducer::{REDUCER, look_up},
    rule::Read::*,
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
    ("stack", "stack_group", With(|group, _| json::text(group.text("")))),
    ("nullPointMode", "connect_gaps", Words("connected=true *=false")),
    ("nullPointMode", "missing_as", MISSING_AS),
    ("fillGradient", "fade", Words("0=false *=true")),
    ("transform", "negative", Words("negative-Y=true constant=false")),
    ("transform", "constant", Words("constant=true *=")),
    ("fillBelowTo", "fill_to", TEXT),
];

const AXIS: &[Rule] = &[
    ("format", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("min", "min", NUMBER),
    ("max", "max", NUMBER),
    ("label", "axis_label", TEXT),
    ("logBase", "log", Words("1=false *=true")),
    ("show", "axis", Words("false=hidden true=")),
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
    ("tooltip.sort", "tooltip.sort", Words("0= 1=ascending 2=descending")),
    ("alert", "Alert rules", Lost),
];

const SINGLE: &[Rule] = &[
    ("format", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("sparkline.show", "sparkline", IF_ON),
    ("colorValue", "paint", Words("true=text *=")),
    ("colorBackground", "paint", Words("true=background *=")),
    ("nullPointMode", "missing_as", MISSING_AS),
    ("nullText", "no_value", TEXT),
];

const COLUMN: &[Rule] = &[
    ("alias", "title", TEXT),
    ("unit", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("type", "unit", Words("string=string date=datetime number= hidden=")),
    ("type", "hidden", Words("hidden=true *=false")),
    ("colorMode", "paint", Words("value=text cell=background row=background")),
    ("align", "align", ALIGN),
];

const HEATMAP: &[Rule] = &[
    ("yAxis.format", "unit", UNIT),
    ("yAxis.decimals", "decimals", DECIMALS),
    ("legend.show", "legend.placement", Words("false=hidden true=")),
];

const BUCKETS: &[Rule] = &[
    ("yBucketSize", "size", NUMBER),
    ("yBucketNumber", "count", COUNT),
    (
        "yAxis.logBase",
        "log",
        With(|base, _| json::number(base.number("").filter(|base| *base > 1.0))),
    ),
];

pub fn panel(written: &Json, fields: &Fields, panel: &mut Json, findings: &mut Findings) {
    match fields.kind {
        "timeseries" => {
            graph(written, panel, findings);
            let links =
                text::data_links(written.list("options.dataLinks"), fields.all_variables, findings);
            mark(written.at("options.dataLinks"));
            panel.put("data_links", links);
            match written.text("xaxis.mode") {
                "" | "time" => {}
                "series" => bars(written, panel, findings),
                "histogram" => {
                    panel.set("type", "histogram");
                    findings.copy(&[("xaxis.buckets", "buckets.count", COUNT)], written, panel);
                }
                other => findings.skip("mode of the axis", other),
            }
        }
        "stat" => singlestat(written, panel, findings),
        "piechart" => pie(written, panel, findings),
        "heatmap" => {
            findings.copy(HEATMAP, written, panel);
            let mut buckets = Json::Object(Default::default());
            findings.copy(BUCKETS, written, &mut buckets);
            if written.text("dataFormat") == "timeseries" {
                panel.set("buckets", buckets);
            }
        }
        _ => table(written, panel, findings),
    }
    // Of the style of later Grafanas, the graph takes links, names and units.
    let config = written.at("fieldConfig");
    if fields.kind == "timeseries" {
        let taken = ["links", "displayName", "unit"]
            .map(|key| (key, config.at("defaults").at(key).clone()));
        fields.defaults(&Json::from_iter(taken), panel, findings);
        fields.overrides(config, panel, findings);
    }
    mark(config);
}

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

fn graph(written: &Json, panel: &mut Json, findings: &mut Findings) {
    findings.copy(SERIES, written, panel);
    findings.copy(AXIS, written.at("yaxes.0"), panel);
    findings.copy(GRAPH, written, panel);
    for id in ["min", "max", "avg", "current", "total"] {
        if written.at("legend").has(id) && written.has("legend.values") {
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
    // It is for the series that an override moves to it.
    mark(written.at("yaxes.1"));
    for series in written.list("seriesOverrides") {
        let mut own = named(series.text("alias"), findings);
        if own.is_null() {
            mark(series);
            continue;
        }
        findings.copy(SERIES, series, &mut own);
        findings.copy(
            &[
                ("color", "color", COLOR),
                ("color", "color_by", Words("*=fixed")),
                ("legend", "in_legend", FLAG),
                ("hiddenSeries", "in_chart", NOT),
                ("hideTooltip", "in_tooltip", NOT),
            ],
            series,
            &mut own,
        );
        if own.has("fill_to") {
            own.set("fill", 35);
        }
        if series.number("yaxis") == Some(2.0) {
            findings.copy(AXIS, written.at("yaxes.1"), &mut own);
            own = own.with("axis", "right").with("unset", vec!["min", "max"]);
        }
        panel.push("overrides", own);
    }
    threshold_lines(written.list("thresholds"), panel, findings);
}

/// A graph's thresholds warn above or below their value, and Lookout's hold from a value up.
fn threshold_lines(written: &[Json], panel: &mut Json, findings: &mut Findings) {
    const NONE: &str = "#00000000";
    // One without a value is not drawn.
    written.iter().filter(|line| !line.has("value")).for_each(|line| _ = mark(line));
    let mut lines =
        Vec::from_iter(written.iter().filter_map(|line| Some((line.number("value")?, mark(line)))));
    lookout_data::sort_by(&mut lines, |a, b| a.0.total_cmp(&b.0));
    let mut color_of = |line: &Json| match line.text("colorMode") {
        "custom" => Some(color(line.at("lineColor"), findings))
            .filter(|it| !it.is_null())
            .unwrap_or("red".into()),
        mode => translate("ok=green warning=orange *=red", mode).into(),
    };
    let is_below = |line: &Json| line.text("op") == "lt";
    if let Some((_, first)) = lines.first().filter(|(_, first)| is_below(first)) {
        panel.push("thresholds", object("color", color_of(first)));
    }
    for (index, (value, line)) in lines.iter().enumerate() {
        let color = match lines.get(index + 1).filter(|(_, next)| is_below(next)) {
            _ if !is_below(line) => color_of(line),
            Some((_, next)) => color_of(next),
            None => NONE.into(),
        };
        panel.push("thresholds", object("value", json::number(Some(*value))).with("color", color));
        panel.set("threshold_lines", true);
    }
}

/// A graph with a bar for each series.
fn bars(written: &Json, panel: &mut Json, findings: &mut Findings) {
    panel.set("type", "barchart");
    panel.set("legend.placement", "hidden");
    let id = written.at("xaxis.values.0").as_str().unwrap_or("total");
    let value = summary(id, &look_up(id).unwrap_or_default().1, findings);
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
    into.put("mappings", mappings(written.at(maps), findings));
}

fn singlestat(written: &Json, panel: &mut Json, findings: &mut Findings) {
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
    if panel.has("thresholds") {
        panel.set("color_by", "thresholds");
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
            (text, unit) if kind == "suffix" && text == unit => {}
            (text, _) => findings.lose(kind, text),
        }
    }
}

fn pie(written: &Json, panel: &mut Json, findings: &mut Findings) {
    const PIE: &[Rule] = &[
        ("format", "unit", UNIT),
        ("decimals", "decimals", DECIMALS),
        ("valueName", "reduce", REDUCER),
        ("pieType", "donut", Words("donut=true pie=")),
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

fn table(written: &Json, panel: &mut Json, findings: &mut Findings) {
    findings.copy(&[("showHeader", "headings", Words("false=false true="))], written, panel);
    // The first style that matches wins, where of overrides the last does.
    for style in written.list("styles").iter().rev() {
        let mut own = named(style.text("pattern"), findings);
        if own.is_null() {
            mark(style);
        } else {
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

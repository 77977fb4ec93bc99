//! A panel's `fieldConfig`: the style of its fields, and the overrides for some of them.

use serde_json::Value as Json;

use super::{
    color::{self, COLOR, color},
    json::{self, Paths, object, spelled},
    reducer::{REDUCER, reducer},
    rule::{Read::*, *},
    text,
};
use crate::model::Unit;

pub const UNIT: Read = With(unit);
pub const DECIMALS: Read = With(|json, _| whole(json, 12.0));
pub const PAINT: Read = Words(
    "auto=none color-text=text color-background=background color-background-solid=background \
     json-view=none gauge=gauge basic=gauge gradient-gauge=gauge lcd-gauge=gauge",
);

const STYLE: &[Rule] = &[
    ("title", "display_name", With(display_name)),
    ("displayName", "display_name", With(display_name)),
    ("unit", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("min", "min", NUMBER),
    ("max", "max", NUMBER),
    ("noValue", "no_value", TEXT),
    ("thresholds", "thresholds", With(thresholds)),
    ("thresholds.steps", "thresholds", With(thresholds)),
    ("thresholds.mode", "relative_thresholds", Words("percentage=true *=false")),
    ("mappings", "mappings", With(mappings)),
    ("fieldMinMax", "bounds", Words("true=field *=panel")),
    ("actions", "Actions on values", Lost),
    ("custom.lineInterpolation", "draw", Words("stepBefore=steps stepAfter=steps *=")),
    ("custom.drawStyle", "draw", Words("bars=bars points=points line=")),
    ("custom.fillOpacity", "fill", SMALL),
    ("custom.lineWidth", "line_width", SMALL),
    ("custom.lineStyle.fill", "dashed", Words("solid=false *=true")),
    ("custom.showPoints", "points", Words("always=true *=false")),
    ("custom.spanNulls", "connect_gaps", Words("false=false -1=false *=true")),
    ("custom.stacking.mode", "stack", Words("none=false *=true")),
    ("custom.stacking.group", "stack_group", With(|group, _| json::text(&spelled(group)))),
    ("custom.transform", "negative", Words("negative-Y=true constant=false")),
    ("custom.transform", "constant", Words("constant=true *=")),
    ("custom.axisSoftMin", "soft_min", NUMBER),
    ("custom.axisSoftMax", "soft_max", NUMBER),
    ("custom.fillBelowTo", "Fills between two series", Lost),
    ("custom.axisPlacement", "axis", Words("left=left right=right hidden=hidden *=")),
    ("custom.axisLabel", "axis_label", TEXT),
    ("custom.scaleDistribution.type", "log", Words("log=true linear=false ordinal=false")),
    ("custom.thresholdsStyle.mode", "threshold_lines", Words("off=false *=true")),
    ("custom.hideFrom.viz", "in_chart", NOT),
    ("custom.hideFrom.legend", "in_legend", NOT),
    ("custom.displayMode", "paint", PAINT),
    ("custom.cellOptions.type", "paint", PAINT),
    ("custom.footer.reducers.0", "footer", REDUCER),
];

/// An override that gives one of these no value takes back the panel's.
const UNSETTABLE: &str = "displayName=display_name unit=unit decimals=decimals min=min max=max noValue=no_value links=link";

/// Properties that are read apart from the rules, or that only adjust a look.
const OTHER_PROPERTIES: &str = "color links hidden align width minWidth inspect filterable wrapText \
    wrapHeaderText pointSize gradientMode barAlignment barWidthFactor \
    axisWidth axisColorMode axisBorderShow axisGridShow axisCenteredZero insertNulls showValues \
    unitScale description nullValueMode tooltip styleField";

const COMPARISONS: &str = "gt=> gte=>= lt=< lte=<= neq=!= *===";

fn unit(written: &Json, findings: &mut Findings) -> Json {
    json::text(&match written.text("") {
        "dateTimeFromNow" => "age".into(),
        unit if unit.starts_with("dateTime") || unit.starts_with("time:") => "datetime".into(),
        unit if unit.starts_with("bool:") => {
            findings.lose("unit", unit);
            "bool".into()
        }
        // Grafana's ids go by their letter case, and Lookout's mostly do not.
        unit if !unit.is_empty() && !unit.contains(':') && !is_named_unit(unit) => {
            format!("suffix:{unit}")
        }
        unit => unit.replace("currency:financial:", "prefix:"),
    })
}

fn is_named_unit(unit: &str) -> bool {
    unit.starts_with("currency") || unit != "age" && Unit::is_known(unit)
}

fn display_name(written: &Json, findings: &mut Findings) -> Json {
    const OWN_NAME: &str = "__field.name __field.displayName __series.name __series_name";
    let name = text::with_braces(written.text(""), OWN_NAME);
    if name.is_none() {
        findings.lose("display name", written.text(""));
    }
    json::text(&name.unwrap_or_default())
}

/// The first step is the base, whatever value it has.
fn thresholds(steps: &Json, findings: &mut Findings) -> Json {
    let mut own = Json::Null;
    for (index, step) in steps.list("").iter().enumerate() {
        let (from, color) = (step.number("value"), color(step.at("color"), findings));
        if !color.is_null() && (index == 0 || from.is_some()) {
            own.push(
                "",
                object("value", json::number(from.filter(|_| index > 0))).with("color", color),
            );
        }
    }
    own
}

/// Also reads the older form, which has no `options`.
pub fn mappings(written: &Json, findings: &mut Findings) -> Json {
    const RESULT: &[Rule] = &[("text", "text", TEXT), ("color", "color", COLOR)];
    const RANGE: &[Rule] = &[("from", "from", NUMBER), ("to", "to", NUMBER)];
    let mut own = Json::Null;
    let mut add = |mut matcher: Json, result: &Json, findings: &mut Findings| {
        if !matcher.is_null() {
            findings.copy(RESULT, result, &mut matcher);
            own.push("", matcher);
        }
    };
    let equal_to = |value: &str| {
        let mut matcher = Json::Null;
        let is_missing = matches!(value, "null" | "nan" | "null+nan" | "empty");
        *matcher.slot("value") = if is_missing { Json::Null } else { value.into() };
        matcher
    };
    for mapping in written.list("") {
        let (options, result) = (mapping.at("options"), mapping.at("options.result"));
        match spelled(mapping.at("type")).as_str() {
            "value" => {
                for (value, result) in options.entries("") {
                    add(equal_to(value), result, findings);
                }
            }
            "range" => add(findings.read(RANGE, options), result, findings),
            "regex" => {
                add(object("regex", findings.pattern(options.text("pattern"))), result, findings)
            }
            "special" => add(equal_to(options.text("match")), result, findings),
            kind if kind != "2" && mapping.has("value") => {
                add(equal_to(&spelled(mapping.at("value"))), mapping, findings);
            }
            _ if mapping.text("from") == "null" => add(equal_to("null"), mapping, findings),
            _ => add(findings.read(RANGE, mapping), mapping, findings),
        }
    }
    own
}

pub fn style(written: &Json, is_table: bool, into: &mut Json, findings: &mut Findings) {
    findings.copy(STYLE, written, into);
    match written.list("links") {
        [first, others @ ..] if is_table => {
            into.put("link", text::cell_link(first.text("url"), findings));
            if !others.is_empty() {
                findings.note("A cell has only its first data link.".into());
            }
        }
        [] => {}
        _ => findings.note("Data links are shown in tables only.".into()),
    }
    color::scheme(written.at("color"), into, findings);
}

pub fn overrides(config: &Json, is_table: bool, panel: &mut Json, findings: &mut Findings) {
    if is_table && config.has("defaults.decimals") {
        panel.push("overrides", object("type", "text").with("unset", vec!["decimals"]));
    }
    if is_table
        && (config.has("defaults.custom.hidden") || config.has("defaults.custom.hideFrom.viz"))
    {
        panel.push("overrides", object("regex", ".*").with("hidden", true));
    }
    for written in config.list("overrides") {
        let (mut own, mut properties) = (matcher(written.at("matcher"), findings), Json::Null);
        if own.is_null() {
            continue;
        }
        for property in written.list("properties") {
            let id = property.text("id");
            if !property.has("value") {
                own.push("unset", json::text(translate(UNSETTABLE, id).unwrap_or_default()));
            }
            let is_listed = |known: &str| known == id.strip_prefix("custom.").unwrap_or(id);
            match STYLE.iter().any(|rule| !id.is_empty() && rule.0.starts_with(id))
                || OTHER_PROPERTIES.split(' ').any(is_listed)
            {
                true => properties.put(id, property.at("value").clone()),
                false => findings.lose("override", id),
            }
        }
        // Unlike the panel's own style, an override has an earlier way of drawing to undo.
        if properties.text("custom.drawStyle") == "line" {
            own.set("draw", "lines");
        }
        if properties.has("custom.stacking") {
            own.set("stack_group", "none");
        }
        if properties.text("custom.stacking.mode") == "percent" && !panel.has("percent") {
            findings.skip("override", "stacking by percent");
        }
        style(&properties, is_table, &mut own, findings);
        findings.copy(&[("custom.hidden", "hidden", FLAG)], &properties, &mut own);
        if is_table {
            findings.copy(&[("custom.hideFrom.viz", "hidden", FLAG)], &properties, &mut own);
        }
        panel.push("overrides", own);
    }
}

/// Matches the fields whose values, reduced, compare so.
pub fn when(reducer: &str, is: &str, value: Option<f64>) -> Json {
    object("when", object("reduce", reducer).with("is", is).with("value", json::number(value)))
}

/// Null if it matches nothing, or cannot be honoured.
fn matcher(written: &Json, findings: &mut Findings) -> Json {
    let options = written.at("options");
    match written.text("id") {
        "byName" => object("name", json::text(options.text(""))),
        "byRegexp" => object("regex", findings.pattern(options.text(""))),
        "byFrameRefID" => object("query", json::text(options.text(""))),
        "byType" => {
            object("type", translate("number=number string=text time=time", options.text("")))
        }
        "byNames" if options.has("names") => findings.read(
            &[("names", "name", TEXTS), ("mode", "invert", Words("exclude=true *="))],
            options,
        ),
        "numeric" => object("type", "number"),
        "time" => object("type", "time"),
        "byNames" if options.text("mode") == "exclude" => object("regex", ".*"),
        "byNames" => Json::Null,
        "byValue" => match options.text("reducer") {
            "allIsNull" => when("count", "==", Some(0.0)),
            "allIsZero" => when("all_zero", "==", Some(1.0)),
            id => match (reducer(id, findings), translate(COMPARISONS, options.text("op"))) {
                ("", _) | (_, None) => Json::Null,
                (reducer, Some(is)) => when(reducer, is, options.number("value")),
            },
        },
        id => {
            findings.skip("override", id);
            Json::Null
        }
    }
}

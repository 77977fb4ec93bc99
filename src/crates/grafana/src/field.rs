//! A panel's `fieldConfig`: the style of its fields, and the overrides for some of them.

use lookout_data::Unit;
use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::mark,
    color,
    date_format::strftime,
    json::{self, Paths, object, spelled},
    known,
    mapping::{mappings, thresholds},
    reducer::{REDUCER, reducer},
    rule::Read::*,
    text,
};

pub const UNIT: Read = With(unit);
pub const ALIGN: Read = Words("auto= null= left=left center=center right=right");
pub const MISSING_AS: Read = With(|mode, findings| match mode.text("") {
    "null as zero" => 0.into(),
    "" | "null" | "connected" => Json::Null,
    other => {
        findings.skip("way with missing values", other);
        Json::Null
    }
});
const PAINT: Read = Words(
    "auto=none color-text=text color-background=background color-background-solid=background \
     json-view=none sparkline=none gauge=gauge basic=gauge gradient-gauge=gauge lcd-gauge=gauge",
);

const STYLE: &[Rule] = &[
    ("title", "display_name", With(display_name)),
    ("displayName", "display_name", With(display_name)),
    ("unit", "unit", UNIT),
    ("decimals", "decimals", DECIMALS),
    ("min", "min", NUMBER),
    ("max", "max", NUMBER),
    ("noValue", "no_value", TEXT),
    ("nullValueMode", "missing_as", MISSING_AS),
    ("thresholds", "thresholds", With(thresholds)),
    ("thresholds.steps", "thresholds", With(thresholds)),
    ("thresholds.mode", "relative_thresholds", Words("percentage=true absolute=false")),
    ("mappings", "mappings", With(mappings)),
    ("fieldMinMax", "bounds", Words("true=field false=panel")),
    ("actions", "Actions on values", Lost),
    ("custom.drawStyle", "draw", Words("line=lines bars= points=")),
    (
        "custom.lineInterpolation",
        "draw",
        Words("linear=lines smooth=smooth stepBefore=steps_before stepAfter=steps"),
    ),
    ("custom.drawStyle", "draw", Words("bars=bars points=points *=")),
    ("custom.fillOpacity", "fill", SMALL),
    ("custom.gradientMode", "fade", Words("none=false opacity=true hue=true scheme=false")),
    ("custom.gradientMode", "color_along", Words("scheme=true *=false")),
    ("custom.fillBelowTo", "fill_to", TEXT),
    ("custom.lineWidth", "line_width", SMALL),
    ("custom.lineStyle.fill", "dashed", Words("solid=false dash=true dot=true square=true")),
    ("custom.showPoints", "points", Words("always=true auto=false never=false")),
    ("custom.pointSize", "point_size", SMALL),
    ("custom.spanNulls", "connect_gaps", Words("false=false -1=false true=true")),
    ("custom.stacking.mode", "stack", Words("none=false *=true")),
    ("custom.stacking.group", "stack_group", TEXT),
    ("custom.transform", "negative", Words("negative-Y=true constant=false")),
    ("custom.transform", "constant", Words("constant=true *=")),
    ("custom.axisSoftMin", "soft_min", NUMBER),
    ("custom.axisSoftMax", "soft_max", NUMBER),
    ("custom.axisCenteredZero", "centered", FLAG),
    ("custom.axisPlacement", "axis", Words("left=left right=right hidden=hidden auto=")),
    ("custom.axisLabel", "axis_label", TEXT),
    (
        "custom.scaleDistribution.type",
        "log",
        Words("log=true symlog=false linear=false ordinal=false"),
    ),
    (
        "custom.thresholdsStyle.mode",
        "threshold_lines",
        Words("off=false line=true dashed=true area=true line+area=true dashed+area=true"),
    ),
    ("custom.hideFrom.viz", "in_chart", NOT),
    ("custom.hideFrom.legend", "in_legend", NOT),
    ("custom.hideFrom.tooltip", "in_tooltip", NOT),
    ("custom.displayMode", "paint", PAINT),
    ("custom.cellOptions.type", "paint", PAINT),
    ("custom.align", "align", ALIGN),
    ("custom.width", "width", With(|pixels, _| whole(pixels, 2_000.0))),
    ("custom.footer.reducers.0", "footer", REDUCER),
];

/// An override that gives one of these no value takes back the panel's.
const UNSETTABLE: &str = "displayName=display_name unit=unit decimals=decimals min=min max=max \
    noValue=no_value links=link";

const MAX_ID_BYTES: usize = 100;

const COMPARISONS: &str = "gt=> gte=>= lt=< lte=<= neq=!= eq=== ===";

fn unit(written: &Json, findings: &mut Findings) -> Json {
    json::text(&match written.text("") {
        "dateTimeFromNow" => "age".into(),
        unit if unit.starts_with("dateTime") || unit.ends_with("YYYY-MM-DD HH:mm:ss") => {
            "datetime".into()
        }
        unit if unit.starts_with("time:") => match strftime(&unit["time:".len()..]) {
            Some(pattern) => format!("datetime:{pattern}"),
            None => {
                findings.lose("format of a date", unit);
                "datetime".into()
            }
        },
        // Grafana's ids go by their letter case, and Lookout's mostly do not.
        unit if !unit.is_empty() && !unit.contains(':') && !is_named_unit(unit) => {
            format!("suffix:{unit}")
        }
        unit => match unit.strip_prefix("currency:financial:") {
            Some(sign) => sign
                .strip_suffix(":suffix")
                .map_or(format!("prefix:{sign}"), |it| format!("suffix:{it}")),
            None => unit.into(),
        },
    })
}

fn is_named_unit(unit: &str) -> bool {
    unit.starts_with("currency")
        || !matches!(unit, "age" | "us" | "datetime") && Unit::is_known(unit)
}

fn display_name(written: &Json, findings: &mut Findings) -> Json {
    let name = text::display_name(&spelled(written));
    if name.is_none() {
        findings.lose("display name", written.text(""));
    }
    json::text(&name.unwrap_or_default())
}

/// Reads the fields of one panel.
pub struct Fields<'a> {
    /// Lookout's type of the panel.
    pub kind: &'a str,
    /// What a link adds to carry the variables along.
    pub all_variables: &'a str,
}

impl Fields<'_> {
    /// What is about the whole panel goes into `panel`, and the rest is the style.
    fn style(&self, written: &Json, panel: &mut Json, findings: &mut Findings) -> Json {
        let mut style = findings.read(STYLE, written);
        style.put(
            "data_links",
            text::data_links(written.list("links"), self.all_variables, findings),
        );
        let (scale, near) = (
            written.text("custom.scaleDistribution.type"),
            written.number("custom.scaleDistribution.linearThreshold"),
        );
        match scale {
            "symlog" if self.kind == "timeseries" => style.set("symlog", near.unwrap_or(1.0)),
            "symlog" => findings.lose("scale", scale),
            // It may have to undo the panel's.
            "linear" if panel.has("symlog") => style.set("symlog", 0),
            _ => {}
        }
        color::scheme(written.at("color"), &mut style, findings);
        let filling = written.number("noValue").filter(|_| self.kind == "timeseries");
        style.put("missing_as", json::number(filling));
        if style.has("fill_to") && style.number("fill").or(panel.number("fill")) == Some(0.0) {
            style.set("fill", 35);
        }
        let flags = ["custom.hidden", "custom.hideFrom.viz"].map(|key| match written.text(key) {
            // Grafana takes any text for true.
            "" => written.at(key).is_boolean().then(|| written.has(key)),
            _ => Some(true),
        });
        if self.kind == "table" {
            style.set("hidden", flags.into_iter().flatten().max());
        }
        if written.has("custom.filterable") && self.kind == "table" {
            panel.set("filters", true);
        }
        style
    }

    pub fn defaults(&self, written: &Json, panel: &mut Json, findings: &mut Findings) {
        if self.kind == "timeseries" && *written.at("custom.stacking.mode") == "percent" {
            panel.set("percent", true);
        }
        let style = findings.audit(written, &[known::FIELD], |it| self.style(written, panel, it));
        for (key, value) in style.entries("") {
            match key {
                "hidden" if *value == true => {
                    panel.push("overrides", object("regex", ".*").with("hidden", true))
                }
                "hidden" => {}
                _ => panel.put(key, value.clone()),
            }
        }
    }

    pub fn overrides(&self, config: &Json, panel: &mut Json, findings: &mut Findings) {
        // Without a unit, text stays as it is even if it spells a number.
        if !panel.has("unit") && !matches!(self.kind, "timeseries" | "heatmap" | "histogram") {
            panel.push("overrides", object("type", "text").with("unit", "string"));
        }
        for written in config.list("overrides") {
            let (mut unset, mut properties) = (Json::Null, Json::Null);
            let keys_of = |json| Paths::entries(json, "").into_iter().map(|(key, _)| key);
            let keys = keys_of(written).chain(written.list("properties").iter().flat_map(keys_of));
            let known = ["matcher", "properties", "__systemRef", "$$hashKey", "id", "value"];
            keys.filter(|key| !known.contains(key))
                .for_each(|key| findings.skip("key of an override", key));
            if written.has("properties") && written.list("properties").is_empty() {
                findings.skip("override", &written.at("properties").to_string());
            }
            for property in mark(written).list("properties") {
                let id = property.text("id");
                if !property.has("value") && !property.at("value").is_array() {
                    unset.push("", json::text(translate(UNSETTABLE, id).unwrap_or_default()));
                }
                // Each dot nests the value one deeper, and no id of Grafana's is long.
                let path = if (1..=MAX_ID_BYTES).contains(&id.len()) { id } else { "id" };
                properties.put(path, property.at("value").clone());
            }
            let mut style = findings
                .audit(&properties, &[known::FIELD], |it| self.style(&properties, panel, it));
            // Unlike the panel's own style, an override has earlier settings to undo or to keep.
            if properties.has("custom.stacking") && !style.has("stack_group") {
                style.set("stack_group", "none");
            }
            if !properties.has("custom.drawStyle")
                && matches!(panel.text("draw"), "bars" | "points")
            {
                style.as_object_mut().into_iter().for_each(|keys| _ = keys.shift_remove("draw"));
            }
            if properties.text("custom.stacking.mode") == "percent" && !panel.has("percent") {
                findings.skip("override", "stacking by percent");
            }
            let renames = |style: &Json| style.has("display_name");
            let by_name = if renames(panel) || panel.list("overrides").iter().any(renames) {
                "shown_name"
            } else {
                "name"
            };
            for mut own in matchers(written.at("matcher"), by_name, findings) {
                style.entries("").into_iter().for_each(|(key, value)| own.put(key, value.clone()));
                panel.push("overrides", own.with("unset", unset.clone()));
            }
        }
    }
}

/// Matches the fields whose values, reduced, compare so.
pub fn when(reducer: &str, is: &str, value: Option<f64>) -> Json {
    object("when", object("reduce", reducer).with("is", is).with("value", json::number(value)))
}

/// The tests of which a field must pass one. None, if it matches nothing or cannot be honoured.
fn matchers(written: &Json, by_name: &str, findings: &mut Findings) -> Vec<Json> {
    let options = written.at("options");
    let of_type = |kind: &str| {
        object("type", translate("number=number string=text time=time boolean=boolean", kind))
    };
    let names = Some(json::texts(options.at("names"))).filter(|names| names.has(""));
    let mut tests = match written.text("id") {
        id if !matches!(written.text("scope"), "" | "series") => {
            findings.skip("scope of the override", id);
            Vec::new()
        }
        "byName" => vec![object(by_name, json::text(&spelled(options)))],
        "byRegexp" => vec![object("shown_regex", findings.pattern(options.text("")))],
        "byRegexpOrNames" => {
            vec![
                object(by_name, names),
                object("shown_regex", findings.pattern(options.text("pattern"))),
            ]
        }
        "byFrameRefID" => vec![object("query", json::text(options.text("")))],
        "byType" => vec![of_type(options.text(""))],
        "numeric" => vec![of_type("number")],
        "time" => vec![of_type("time")],
        "byNames" => match (names, options.text("mode") == "exclude") {
            (None, true) => vec![object("regex", ".*")],
            (names, invert) => vec![object(by_name, names).with("invert", invert.then_some(true))],
        },
        "byValue" => {
            vec![match (options.text("reducer"), translate(COMPARISONS, options.text("op"))) {
                ("allIsNull", _) => when("count", "==", Some(0.0)),
                ("allIsZero", _) => when("all_zero", "==", Some(1.0)),
                (id, Some(is)) if !reducer(id, findings).is_empty() => {
                    when(&reducer(id, findings), is, options.number("value"))
                }
                _ => {
                    findings.skip("override by value", &options.to_string());
                    Json::Null
                }
            }]
        }
        id => {
            findings.skip("override", id);
            Vec::new()
        }
    };
    tests.retain(|test| !test.is_null());
    tests
}

//! The `options` of today's panels.

use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::mark,
    field::{Fields, UNIT},
    json::{self, Paths, object},
    reducer::{REDUCER, REDUCERS, look_up},
    rule::Read::*,
};

const ORIENTATION: Rule =
    ("orientation", "orientation", Words("horizontal=horizontal vertical=vertical auto="));

const VALUES: &[Rule] = &[
    ("fieldOptions.calcs.0", "reduce", REDUCER),
    ("fieldOptions.values", "each_row", IF_ON),
    ("reduceOptions.calcs.0", "reduce", REDUCER),
    ("reduceOptions.calcs.1", "Calculations after the first", Lost),
    ("reduceOptions.values", "each_row", IF_ON),
    ("reduceOptions.fields", "fields", PATTERN),
    ORIENTATION,
];

const LEGEND: &[Rule] = &[
    ("", "legend.placement", Words("false=hidden *=")),
    ("placement", "legend.placement", Words("right=right bottom= under=")),
    ("displayMode", "legend.table", Words("table=true list= hidden=")),
    ("displayMode", "legend.placement", Words("hidden=hidden *=")),
    ("showLegend", "legend.placement", Words("false=hidden true=")),
    ("show", "legend.placement", Words("false=hidden true=")),
    ("calcs", "legend.values", REDUCERS),
    ("sortBy", "legend.sort", With(|by, _| look_up(by.text("")).map(|found| found.0).into())),
    ("sortBy", "legend.by_name", Words("Name=true *=")),
    ("sortDesc", "legend.descending", IF_ON),
];

const TOOLTIP: &[Rule] = &[
    ("sort", "tooltip.sort", Words("none= asc=ascending desc=descending")),
    ("hideZeros", "tooltip.hide_zeros", IF_ON),
];

const STAT: &[Rule] = &[
    (
        "colorMode",
        "paint",
        Words("value=text none=none background=background background_solid=background"),
    ),
    ("graphMode", "sparkline", Words("none=false area=true line=true")),
    ("textMode", "caption", Words("value=value name=name value_and_name=both none=none auto=")),
    ("showPercentChange", "percent_change", IF_ON),
];

const TABLE: &[Rule] = &[
    (
        "sortBy.0",
        "sort",
        With(|sort, _| object("by", sort.text("displayName")).with("descending", sort.has("desc"))),
    ),
    (
        "frameIndex",
        "first_table",
        With(|index, _| {
            json::number(index.number("").map(f64::floor).filter(|it| (1.0..1e3).contains(it)))
        }),
    ),
    ("showSearch", "filters", IF_ON),
    ("filterable", "filters", IF_ON),
    ("showHeader", "headings", Words("false=false true=")),
];

const LOGS: &[Rule] = &[
    ("sortOrder", "lines.newest_first", Words("Ascending=false Descending=true")),
    ("showTime", "lines.hide_time", NOT),
    ("showLabels", "lines.hide_fields", NOT),
    ("wrapLogMessage", "lines.no_wrap", NOT),
    ("prettifyLogMessage", "lines.indent_json", IF_ON),
    (
        "dedupStrategy",
        "lines.collapse",
        Words("none= exact=exact numbers=numbers signature=signature"),
    ),
];

/// The colours run from 0 to the highest count, which has no unit.
const OF_CELLS: Read = With(|value, findings| {
    if value.is_on("") && !["short", "none"].contains(&value.text("")) {
        findings.lose("unit or limit of the cells", &json::spelled(value));
    }
    Json::Null
});

const HEATMAP: &[Rule] = &[
    ("yAxis.unit", "unit", UNIT),
    ("yAxis.decimals", "decimals", DECIMALS),
    ("cellValues.unit", "", OF_CELLS),
    ("color.min", "", OF_CELLS),
    ("color.max", "", OF_CELLS),
];

const HISTOGRAM: &[Rule] = &[
    ("bucketSize", "buckets.size", NUMBER),
    ("bucketCount", "buckets.count", COUNT),
    ("bucketOffset", "buckets.offset", NUMBER),
    ("combine", "buckets.combine", IF_ON),
];

pub const COUNT: Read = With(|count, _| whole(count, 500.0));

const BARS: &[Rule] = &[
    ("xField", "category", TEXT),
    ("stacking", "stack", Words("none=false normal=true percent=true")),
    ("stacking", "percent", Words("percent=true *=")),
    ORIENTATION,
];

pub fn options(written: &Json, fields: &Fields, panel: &mut Json, findings: &mut Findings) {
    let (options, kind) = (written.at("options"), fields.kind);
    // A panel keeps these from its time as another type.
    match kind {
        "stat" | "gauge" | "bargauge" | "piechart" => values(options, fields, panel, findings),
        _ => ["reduceOptions", "orientation"].iter().for_each(|key| _ = mark(options.at(key))),
    }
    match kind {
        "stat" | "gauge" | "table" | "logs" => _ = mark(options.at("legend")),
        "bargauge" if !options.has("legend.showLegend") => _ = mark(options.at("legend")),
        _ => findings.copy(LEGEND, options.at("legend"), panel),
    }
    match kind {
        "timeseries" => findings.copy(TOOLTIP, options.at("tooltip"), panel),
        _ => _ = mark(options.at("tooltip")),
    }
    match kind {
        // Left to itself, Grafana stands the bars up in a panel that is wider than high.
        "bargauge" if !panel.has("orientation") => {
            let size = written.number("gridPos.w").zip(written.number("gridPos.h"));
            if size.is_some_and(|(width, height)| 2.0 * width > height) {
                panel.set("orientation", "vertical");
            }
        }
        "stat" => {
            panel.set("sparkline", true);
            findings.copy(STAT, options, panel);
            if panel.has("each_row")
                || panel.list("queries").iter().all(|query| query.has("instant"))
            {
                panel.set("sparkline", false);
            }
        }
        "table" => {
            findings.copy(TABLE, options, panel);
            footer(options.at("footer"), panel, findings);
        }
        "logs" => {
            for default in ["newest_first", "hide_time", "hide_fields", "no_wrap"] {
                panel.set(&format!("lines.{default}"), true);
            }
            findings.copy(LOGS, options, panel);
            // A line's fields are always a click away.
            mark(options.at("enableLogDetails"));
        }
        "piechart" => panel.set("donut", options.text("pieType") == "donut"),
        "barchart" => findings.copy(BARS, options, panel),
        "histogram" => findings.copy(HISTOGRAM, options, panel),
        "heatmap" => {
            findings.copy(HEATMAP, options, panel);
            match options.has("calculate") {
                true => calculation(options.at("calculation"), panel),
                false => _ = mark(options.at("calculation")),
            }
        }
        _ => {}
    }
    // Lookout writes a state or a value wherever it has room, and otherwise under the pointer.
    mark(options.at("showValue"));
}

fn values(options: &Json, fields: &Fields, panel: &mut Json, findings: &mut Findings) {
    panel.set(
        "reduce",
        if *options.at("reduceOptions.calcs") == Json::Array(Vec::new()) {
            "last_sample"
        } else {
            "last_value"
        },
    );
    if options.has("reduceOptions") {
        mark(options.at("fieldOptions"));
    }
    findings.copy(VALUES, options, panel);
    if panel.has("each_row") {
        let limit = options.number("reduceOptions.limit").filter(|limit| *limit >= 1.0);
        panel.set("max_values", limit.map_or(25, |most| most as u32));
    }
    // Grafana 6 had the style among the options.
    let older = options.at("fieldOptions");
    let beside = ["thresholds", "mappings"].map(|key| (key, mark(older.at(key)).clone()));
    for style in [&Json::from_iter(beside), older.at("defaults")] {
        fields.defaults(style, panel, findings);
    }
}

/// How a heatmap makes its own buckets.
fn calculation(written: &Json, panel: &mut Json) {
    let (across, up) = (written.at("xBuckets"), written.at("yBuckets"));
    panel.set("buckets", serde_json::Map::new());
    let key = if up.text("mode") == "count" { "buckets.count" } else { "buckets.size" };
    match *up.at("scale.type") == "log" {
        // Each power is then split into so many buckets.
        true => {
            let base = mark(up.at("scale")).number("log").unwrap_or(2.0);
            let parts = up.number("value").filter(|parts| *parts >= 1.0).unwrap_or(1.0);
            panel.set("buckets.log", base.powf(parts.recip()));
        }
        false => panel.put(key, json::number(up.number("value"))),
    }
    if *up.at("scale.type") == "linear" {
        mark(up.at("scale"));
    }
    let interval = across.at("value").as_str().unwrap_or_default().replace("min", "m");
    if across.text("mode") != "count" && interval.parse::<lookout_data::Duration>().is_ok() {
        mark(across.at("value"));
        panel.set("buckets.interval", interval);
    }
}

fn footer(written: &Json, panel: &mut Json, findings: &mut Findings) {
    if !written.has("show") {
        mark(written);
    } else if written.has("countRows") && *written.at("reducer.0") == "count" {
        mark(written);
        panel.push("overrides", object("regex", ".*").with("footer", "rows"));
    } else {
        let mut own = object("type", "number").with("name", json::texts(written.at("fields")));
        findings.copy(&[("reducer.0", "footer", REDUCER)], written, &mut own);
        panel.push("overrides", own);
    }
}

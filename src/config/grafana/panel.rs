//! One panel of an export as one of Lookout's.

use serde_json::Value as Json;

use super::{
    field::{self, DECIMALS, UNIT},
    json::{self, Paths, object},
    legacy, prose,
    query::{Origins, TIMING},
    reducer::{REDUCER, REDUCERS, look_up},
    rule::{Read::*, *},
    text, transform,
};
use crate::model::references;

const KINDS: &str = "timeseries=timeseries graph=timeseries stat=stat singlestat=stat \
    grafana-singlestat-panel=stat gauge=gauge bargauge=bargauge table=table table-old=table \
    heatmap=heatmap state-timeline=state-timeline status-history=state-timeline text=text \
    piechart=piechart grafana-piechart-panel=piechart barchart=barchart";

const ORIENTATION: Rule =
    ("orientation", "orientation", Words("horizontal=horizontal vertical=vertical *="));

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
    ("placement", "legend.placement", Words("right=right *=")),
    ("displayMode", "legend.table", Words("table=true *=")),
    ("displayMode", "legend.placement", Words("hidden=hidden *=")),
    ("showLegend", "legend.placement", Words("false=hidden *=")),
    ("calcs", "legend.values", REDUCERS),
    (
        "sortBy",
        "legend.sort",
        With(|heading, _| json::text(look_up(heading.text("")).unwrap_or_default().0)),
    ),
    ("sortDesc", "legend.descending", IF_ON),
];

const STAT: &[Rule] = &[
    ("colorMode", "paint", Words("value=text none=none *=background")),
    ("graphMode", "sparkline", Words("none=false *=true")),
    ("textMode", "caption", Words("value=value name=name value_and_name=both none=none *=")),
    ("showPercentChange", "Changes in percent", Lost),
];

const TABLE: &[Rule] = &[(
    "sortBy.0",
    "sort",
    With(|sort, _| object("by", sort.text("displayName")).with("descending", sort.has("desc"))),
)];

const HEATMAP: &[Rule] = &[
    ("yAxis.format", "unit", UNIT),
    ("options.legend.show", "legend.placement", Words("false=hidden *=")),
    ("options.yAxis.unit", "unit", UNIT),
    ("options.yAxis.decimals", "decimals", DECIMALS),
];

const BARS: &[Rule] = &[
    ("xField", "category", TEXT),
    ("stacking", "stack", Words("none=false *=true")),
    ("stacking", "percent", Words("percent=true *=")),
    ORIENTATION,
];

/// A panel that cannot be honoured keeps its title and says why.
pub fn panel(written: &Json, origins: &Origins, findings: &mut Findings) -> Json {
    let kind = translate(KINDS, &written.text("type").to_ascii_lowercase());
    let mut card = object("type", kind.unwrap_or("text")).with("title", written.text("title"));
    card.put("description", json::text(written.text("description")));
    card.put("links", text::links(written.list("links"), origins.all_variables, findings));
    if !written.text("repeat").is_empty() {
        card.set("repeat.variable", written.text("repeat"));
        if written.text("repeatDirection") != "v" {
            card.set("repeat.per_row", written.number("maxPerRow").map_or(4, |most| most as u32));
        }
    }
    let mut panel = card.clone();
    match fill(written, origins, &mut panel, findings) {
        Ok(()) => panel,
        Err(cause) => card.with("unsupported", cause),
    }
}

fn fill(
    written: &Json,
    origins: &Origins,
    panel: &mut Json,
    findings: &mut Findings,
) -> Result<(), String> {
    let (given, options) = (&*written.text("type").to_ascii_lowercase(), written.at("options"));
    let kind = translate(KINDS, given).ok_or_else(|| match given {
        "" if written.has("libraryPanel") => {
            "The file lacks this library panel. Export it for sharing, which includes it.".into()
        }
        "" => "The panel has no type.".into(),
        _ => format!("The panel type \"{given}\" is not supported."),
    })?;
    if kind == "text" {
        panel.set(
            "text",
            prose::content(if options.has("content") { options } else { written }, findings),
        );
        return Ok(());
    }
    panel.put("queries", origins.queries(written, findings)?);
    findings.copy(TIMING, written, panel);
    panel.put("transformations", Json::Array(Vec::new()));
    usual_look(kind, panel);
    match given {
        "graph" => match written.text("xaxis.mode") {
            "" | "time" => legacy::graph(written, panel, findings),
            "series" => legacy::bars(written, panel, findings),
            _ => return Err("A graph that is a histogram is not supported.".into()),
        },
        "singlestat" | "grafana-singlestat-panel" => legacy::singlestat(written, panel, findings),
        "grafana-piechart-panel" => legacy::pie(written, panel, findings),
        "table" | "table-old" if given != "table" || written.has("styles") && !options.has("") => {
            legacy::table(written, panel, findings);
        }
        _ => modern(kind, written, panel, findings)?,
    }
    let is_old = origins.export.number("schemaVersion").is_some_and(|version| version < 31.0);
    let steps = transform::transformations(written.list("transformations"), is_old, findings);
    for step in steps.list("") {
        panel.push("transformations", step.clone());
    }
    let all_steps = steps.to_string();
    if let Some(used) = references(&all_steps).find(|used| origins.variable(used.name).is_some()) {
        findings.skip("variable in a transformation", used.name);
    }
    uncross_bounds(panel);
    Ok(())
}

/// Where Grafana's defaults are not Lookout's.
fn usual_look(kind: &str, panel: &mut Json) {
    match kind {
        "timeseries" | "barchart" => {
            panel.set("color_by", "series");
            panel.set("threshold_lines", false);
            panel.set("fill", 0);
            panel.put("legend.values", Json::Array(Vec::new()));
        }
        "piechart" => panel.set("color_by", "series"),
        "table" => panel.set("paint", "none"),
        _ => {}
    }
    if matches!(kind, "stat" | "gauge" | "bargauge" | "table" | "state-timeline") {
        panel.set("bounds", "panel");
    }
}

fn modern(
    kind: &str,
    written: &Json,
    panel: &mut Json,
    findings: &mut Findings,
) -> Result<(), String> {
    let (options, config) = (written.at("options"), written.at("fieldConfig"));
    let shows_values = matches!(kind, "stat" | "gauge" | "bargauge" | "piechart");
    if shows_values {
        panel.set("reduce", "last_value");
        findings.copy(VALUES, options, panel);
        if panel.has("each_row") {
            panel.set(
                "max_values",
                options.number("reduceOptions.limit").map_or(25, |most| most as u32),
            );
        }
        for older in ["fieldOptions", "fieldOptions.defaults"] {
            field::style(options.at(older), false, panel, findings);
        }
    }
    if kind == "timeseries" && config.text("defaults.custom.stacking.mode") == "percent" {
        panel.set("percent", true);
    }
    field::style(config.at("defaults"), kind == "table", panel, findings);
    field::overrides(config, kind == "table", panel, findings);
    if (shows_values && kind != "piechart" || kind == "table") && !panel.has("thresholds") {
        panel.push("thresholds", object("color", "green"));
        panel.push("thresholds", object("value", 80).with("color", "red"));
    }
    if matches!(kind, "timeseries" | "barchart" | "piechart" | "state-timeline") {
        findings.copy(LEGEND, options.at("legend"), panel);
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
        "piechart" => panel.set("donut", options.text("pieType") == "donut"),
        "barchart" => findings.copy(BARS, options, panel),
        "heatmap" => {
            let is_old = options.at("calculate").is_null();
            if options.has("calculate") || is_old && written.text("dataFormat") == "timeseries" {
                return Err("A heatmap that works out its own buckets is not supported.".into());
            }
            findings.copy(HEATMAP, written, panel);
        }
        _ => {}
    }
    Ok(())
}

fn footer(written: &Json, panel: &mut Json, findings: &mut Findings) {
    if written.has("show") {
        let mut own = object("type", "number").with("name", json::texts(written.at("fields")));
        findings.copy(&[("reducer.0", "footer", REDUCER)], written, &mut own);
        panel.push("overrides", own);
    }
}

/// Grafana lets a style have a `max` that is not above its `min`.
fn uncross_bounds(style: &mut Json) {
    if let Some((min, max)) = style.number("min").zip(style.number("max"))
        && min >= max
    {
        style.set("min", max);
        *style.slot("max") = json::number(Some(min).filter(|_| min > max));
    }
    if let Some(overrides) = style.get_mut("overrides").and_then(Json::as_array_mut) {
        overrides.iter_mut().for_each(uncross_bounds);
    }
}

//! One panel of an export as one of Lookout's.

use serde_json::Value as Json;

use super::{
    field::{self, DECIMALS, UNIT},
    json::{self, Paths, object},
    legacy,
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

const CARD: &[Rule] =
    &[("description", "description", TEXT), ("links", "links", With(text::links))];

const ORIENTATION: Rule =
    ("orientation", "orientation", Words("horizontal=horizontal vertical=vertical *="));

const VALUES: &[Rule] = &[
    ("fieldOptions.calcs.0", "reduce", REDUCER),
    ("reduceOptions.calcs.0", "reduce", REDUCER),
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

const TABLE: &[Rule] = &[
    (
        "sortBy.0",
        "sort",
        With(|sort, _| object("by", sort.text("displayName")).with("descending", sort.has("desc"))),
    ),
    ("footer.show", "Footers", Lost),
];

const HEATMAP: &[Rule] = &[
    ("yAxis.format", "unit", UNIT),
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
    let kind = translate(KINDS, written.text("type"));
    let mut card = object("type", kind.unwrap_or("text")).with("title", written.text("title"));
    findings.copy(CARD, written, &mut card);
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
    let (given, options) = (written.text("type"), written.at("options"));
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
            text::content(if options.has("content") { options } else { written }, findings),
        );
        return Ok(());
    }
    panel.put("queries", origins.queries(written, findings)?);
    findings.copy(TIMING, written, panel);
    panel.put("transformations", Json::Array(Vec::new()));
    usual_look(kind, panel);
    match given {
        "graph" if !matches!(written.text("xaxis.mode"), "" | "time") => {
            return Err("A graph of anything but time is not supported.".into());
        }
        "graph" => legacy::graph(written, panel, findings),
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
    for used in references(&steps.to_string()).filter(|used| origins.variable(used.name).is_some())
    {
        findings.skip("variable in a transformation", used.name);
    }
    drop_crossed_bounds(panel);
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
        field::style(options.at("fieldOptions.defaults"), panel, findings);
    }
    field::style(config.at("defaults"), panel, findings);
    field::overrides(config, kind == "table", panel, findings);
    if shows_values && kind != "piechart" && !panel.has("thresholds") {
        panel.push("thresholds", object("color", "green"));
        panel.push("thresholds", object("value", 80).with("color", "red"));
    }
    if matches!(kind, "timeseries" | "barchart" | "piechart" | "state-timeline") {
        findings.copy(LEGEND, options.at("legend"), panel);
    }
    match kind {
        "timeseries" => {
            findings.copy(
                &[("defaults.custom.stacking.mode", "percent", Words("percent=true *="))],
                config,
                panel,
            );
        }
        "stat" => {
            panel.set("sparkline", true);
            findings.copy(STAT, options, panel);
        }
        "table" => findings.copy(TABLE, options, panel),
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

/// Grafana lets a style have a `max` that is not above its `min`.
fn drop_crossed_bounds(style: &mut Json) {
    if style.number("min").zip(style.number("max")).is_some_and(|(min, max)| min >= max) {
        *style.slot("max") = Json::Null;
    }
    if let Some(overrides) = style.get_mut("overrides").and_then(Json::as_array_mut) {
        overrides.iter_mut().for_each(drop_crossed_bounds);
    }
}

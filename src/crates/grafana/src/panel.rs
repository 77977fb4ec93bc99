//! One panel of an export as one of Lookout's.

use lookout_data::{Column, Pattern};
use serde_json::Value as Json;

use super::rule::*;
use crate::{
    alerts::alert_list,
    audit::mark,
    field::Fields,
    json::{self, Paths, object},
    known, legacy,
    options::options,
    origins::Origins,
    prose,
    query::TIMING,
    text,
    transform::{self, step},
};

const KINDS: &str = "timeseries=timeseries graph=timeseries stat=stat singlestat=stat \
    grafana-singlestat-panel=stat gauge=gauge bargauge=bargauge table=table table-old=table \
    heatmap=heatmap histogram=histogram state-timeline=state-timeline \
    status-history=state-timeline text=text piechart=piechart grafana-piechart-panel=piechart \
    barchart=barchart logs=logs alertlist=alertlist dashlist=dashlist";

const DASHBOARD_LIST: &[Rule] = &[
    ("tags", "dashboards.tags", TEXTS),
    ("query", "dashboards.search", TEXT),
    ("keepTime", "dashboards.keep_time", IF_ON),
    ("includeVars", "dashboards.keep_variables", IF_ON),
];

/// A panel that cannot be honoured keeps its title and says why.
pub fn panel(written: &Json, origins: &Origins, findings: &mut Findings) -> Json {
    let known = [&[known::PANEL, known::OLD_LOOK], leftovers(written)].concat();
    findings.audit(written, &known, |findings| {
        let given = written.text("type").to_ascii_lowercase();
        let card = card(written, translate(KINDS, &given).unwrap_or("text"), origins, findings);
        let mut panel = card.clone();
        let filled = fill(&given, written, origins, &mut panel, findings);
        filled.map_or_else(|cause| card.with("unsupported", cause), |()| panel)
    })
}

/// Its settings are at its top level, and not in `options` and `fieldConfig`.
fn is_old(written: &Json) -> bool {
    match &*written.text("type").to_ascii_lowercase() {
        "graph"
        | "singlestat"
        | "grafana-singlestat-panel"
        | "grafana-piechart-panel"
        | "table-old" => true,
        "table" => written.has("styles") && !written.has("options"),
        "heatmap" => written.at("options.calculate").is_null() && !written.has("options.yAxis"),
        _ => false,
    }
}

fn leftovers(written: &Json) -> &'static [&'static str] {
    match written.text("type") {
        "graph" => &[known::NEW_LEFT_OVER],
        "alertlist" if written.has("options.stateFilter") => {
            &[known::LEFT_OVER, known::OLD_ALERT_LIST]
        }
        _ if is_old(written) => &[known::OLD_LEFT_OVER, known::NEW_LEFT_OVER],
        _ => &[known::LEFT_OVER],
    }
}

fn card(written: &Json, kind: &str, origins: &Origins, findings: &mut Findings) -> Json {
    const CARD: &[Rule] = &[
        ("title", "title", TEXT),
        ("description", "description", TEXT),
        ("transparent", "transparent", IF_ON),
    ];
    let mut card = object("type", kind).with("title", "");
    findings.copy(CARD, written, &mut card);
    card.put("links", text::links(written.list("links"), origins.all_variables, findings));
    if !written.text("repeat").is_empty() {
        card.set("repeat.variable", written.text("repeat"));
        if written.text("repeatDirection") != "v" {
            card.set("repeat.per_row", written.number("maxPerRow").map_or(4, |most| most as u32));
        }
    }
    card
}

fn fill(
    given: &str,
    written: &Json,
    origins: &Origins,
    panel: &mut Json,
    findings: &mut Findings,
) -> Result<(), String> {
    let kind = translate(KINDS, given).ok_or_else(|| match given {
        "" if written.has("libraryPanel") => {
            "The file lacks this library panel. Export it for sharing, which includes it.".into()
        }
        "" => "The panel has no type.".into(),
        _ => format!("The panel type \"{given}\" is not supported."),
    })?;
    let own = written.at("options");
    if matches!(kind, "text" | "alertlist" | "dashlist") {
        // Grafana saves these for every panel, though such a one asks nothing.
        for key in ["targets", "fieldConfig", "interval", "maxDataPoints", "timeFrom", "timeShift"]
        {
            mark(written.at(key));
        }
        return findings.audit(own, &[known::LOOK, known::CHART_OPTIONS], |findings| {
            if kind == "alertlist" {
                return alert_list(own, origins, panel, findings);
            }
            if kind == "dashlist" {
                findings.copy(DASHBOARD_LIST, own, panel);
                return Ok(());
            }
            panel.set(
                "text",
                prose::content(if own.at("content").is_string() { own } else { written }, findings),
            );
            Ok(())
        });
    }
    panel.put("queries", origins.queries(written, findings)?);
    findings.copy(TIMING, written, panel);
    panel.put("transformations", Json::Array(Vec::new()));
    usual_look(kind, panel);
    let (fields, config) =
        (Fields { kind, all_variables: origins.all_variables }, written.at("fieldConfig"));
    if is_old(written) {
        legacy::panel(written, &fields, panel, findings);
    } else {
        let of_stat = if kind == "stat" { "" } else { known::STAT_OPTIONS };
        findings.audit(own, &[known::LOOK, of_stat], |findings| {
            options(written, &fields, panel, findings)
        });
        fields.defaults(config.at("defaults"), panel, findings);
        fields.overrides(config, panel, findings);
        usual_scale(written, kind, panel);
    }
    let is_old = origins.export.number("schemaVersion").is_some_and(|version| version < 31.0);
    let steps = transform::transformations(written.list("transformations"), is_old, findings);
    for step in steps.list("") {
        panel.push("transformations", step.clone());
    }
    fit_to_tables(panel);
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
        "piechart" | "histogram" => panel.set("color_by", "series"),
        "table" => panel.set("paint", "none"),
        _ => {}
    }
    if matches!(kind, "stat" | "gauge" | "bargauge" | "table" | "state-timeline") {
        panel.set("bounds", "panel");
    }
}

fn usual_scale(written: &Json, kind: &str, panel: &mut Json) {
    if !matches!(kind, "stat" | "gauge" | "bargauge" | "table") {
        return;
    }
    if !panel.has("thresholds") {
        panel.push("thresholds", object("color", "green"));
        panel.push("thresholds", object("value", 80).with("color", "red"));
    }
    if !panel.has("color_by") {
        panel.set("color_by", "thresholds");
    }
    // Until Grafana 8, a percentage implied its ends, and later ones keep that for older panels.
    let version =
        written.text("pluginVersion").split('.').next().and_then(|it| it.parse::<u32>().ok());
    if let Some(whole) = translate("percent=100 percentunit=1", panel.text("unit"))
        && kind != "table"
        && version.is_none_or(|major| major < 8)
    {
        let ends = [panel.number("min").or(Some(0.0)), panel.number("max").or(whole.parse().ok())];
        ["min", "max"]
            .into_iter()
            .zip(ends)
            .for_each(|(key, end)| panel.put(key, json::number(end)));
    }
}

/// What Grafana does alike for series and tables, and Lookout must be told.
fn fit_to_tables(panel: &mut Json) {
    // Among series, a missing value is a step without a sample, which Grafana never sees.
    if panel["reduce"] == "last_sample"
        && panel.list("queries").iter().all(|it| it["format"] == "table")
    {
        panel.set("reduce", "last");
    }
    let fields = panel.text("fields").to_owned();
    let has_time = Pattern::try_from(fields.clone()).is_ok_and(|it| it.is_match(Column::TIME));
    if has_time
        && !panel.has("transformations")
        && panel.list("queries").iter().all(|it| it["format"] != "table")
    {
        panel.push("transformations", step("order").with("columns", Column::TIME));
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

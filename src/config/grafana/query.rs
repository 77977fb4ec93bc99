//! A panel's targets, and the data sources that they name.

use serde_json::Value as Json;

use super::{
    json::{self, Paths, object, spelled},
    rule::{Read::*, *},
};
use crate::model::{Duration, TimeRange, references};

pub const MIN_STEP: Read = With(|written, findings| {
    let step = spelled(written);
    let step = step.trim().trim_start_matches('>');
    match step.parse::<Duration>() {
        Err(_) if step.parse::<f64>().is_ok() => format!("{step}s").into(),
        Err(_) if !step.is_empty() && references(step).next().is_none() => {
            findings.skip("minimum interval", step);
            Json::Null
        }
        _ => json::text(step),
    }
});

pub const TIMING: &[Rule] = &[
    ("interval", "min_step", MIN_STEP),
    ("maxDataPoints", "max_points", With(|json, _| whole(json, 11_000.0))),
    ("timeFrom", "time_from", With(time_from)),
    ("timeShift", "time_shift", With(time_shift)),
];

const TARGET: &[Rule] = &[
    ("refId", "id", TEXT),
    ("expr", "expr", TEXT),
    ("legendFormat", "legend", TEXT),
    ("format", "format", Words("table=table heatmap=heatmap *=")),
    ("interval", "min_step", MIN_STEP),
    ("intervalFactor", "step_factor", SMALL),
];

const BUILT_IN: &str = "__interval __interval_ms __rate_interval __rate_interval_ms __range \
    __range_s __range_ms __from __to";

const MAX_QUERIES: usize = 100;
const MAX_QUERY_BYTES: usize = 16_000;

/// Where the export's queries go. It cannot name a source of its own.
pub struct Origins<'a> {
    pub export: &'a Json,
    pub source: Option<&'a str>,
    /// There are several Prometheus sources, so that a variable may choose among them.
    pub has_choice: bool,
    /// What a link adds to carry the variables along.
    pub all_variables: &'a str,
}

pub fn speaks_promql(kind: &str) -> bool {
    let kind = kind.to_ascii_lowercase();
    kind.contains("prometheus") || kind.starts_with("victoriametrics") && !kind.contains("logs")
}

fn time_from(written: &Json, findings: &mut Findings) -> Json {
    let text = written.text("").trim();
    let from = if text.starts_with("now") { text.into() } else { format!("now-{text}") };
    if is_range(&TimeRange::since(&from)) {
        return from.into();
    }
    if !text.is_empty() {
        findings.skip("relative time", text);
    }
    Json::Null
}

pub fn is_range(range: &TimeRange) -> bool {
    crate::config::dashboard::time_range(range.from.clone(), Some(range.to.clone()), "").is_ok()
}

fn time_shift(written: &Json, findings: &mut Findings) -> Json {
    let text = written.text("").trim();
    if !text.is_empty() && text.parse::<Duration>().is_err() {
        findings.skip("time shift", text);
        return Json::Null;
    }
    json::text(text)
}

impl Origins<'_> {
    pub fn variable(&self, name: &str) -> Option<&Json> {
        self.export.list("templating.list").iter().find(|known| known.text("name") == name)
    }

    /// The `source` to write for a data source, or why there is none.
    pub fn source_for(&self, datasource: &Json) -> Result<String, String> {
        let name = datasource.as_str().unwrap_or(datasource.text("uid"));
        let reference = name.trim_matches(['$', '{', '}', '[', ']']);
        let variable = self.variable(reference).filter(|known| known.text("type") == "datasource");
        let input =
            self.export.list("__inputs").iter().find(|input| input.text("name") == reference);
        // Where there is only a name, it has to tell the type.
        let mentions =
            |words: &str| words.split(',').any(|word| name.to_ascii_lowercase().contains(word));
        let is_other = mentions("loki,influx,elastic,graphite,sql,cloudwatch,-- ,__expr__")
            && !mentions("prom,thanos,mimir,cortex");
        let kinds = [
            variable.map_or("", |variable| variable.text("query")),
            input.map_or("", |input| input.text("pluginId")),
            match datasource.text("type") {
                "datasource" if name.starts_with('$') => "",
                "datasource" => name,
                kind => kind,
            },
            if is_other { name } else { "prometheus" },
        ];
        let kind = kinds.into_iter().find(|kind| !kind.is_empty()).unwrap_or_default();
        match (self.source, variable) {
            _ if !speaks_promql(kind) => {
                Err(format!("The data source \"{}\" is not supported.", shortened(kind)))
            }
            (None, _) => Err("dashboard.json has no source of type prometheus.".into()),
            (_, Some(_)) if self.has_choice => Ok(format!("${reference}")),
            (Some(source), _) => Ok(source.into()),
        }
    }

    /// Fails if the panel has no query that can be sent.
    pub fn queries(&self, panel: &Json, findings: &mut Findings) -> Result<Json, String> {
        if panel.list("targets").len() > MAX_QUERIES {
            return Err(format!("The panel has more than the limit of {MAX_QUERIES} queries."));
        }
        let name = spelled(panel.at("datasource")) + panel.text("datasource.uid");
        let (mut queries, mut fault) = (Json::Null, None);
        let shared = self.source_for(panel.at("datasource"));
        for target in panel.list("targets").iter().filter(|target| !target.has("hide")) {
            let own_counts = name == "-- Mixed --"
                || name.is_empty() && target.has("datasource")
                || target.text("datasource.type") == "__expr__";
            let source =
                if own_counts { self.source_for(target.at("datasource")) } else { shared.clone() };
            match (source, target.text("expr").trim()) {
                // The editor leaves these behind, and Grafana does not send them.
                (Ok(_), "") if target.at("expr").is_string() || target.entries("").len() < 3 => {}
                (_, expr) if expr.len() > MAX_QUERY_BYTES => {
                    return Err(format!(
                        "A query is longer than the limit of {MAX_QUERY_BYTES} bytes."
                    ));
                }
                (Ok(source), expr) if !expr.is_empty() => {
                    queries.push("", self.query(target, source, findings));
                }
                (source, _) => {
                    let cause = source.err().unwrap_or_else(|| "The query is not PromQL.".into());
                    findings.warn(format!("Query {} is left out. {cause}", target.text("refId")));
                    fault = Some(cause);
                }
            }
        }
        if queries.is_null() {
            let cause = fault.or(shared.err());
            return Err(cause.unwrap_or_else(|| "The panel has no query.".into()));
        }
        Ok(queries)
    }

    fn query(&self, target: &Json, source: String, findings: &mut Findings) -> Json {
        let mut query = object("source", source).with("format", "series");
        findings.copy(TARGET, target, &mut query);
        let expr = target.text("expr");
        let is_defined = |name: &str| {
            BUILT_IN.split(' ').any(|known| known == name)
                || self.variable(name).is_some()
                || expr.contains(&format!("<{name}>"))
        };
        if let Some(used) = references(expr).find(|used| !is_defined(used.name)) {
            findings.warn(format!("The variable ${} is not defined.", used.name));
        }
        // Of a query that asks for both, a table shows the instant and other panels the range.
        let is_instant =
            target.has("instant") && (!target.has("range") || target.text("format") == "table");
        query.with("instant", is_instant)
    }
}

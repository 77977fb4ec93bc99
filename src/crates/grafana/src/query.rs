//! A panel's targets.

use lookout_dashboard::{SourceKind, references, time_range};
use lookout_data::{Duration, TimeRange, nearest};
use serde_json::Value as Json;

use crate::{
    audit::mark,
    json::{self, Paths, object, spelled},
    known,
    origins::Origins,
    rule::{
        Findings, IF_ON,
        Read::{self, *},
        Rule, SMALL, TEXT, whole,
    },
    text,
};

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
    ("legendFormat", "legend", With(|legend, _| json::text(&text::with_values(&spelled(legend))))),
    ("format", "format", Words("table=table heatmap=heatmap time_series= timeseries=")),
    ("interval", "min_step", MIN_STEP),
    ("intervalFactor", "step_factor", SMALL),
    ("exemplar", "exemplars", IF_ON),
];

pub const MAX_LINES: Read = With(|lines, _| match lines.number("") {
    Some(1.0..) => whole(lines, u16::MAX.into()),
    _ => Json::Null,
});

const LOKI_TARGET: &[Rule] = &[
    ("maxLines", "max_lines", MAX_LINES),
    ("step", "step", MIN_STEP),
    ("resolution", "step_factor", SMALL),
    ("queryType", "instant", Words("instant=true range=false")),
    ("direction", "", Words("backward=")),
];

/// Grafana's variables that Lookout has too.
const BUILT_IN: &str = "__interval __interval_ms __rate_interval __rate_interval_ms __range \
    __range_s __range_ms __from __to";

const MAX_QUERIES: usize = 100;
const MAX_QUERY_BYTES: usize = 16_000;

fn time_from(written: &Json, findings: &mut Findings) -> Json {
    let text = written.text("").trim();
    if references(text).next().is_some_and(|used| used.written == text || text.starts_with("now")) {
        return text.into();
    }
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
    time_range(range.from.clone(), Some(range.to.clone()), "").is_ok()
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
    /// Fails if the panel has no query that can be sent.
    pub fn queries(&self, panel: &Json, findings: &mut Findings) -> Result<Json, String> {
        if panel.list("targets").len() > MAX_QUERIES {
            return Err(format!("The panel has more than the limit of {MAX_QUERIES} queries."));
        }
        let name = spelled(panel.at("datasource")) + panel.text("datasource.uid");
        let (mut queries, mut fault) = (Json::Null, None);
        let shared = self.source_for(panel.at("datasource"));
        for target in
            mark(panel.at("targets")).list("").iter().filter(|target| !target.is_on("hide"))
        {
            let own_counts = name == "-- Mixed --"
                || name.is_empty() && target.has("datasource")
                || target.text("datasource.type") == "__expr__";
            let source =
                if own_counts { self.source_for(target.at("datasource")) } else { shared.clone() };
            let keys = Vec::from_iter(target.entries("").into_iter().map(|(key, _)| key));
            let is_bare = keys.len() < 3 && nearest("expr", keys).is_none();
            match (source, target.text("expr").trim()) {
                // The editor leaves these behind, and Grafana does not send them.
                (Ok(_), "") if target.at("expr").is_string() || is_bare => {}
                (_, expr) if expr.len() > MAX_QUERY_BYTES => {
                    return Err(format!(
                        "A query is longer than the limit of {MAX_QUERY_BYTES} bytes."
                    ));
                }
                (Ok((source, kind)), expr) if !expr.is_empty() => {
                    let query =
                        findings.audit_values(target, known::TARGET, |it| query(target, kind, it));
                    queries.push("", query.with("source", source));
                }
                (source, _) => {
                    let cause =
                        source.err().unwrap_or_else(|| "The query is not PromQL or LogQL.".into());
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
}

fn query(target: &Json, kind: SourceKind, findings: &mut Findings) -> Json {
    let mut query = object("source", "").with("format", "series");
    findings.copy(TARGET, target, &mut query);
    let is_loki = kind == SourceKind::Loki;
    let is_built_in =
        |name| BUILT_IN.split(' ').any(|it| it == name) || is_loki && name == "__auto";
    let is_grafanas = |name| str::starts_with(name, "__") && !is_built_in(name);
    if let Some(used) = references(target.text("expr")).find(|used| is_grafanas(used.name)) {
        findings.skip("variable", used.name);
    }
    // Of a query that asks for both, a table shows the instant and other panels the range.
    let is_instant =
        target.has("instant") && (!target.has("range") || target.text("format") == "table");
    query.set("instant", is_instant);
    if is_loki {
        findings.copy(LOKI_TARGET, target, &mut query);
        // Grafana makes one table of the series of an instant, as it does for Prometheus when asked.
        let is_table = query.has("instant") || kind.asks_for_lines(target.text("expr"));
        query.set("format", if is_table { "table" } else { "series" });
    }
    query
}

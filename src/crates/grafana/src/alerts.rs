//! An alert list. It shows Alertmanager's alerts, or without one those that Prometheus evaluates.

use lookout_dashboard::SourceKind;
use serde_json::Value as Json;

use crate::{
    audit::mark,
    json::{Paths, object},
    origins::Origins,
    rule::Findings,
};

pub fn alert_list(
    options: &Json,
    origins: &Origins,
    panel: &mut Json,
    findings: &mut Findings,
) -> Result<(), String> {
    let labels = options.text("alertInstanceLabelFilter").trim();
    let labels = labels.trim_start_matches('{').trim_end_matches(['}', ',', ' ']);
    let mut matchers = Vec::from_iter((!labels.is_empty()).then(|| labels.to_owned()));
    if let name @ [_, ..] = &Vec::from_iter(options.text("alertName").chars())[..] {
        let is_special = |c: &char| "\\^*+?.()|[]".contains(*c);
        let literal = String::from_iter(
            name.iter().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([*c])),
        );
        matchers.push(format!("alertname=~{}", Json::from(format!("(?i).*{literal}.*"))));
    }
    let is_listed = |state: &str| options.at("stateFilter").at(state) != false;
    // No rule of Prometheus's is ever in these.
    for state in ["noData", "error", "recovering"] {
        mark(options.at("stateFilter").at(state));
    }
    // A rule of Prometheus's that is not alerting has no instance, and so passes no filter of labels.
    let lists_quiet = [options.has("stateFilter.normal"), options.has("showInactiveAlerts")];
    if lists_quiet == [true; 2] && options.text("alertInstanceLabelFilter").is_empty() {
        findings.note("Rules that are not alerting are not listed.".into());
    }
    let states = Vec::from_iter(["firing", "pending"].into_iter().filter(|it| is_listed(it)));
    ["firing", "pending"].iter().for_each(|state| _ = options.at("stateFilter").has(state));
    mark(options.at("datasource"));
    if let Some(source) =
        origins.offer.usual(SourceKind::Alertmanager).filter(|_| is_listed("firing"))
    {
        panel.set("query", object("source", source).with("filter", matchers.join(",")));
        return Ok(());
    }
    matchers.push(format!("alertstate=~\"{}\"", states.join("|")));
    let query = object("source", origins.source_for(&Json::Null)?.0);
    panel.set("type", "table");
    panel.set("no_value", "No alerts");
    panel.set("query", query.with("expr", format!("ALERTS{{{}}}", matchers.join(","))));
    panel.push("overrides", object("name", "Value").with("hidden", true));
    Ok(())
}

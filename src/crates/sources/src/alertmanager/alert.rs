//! Alerts, and the order and groups that they are shown in.

use lookout_dashboard::{Params, Source, SourceKind};
use lookout_data::{Edge, Labels, Millis, Window, keyword};
use macro_rules_attribute::apply;
use serde_json::Value as Json;

use super::api::instant;

/// The most urgent first.
#[apply(keyword)]
pub enum Severity {
    Critical,
    Warning,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alert {
    pub fingerprint: String,
    pub labels: Labels,
    pub annotations: Labels,
    pub since: Millis,
    /// The page of the server that raised it.
    pub generator_url: String,
    pub is_silenced: bool,
    pub is_inhibited: bool,
}

impl Alert {
    /// Nothing, if the reply is not a list of alerts.
    pub fn list(reply: &Json) -> Option<Vec<Self>> {
        reply.as_array()?.iter().map(Self::read).collect()
    }

    fn read(json: &Json) -> Option<Self> {
        Some(Self {
            fingerprint: json["fingerprint"].as_str()?.into(),
            labels: Labels::from(&json["labels"]),
            annotations: Labels::from(&json["annotations"]),
            since: instant(&json["startsAt"])?,
            generator_url: json["generatorURL"].as_str().unwrap_or_default().into(),
            is_silenced: json["status"]["silencedBy"][0].is_string(),
            is_inhibited: json["status"]["inhibitedBy"][0].is_string(),
        })
    }

    pub fn name(&self) -> &str {
        self.labels.get("alertname").unwrap_or("Unnamed alert")
    }

    /// Neither silenced nor inhibited.
    pub fn is_firing(&self) -> bool {
        !(self.is_silenced || self.is_inhibited)
    }

    pub fn severity(&self) -> Severity {
        match self.labels.get("severity").unwrap_or_default().to_ascii_lowercase().as_str() {
            "critical" | "error" | "page" => Severity::Critical,
            "warning" | "warn" => Severity::Warning,
            _ => Severity::Other,
        }
    }

    /// Lower for an alert that needs attention sooner.
    pub fn urgency(&self) -> (bool, u8) {
        (!self.is_firing(), self.severity() as u8)
    }

    pub fn summary(&self) -> Option<&str> {
        ["summary", "message", "description"]
            .into_iter()
            .find_map(|name| self.annotations.get(name))
    }

    /// The parameters of Explore that graph its expression around the time that it began.
    pub fn graph(&self, sources: &[Source], now: Millis) -> Option<Params> {
        const HOUR: Millis = 3_600_000;
        let (page, query) = self.generator_url.split_once('?')?;
        let given = Params::parse(query);
        let expr = given.get("g0.expr").or(given.get("expr")).filter(|expr| !expr.is_empty())?;
        let mut servers = sources.iter().filter(|source| source.kind == SourceKind::Prometheus);
        let own = servers
            .clone()
            .find(|source| page.starts_with(&format!("{}/", source.url.trim_end_matches('/'))));
        let to = if self.since + HOUR < now { Edge::At(self.since + HOUR) } else { Edge::Ago(0) };
        let range = Window { from: Edge::At(self.since.min(now) - HOUR), to }.into();
        Some(
            Params::default()
                .with("source", &[&own.or(servers.next())?.id])
                .with("expr", &[expr])
                .with_range(&range),
        )
    }

    /// Only a web address: an annotation could as well hold `javascript:`.
    pub fn runbook(&self) -> Option<&str> {
        let url = self.annotations.get("runbook_url").or(self.annotations.get("runbook"))?;
        (url.starts_with("https://") || url.starts_with("http://")).then_some(url)
    }
}

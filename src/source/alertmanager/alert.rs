//! Alerts, and the order and groups that they are shown in.

use serde_json::Value as Json;

use super::instant;
use crate::model::{Labels, Millis, keyword};

keyword! {
    /// The most urgent first.
    pub enum Severity {
        Critical = "critical",
        Warning = "warning",
        Other = "other",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alert {
    pub fingerprint: String,
    pub labels: Labels,
    pub annotations: Labels,
    pub since: Millis,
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

    /// Only a web address: an annotation could as well hold `javascript:`.
    pub fn runbook(&self) -> Option<&str> {
        let url = self.annotations.get("runbook_url").or(self.annotations.get("runbook"))?;
        (url.starts_with("https://") || url.starts_with("http://")).then_some(url)
    }
}

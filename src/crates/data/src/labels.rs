//! What tells one series of a metric from the others.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{sort::sort_by, text::fill_braces};

/// The label that holds a metric's name.
pub const METRIC_NAME: &str = "__name__";

/// Names and values, in the order of the names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Labels(Rc<[(String, String)]>);

impl FromIterator<(String, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        sort_by(&mut pairs, Ord::cmp);
        Self(pairs.into())
    }
}

impl From<&serde_json::Value> for Labels {
    fn from(object: &serde_json::Value) -> Self {
        let pairs = object.as_object().into_iter().flatten();
        pairs
            .map(|(name, value)| (name.clone(), value.as_str().unwrap_or_default().into()))
            .collect()
    }
}

impl Labels {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn get(&self, label: &str) -> Option<&str> {
        self.iter().find(|(name, _)| *name == label).map(|(_, value)| value)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces each `{{label}}`. `{{}}` stands for `name`, as does `{{name}}` without labels.
    pub fn fill(&self, template: &str, name: &str) -> String {
        fill_braces(template, &mut |label| {
            let is_own = label.is_empty() || label == "name" && self.is_empty();
            Some(if is_own { name } else { self.get(label).unwrap_or_default() }.into())
        })
    }

    /// As PromQL would select the series: `up{job="api"}`.
    pub fn selector(&self, separator: &str) -> String {
        let others = self.iter().filter(|(name, _)| *name != METRIC_NAME);
        let pairs: Vec<String> =
            others.map(|(name, value)| format!("{name}=\"{value}\"")).collect();
        match (self.get(METRIC_NAME), pairs.is_empty()) {
            (Some(metric), true) => metric.into(),
            (metric, _) => format!("{}{{{}}}", metric.unwrap_or_default(), pairs.join(separator)),
        }
    }
}

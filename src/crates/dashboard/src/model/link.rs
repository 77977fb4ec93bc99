//! Links from a dashboard or a panel.

use super::variable::Variable;
use crate::{params::Params, scope::Scope};

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub title: String,
    pub target: LinkTarget,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LinkTarget {
    /// May hold variables.
    Address(String),
    Dashboards(DashboardMenu),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DashboardMenu {
    pub tags: Vec<String>,
    /// A part of the title, in any letter case.
    pub search: String,
    pub keep_time: bool,
    pub keep_variables: bool,
}

impl DashboardMenu {
    pub fn lists(&self, title: &str, tags: &[String]) -> bool {
        self.tags.iter().all(|tag| tags.contains(tag))
            && title.to_lowercase().contains(&self.search.to_lowercase())
    }

    /// What a dashboard with these variables opens with. It is given no others.
    pub fn params_for(&self, variables: &[Variable], scope: &Scope) -> Params {
        let mut params = Params::default();
        if self.keep_time {
            params = params.with_range(&scope.window.into());
        }
        let shared = variables.iter().filter(|it| self.keep_variables && !it.is_hidden);
        for binding in shared.filter_map(|variable| scope.get(&variable.name)) {
            params = params.with(&format!("var-{}", binding.name), &binding.in_address());
        }
        params
    }
}

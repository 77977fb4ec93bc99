//! From the data sources that an export names to Lookout's sources.

use std::cell::RefCell;

use serde_json::Value as Json;

use crate::{json::Paths, rule::shortened};

/// The sources that an export may use. It cannot name one of its own.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    /// Takes the queries of every data source that has no other assigned.
    pub prometheus: Option<&'a str>,
    pub alertmanager: Option<&'a str>,
    /// There are several Prometheus sources, so that a variable may choose among them.
    pub has_choice: bool,
    /// A source's id for the name of a data source.
    pub assigned: &'a Json,
}

pub struct Origins<'a> {
    pub export: &'a Json,
    pub offer: Offer<'a>,
    /// What a link adds to carry the variables along.
    pub all_variables: &'a str,
    /// The Prometheus data sources that have been asked for by name.
    pub named: RefCell<Vec<String>>,
}

pub fn speaks_promql(kind: &str) -> bool {
    let kind = kind.to_ascii_lowercase();
    kind.contains("prometheus") || kind.starts_with("victoriametrics") && !kind.contains("logs")
}

impl Origins<'_> {
    pub fn variable(&self, name: &str) -> Option<&Json> {
        self.export.list("templating.list").iter().find(|known| known["name"] == name)
    }

    pub fn assigned_to(&self, name: &str) -> Option<&str> {
        let mut pairs = self.offer.assigned.entries("").into_iter();
        pairs.find(|(known, _)| known.eq_ignore_ascii_case(name)).and_then(|(_, id)| id.as_str())
    }

    /// Where there are several, they may be several servers, which only the user can tell.
    pub fn unassigned(&self) -> Vec<String> {
        let named = self.named.borrow();
        let open = named.iter().filter(|name| named.len() > 1 && self.assigned_to(name).is_none());
        open.cloned().collect()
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
        match (self.offer.prometheus, variable) {
            _ if !speaks_promql(kind) => {
                Err(format!("The data source \"{}\" is not supported.", shortened(kind)))
            }
            (None, _) => Err("dashboard.json has no source of type prometheus.".into()),
            (_, Some(_)) if self.offer.has_choice => Ok(format!("${reference}")),
            (Some(usual), _) => {
                self.note_name(if variable.is_some() { "" } else { reference });
                Ok(self.assigned_to(reference).unwrap_or(usual).into())
            }
        }
    }

    fn note_name(&self, name: &str) {
        const MAX_NAMES: usize = 50;
        let (mut named, name) = (self.named.borrow_mut(), shortened(name));
        let is_new = named.iter().all(|known| !known.eq_ignore_ascii_case(&name));
        if is_new && !matches!(&*name, "" | "default") && named.len() < MAX_NAMES {
            named.push(name);
        }
    }
}

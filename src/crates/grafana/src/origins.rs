//! From the data sources that an export names to Lookout's sources.

use std::cell::RefCell;

use lookout_dashboard::{Source, SourceKind};
use serde_json::Value as Json;

use crate::{json::Paths, rule::shortened};

/// The sources that an export may use. It cannot name one of its own.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub sources: &'a [Source],
    /// The id of one that comes before the others of its type.
    pub preferred: &'a str,
    /// A source's id for the name of a data source.
    pub assigned: &'a Json,
}

impl<'a> Offer<'a> {
    pub fn of_kind(self, kind: SourceKind) -> impl Iterator<Item = &'a str> {
        self.sources.iter().filter(move |it| it.kind == kind).map(|source| source.id.as_str())
    }

    /// Takes the queries of every data source of its type that has no other assigned.
    pub fn usual(self, kind: SourceKind) -> Option<&'a str> {
        self.of_kind(kind).find(|id| *id == self.preferred).or(self.of_kind(kind).next())
    }

    /// There are several, so that a variable may choose among them.
    pub fn has_choice(self, kind: SourceKind) -> bool {
        self.of_kind(kind).count() > 1
    }

    pub fn assigned_to(self, name: &str, kind: SourceKind) -> Option<&'a str> {
        let mut pairs = self.assigned.entries("").into_iter();
        let (_, id) = pairs.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        self.of_kind(kind).find(|known| id == known)
    }
}

pub struct Origins<'a> {
    pub export: &'a Json,
    pub offer: Offer<'a>,
    /// What a link adds to carry the variables along.
    pub all_variables: &'a str,
    /// The data sources that have been asked for by name.
    pub named: RefCell<Vec<(String, SourceKind)>>,
    /// Those that the current panel has asked for.
    pub asked: RefCell<Vec<String>>,
}

/// The type of source that stands for one of Grafana's plugins.
pub fn kind_of(plugin: &str) -> Option<SourceKind> {
    match &*plugin.to_ascii_lowercase() {
        "loki" => Some(SourceKind::Loki),
        id if id.starts_with("victoriametrics") && !id.contains("logs") => {
            Some(SourceKind::Prometheus)
        }
        id => id.contains("prometheus").then_some(SourceKind::Prometheus),
    }
}

impl Origins<'_> {
    pub fn variable(&self, name: &str) -> Option<&Json> {
        self.export.list("templating.list").iter().find(|known| known["name"] == name)
    }

    /// Where there are several of a type, they may be several servers, which only the user can tell.
    pub fn unassigned(&self) -> Vec<(String, SourceKind)> {
        let named = self.named.borrow();
        let has_peer = |kind| named.iter().filter(|(_, other)| *other == kind).count() > 1;
        let is_open = |(name, kind): &&(String, SourceKind)| {
            has_peer(*kind) && self.offer.assigned_to(name, *kind).is_none()
        };
        named.iter().filter(is_open).cloned().collect()
    }

    /// The `source` to write for a data source and its type, or why there is none.
    pub fn source_for(&self, datasource: &Json) -> Result<(String, SourceKind), String> {
        let name = datasource.as_str().unwrap_or(datasource.text("uid"));
        let reference = name.trim_matches(['$', '{', '}', '[', ']']);
        let variable = self.variable(reference).filter(|known| known.text("type") == "datasource");
        let input =
            self.export.list("__inputs").iter().find(|input| input.text("name") == reference);
        // Where there is only a name, it has to tell the type.
        let mentions =
            |words: &str| words.split(',').any(|word| name.to_ascii_lowercase().contains(word));
        let plugins = [
            variable.map_or("", |variable| variable.text("query")),
            input.map_or("", |input| input.text("pluginId")),
            match datasource.text("type") {
                "datasource" if name.starts_with('$') => "",
                "datasource" => name,
                plugin => plugin,
            },
            match () {
                () if mentions("prom,thanos,mimir,cortex") => "prometheus",
                () if mentions("loki") => "loki",
                () if mentions("influx,elastic,graphite,sql,cloudwatch,-- ,__expr__") => name,
                () => "prometheus",
            },
        ];
        let plugin = plugins.into_iter().find(|plugin| !plugin.is_empty()).unwrap_or_default();
        let unknown = || format!("The data source \"{}\" is not supported.", shortened(plugin));
        let kind = kind_of(plugin).ok_or_else(unknown)?;
        let lacking = || format!("dashboard.json has no source of type {}.", kind.word());
        let usual = self.offer.usual(kind).ok_or_else(lacking)?;
        if variable.is_some() && self.offer.has_choice(kind) {
            return Ok((format!("${reference}"), kind));
        }
        self.note_name(if variable.is_some() { "" } else { reference }, kind);
        Ok((self.offer.assigned_to(reference, kind).unwrap_or(usual).into(), kind))
    }

    fn note_name(&self, name: &str, kind: SourceKind) {
        const MAX_NAMES: usize = 50;
        let (mut named, name) = (self.named.borrow_mut(), shortened(name));
        self.asked.borrow_mut().push(name.clone());
        let is_new = named.iter().all(|(known, _)| !known.eq_ignore_ascii_case(&name));
        if is_new && !matches!(&*name, "" | "default") && named.len() < MAX_NAMES {
            named.push((name, kind));
        }
    }
}

//! The query in the Explore page's address, as a panel and a dashboard to hold it.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::parse_dashboard;
use crate::model::{Dashboard, PanelKind, Params, Source, SourceKind, Takes, climbs};

pub struct Exploration {
    pub source: Source,
    pub kind: PanelKind,
    /// As `dashboard.json` would have it, once there is a query.
    pub panel: Option<Rc<str>>,
    pub dashboard: Rc<Dashboard>,
    pub fault: Option<&'static str>,
}

impl Exploration {
    pub const ID: &str = "explore";
    pub const PARAMETERS: [&str; 5] = ["source", "type", "expr", "path", "select"];

    pub fn suits(source: &Source) -> bool {
        source.kind != SourceKind::Tabs && source.kind.takes() != Takes::Filter
    }

    /// Nothing, if no source can be explored.
    pub fn new(params: &Params, sources: &[Source]) -> Option<Self> {
        let find = |is_it: &dyn Fn(&Source) -> bool| {
            sources.iter().find(|source| Self::suits(source) && is_it(source))
        };
        let source = find(&|source| params.get("source") == Some(&source.id))
            .or(find(&|source| source.kind == SourceKind::Prometheus))
            .or(find(&|_| true))?;
        let is_json = source.kind.takes() == Takes::Path;
        let kind = params.get("type").and_then(|word| word.to_owned().try_into().ok());
        let kind = kind.unwrap_or(if is_json { PanelKind::Table } else { PanelKind::TimeSeries });

        let mut query = json!({ "source": source.id });
        for key in if is_json { &["path", "select"][..] } else { &["expr"] } {
            if let Some(text) = params.get(key).filter(|text| !text.is_empty()) {
                query[key] = text.into();
            }
        }
        let fault = query["path"]
            .as_str()
            .is_some_and(climbs)
            .then_some("A path may not leave its source with \"..\".");
        let has_query = fault.is_none() && query.as_object().is_some_and(|query| query.len() > 1);
        let mut panel =
            json!({ "id": "result", "title": "Result", "type": kind.word(), "query": query });
        if kind == PanelKind::TimeSeries {
            panel["legend"] = json!({ "table": true });
        }
        let written = has_query.then(|| format!("{panel:#}").into());
        panel["position"] = json!({ "w": 24, "h": 11 });
        let panels = Json::Array(Vec::from_iter(has_query.then_some(panel)));
        let dashboard =
            json!({ "id": Self::ID, "title": "Explore", "refresh": "15s", "panels": panels });
        let (dashboard, _) = parse_dashboard(&dashboard, sources).ok()?;
        Some(Self {
            source: source.clone(),
            kind,
            panel: written,
            dashboard: dashboard.into(),
            fault,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_link_reads_beyond_its_source() {
        let sources = [Source::json("api", "http://host.test/api")];
        let explore =
            |path| Exploration::new(&Params::default().with("path", &[path]), &sources).unwrap();
        for path in ["../admin", "a/%2E%2e/%2e./admin", "..\\admin", ".\t./admin"] {
            assert_eq!(explore(path).dashboard.panels().count(), 0, "{path}");
            assert!(explore(path).fault.is_some());
        }
        assert_eq!(explore("a..b?range=1/../2").dashboard.panels().count(), 1);
    }
}

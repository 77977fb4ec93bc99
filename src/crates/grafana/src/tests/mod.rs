//! Each test writes the part of an export that it is about, and looks at the model that comes of it.

mod audit;
mod dashboards;
mod fields;
mod files;
mod hostile;
mod loki;
mod panels;
mod transformations;

use std::rc::Rc;

use lookout_dashboard::{Content, Source, SourceKind, Support};
use serde_json::{Value as Json, json};

use crate::import::Import;

const MODERN: &str = include_str!("../../../../../e2e/fixtures/grafana/modern.json");
const OLD: &str = include_str!("../../../../../e2e/fixtures/grafana/old.json");
const V2: &str = include_str!("../../../../../e2e/fixtures/grafana/v2.json");

fn sources(ids: &[&str]) -> Vec<Source> {
    let source = |id: &&str| Source::new(SourceKind::Prometheus, id, &format!("http://host/{id}"));
    ids.iter().map(source).collect()
}

fn read(file: &Json) -> Result<Import, String> {
    Import::read(&file.to_string(), &Json::Null, &sources(&["prom"]))
}

/// A panel with one query, and with these keys.
fn panel(kind: &str, keys: Json) -> Json {
    let mut panel = json!({ "type": kind, "targets": [{ "refId": "A", "expr": "up" }] });
    panel.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    panel
}

/// The content of a panel that has to be fully supported.
fn content(kind: &str, keys: Json) -> Rc<Content> {
    let import = read(&json!({ "panels": [panel(kind, keys)] })).unwrap();
    assert_eq!((&import.report.verdicts[0].findings, &import.report.notes), (&vec![], &vec![]));
    import.report.verdicts[0].panel.content.clone().unwrap()
}

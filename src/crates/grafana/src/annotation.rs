//! An export's annotations.

use serde_json::Value as Json;

use crate::{
    audit::mark,
    color::COLOR,
    json::{self, Paths, object},
    known,
    origins::Origins,
    query::MIN_STEP,
    rule::{Findings, IF_ON, Read::Lost, Rule, TEXT, shortened},
};

const ANNOTATION: &[Rule] = &[
    ("iconColor", "color", COLOR),
    ("useValueForTime", "value_is_time", IF_ON),
    ("expr", "query.expr", TEXT),
    ("target.expr", "query.expr", TEXT),
    ("step", "query.min_step", MIN_STEP),
    ("target.interval", "query.min_step", MIN_STEP),
    ("filter", "The choices of panels for an annotation", Lost),
];

pub fn annotations(origins: &Origins, findings: &mut Findings) -> Json {
    let mut all = Json::Null;
    for written in mark(origins.export.at("annotations.list")).list("") {
        let kinds = ["type", "target.type"].map(|path| written.text(path));
        // Every export has this one, for the notes that people make in Grafana itself.
        if written.has("builtIn") && !kinds.contains(&"tags") {
            continue;
        }
        let has_query = written.has("expr") || written.has("target.expr");
        match has_query.then(|| origins.source_for(written.at("datasource"))) {
            Some(Ok(source)) => {
                let mut own =
                    findings.audit(written, &[known::ANNOTATION], |it| annotation(written, it));
                own.set("query.source", source);
                let twins =
                    all.list("").iter().filter(|other| other["title"] == own["title"]).count();
                if twins > 0 {
                    own.set("title", format!("{} ({})", own.text("title"), all.list("").len() + 1));
                }
                all.push("", own);
            }
            other => {
                let cause = other.and_then(Result::err);
                let cause = cause.as_deref().unwrap_or("Its events are not from a PromQL query.");
                findings.note(format!(
                    "The annotation \"{}\" is left out. {cause}",
                    shortened(written.text("name"))
                ));
            }
        }
    }
    all
}

fn annotation(written: &Json, findings: &mut Findings) -> Json {
    let name = Some(written.text("name")).filter(|name| !name.is_empty()).unwrap_or("Events");
    let mut own = object("title", name).with("hidden", !written.has("enable"));
    findings.copy(ANNOTATION, written, &mut own);
    let tags = written.text("tagKeys").split(',').map(str::trim).filter(|key| !key.is_empty());
    let tags = Vec::from_iter(tags.map(|key| format!("{{{{{key}}}}}"))).join(" ");
    let mut parts = vec![written.text("titleFormat"), written.text("textFormat"), &tags];
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    own.with("query.legend", name).with("query.legend", json::text(&parts.join(" · ")))
}

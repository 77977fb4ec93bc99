//! An export's annotations.

use lookout_dashboard::{SourceKind, references};
use lookout_data::percent_encode;
use serde_json::Value as Json;

use crate::{
    audit::mark,
    color::COLOR,
    json::{self, Paths, object},
    known,
    origins::Origins,
    query::{MAX_LINES, MIN_STEP},
    rule::{Findings, IF_ON, Read::Lost, Rule, TEXT, shortened},
};

const ANNOTATION: &[Rule] = &[
    ("iconColor", "color", COLOR),
    ("useValueForTime", "value_is_time", IF_ON),
    ("expr", "query.expr", TEXT),
    ("target.expr", "query.expr", TEXT),
    ("maxLines", "query.max_lines", MAX_LINES),
    ("target.maxLines", "query.max_lines", MAX_LINES),
    ("step", "query.min_step", MIN_STEP),
    ("target.interval", "query.min_step", MIN_STEP),
    ("filter", "The choices of panels for an annotation", Lost),
];

/// The id of the source that gives the events which Grafana has stored.
const GRAFANA: &str = "grafana";

pub fn annotations(origins: &Origins, findings: &mut Findings) -> Json {
    let mut all = Json::Null;
    // Anything but a list is left for the audit.
    for written in origins.export.list("annotations.list").iter().map(mark) {
        let kinds = ["type", "target.type"].map(|path| written.text(path));
        // Every export has this one, for the notes that people make in Grafana itself.
        if written.has("builtIn") && !kinds.contains(&"tags") {
            continue;
        }
        match read(written, origins, findings) {
            Ok(mut own) => {
                if all.list("").iter().any(|other| other["title"] == own["title"]) {
                    own.set("title", format!("{} ({})", own.text("title"), all.list("").len() + 1));
                }
                all.push("", own);
            }
            Err(cause) => findings.note(format!(
                "The annotation \"{}\" is left out. {cause}",
                shortened(written.text("name"))
            )),
        }
    }
    all
}

fn read(written: &Json, origins: &Origins, findings: &mut Findings) -> Result<Json, String> {
    let is_stored = ["type", "target.type"].iter().any(|path| written.text(path) == "tags");
    if written.has("expr") || written.has("target.expr") {
        let (source, _) = origins.source_for(written.at("datasource"))?;
        let own = findings.audit(written, &[known::ANNOTATION], |it| queried(written, it));
        Ok(own.with("query.source", source))
    } else if !is_stored {
        Err("Its events are not from a PromQL or LogQL query.".into())
    } else if origins.offer.of_kind(SourceKind::Json).any(|id| id == GRAFANA) {
        Ok(findings.audit(written, &[known::ANNOTATION], |it| stored(written, it)))
    } else {
        Err(format!(
            "Its events are stored in Grafana. To read them, add Grafana's address as a source of type json with the id \"{GRAFANA}\"."
        ))
    }
}

fn common(written: &Json, findings: &mut Findings) -> Json {
    let name = Some(written.text("name")).filter(|name| !name.is_empty()).unwrap_or("Events");
    let mut own = object("title", name).with("hidden", !written.has("enable"));
    findings.copy(ANNOTATION, written, &mut own);
    own
}

/// Those with some tags, from Grafana's HTTP API.
fn stored(written: &Json, findings: &mut Findings) -> Json {
    mark(written.at("tags"));
    let asked = if written.has("target") { written.at("target") } else { written };
    let (limit, any) = (asked.number("limit").unwrap_or(100.0), asked.has("matchAny"));
    let mut path =
        format!("api/annotations?from=${{__from}}&to=${{__to}}&limit={limit}&matchAny={any}");
    for tag in asked.list("tags").iter().map(|tag| tag.text("")) {
        // Each of a variable's values is then a tag.
        if let Some(used) = references(tag).last().filter(|used| used.format.is_none())
            && let Some(prefix) =
                tag.strip_suffix(used.written).filter(|it| !it.contains(['$', '}']))
        {
            path += &format!("&${{{}:customqueryparam:tags:{prefix}}}", used.name);
            continue;
        }
        // A variable's value is encoded when it is filled in.
        let encoded = references(tag).fold(percent_encode(tag), |encoded, used| {
            encoded.replace(&percent_encode(used.written), used.written)
        });
        path += &format!("&tags={encoded}");
    }
    let query = object("source", GRAFANA).with("path", path);
    // Without a tag Grafana asks for nothing, where its API would give every event.
    let own = common(written, findings).with("query", query).with("end", "timeEnd");
    if asked.has("tags") { own } else { Json::Null }
}

fn queried(written: &Json, findings: &mut Findings) -> Json {
    let own = common(written, findings);
    let name = own["title"].clone();
    let tags = written.text("tagKeys").split(',').map(str::trim).filter(|key| !key.is_empty());
    let tags = Vec::from_iter(tags.map(|key| format!("{{{{{key}}}}}"))).join(" ");
    let mut parts = vec![written.text("titleFormat"), written.text("textFormat"), &tags];
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    own.with("query.legend", name).with("query.legend", json::text(&parts.join(" · ")))
}

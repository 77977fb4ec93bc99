//! Reads a dashboard from a file of its own: a Grafana export, or one that Lookout wrote.

use std::rc::Rc;

use lookout_dashboard::{
    Dashboard, MAX_BYTES, Origin, Panel, Problem, Report, Severity, Source, Support, Takes,
    Unavailable, VERSION, Verdict, parse_dashboard,
    written::{take_actions, uses_source},
};
use serde_json::Value as Json;

use crate::{
    convert::{self, Converted},
    json::Paths,
    origins::Offer,
};

const MAX_OFFERED_SOURCES: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Import {
    pub dashboard: Dashboard,
    pub report: Report,
}

impl Import {
    /// The keys of `entry` override the file's. The error is a cause, in the middle of a sentence.
    pub fn read(text: &str, entry: &Json, sources: &[Source]) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(Self::too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().starts_with('<') {
            return Err("this is a web page, not JSON".into());
        }
        let file: Json = serde_json::from_str(text).map_err(|error| {
            let Problem { place, cause, .. } = Problem::from_syntax(text, &error);
            format!("{cause} ({place})")
        })?;
        let missing_sources = missing_sources(&file, sources);
        let mut converted = match file.has("dashboards") {
            true => own(&file)?,
            false => convert::convert(file, offer(entry, sources)?)?,
        };
        for (key, value) in entry.entries("") {
            if !matches!(key, "grafana" | "source" | "sources") {
                converted.written[key] = value.clone();
            }
        }
        let Converted { written, mut notes, panel_notes, unassigned } = converted;
        let (dashboard, mut problems) = parse_dashboard(&written, sources)
            .map_err(|Problem { place, cause, .. }| format!("{cause} ({place})"))?;
        if dashboard.has_path_out_of_source() {
            return Err("a query's path leads out of its source".into());
        }
        problems.extend(Problem::of_encoding(text));
        // A panel's verdict has those that cost a panel.
        let others = problems.iter().filter(|problem| {
            problem.severity == Severity::Warning || !problem.place.contains("panels[")
        });
        notes.extend(others.map(|problem| format!("At {}: {}.", problem.place, problem.cause)));
        let verdicts = dashboard.panels().map(|panel| verdict(panel, &panel_notes)).collect();
        Ok(Self { dashboard, report: Report { notes, verdicts, unassigned, missing_sources } })
    }

    /// At a small part of the cost of reading the file.
    pub fn title(text: &str) -> Option<String> {
        convert::title(text.trim_start_matches('\u{feff}'))
    }

    pub fn too_large() -> String {
        format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)
    }
}

impl From<Import> for Dashboard {
    fn from(Import { dashboard, report }: Import) -> Self {
        Self { origin: Origin::Imported(report.into()), ..dashboard }
    }
}

fn missing_sources(file: &Json, known: &[Source]) -> Vec<(String, Json)> {
    let is_missing = |id: &str, source: &Json| {
        known.iter().all(|source| source.id != id) && uses_source(file.at("dashboards"), id, source)
    };
    let described = file.entries("sources").into_iter().take(MAX_OFFERED_SOURCES);
    described
        .filter(|(id, source)| is_missing(id, source))
        .map(|(id, source)| (id.into(), source.clone()))
        .collect()
}

fn verdict(panel: &Rc<Panel>, notes: &[(String, Vec<String>)]) -> Verdict {
    let notes = notes.iter().find(|(id, _)| *id == panel.id).map_or(&[][..], |(_, notes)| notes);
    let (support, findings) = match &panel.content {
        Ok(content) if content.warnings.is_empty() && notes.is_empty() => {
            (Support::Full, Vec::new())
        }
        Ok(content) => (Support::Partial, [&content.warnings, notes].concat()),
        Err(Unavailable::Unsupported(cause) | Unavailable::Misconfigured(cause)) => {
            (Support::None, vec![cause.clone()])
        }
    };
    Verdict { panel: panel.clone(), support, findings }
}

fn offer<'a>(entry: &'a Json, sources: &'a [Source]) -> Result<Offer<'a>, String> {
    let (preferred, assigned) = (entry.text("source"), entry.at("sources"));
    let ids = assigned.entries("").into_iter().map(|(_, id)| id.text(""));
    let is_known =
        |id: &str| sources.iter().any(|it| it.id == id && it.kind.takes() == Takes::Expression);
    match ids.chain(Some(preferred).filter(|id| !id.is_empty())).find(|id| !is_known(id)) {
        Some(id) => Err(format!("\"{id}\" is not a source of type prometheus or loki")),
        None => Ok(Offer { sources, preferred, assigned }),
    }
}

/// A file from anyone may show data, but may neither name servers nor write to them.
fn own(file: &Json) -> Result<Converted, String> {
    if file.number("version") != Some(VERSION as f64) {
        return Err(format!("this build reads version {VERSION} of Lookout's format"));
    }
    let [Json::Object(entry)] = file.list("dashboards") else {
        return Err("it must hold exactly one dashboard".into());
    };
    if entry.contains_key("grafana") {
        return Err("it only names a Grafana export; import that file itself".into());
    }
    let mut converted = Converted { written: entry.clone().into(), ..Converted::default() };
    if take_actions(&mut converted.written) {
        converted.notes.push(
            "Actions are left out: only dashboard.json and the editor may define them.".into(),
        );
    }
    Ok(converted)
}

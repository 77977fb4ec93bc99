//! Reads a dashboard from a file of its own: a Grafana export, or one that Lookout wrote.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{
    MAX_BYTES, Problem, Severity, VERSION,
    grafana::{self, Paths},
    parse_dashboard,
};
use crate::model::{
    Dashboard, Origin, Panel, Report, Source, SourceKind, Subject, Support, Unavailable, Verdict,
    climbs,
};

/// A dashboard in Lookout's format, and what was lost on the way to it.
#[derive(Default)]
pub(super) struct Converted {
    pub written: Json,
    pub notes: Vec<String>,
    /// By the id of each panel.
    pub panel_notes: Vec<(String, Vec<String>)>,
}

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
        let mut converted = match file.has("dashboards") {
            true => own(&file)?,
            false => {
                grafana::convert(file, source(entry, sources)?, prometheus(sources).count() > 1)?
            }
        };
        for (key, value) in entry.entries("") {
            if !matches!(key, "grafana" | "source") {
                converted.written[key] = value.clone();
            }
        }
        let Converted { written, mut notes, panel_notes } = converted;
        let (dashboard, mut problems) = parse_dashboard(&written, sources)
            .map_err(|Problem { place, cause, .. }| format!("{cause} ({place})"))?;
        if dashboard
            .contents()
            .flat_map(|content| &content.targets)
            .any(|target| leaves_its_source(&target.subject))
        {
            return Err("a query's path leads out of its source".into());
        }
        problems.extend(Problem::of_encoding(text));
        // A panel's verdict has those that cost a panel.
        let others = problems.iter().filter(|problem| {
            problem.severity == Severity::Warning || !problem.place.contains("panels[")
        });
        notes.extend(others.map(|problem| format!("At {}: {}.", problem.place, problem.cause)));
        let verdicts = dashboard.panels().map(|panel| verdict(panel, &panel_notes)).collect();
        Ok(Self { dashboard, report: Report { notes, verdicts, config: config(written, sources) } })
    }

    /// At a small part of the cost of reading the file.
    pub fn title(text: &str) -> Option<String> {
        grafana::title(text.trim_start_matches('\u{feff}'))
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

/// A `dashboard.json` with only this dashboard, which [`Import::read`] reads too.
fn config(written: Json, sources: &[Source]) -> Json {
    let mut config = Json::Null.with("version", VERSION);
    for Source { id, kind, url, .. } in sources {
        config["sources"][id] = Json::Null.with("type", kind.word()).with("url", url.as_str());
    }
    config.push("dashboards", written);
    config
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

fn prometheus(sources: &[Source]) -> impl Iterator<Item = &str> {
    sources
        .iter()
        .filter(|source| source.kind == SourceKind::Prometheus)
        .map(|source| source.id.as_str())
}

/// The one that the entry names, or else the first.
fn source<'a>(entry: &Json, sources: &'a [Source]) -> Result<Option<&'a str>, String> {
    let named = entry.text("source");
    match prometheus(sources).find(|id| named.is_empty() || *id == named) {
        None if !named.is_empty() => Err(format!("\"{named}\" is not a source of type prometheus")),
        found => Ok(found),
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
    if converted.written.has("actions") {
        converted.written.put("actions", Json::Array(Vec::new()));
        converted.notes.push("Actions are left out: only dashboard.json may define them.".into());
    }
    Ok(converted)
}

fn leaves_its_source(subject: &Subject) -> bool {
    matches!(subject, Subject::Path(lookup) if climbs(&lookup.path))
}

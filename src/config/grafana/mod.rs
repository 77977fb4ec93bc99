//! Turns a Grafana export into a dashboard in Lookout's own format, and says what was lost on the
//! way. Nothing outside this folder knows what an export looks like.

mod color;
mod field;
mod json;
mod layout;
mod legacy;
mod panel;
mod prose;
mod query;
mod reducer;
mod rule;
mod text;
mod transform;
mod v2;
mod variable;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use serde_json::Value as Json;

pub(super) use json::Paths;
use json::{object, spelled};
use query::{Origins, is_range};
use rule::{Findings, Read::*, Rule, TEXT};

use super::{MAX_BYTES, dashboard::MAX_PANELS, import::Converted, variable::MAX_VARIABLES};
use crate::model::{Cadence, TimeRange};

const DASHBOARD: &[Rule] = &[
    ("uid", "id", TEXT),
    ("title", "title", TEXT),
    ("timezone", "timezone", Words("utc=utc UTC=utc browser= default=")),
];

/// `source` takes its Prometheus queries, unless there are others for a variable to choose from.
pub fn convert(file: Json, source: Option<&str>, has_choice: bool) -> Result<Converted, String> {
    let mut findings = Findings::default();
    let export = unwrapped(file, &mut findings)?;
    if export.list("templating.list").len().max(export.list("__inputs").len()) > MAX_VARIABLES {
        return Err(format!("it has more than the limit of {MAX_VARIABLES} variables"));
    }
    let all_variables = variable::as_query(&export);
    let origins = Origins { export: &export, source, has_choice, all_variables: &all_variables };
    let mut written = object("id", "imported");
    findings.copy(DASHBOARD, &export, &mut written);
    if export.text("description") != export.text("title") {
        written.put("description", json::text(export.text("description")));
    }
    written.put("links", text::links(export.list("links"), &all_variables, &mut findings));
    timing(&export, &mut written, &mut findings);
    written.put("variables", variable::variables(&origins, &mut findings));
    for annotation in export.list("annotations.list") {
        if annotation.has("enable") && !annotation.has("builtIn") {
            findings.lose("annotation", annotation.text("name"));
        }
    }
    let sections = layout::sections(&export)?;
    let all: Vec<&Json> =
        sections.iter().flat_map(|section| &section.panels).map(|placed| placed.0).collect();
    note_data_sources(&all, &origins, &mut findings);
    let (mut converted, mut room) = (Converted::default(), MAX_BYTES);
    for section in &sections {
        let mut row = section.row.clone();
        for (given, position) in &section.panels {
            let id = free_id(given, &all, &converted);
            let mut own = Findings { warnings: findings.warnings.clone(), notes: Vec::new() };
            let resolved = resolved(given, &all, &export);
            if let Some(resolved) = &resolved {
                grow(&mut room, resolved.to_string().len())?;
            }
            let mut panel = panel::panel(resolved.as_ref().unwrap_or(given), &origins, &mut own);
            if !panel.has("unsupported") {
                own.warnings.into_iter().for_each(|warning| panel.push("warnings", warning.into()));
            }
            grow(&mut room, panel.list("links").len() * all_variables.len())?;
            row.push("panels", panel.with("id", id.as_str()).with("position", position.clone()));
            converted.panel_notes.push((id, own.notes));
        }
        written.push("rows", row);
    }
    Ok(Converted { written, notes: findings.notes, ..converted })
}

/// Skips over the panels without building them.
pub fn title(text: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Titled {
        title: Option<String>,
        #[serde(alias = "spec")]
        dashboard: Option<Box<Titled>>,
    }
    let mut file: Titled = serde_json::from_str(text).ok()?;
    while let Some(inner) = file.dashboard {
        file = *inner;
    }
    file.title.filter(|title| !title.is_empty())
}

/// The dashboard within whatever wraps it, in the classic schema, with its constants filled in.
fn unwrapped(mut file: Json, findings: &mut Findings) -> Result<Json, String> {
    let name = json::text(file.text("metadata.name"));
    for wrapper in ["dashboard", "spec"] {
        if file.at(wrapper).is_object() {
            file = file.slot(wrapper).take();
        }
    }
    if file.at("elements").is_object() && file.has("layout") {
        file = v2::to_classic(&file, findings)?;
    }
    if !file.at("panels").is_array() && !file.at("rows").is_array() {
        return Err(match file.has("targets") {
            true => "this is one panel, not a dashboard".into(),
            false => "this is not a dashboard: it has no panels, rows or elements".into(),
        });
    }
    let (inputs, mut room) = (file.at("__inputs").clone(), MAX_BYTES);
    for input in
        inputs.list("").iter().filter(|input| input.text("type") == "constant").take(MAX_VARIABLES)
    {
        replace(
            &mut file,
            &format!("${{{}}}", input.text("name")),
            input.text("value"),
            &mut room,
        )?;
    }
    Ok(if file.has("uid") { file } else { file.with("uid", name) })
}

/// `room` is how many bytes the file may still grow by.
fn replace(
    json: &mut Json,
    placeholder: &str,
    value: &str,
    room: &mut usize,
) -> Result<(), String> {
    match json {
        Json::String(text) if text.contains(placeholder) => {
            grow(room, text.matches(placeholder).count().saturating_mul(value.len()))?;
            *text = text.replace(placeholder, value);
        }
        Json::Array(items) => {
            for item in items {
                replace(item, placeholder, value, room)?;
            }
        }
        Json::Object(entries) => {
            for item in entries.values_mut() {
                replace(item, placeholder, value, room)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// A small file can refer to its own parts so often that it would fill all memory.
fn grow(room: &mut usize, bytes: usize) -> Result<(), String> {
    *room = room.checked_sub(bytes).ok_or("with its references filled in, it is too large")?;
    Ok(())
}

fn timing(export: &Json, written: &mut Json, findings: &mut Findings) {
    let (from, to) = (spelled(export.at("time.from")), spelled(export.at("time.to")));
    let mut range = TimeRange { from, to };
    if !is_range(&range) {
        if export.has("time.from") {
            findings.lose("time range", &format!("{} to {}", range.from, range.to));
        }
        range = TimeRange::since("now-6h");
    }
    let delay = export.text("timepicker.nowDelay");
    let delayed = TimeRange { to: format!("now-{delay}"), ..range.clone() };
    if range.to == "now" && !delay.is_empty() && is_range(&delayed) {
        range = delayed;
    }
    written.put("time", object("from", range.from).with("to", range.to));
    let refresh = export.text("refresh");
    let is_readable = Cadence::interval_from(refresh).is_ok();
    if !is_readable && !refresh.is_empty() {
        findings.lose("refresh", refresh);
    }
    written.set("refresh", if is_readable { refresh } else { "off" });
}

/// Several Prometheus servers become one here, which is worth saying.
fn note_data_sources(panels: &[&Json], origins: &Origins, findings: &mut Findings) {
    let mut names = panels.iter().map(|panel| panel.at("datasource")).filter_map(|datasource| {
        let name = spelled(datasource) + datasource.text("uid");
        let source =
            origins.source_for(datasource).ok().filter(|source| !source.starts_with('$'))?;
        (!name.is_empty()).then(|| (name.replace(['{', '}'], ""), source))
    });
    if let Some((first, source)) = names.next()
        && let Some((other, _)) = names.find(|(other, _)| *other != first)
    {
        findings.note(format!(
            "The data sources \"{first}\" and \"{other}\" are both read from \"{source}\"."
        ));
    }
}

/// The panel's own, unless it has none or an earlier panel has the same.
fn free_id(panel: &Json, all: &[&Json], converted: &Converted) -> String {
    let (id, taken) = (spelled(panel.at("id")), &converted.panel_notes);
    if !id.is_empty() && taken.iter().all(|(other, _)| *other != id) {
        return id;
    }
    let highest = all.iter().filter_map(|panel| panel.number("id")).fold(0.0, f64::max);
    (u64::from(highest as u32) + taken.len() as u64 + 1).to_string()
}

/// The library panel that it stands for, or itself with the queries that it takes from another.
fn resolved(panel: &Json, all: &[&Json], export: &Json) -> Option<Json> {
    let uid = panel.text("libraryPanel.uid");
    let mut elements = export.list("__elements").iter().take(MAX_PANELS);
    let listed = elements.find(|element| !uid.is_empty() && element.text("uid") == uid);
    if let model @ Json::Object(_) = listed.unwrap_or(&export.at("__elements")[uid]).at("model") {
        return Some(model.clone());
    }
    let id = panel.number("targets.0.panelId").filter(|_| !panel.has("targets.0.expr"))?;
    let is_shaped = panel.has("targets.0.withTransforms");
    let (lender, mut panel) =
        (all.iter().find(|other| other.number("id") == Some(id))?, panel.clone());
    for key in ["datasource", "targets", "interval", "maxDataPoints", "timeFrom", "timeShift"] {
        *panel.slot(key) = lender.at(key).clone();
    }
    if is_shaped {
        let steps = [lender.list("transformations"), panel.list("transformations")].concat();
        panel.set("transformations", steps);
    }
    Some(panel)
}

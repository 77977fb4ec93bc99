//! From an export of any age to a dashboard in Lookout's format.

use lookout_dashboard::{
    Expression, MAX_BYTES, MAX_PANELS, MAX_VARIABLES, Refresh, SourceKind, Zone,
};
use lookout_data::{Duration, TimeRange};
use serde_json::Value as Json;

use crate::{
    annotation::annotations,
    json::{self, Paths, object, spelled},
    known, layout,
    origins::{Offer, Origins},
    panel,
    query::is_range,
    rule::{Findings, Read::*, Rule, TEXT, TEXTS},
    text, v2, variable,
};

const DASHBOARD: &[Rule] = &[
    ("uid", "id", TEXT),
    ("title", "title", TEXT),
    ("tags", "tags", TEXTS),
    ("timezone", "timezone", With(zone)),
    ("weekStart", "week_start", Words("saturday=saturday sunday=sunday monday=monday browser=")),
    (
        "fiscalYearStartMonth",
        "fiscal_year_start",
        With(|month, _| {
            json::number(
                month
                    .number("")
                    .map(|month| month.round() + 1.0)
                    .filter(|it| (2.0..=12.0).contains(it)),
            )
        }),
    ),
];

fn zone(json: &Json, findings: &mut Findings) -> Json {
    match (json.text(""), Zone::try_from(json.text("").to_owned())) {
        ("" | "default", _) | (_, Ok(Zone::Local)) => Json::Null,
        (_, Ok(zone)) => zone.name().into(),
        (name, Err(_)) => {
            findings.lose("timezone", name);
            Json::Null
        }
    }
}

pub fn convert(file: Json, offer: Offer) -> Result<Converted, String> {
    let mut findings = Findings::default();
    let export = unwrapped(file, &mut findings)?;
    if export.list("templating.list").len().max(export.list("__inputs").len()) > MAX_VARIABLES {
        return Err(format!("it has more than the limit of {MAX_VARIABLES} variables"));
    }
    let all_variables = variable::as_query(&export);
    let origins = Origins {
        export: &export,
        offer,
        all_variables: &all_variables,
        named: Default::default(),
        asked: Default::default(),
    };
    let mut written =
        findings.audit(&export, &[known::DASHBOARD], |findings| head(&origins, findings));
    let sections = layout::sections(&export, &mut findings)?;
    let all: Vec<&Json> =
        sections.iter().flat_map(|section| &section.panels).map(|placed| placed.0).collect();
    let (mut converted, mut room) = (Converted::default(), MAX_BYTES);
    let mut asked = Vec::new();
    for section in &sections {
        let mut row = section.row.clone();
        for (given, position) in &section.panels {
            let id = free_id(given, &all, &converted);
            let mut own = Findings { warnings: findings.warnings.clone(), notes: Vec::new() };
            let resolved = resolved(given, &all, &export);
            if let Some(resolved) = &resolved {
                grow(&mut room, resolved.to_string().len())?;
            }
            origins.asked.take();
            let mut panel = panel::panel(resolved.as_ref().unwrap_or(given), &origins, &mut own);
            asked.push(origins.asked.take());
            if !panel.has("unsupported") {
                own.warnings.into_iter().for_each(|warning| panel.push("warnings", warning.into()));
            }
            let styles = panel.list("overrides").iter().chain([&panel]);
            let links: usize =
                styles.map(|it| it.list("links").len() + it.list("data_links").len()).sum();
            grow(&mut room, links * all_variables.len())?;
            row.push("panels", panel.with("id", id.as_str()).with("position", position.clone()));
            converted.panel_notes.push((id, own.notes));
        }
        written.push("rows", row);
    }
    let unassigned = origins.unassigned();
    let in_doubt = Vec::from_iter(unassigned.iter().filter(|(_, kind)| offer.has_choice(*kind)));
    warn_of_guesses(&mut written, &asked, &in_doubt);
    Ok(Converted { written, notes: findings.notes, unassigned, ..converted })
}

/// A panel's own warning stays with it in a kiosk, an edit, a copy and a link. `asked` has the data
/// sources of each panel.
fn warn_of_guesses(written: &mut Json, asked: &[Vec<String>], in_doubt: &[&(String, SourceKind)]) {
    let rows = written.get_mut("rows").and_then(Json::as_array_mut).into_iter().flatten();
    let panels = rows.filter_map(|row| row.get_mut("panels")?.as_array_mut()).flatten();
    for (panel, asked) in panels.zip(asked).filter(|(panel, _)| !panel.has("unsupported")) {
        let is_asked = |name: &String| asked.iter().any(|own| own.eq_ignore_ascii_case(name));
        for (name, _) in in_doubt.iter().filter(|(name, _)| is_asked(name)) {
            let warning = format!(
                "No source has been chosen for the data source \"{name}\", so this may be another server's data."
            );
            panel.push("warnings", warning.into());
        }
    }
}

/// All but the panels.
fn head(origins: &Origins, findings: &mut Findings) -> Json {
    let export = origins.export;
    let mut written = object("id", "imported").with("keep_unknown_variables", true);
    findings.copy(DASHBOARD, export, &mut written);
    if export.text("description") != export.text("title") {
        written.put("description", json::text(export.text("description")));
    }
    written.put("links", text::links(export.list("links"), origins.all_variables, findings));
    timing(export, &mut written, findings);
    written.put("variables", variable::variables(origins, findings));
    written.with("annotations", annotations(origins, findings))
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
    let refresh = match export.text("refresh") {
        "auto" => &refresh_for(&range),
        interval => interval,
    };
    written.put("time", object("from", range.from).with("to", range.to));
    let is_readable = Refresh::interval_from(refresh).is_ok();
    if !is_readable && !refresh.is_empty() {
        findings.lose("refresh", refresh);
    }
    written.set("refresh", if is_readable { refresh } else { "off" });
}

/// As often as a chart of this range moves by a point.
fn refresh_for(range: &TimeRange) -> String {
    let length = range.from.strip_prefix("now-").and_then(|length| length.parse().ok());
    let step = length.map_or(0, |Duration(millis)| millis / i64::from(Expression::DEFAULT_POINTS));
    format!("{}s", (step / 1_000).clamp(5, 3_600))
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

fn library_panel<'a>(panel: &Json, export: &'a Json) -> Option<&'a Json> {
    let uid = panel.text("libraryPanel.uid");
    let mut elements = export.list("__elements").iter().take(MAX_PANELS);
    let listed = elements.find(|element| !uid.is_empty() && element.text("uid") == uid);
    Some(listed.unwrap_or(&export.at("__elements")[uid]).at("model")).filter(|it| it.is_object())
}

/// The library panel that it stands for, or itself with the queries that it takes from another.
fn resolved(panel: &Json, all: &[&Json], export: &Json) -> Option<Json> {
    if let Some(model) = library_panel(panel, export) {
        return Some(model.clone());
    }
    let id = panel.number("targets.0.panelId").filter(|_| !panel.has("targets.0.expr"))?;
    let is_shaped = panel.has("targets.0.withTransforms");
    let (lender, mut panel) =
        (all.iter().find(|other| other.number("id") == Some(id))?, panel.clone());
    let lender = library_panel(lender, export).unwrap_or(lender);
    for key in ["datasource", "targets", "interval", "maxDataPoints", "timeFrom", "timeShift"] {
        *panel.slot(key) = lender.at(key).clone();
    }
    if is_shaped {
        let steps = [lender.list("transformations"), panel.list("transformations")].concat();
        panel.set("transformations", steps);
    }
    Some(panel)
}

/// A dashboard in Lookout's format, and what was lost on the way to it.
#[derive(Default)]
pub(super) struct Converted {
    pub written: Json,
    pub notes: Vec<String>,
    /// As in [`Report`](lookout_dashboard::Report).
    pub unassigned: Vec<(String, SourceKind)>,
    /// By the id of each panel.
    pub panel_notes: Vec<(String, Vec<String>)>,
}

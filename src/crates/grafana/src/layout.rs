//! Which panels lie in which row, and where.

use lookout_dashboard::{GRID_COLUMNS, MAX_PANELS};
use lookout_data::sorted_indices;
use serde_json::Value as Json;

use crate::{
    json::{self, Paths, object},
    known,
    rule::Findings,
};

/// A grid cell and the gap below it, in pixels.
const CELL_HEIGHT: f64 = 38.0;

/// A row in Lookout's format, and the export's panels that belong in it.
pub struct Section<'a> {
    pub row: Json,
    pub panels: Vec<(&'a Json, Json)>,
}

/// Older Grafanas saved the copies of a repeated panel or row too.
fn is_copy(json: &Json) -> bool {
    json.has("repeatPanelId") || json.has("repeatRowId")
}

fn in_reading_order<'a>(panels: &[&'a Json]) -> Vec<&'a Json> {
    let is_placed = panels.iter().all(|panel| panel.has("gridPos"));
    let place = |panel: &&Json| {
        ["gridPos.y", "gridPos.x"]
            .map(|path| panel.number(path).filter(|_| is_placed).unwrap_or(0.0) as i64)
    };
    let places: Vec<_> = panels.iter().map(place).collect();
    sorted_indices(panels.len(), &|a, b| places[a].cmp(&places[b]))
        .iter()
        .map(|index| panels[*index])
        .collect()
}

fn header(row: &Json) -> Json {
    let header = object("title", row.text("title")).with("repeat", json::text(row.text("repeat")));
    header.with("collapsed", row.has("collapsed") || row.has("collapse"))
}

/// Refuses a number of panels or rows that is past the limit.
pub fn within_limit(count: usize, what: &str) -> Result<(), String> {
    match count > MAX_PANELS {
        true => Err(format!("it has {count} {what}, and the limit is {MAX_PANELS}")),
        false => Ok(()),
    }
}

pub fn sections<'a>(export: &'a Json, findings: &mut Findings) -> Result<Vec<Section<'a>>, String> {
    let outer = export.list("panels").iter().chain(export.list("rows"));
    let inner = outer.flat_map(|row| row.list("panels"));
    let is_own = |panel: &&Json| panel.text("type") != "row" && !is_copy(panel);
    within_limit(export.list("panels").iter().chain(inner).filter(is_own).count(), "panels")?;
    let rows = export.list("panels").iter().filter(|panel| panel.text("type") == "row");
    within_limit(rows.count() + export.list("rows").len(), "rows")?;
    let mut groups: Vec<(Json, &Json, Vec<&Json>)> = Vec::new();
    let mut is_in_copy = false;
    for panel in in_reading_order(&export.list("panels").iter().collect::<Vec<_>>()) {
        match groups.last_mut() {
            _ if panel.text("type") == "row" => {
                is_in_copy = is_copy(panel);
                if !is_in_copy {
                    groups.push((header(panel), panel, panel.list("panels").iter().collect()));
                }
            }
            _ if is_in_copy => {}
            // A collapsed row holds its panels itself, so those after it are not its own.
            Some((row, _, panels)) if !row.has("collapsed") => panels.push(panel),
            _ => groups.push((Json::Null, &Json::Null, vec![panel])),
        }
    }
    let rows = export.list("rows");
    // Grafana gives every row a header as soon as one needs it.
    let has_headers =
        rows.iter().any(|row| ["showTitle", "collapse", "repeat"].iter().any(|key| row.has(key)));
    for row in rows.iter().filter(|row| !is_copy(row)) {
        let own = if has_headers && !row.has("hideHeader") {
            header(row)
        } else {
            object("repeat", json::text(row.text("repeat")))
        };
        groups.push((own, row, row.list("panels").iter().collect()));
    }
    groups.iter().for_each(|(_, row, _)| findings.audit(row, &[known::ROW], |_| ()));
    let section =
        |(row, written, panels): (_, _, Vec<_>)| Section { row, panels: place(&panels, written) };
    Ok(groups.into_iter().map(section).collect())
}

/// Each panel rises as far as it can, as in Grafana. One without a position follows the last.
fn place<'a>(panels: &[&'a Json], row: &Json) -> Vec<(&'a Json, Json)> {
    const COLUMNS: usize = GRID_COLUMNS as usize;
    let pixels = |json: &Json| {
        json.number("height").or_else(|| json.text("height").trim_end_matches("px").parse().ok())
    };
    let (mut floor, mut next, mut placed) = ([0_u32; COLUMNS], 0, Vec::new());
    // Among panels that have a position, one without is small.
    let is_gridded = panels.iter().any(|panel| panel.has("gridPos.x"));
    let (usual_width, usual_height) = if is_gridded { (6.0, 3.0) } else { (12.0, 7.0) };
    for panel in in_reading_order(panels)
        .into_iter()
        .filter(|panel| !is_copy(panel) && panel.text("type") != "row")
    {
        let width =
            panel.number("gridPos.w").or(panel.number("span").map(|span| span.floor() * 2.0));
        let width = (width.unwrap_or(usual_width) as usize).clamp(1, COLUMNS);
        let height =
            pixels(panel).or(pixels(row)).map(|pixels| (pixels / CELL_HEIGHT).ceil().max(3.0));
        let height =
            (panel.number("gridPos.h").or(height).unwrap_or(usual_height) as u32).clamp(1, 100);
        let flowed = if next + width > COLUMNS { 0 } else { next };
        let left = panel.number("gridPos.x").map_or(flowed, |x| (x as usize).min(COLUMNS - width));
        next = left + width;
        let top = floor[left..next].iter().copied().max().unwrap_or_default();
        floor[left..next].fill(top + height);
        let corner = object("x", left as u32).with("y", top);
        placed.push((panel, corner.with("w", width as u32).with("h", height)));
    }
    placed
}

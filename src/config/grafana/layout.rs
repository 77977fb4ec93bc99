//! Which panels lie in which row, and where.

use serde_json::Value as Json;

use super::json::{self, Paths, object};
use crate::model::{GRID_COLUMNS, sorted_indices};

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
    let place = |index: usize| {
        ["gridPos.y", "gridPos.x"]
            .map(|path| panels[index].number(path).filter(|_| is_placed).unwrap_or(0.0) as i64)
    };
    sorted_indices(panels.len(), &|a, b| place(a).cmp(&place(b)))
        .iter()
        .map(|index| panels[*index])
        .collect()
}

fn header(row: &Json) -> Json {
    let header = object("title", row.text("title")).with("repeat", json::text(row.text("repeat")));
    header.with("collapsed", row.has("collapsed") || row.has("collapse"))
}

pub fn sections(export: &Json) -> Vec<Section<'_>> {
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
    groups
        .into_iter()
        .map(|(row, written, panels)| Section { row, panels: place(&panels, written) })
        .collect()
}

/// Each panel rises as far as it can, as in Grafana. One without a position follows the last.
fn place<'a>(panels: &[&'a Json], row: &Json) -> Vec<(&'a Json, Json)> {
    const COLUMNS: usize = GRID_COLUMNS as usize;
    let pixels = |json: &Json| {
        json.number("height").or_else(|| json.text("height").trim_end_matches("px").parse().ok())
    };
    let (mut floor, mut next, mut placed) = ([0_u32; COLUMNS], 0, Vec::new());
    for panel in in_reading_order(panels).into_iter().filter(|panel| !is_copy(panel)) {
        let width =
            panel.number("gridPos.w").or(panel.number("span").map(|span| span.floor() * 2.0));
        let width = (width.unwrap_or(12.0) as usize).clamp(1, COLUMNS);
        let height =
            pixels(panel).or(pixels(row)).map(|pixels| (pixels / CELL_HEIGHT).ceil().max(3.0));
        let height = (panel.number("gridPos.h").or(height).unwrap_or(7.0) as u32).clamp(1, 100);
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

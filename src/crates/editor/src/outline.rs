//! A dashboard's rows and panels: where they are, and how they are added, copied and removed.

use lookout_dashboard::{
    Area, Place, areas,
    written::{self, items, text},
};
use serde_json::{Value as Json, json};

use crate::{
    arrange::compacted,
    pointer::{child, get, set, with_list},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanelAt {
    /// Unset for those above the rows.
    pub row: Option<usize>,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Part {
    #[default]
    Dashboard,
    Row(usize),
    Panel(PanelAt),
}

impl Part {
    pub fn pointer(self) -> String {
        match self {
            Self::Dashboard => String::new(),
            Self::Row(index) => child("/rows", index),
            Self::Panel(PanelAt { row, index }) => child(&list_of(row), index),
        }
    }

    pub fn row(self) -> Option<usize> {
        match self {
            Self::Dashboard => None,
            Self::Row(index) => Some(index),
            Self::Panel(at) => at.row,
        }
    }
}

fn list_of(row: Option<usize>) -> String {
    row.map_or("/panels".into(), |row| format!("/rows/{row}/panels"))
}

pub fn panels_in(dashboard: &Json, row: Option<usize>) -> &[Json] {
    items(get(dashboard, &list_of(row)))
}

fn place_of(panel: &Json) -> Place {
    let cells = |key| panel["position"][key].as_f64().map(|cells| u32::from(cells as u16));
    Place::new(
        text(&panel["type"]).to_owned().try_into().unwrap_or_default(),
        ["x", "y", "w", "h"].map(cells),
    )
}

pub fn areas_in(dashboard: &Json, row: Option<usize>) -> Vec<Area> {
    areas(&Vec::from_iter(panels_in(dashboard, row).iter().map(place_of)))
}

/// What is left of a dashboard when only its layout changes is the same.
pub fn without_positions(dashboard: &Json) -> Json {
    let mut bare = dashboard.clone();
    for row in [None].into_iter().chain((0..items(&dashboard["rows"]).len()).map(Some)) {
        let panels = bare.pointer_mut(&list_of(row)).and_then(Json::as_array_mut);
        for panel in panels.into_iter().flatten().filter_map(Json::as_object_mut) {
            panel.shift_remove("position");
        }
    }
    bare
}

pub(crate) fn place(dashboard: &mut Json, row: Option<usize>, areas: &[Area]) {
    let panels = dashboard.pointer_mut(&list_of(row)).and_then(Json::as_array_mut);
    for (panel, Area { x, y, width, height }) in panels.into_iter().flatten().zip(areas) {
        for (key, cells) in [("x", x), ("y", y), ("w", width), ("h", height)] {
            set(panel, &child("/position", key), Some((*cells).into()));
        }
    }
}

/// Closes the gaps, and parts panels that overlap. Those that all flow see to that themselves.
fn tidy(dashboard: &mut Json, row: Option<usize>) {
    if panels_in(dashboard, row).iter().any(|panel| place_of(panel).at.is_some()) {
        let areas = compacted(&areas_in(dashboard, row), |_, area| (area.y, true));
        place(dashboard, row, &areas);
    }
}

pub(crate) fn free_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..).map(|count| format!("{stem}-{count}")).find(|id| !is_taken(id)).unwrap_or_default()
}

fn insert_panel(dashboard: &mut Json, at: PanelAt, mut panel: Json) -> Part {
    let is_taken = |id: &str| written::panels(dashboard).any(|other| other["id"] == id);
    if !panel["id"].is_string() || is_taken(text(&panel["id"])) {
        // Its id was its title too.
        let title = panel.get("title").or(panel.get("id")).cloned();
        set(&mut panel, "/title", title);
        set(&mut panel, "/id", Some(free_id("panel", is_taken).into()));
    }
    with_list(dashboard, &list_of(at.row), |panels| {
        panels.insert(at.index.min(panels.len()), panel)
    });
    Part::Panel(at)
}

/// It flows into the first free place.
pub(crate) fn add_panel(dashboard: &mut Json, row: Option<usize>, mut panel: Json) -> Part {
    ["/position/x", "/position/y"].into_iter().for_each(|corner| set(&mut panel, corner, None));
    insert_panel(dashboard, PanelAt { row, index: panels_in(dashboard, row).len() }, panel)
}

fn insert_row(dashboard: &mut Json, index: usize, mut row: Json) -> Part {
    let rows = items(&dashboard["rows"]);
    // A row without an id is given `row-` and its number.
    let id = free_id("group", |id| rows.iter().any(|row| row["id"] == id));
    set(&mut row, "/id", Some(id.into()));
    with_list(dashboard, "/rows", |rows| rows.insert(index.min(rows.len()), row));
    Part::Row(index)
}

pub(crate) fn add_row(dashboard: &mut Json) -> Part {
    insert_row(dashboard, items(&dashboard["rows"]).len(), json!({ "title": "New row" }))
}

pub(crate) fn duplicate(dashboard: &mut Json, part: Part) -> Part {
    let mut copy = get(dashboard, &part.pointer()).clone();
    let title = format!("{} (copy)", copy["title"].as_str().unwrap_or(text(&copy["id"])));
    set(&mut copy, "/title", Some(title.trim().into()));
    match part {
        Part::Dashboard => part,
        Part::Panel(PanelAt { row, index }) => {
            let added = insert_panel(dashboard, PanelAt { row, index: index + 1 }, copy);
            tidy(dashboard, row);
            added
        }
        Part::Row(index) => {
            let panels = items(&copy["panels"]).to_vec();
            set(&mut copy, "/panels", None);
            let (added, row) = (insert_row(dashboard, index + 1, copy), Some(index + 1));
            for (index, panel) in panels.into_iter().enumerate() {
                insert_panel(dashboard, PanelAt { row, index }, panel);
            }
            added
        }
    }
}

pub(crate) fn remove(dashboard: &mut Json, part: Part) {
    set(dashboard, &part.pointer(), None);
    if let Part::Panel(PanelAt { row, .. }) = part {
        tidy(dashboard, row);
    }
}

pub(crate) fn move_panel(dashboard: &mut Json, from: PanelAt, row: Option<usize>) -> Part {
    let panel = get(dashboard, &Part::Panel(from).pointer()).clone();
    remove(dashboard, Part::Panel(from));
    add_panel(dashboard, row, panel)
}

pub(crate) fn move_row(dashboard: &mut Json, from: usize, to: usize) -> Part {
    with_list(dashboard, "/rows", |rows| {
        let row = rows.remove(from);
        rows.insert(to, row);
    });
    Part::Row(to)
}

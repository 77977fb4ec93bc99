//! The dashboard that is being edited, with what undo and redo lead to.

use std::rc::Rc;

use lookout_dashboard::Area;
use serde_json::Value as Json;

use crate::{
    outline::{self, PanelAt, Part},
    pointer,
};

const MAX_STEPS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Writes at a pointer, or removes what is there.
    Set(String, Option<Json>),
    /// The same for each key that is typed. Those at one pointer are undone together.
    Type(String, Option<Json>),
    /// To the row of what is selected.
    AddPanel(Json),
    AddRow,
    Duplicate(Part),
    Remove(Part),
    /// Gives the panels of this one's row these areas.
    Arrange(PanelAt, Vec<Area>),
    MovePanel(PanelAt, Option<usize>),
    MoveRow(usize, usize),
    Select(Part),
    Undo,
    Redo,
}

#[derive(Clone, Debug)]
pub struct History {
    pub dashboard: Rc<Json>,
    pub selected: Part,
    past: Vec<(Rc<Json>, Part)>,
    future: Vec<(Rc<Json>, Part)>,
    typed_at: Option<String>,
}

impl History {
    pub fn new(dashboard: Rc<Json>) -> Self {
        Self {
            dashboard,
            selected: Part::Dashboard,
            past: Vec::new(),
            future: Vec::new(),
            typed_at: None,
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Whether the last change may be only part of a word.
    pub fn is_typing(&self) -> bool {
        self.typed_at.is_some()
    }

    pub fn apply(&mut self, edit: Edit) {
        let before = (self.dashboard.clone(), self.selected);
        let was_typed_at = self.typed_at.take();
        match edit {
            Edit::Select(part) => self.selected = part,
            Edit::Undo | Edit::Redo => {
                let (from, to) = if edit == Edit::Undo {
                    (&mut self.past, &mut self.future)
                } else {
                    (&mut self.future, &mut self.past)
                };
                if let Some(step) = from.pop() {
                    to.push(before);
                    (self.dashboard, self.selected) = step;
                }
            }
            edit => {
                let typed_at = if let Edit::Type(at, _) = &edit { Some(at.clone()) } else { None };
                let goes_on = typed_at.is_some() && typed_at == was_typed_at;
                let mut changed = Json::clone(&self.dashboard);
                self.selected = change(&mut changed, self.selected, edit).unwrap_or(self.selected);
                if changed != *self.dashboard {
                    (self.dashboard, self.typed_at) = (changed.into(), typed_at);
                    self.future.clear();
                    self.past.extend((!goes_on).then_some(before));
                    self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
                } else if goes_on {
                    self.typed_at = typed_at;
                }
            }
        }
        if !exists(&self.dashboard, self.selected) {
            self.selected = Part::Dashboard;
        }
    }
}

fn exists(dashboard: &Json, part: Part) -> bool {
    pointer::get(dashboard, &part.pointer()).is_object()
}

/// Returns what is to be selected, if that changes.
fn change(dashboard: &mut Json, selected: Part, edit: Edit) -> Option<Part> {
    let has = |part| exists(dashboard, part);
    match edit {
        Edit::Set(at, value) | Edit::Type(at, value) => {
            pointer::set(dashboard, &at, value);
            None
        }
        Edit::AddPanel(panel) => Some(outline::add_panel(dashboard, selected.row(), panel)),
        Edit::AddRow => Some(outline::add_row(dashboard)),
        Edit::Duplicate(part) if has(part) => Some(outline::duplicate(dashboard, part)),
        Edit::Remove(part) if has(part) => {
            outline::remove(dashboard, part);
            Some(Part::Dashboard)
        }
        Edit::Arrange(at, areas) if has(Part::Panel(at)) => {
            if areas != outline::areas_in(dashboard, at.row) {
                outline::place(dashboard, at.row, &areas);
            }
            None
        }
        Edit::MovePanel(at, row)
            if at.row != row && has(Part::Panel(at)) && row.map(Part::Row).is_none_or(has) =>
        {
            Some(outline::move_panel(dashboard, at, row))
        }
        Edit::MoveRow(from, to) if has(Part::Row(from)) && has(Part::Row(to)) => {
            Some(outline::move_row(dashboard, from, to))
        }
        _ => None,
    }
}

//! Follows the pointer while a panel or a row is dragged.

use gloo::utils::{document, window};
use lookout_dashboard::{Area, GRID_COLUMNS};
use lookout_editor::{Edit, Gesture, Part, areas_in, arranged};
use serde_json::Value as Json;
use web_sys::Element;
use yew::prelude::*;

use super::state::Editing;
use crate::app::window_event::use_window_event;

/// Within so many pixels of the window's top or bottom, a drag scrolls the page.
const EDGE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Drag {
    pub part: Part,
    pub gesture: Gesture,
    /// In pixels of the page, as is the size of a cell.
    start: (f64, f64),
    cell: (f64, f64),
    /// In cells.
    by: (i32, i32),
    /// The row under the pointer, if that is another one. Its index is unset above the rows.
    pub over: Option<Option<usize>>,
}

impl Drag {
    /// The areas of a row's panels, as they would be if the pointer let go now.
    pub fn areas(&self, dashboard: &Json, row: Option<usize>) -> Option<Vec<Area>> {
        match self.part {
            Part::Panel(at) if at.row == row && self.over.is_none() => {
                Some(arranged(&areas_in(dashboard, row), at.index, self.gesture, self.by))
            }
            _ => None,
        }
    }

    fn edit(&self, dashboard: &Json) -> Option<Edit> {
        match (self.part, self.over) {
            (Part::Panel(at), Some(row)) => Some(Edit::MovePanel(at, row)),
            (Part::Panel(at), None) => Some(Edit::Arrange(at, self.areas(dashboard, at.row)?)),
            (Part::Row(from), Some(to)) => Some(Edit::MoveRow(from, to.unwrap_or_default())),
            _ => None,
        }
    }

    fn moved(self, event: &PointerEvent) -> Self {
        let (x, y) = point(event);
        let by = (
            ((x - self.start.0) / self.cell.0).round() as i32,
            ((y - self.start.1) / self.cell.1).round() as i32,
        );
        let under = document().element_from_point(event.client_x() as f32, event.client_y() as f32);
        let section = under.and_then(|element| {
            element.closest("[data-section]").ok()??.get_attribute("data-section")
        });
        let over = section
            .map(|index| index.parse().ok())
            .filter(|row| *row != self.part.row() && self.gesture == Gesture::Move);
        Self { by, over, ..self }
    }
}

fn point(event: &PointerEvent) -> (f64, f64) {
    (event.page_x().into(), event.page_y().into())
}

fn cell_size(handle: &Element) -> Option<(f64, f64)> {
    let grid = handle.closest(".grid").ok()??;
    let height =
        window().get_computed_style(&grid).ok()??.get_property_value("grid-auto-rows").ok()?;
    Some((
        f64::from(grid.client_width()) / f64::from(GRID_COLUMNS),
        height.trim_end_matches("px").parse().ok()?,
    ))
}

pub type Grab = Callback<(Part, Gesture, PointerEvent)>;

/// The drag that is under way, and what starts one.
#[hook]
pub fn use_drag(editing: &Editing) -> (Option<Drag>, Grab) {
    let (drag, render) = (use_mut_ref(|| None::<Drag>), use_force_update());
    let set = Callback::from({
        let drag = drag.clone();
        move |next| {
            if drag.replace(next) != next {
                render.force_update();
            }
        }
    });
    use_window_event("pointermove", {
        let (drag, set) = (drag.clone(), set.clone());
        move |event: PointerEvent| {
            let Some(current) = *drag.borrow() else { return };
            let (y, height) = (
                f64::from(event.client_y()),
                window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or(f64::MAX),
            );
            window().scroll_by_with_x_and_y(0.0, (y - y.min(height - EDGE).max(2.0 * EDGE)) / 4.0);
            set.emit(Some(current.moved(&event)));
        }
    });
    use_window_event("pointerup", {
        let (drag, set, editing) = (drag.clone(), set.clone(), editing.clone());
        move |_: Event| {
            let edit = drag.borrow().and_then(|drag| drag.edit(&editing.dashboard));
            edit.into_iter().for_each(|edit| editing.edit.emit(edit));
            set.emit(None);
        }
    });
    let (cancelled, escaped) = (set.clone(), set.clone());
    use_window_event("pointercancel", move |_: Event| cancelled.emit(None));
    use_window_event("keydown", move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            escaped.emit(None)
        }
    });
    let grab =
        use_callback((), move |(part, gesture, event): (Part, Gesture, PointerEvent), ()| {
            let cell = cell_size(&event.target_unchecked_into()).unwrap_or((f64::MAX, f64::MAX));
            set.emit((event.button() == 0).then_some(Drag {
                part,
                gesture,
                start: point(&event),
                cell,
                by: (0, 0),
                over: None,
            }));
        });
    let current = *drag.borrow();
    (current, grab)
}

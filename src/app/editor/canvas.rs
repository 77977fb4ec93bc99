//! The rows and panels as they are being arranged, by the pointer or by the keys.

use std::{collections::BTreeSet, rc::Rc};

use gloo::utils::document_element;
use lookout_dashboard::{
    Area, Dashboard, Panel, Place, Placed, Scope, copies,
    written::{items, text},
};
use lookout_editor::{Edit, Gesture, PanelAt, Part, areas_in, panels_in, starters, stepped};
use serde_json::Value as Json;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{
    drag::{Drag, Grab, use_drag},
    state::Editing,
};
use crate::app::{
    browser::find,
    card::{Card, Viewing},
    icon::Icon,
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct CanvasProps {
    pub editing: Editing,
    pub preview: Same<Dashboard>,
    pub scope: Same<Scope>,
    pub viewing: Viewing,
}

#[component]
pub fn Canvas(props: &CanvasProps) -> Html {
    let editing = &props.editing;
    let (drag, grab) = use_drag(editing);
    // What a key has moved is made anew, or moved in the page, and so loses the focus.
    let keeps_focus = use_mut_ref(|| false);
    use_effect_with((editing.selected, editing.dashboard.clone()), {
        let keeps_focus = keeps_focus.clone();
        move |_| {
            if keeps_focus.take() {
                let handle = find("[data-selected] [data-do=move]");
                _ = handle.or_else(|| find("[data-do=add-panel]")).map(|next| next.focus());
            }
        }
    });
    use_effect_with(editing.selected, |_| {
        // On a narrow screen the forms cover the lower half.
        let drawer = find(".drawer").map(|drawer| drawer.get_bounding_client_rect());
        let covered_from = drawer.filter(|it| it.left() == 0.0).map(|it| it.top() / 2.0);
        let height = f64::from(document_element().client_height());
        let is_unseen = |part: &HtmlElement| {
            !(0.0..covered_from.unwrap_or(height)).contains(&part.get_bounding_client_rect().top())
        };
        find(if covered_from.is_some() {
            "[data-selected]"
        } else {
            "[data-selected]:not(:hover)"
        })
        .filter(is_unseen)
        .inspect(|part| part.scroll_into_view());
    });
    let on_key =
        use_callback(editing.clone(), move |(part, event): (Part, KeyboardEvent), editing| {
            if let Some(edit) = key_edit(&editing.dashboard, part, &event) {
                event.prevent_default();
                keeps_focus.replace(true);
                [Edit::Select(part), edit].into_iter().for_each(|edit| editing.edit.emit(edit));
            }
        });
    let on_key = use_stable(on_key);
    let handles = Handles { grab, on_key, edit: editing.edit.clone() };
    let rows = [None].into_iter().chain((0..items(&editing.dashboard["rows"]).len()).map(Some));
    html! {
        <div class="canvas" data-dragging={drag.map(|_| "")}>
            { for rows.map(|row| section(props, row, drag, &handles)) }
            <p id="handle-keys" hidden=true>{ "The arrow keys move it. With Shift they resize a panel. Delete removes it." }</p>
            <p class="unseen" role="status">{ whereabouts(editing) }</p>
        </div>
    }
}

/// One that stays equal to itself, so that a new `callback` draws no panel again.
#[hook]
fn use_stable(callback: Callback<(Part, KeyboardEvent)>) -> Callback<(Part, KeyboardEvent)> {
    let latest = yew_hooks::use_latest(callback);
    use_callback((), move |pressed, ()| latest.current().emit(pressed))
}

fn whereabouts(editing: &Editing) -> Option<String> {
    let Part::Panel(PanelAt { row, index }) = editing.selected else { return None };
    let Area { x, y, width, height } = *areas_in(&editing.dashboard, row).get(index)?;
    Some(format!("Column {}, line {}, {width} wide, {height} high", x + 1, y + 1))
}

/// Past the top or the bottom of its row, a panel goes on to the next.
fn key_edit(dashboard: &Json, part: Part, event: &KeyboardEvent) -> Option<Edit> {
    let by @ (_, down) = match event.key().as_str() {
        "Delete" | "Backspace" => return Some(Edit::Remove(part)),
        "ArrowLeft" => (-1, 0),
        "ArrowRight" => (1, 0),
        "ArrowUp" => (0, -1),
        "ArrowDown" => (0, 1),
        _ => return None,
    };
    let gesture = if event.shift_key() { Gesture::Resize } else { Gesture::Move };
    let next = part
        .row()
        .map_or(0, |row| row + 1)
        .checked_add_signed(down as isize)
        .map(|place| place.checked_sub(1));
    let edit = match part {
        Part::Panel(at) => match stepped(&areas_in(dashboard, at.row), at.index, gesture, by) {
            Some(areas) => Some(Edit::Arrange(at, areas)),
            None => next.filter(|_| gesture == Gesture::Move).map(|row| Edit::MovePanel(at, row)),
        },
        _ => part.row().zip(next.flatten()).map(|(from, to)| Edit::MoveRow(from, to)),
    };
    Some(edit.unwrap_or(Edit::Select(part)))
}

#[derive(Clone, PartialEq)]
struct Handles {
    grab: Grab,
    on_key: Callback<(Part, KeyboardEvent)>,
    edit: Callback<Edit>,
}

impl Handles {
    /// `face` is what the handle shows.
    fn view(&self, part: Part, title: &str, face: Html) -> Html {
        let button = |icon: Icon, name: &'static str, verb: &'static str, edit: Edit| {
            icon.button_for(name, verb, title, self.edit.reform(move |_| edit.clone()))
        };
        html! {
            <div class="handles">
                <button class="grip" data-do="move" aria-label={format!("Edit or move {title}")} aria-describedby="handle-keys"
                    onpointerdown={self.grab.reform(move |event| (part, Gesture::Move, event))}
                    onclick={self.edit.reform(move |_| Edit::Select(part))} onkeydown={self.on_key.reform(move |event| (part, event))}>{ face }</button>
                <div class="tools">
                    { button(Icon::Copy, "duplicate", "Duplicate", Edit::Duplicate(part)) }
                    { button(Icon::Trash, "remove", "Remove", Edit::Remove(part)) }
                </div>
            </div>
        }
    }
}

fn section(
    CanvasProps { editing, preview, scope, viewing }: &CanvasProps,
    row: Option<usize>,
    drag: Option<Drag>,
    handles: &Handles,
) -> Html {
    let (dashboard, panels) = (&editing.dashboard, panels_in(&editing.dashboard, row));
    let written = row.map_or(&Json::Null, |row| &dashboard["rows"][row]);
    let areas = drag
        .and_then(|drag| drag.areas(dashboard, row))
        .unwrap_or_else(|| areas_in(dashboard, row));
    let mut ids = BTreeSet::new();
    let slots = panels.iter().zip(areas).enumerate().map(|(index, (panel, Area { x, y, width, height }))| {
        let (id, part) = (text(&panel["id"]), Part::Panel(PanelAt { row, index }));
        let key = if ids.insert(id) { format!("{id} {}", viewing.erasures) } else { index.to_string() };
        let shown = preview.panels().find(|shown| shown.id == id).filter(|_| !starters::is_blank(panel));
        html! {
            <div {key} class="slot" data-slot={id.to_owned()} data-selected={(editing.selected == part).then_some("")} data-narrow={(width <= 6).then_some("")}
                data-dragged={drag.filter(|drag| drag.part == part).map(|_| "")} ~style={format!("--x:{};--y:{};--w:{width};--h:{height}", x + 1, y + 1)}>
                <Slot {part} {height} title={panel["title"].as_str().unwrap_or(id).to_owned()} panel={shown.map(Same::from)}
                    repeat={written["repeat"].as_str().map(String::from)} {scope} viewing={viewing.clone()} handles={handles.clone()} />
            </div>
        }
    });
    let slots = Vec::from_iter(slots);
    let is_bare = panels.is_empty() && (row.is_some() || items(&dashboard["rows"]).is_empty());
    let title =
        written["title"].as_str().or(written["id"].as_str()).unwrap_or("Row without a title");
    html! {
        <section class="row" data-section={row.map(|row| row.to_string()).unwrap_or_default()}
            data-target={drag.filter(|drag| drag.over == Some(row)).map(|_| "")}>
            if let Some(part) = row.map(Part::Row) {
                <div class="row-head" data-selected={(editing.selected == part).then_some("")}>
                    { handles.view(part, title, html! { <>{ Icon::Grip.html() }<span class="name">{ title }</span></> }) }
                </div>
            }
            <div class="grid">{ slots }</div>
            if is_bare {
                <button class="placeholder" onclick={first_panel(editing, row)}>{ Icon::Plus.html() }{ "Add a panel" }</button>
            }
        </section>
    }
}

fn first_panel(editing: &Editing, row: Option<usize>) -> Callback<MouseEvent> {
    let editing = editing.clone();
    Callback::from(move |_| {
        editing.edit.emit(Edit::Select(row.map_or(Part::Dashboard, Part::Row)));
        editing
            .edit
            .emit(Edit::AddPanel(starters::panel(&editing.dashboard, &editing.sources.all)));
    })
}

#[derive(Properties, PartialEq)]
struct SlotProps {
    part: Part,
    height: u32,
    title: String,
    /// Unset while it has nothing to ask.
    panel: Option<Same<Panel>>,
    /// The variable that its row is repeated by.
    repeat: Option<String>,
    scope: Same<Scope>,
    viewing: Viewing,
    handles: Handles,
}

/// Of a repeated panel, it shows the first copy.
#[component]
fn Slot(
    SlotProps { part, height, title, panel, repeat, scope, viewing, handles }: &SlotProps,
) -> Html {
    let repeats = [
        repeat.clone(),
        panel.as_ref().and_then(|panel| Some(panel.repeat.as_ref()?.variable.clone())),
    ];
    let scope = use_memo((scope.clone(), repeats), |(scope, repeats)| {
        repeats
            .iter()
            .fold(scope.shared(), |scope, name| copies(name.as_deref(), &scope).swap_remove(0).1)
    });
    let part = *part;
    html! {
        <>
            <div class="face" onclick={handles.edit.reform(move |_| Edit::Select(part))}>
                if let Some(panel) = panel {
                    <Card id={panel.id.clone()} viewing={viewing.clone()} is_full_screen=false
                        placed={Placed { panel: panel.shared(), suffix: String::new(), place: Place { height: *height, ..panel.place }, scope: Rc::clone(&scope) }} />
                } else {
                    <div class="panel blank"><header><h3>{ title }</h3></header><p class="muted">{ "Choose what it shows." }</p></div>
                }
            </div>
            { handles.view(part, title, html! {}) }
            <span class="corner" data-do="resize" onpointerdown={handles.grab.reform(move |event| (part, Gesture::Resize, event))} />
        </>
    }
}

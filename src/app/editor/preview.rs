//! The dashboard that the editor shows for what is being written.

use std::{cell::RefCell, rc::Rc};

use gloo::timers::callback::Timeout;
use lookout_dashboard::{Dashboard, Problem, Row, Source, parse_dashboard};
use lookout_editor::{starters, without_positions};
use serde_json::Value as Json;
use yew::prelude::*;

use crate::app::same::Same;

/// A server is not asked about each half of a word.
const PAUSE_IN_TYPING: u32 = 350;

pub struct Preview {
    /// The last that could be read.
    pub dashboard: Rc<Dashboard>,
    pub problems: Vec<Problem>,
}

/// `written`, but while it is being typed, as it was at the last pause.
#[hook]
pub fn use_settled(written: &Same<Json>, is_typing: bool) -> Same<Json> {
    let (settled, render) = (use_memo((), |()| RefCell::new(written.clone())), use_force_update());
    let shown = settled.clone();
    use_memo(written.clone(), move |written| {
        let written = written.clone();
        if !is_typing {
            shown.replace(written);
            return None;
        }
        Some(Timeout::new(PAUSE_IN_TYPING, move || {
            shown.replace(written);
            render.force_update();
        }))
    });
    settled.borrow().clone()
}

/// `opened` stands in for a draft that has had a fault from the start.
#[hook]
pub fn use_preview(written: &Same<Json>, opened: &Json, sources: &Rc<Vec<Source>>) -> Rc<Preview> {
    // The canvas places the panels itself, so that moving one draws none of them again.
    let bare = use_memo(written.clone(), |written| without_positions(written));
    let last = use_mut_ref(|| None::<Rc<Dashboard>>);
    use_memo((bare, sources.clone()), |(bare, sources)| {
        let (dashboard, problems) = match (parse_dashboard(bare, sources), last.take()) {
            (Ok((dashboard, problems)), last) => {
                (keeping_panels_of(last.as_deref(), dashboard).into(), problems)
            }
            (Err(problem), Some(last)) => (last, vec![problem]),
            (Err(problem), None) => {
                let (dashboard, _) = parse_dashboard(&without_positions(opened), sources)
                    .or_else(|_| parse_dashboard(&starters::dashboard(), &[]))
                    .expect("a new dashboard is valid");
                (dashboard.into(), vec![problem])
            }
        };
        last.replace(Some(Rc::clone(&dashboard)));
        Preview { dashboard, problems }
    })
}

/// A card knows a change by its panel's identity, so each that is as it was keeps its own.
fn keeping_panels_of(last: Option<&Dashboard>, mut dashboard: Dashboard) -> Dashboard {
    for row in &mut dashboard.rows {
        let same = |panel| {
            last.and_then(|last| last.panels().find(|known| *known == panel))
                .unwrap_or(panel)
                .clone()
        };
        *row = Row { panels: row.panels.iter().map(same).collect(), ..Row::clone(row) }.into();
    }
    dashboard
}

//! The rows that a table lists, in their order. A long table is searched a part at a time, so that
//! typing goes on meanwhile.

use std::{cell::Cell, rc::Rc};

use gloo::timers::future::TimeoutFuture;
use lookout_dashboard::{Sort, Zone};
use lookout_data::{Frame, RowFilter, StyledColumn, within_budget};
use yew::prelude::*;

use super::cell::Footer;
use crate::app::{panel::view_props::ViewProps, same::Same, time::offset};

/// So many cells are searched in one task.
const CELLS_AT_ONCE: usize = 20_000;

pub struct Listing {
    pub frame: Frame,
    /// Those that are not hidden.
    pub columns: Rc<[StyledColumn]>,
    pub rows: Vec<usize>,
    /// One for each column, over the rows that are listed.
    pub footers: Vec<Option<Footer>>,
}

type Listed = Result<Rc<Listing>, String>;

pub fn is_sorted_by(sort: &Sort, StyledColumn { column, style }: &StyledColumn) -> bool {
    sort.column == column.name || style.title.as_ref() == Some(&sort.column)
}

/// Until a search has ended, it gives what the last one found.
#[hook]
pub fn use_listing(
    props: &ViewProps,
    picked: usize,
    sort: &Option<Sort>,
    filter: &RowFilter,
) -> Listed {
    let sorted =
        use_memo((props.data.clone(), props.content.clone(), picked, sort.clone()), |_| {
            within_budget(|| Rc::new(sorted(props, picked, sort.as_ref())))
        });
    let (shown, render) = (use_mut_ref(|| (*sorted).clone()), use_force_update());
    let zone = props.zone;
    use_memo((Same::from(&sorted), filter.clone()), |_| {
        let search = Search::default();
        match &*sorted {
            Ok(all) if !filter.is_empty() && all.rows.len() > rows_at_once(all) => {
                let (all, filter, shown, is_dropped) =
                    (all.clone(), filter.clone(), shown.clone(), search.0.clone());
                wasm_bindgen_futures::spawn_local(async move {
                    if let Some(listed) = filter_in_parts(&all, &filter, zone, &is_dropped).await {
                        *shown.borrow_mut() = listed;
                        render.force_update();
                    }
                });
            }
            Ok(all) if !filter.is_empty() => {
                *shown.borrow_mut() =
                    passing(all, &all.rows, filter, zone).and_then(|rows| all.with_rows(rows));
            }
            all => shown.borrow_mut().clone_from(all),
        }
        search
    });
    shown.borrow().clone()
}

/// Ends a search that another has replaced.
#[derive(Default)]
struct Search(Rc<Cell<bool>>);

impl Drop for Search {
    fn drop(&mut self) {
        self.0.set(true);
    }
}

fn rows_at_once(all: &Listing) -> usize {
    CELLS_AT_ONCE / all.columns.len().clamp(1, CELLS_AT_ONCE)
}

fn passing(
    all: &Listing,
    rows: &[usize],
    filter: &RowFilter,
    zone: Zone,
) -> Result<Vec<usize>, String> {
    within_budget(|| filter.apply(&all.columns, rows, &|at| offset(zone, at)))
}

async fn filter_in_parts(
    all: &Listing,
    filter: &RowFilter,
    zone: Zone,
    is_dropped: &Cell<bool>,
) -> Option<Listed> {
    let mut rows = Vec::new();
    for part in all.rows.chunks(rows_at_once(all)).chain([&[][..]]) {
        TimeoutFuture::new(0).await;
        match passing(all, part, filter, zone) {
            _ if is_dropped.get() => return None,
            Ok(found) => rows.extend(found),
            Err(refusal) => return Some(Err(refusal)),
        }
    }
    Some(all.with_rows(rows))
}

impl Listing {
    fn new(frame: Frame, columns: Rc<[StyledColumn]>, rows: Vec<usize>) -> Self {
        let footers = columns.iter().map(|styled| Footer::of(styled, &rows)).collect();
        Self { frame, columns, rows, footers }
    }

    fn with_rows(&self, rows: Vec<usize>) -> Listed {
        within_budget(|| Self::new(self.frame.clone(), self.columns.clone(), rows).into())
    }
}

fn sorted(
    ViewProps { content, data, .. }: &ViewProps,
    picked: usize,
    sort: Option<&Sort>,
) -> Listing {
    let frame = data.frames.get(picked).or(data.frames.first()).cloned().unwrap_or_default();
    let mut columns = content.styled_columns(&frame, data);
    let rows = sort.and_then(|sort| {
        Some(
            columns.iter().find(|styled| is_sorted_by(sort, styled))?.column.order(sort.descending),
        )
    });
    columns.retain(|styled| styled.style.hidden != Some(true));
    let rows = rows.unwrap_or_else(|| (0..frame.rows()).collect());
    Listing::new(frame, columns.into(), rows)
}

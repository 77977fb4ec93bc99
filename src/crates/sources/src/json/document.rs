//! A reply, and the history that is kept with it.

use std::{cell::OnceCell, rc::Rc};

use leader_proto::FetchError;
use lookout_dashboard::{Choice, Content, PanelKind};
use lookout_data::{Millis, Reducer, Selection};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    error::json_error, history::History, options::ReadOptions, poll::Poll, readings::Readings,
    rows, select::Found,
};

/// The latest reply of an endpoint, and the past of the values that panels follow in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    /// As text, so that a tab that does not show it never parses it.
    body: Rc<str>,
    pages: Pages,
    /// What every panel that shows it must say.
    pub(crate) notes: Vec<String>,
    pub(super) history: History,
    pub(super) is_private: bool,
    #[serde(skip)]
    parsed: Rc<OnceCell<Json>>,
}

/// Where there are several, the body is a list of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Pages {
    One,
    /// The query has asked for them.
    Selected,
    /// A header has named them, so a figure that is no list is still the first page's.
    Linked,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        (&self.body, &self.notes, &self.history) == (&other.body, &other.notes, &other.history)
    }
}

/// What a panel needs the history of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracked {
    selection: Selection,
    pub(super) reducer: Reducer,
    pub(super) shows_states: bool,
    pub(super) shows_parts: bool,
}

impl Tracked {
    pub fn new(content: &Content, selection: &Selection) -> Self {
        let Content { kind, reducer, .. } = *content;
        // A chart can show a count or a sum at each poll. Other reducers are for its legend.
        let is_ignored = kind.has_time_axis() && !reducer.counts() && !reducer.is_total();
        Self {
            selection: selection.clone(),
            reducer: if is_ignored { Reducer::Last } else { reducer },
            shows_states: kind == PanelKind::StateTimeline,
            shows_parts: matches!(kind, PanelKind::PieChart | PanelKind::BarGauge)
                || content.fields.is_some(),
        }
    }

    /// Panels share a history unless their reducers are part of it.
    pub(super) fn key(&self, is_reduced: bool) -> String {
        let reducer = if is_reduced { self.reducer } else { Reducer::Last };
        serde_json::to_string(&Self { reducer, ..self.clone() }).unwrap_or_default()
    }

    fn record(&self, document: &Document, poll: &Poll, history: &mut History) {
        let Self { ref selection, reducer, shows_states, shows_parts } = *self;
        let Ok(found) = document.find(selection) else { return };
        let offset = &|_| 0;
        let options = ReadOptions {
            selection,
            reducer,
            shows_states,
            shows_parts,
            looks_back: true,
            has_time_axis: false,
            cut: None,
            offset,
        };
        let absence = selection.select.absence(document.first_page(), found.is_empty());
        let Readings { values, series, .. } = Readings::of(&found, options);
        // A field that is gone has no count, not even 0.
        if absence.is_none_or(|absence| !absence.is_fatal)
            && (series.is_empty() || !values.is_empty())
        {
            history.record(
                self.key(values.iter().any(|reading| reading.is_reduced)),
                &values,
                poll,
            );
        }
    }
}

impl Document {
    pub(crate) fn decode(body: &str, poll: &Poll, tracked: &[Tracked]) -> Result<Self, FetchError> {
        let json = serde_json::from_str(body).map_err(|error| json_error(body, &error))?;
        Ok(Self::new(body, json, Pages::One).with_history(poll, tracked))
    }

    pub(super) fn new(body: &str, json: Json, pages: Pages) -> Self {
        let (body, parsed, history) = (body.into(), Rc::new(json.into()), History::at(0));
        Self { body, pages, notes: Vec::new(), history, is_private: false, parsed }
    }

    /// Of rows that are read at `now`, and never leave this tab.
    pub(crate) fn of_rows(rows: Vec<Json>, now: Millis) -> Self {
        Self { history: History::at(now), ..Self::new("", rows.into(), Pages::One) }
    }

    pub(super) fn with_history(self, poll: &Poll, tracked: &[Tracked]) -> Self {
        let mut history = History::at(poll.wall);
        tracked.iter().for_each(|tracked| tracked.record(&self, poll, &mut history));
        Self { history, ..self }
    }

    pub(super) fn merge(&self, older: &Self) -> Self {
        Self {
            body: self.body.clone(),
            notes: self.notes.clone(),
            history: self.history.merge(&older.history),
            parsed: self.parsed.clone(),
            ..*self
        }
    }

    pub(super) fn first_page(&self) -> &Json {
        if self.pages == Pages::One { self.json() } else { &self.json()[0] }
    }

    pub(super) fn find<'a>(&'a self, selection: &'a Selection) -> Result<Found<'a>, String> {
        let select = &selection.select;
        let first = Found::new(self.first_page(), selection).map_err(|_| select.refusal())?;
        let is_one_value = first.single().is_some_and(|json| !json.is_array());
        if self.pages == Pages::One || (self.pages == Pages::Linked && is_one_value) {
            return Ok(first);
        }
        // Some servers answer a page that has failed with 200.
        let lacks = |page: &Json| {
            let has_no_match = select.find(page).is_ok_and(|found| found.is_empty());
            has_no_match && select.absence(page, true).is_some_and(|absence| absence.is_fatal)
        };
        match self.json().as_array().and_then(|pages| pages.iter().position(lacks)) {
            Some(place @ 1..) => Err(format!(
                "Page {} has nothing at {}, so the list is not whole.",
                place + 1,
                select.text()
            )),
            _ => Found::in_pages(self.json(), selection).map_err(|_| select.refusal()),
        }
    }

    /// Says so if `found` is an object of the first page, where there are more.
    pub(super) fn first_page_note(&self, found: &Found) -> Option<String> {
        (self.pages == Pages::Linked && found.single().is_some_and(Json::is_object)).then(|| {
            "This is from the first page alone. Select a list to have the rows of all.".into()
        })
    }

    pub(super) fn without_history(&self) -> Self {
        Self { history: History::at(self.history.until), ..self.clone() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.body.len() + self.history.bytes()
    }

    pub fn body(&self) -> &str {
        &self.body
    }

    pub fn json(&self) -> &Json {
        self.parsed.get_or_init(|| serde_json::from_str(&self.body).unwrap_or_default())
    }

    /// The selected values as a variable's options, or why there are none.
    pub fn options(&self, selection: &Selection) -> Result<Vec<Choice>, String> {
        let found = self.find(selection)?;
        let absence = selection.select.absence(self.first_page(), found.is_empty());
        match absence.filter(|absence| absence.is_fatal) {
            Some(absence) => Err(absence.message),
            None => rows::options(&rows::all_records(&found, selection), selection),
        }
    }
}

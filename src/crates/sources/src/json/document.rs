//! A reply, and the history that is kept with it.

use std::{cell::OnceCell, rc::Rc};

use leader_proto::FetchError;
use lookout_dashboard::{Choice, Content, PanelKind};
use lookout_data::{Millis, Reducer, Selection};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{
    error::json_error, history::History, options::ReadOptions, poll::Poll, readings::Readings,
    records::is_nested, rows, select::Found,
};

/// The latest reply of an endpoint, and the past of the values that panels follow in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    /// As text, so that a tab that does not show it never parses it.
    body: Rc<str>,
    pages: Pages,
    /// What every panel that shows it must say.
    pub(crate) notes: Vec<String>,
    /// The field by which the last page says that its list goes on.
    pub(super) says_more: Option<String>,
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
        (&self.body, &self.notes, &self.says_more, &self.history)
            == (&other.body, &other.notes, &other.says_more, &other.history)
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
        let (Ok(found), None) = (document.find(selection), document.error_for(selection, reducer))
        else {
            return;
        };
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
        Self { body, pages, notes: Vec::new(), says_more: None, history, is_private: false, parsed }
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
            says_more: self.says_more.clone(),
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
            let is_blank = page.is_null() || page.as_object().is_some_and(Map::is_empty);
            (page.is_array() != self.first_page().is_array() && !is_blank)
                || (has_no_match && error_in(page).is_some())
                || (has_no_match && select.absence(page, true).is_some_and(|it| it.is_fatal))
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

    /// Some servers answer 200 with only a message, whose fields are no rows to count or add up.
    pub(super) fn error_for(&self, selection: &Selection, reducer: Reducer) -> Option<String> {
        let select = selection.select.text();
        let is_of_whole =
            select == "$" || ["$[*", "$[?", "$.*"].iter().any(|it| select.starts_with(it));
        let is_over_rows = is_of_whole && (reducer.counts() || reducer.is_total());
        let message = is_over_rows.then(|| error_in(self.first_page()))??;
        Some(format!("The reply has no list, and says: {message}"))
    }

    /// Says so if what is selected may not be what it seems, for the pages that the reply is in.
    pub(super) fn paging_note(&self, selection: &Selection, reducer: Reducer) -> Option<String> {
        let select = &selection.select;
        let value_of = |page| Some(select.find(page).ok()?.first()?.json);
        let is_paged = self.pages != Pages::One || self.says_more.is_some();
        let first = is_paged.then(|| value_of(self.first_page()))?;
        let single = first.filter(|json| select.is_singular() && !json.is_array());
        let may_have_rows = single.is_none_or(|json| json.is_object() && select.text() == "$");
        if let Some(marker) = self.says_more.as_ref().filter(|_| may_have_rows) {
            return Some(format!(
                "The reply says that its list goes on ({marker}). Set \"next\" to the next page's address, or to false if this much will do."
            ));
        }
        let (single, text) = (single?, select.text());
        match (self.pages, self.json().as_array()) {
            (Pages::Linked, _) if single.is_object() => Some(
                "This is from the first page alone. Select a list to have the rows of all.".into(),
            ),
            // It is the total of the list, or else the size of a page.
            (Pages::Selected, Some(pages)) if pages.iter().all(|it| value_of(it) == first) => {
                Some(format!(
                    "{text} is the same on all {} pages, and is read from each. To read it once, take \"next\" out.",
                    pages.len()
                ))
            }
            (Pages::Selected, _) if single.is_object() && reducer.counts() => Some(format!(
                "{text} is an object on each page, so this counts pages. Select the list in it."
            )),
            _ => None,
        }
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
            Some(absence) => Err(self.after_notes(absence.message)),
            None => rows::options(&rows::all_records(&found, selection), selection),
        }
    }

    /// What the server says of its reply, such as a GraphQL error, is the likelier cause of an absence.
    pub(super) fn after_notes(&self, absence: String) -> String {
        let notes = self.notes.iter().map(|note| format!("{}. ", note.trim_end_matches('.')));
        notes.chain([absence]).collect()
    }
}

/// What an object says under a name that errors usually have, if it holds no data beside that.
fn error_in(reply: &Json) -> Option<String> {
    const ERROR_NAMES: [&str; 4] = ["error", "errors", "message", "detail"];
    let is_data = |(name, json): (&String, &Json)| {
        let is_code =
            ["code", "status", "timestamp"].iter().any(|it| name.to_lowercase().contains(it));
        !ERROR_NAMES.contains(&&**name) && (is_nested(json) || (json.is_number() && !is_code))
    };
    let is_something = |json: &&Json| match json {
        Json::String(text) => !text.is_empty(),
        Json::Array(items) => !items.is_empty(),
        other => other.is_object(),
    };
    let said = ERROR_NAMES.iter().map(|name| &reply[name]).find(is_something)?;
    let text = said.as_str().map_or_else(|| said.to_string(), String::from);
    (!reply.as_object()?.iter().any(is_data)).then(|| text.chars().take(300).collect())
}

//! From the results of a panel's queries to what it shows, and the state that it is in.

use std::rc::Rc;

use lookout_dashboard::{Content, PanelKind};
use lookout_data::{Column, Millis, Offset, PanelData, Value};
use lookout_sources::{Output, Plan, Reading};
use strum::IntoStaticStr;
use yew_leader::{AnyQuery, Data, QueryState, Response, WallTime};

#[derive(Clone, Copy, Default, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    #[default]
    Loading,
    Fresh,
    Stale,
    Empty,
    Error,
    Unsupported,
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub state: State,
    pub data: Option<Rc<PanelData>>,
    /// When the oldest part of the data was fetched.
    pub updated_at: Option<Millis>,
    pub messages: Vec<String>,
    /// What was asked for, and the replies while all are fresh.
    plan: Option<Rc<Plan>>,
    replies: Option<Vec<Option<Data>>>,
    /// The messages that are about the replies, and not about what they hold.
    remarks: Vec<String>,
}

impl Outcome {
    /// What was shown stays, dimmed, while something else loads, so that the page does not flash.
    pub fn without_plan(state: State, message: Option<String>, previous: &Self) -> Self {
        let data = previous.data.clone().filter(|_| state == State::Loading);
        Self { state, data, messages: Vec::from_iter(message), ..Self::default() }
    }

    pub fn is_of(&self, plan: &Rc<Plan>) -> bool {
        self.plan.as_ref() == Some(plan)
    }

    /// For a panel that nobody sees: it is not drawn again, but says when it has fallen behind.
    pub fn aged(&self, plan: &Rc<Plan>, results: &[QueryState]) -> Self {
        if !self.is_of(plan) {
            return Self::without_plan(State::Loading, None, self);
        }
        let is_behind =
            results.iter().any(|result| result.is_stale) || oldest(results) != self.updated_at;
        let state = if is_behind && self.updated_at.is_some() { State::Stale } else { self.state };
        Self { state, ..self.clone() }
    }

    /// Between two steps a reply is mostly the same as the last, and then it is not read or drawn again.
    pub fn of(plan: &Rc<Plan>, results: &[QueryState], previous: &Self, offset: Offset) -> Self {
        let is_sound = results.iter().all(|result| result.error.is_none() && !result.is_stale);
        let replies = is_sound.then(|| results.iter().map(|result| result.data.clone()).collect());
        let is_same_plan = previous.is_of(plan);
        let remarks = remarks(plan, results);
        if matches!(previous.state, State::Fresh | State::Empty | State::Error)
            && is_same_plan
            && is_sound
            && remarks == previous.remarks
            && previous.replies.as_ref().is_some_and(|known| look_alike(known, results))
        {
            let updated_at = previous.updated_at.and(oldest(results));
            return Self { updated_at, replies, ..previous.clone() };
        }
        let mut read = Self::read(plan, results, previous, is_same_plan, offset);
        if read.state != State::Loading {
            read.messages.extend(remarks.iter().cloned());
        }
        Self { plan: Some(plan.clone()), replies, remarks, ..read }
    }

    fn read(
        plan: &Plan,
        results: &[QueryState],
        previous: &Self,
        is_same_plan: bool,
        offset: Offset,
    ) -> Self {
        let mut messages: Vec<String> =
            results.iter().flat_map(|result| &result.error).map(ToString::to_string).collect();
        let has_failed = !messages.is_empty();
        // Half of a stack or of a calculation would be a wrong picture.
        if !has_failed && results.iter().any(|result| result.data.is_none()) {
            return Self::without_plan(State::Loading, None, previous);
        }

        let replies: Vec<_> = results.iter().map(|result| result.data.as_ref()).collect();
        let Reading { mut data, lost, refusal } = plan.read(&replies, offset);
        if refusal.is_some() {
            return Self::without_plan(State::Error, refusal, previous);
        }
        // A filter that finds nothing has an answer; a named field that is gone has none.
        let has_lost_field = !lost.is_empty();
        messages.extend(lost);
        for note in data.notes.drain(..) {
            if !messages.contains(&note) {
                messages.push(note);
            }
        }
        messages.dedup();

        let updated_at = oldest(results);
        let is_stale = has_failed || results.iter().any(|result| result.is_stale);
        let needs_no_data = match plan.content.kind {
            kind if !kind.has_queries() => true,
            PanelKind::AlertList => updated_at.is_some(),
            _ => false,
        };
        let showing = |state, data: Option<PanelData>, messages| Self {
            state,
            data: data.map(Rc::new),
            updated_at,
            messages,
            ..Self::default()
        };
        if !data.is_empty() || needs_no_data {
            let state = if is_stale || has_lost_field { State::Stale } else { State::Fresh };
            return showing(state, Some(data), messages);
        }
        if has_lost_field
            && is_same_plan
            && previous.data.is_some()
            && previous.updated_at.is_some()
        {
            return Self { state: State::Stale, messages, ..previous.clone() };
        }
        let state = match updated_at {
            None => State::Error,
            // That there was nothing is data too, and can be as old as any.
            Some(_) if is_stale => State::Stale,
            Some(_) => State::Empty,
        };
        let Content { kind, style, .. } = &*plan.content;
        let has_words = style.no_value.is_some() || style.mapping(&Value::Missing).is_some();
        // A stat that has words for a missing value shows them as its value.
        if has_words && state == State::Empty && matches!(kind, PanelKind::Stat | PanelKind::Gauge)
        {
            data.frames = vec![vec![Column::default()].into()];
            return showing(state, Some(data), messages);
        }
        if messages.is_empty() {
            messages.push(style.no_value.clone().unwrap_or_else(|| "No data.".into()));
        }
        showing(state, None, messages)
    }
}

fn look_alike(known: &[Option<Data>], results: &[QueryState]) -> bool {
    known.iter().zip(results).all(|(known, result)| match (known, &result.data) {
        (Some(known), Some(data)) => known.looks_like(data),
        (known, data) => known == data,
    })
}

fn remarks(plan: &Plan, results: &[QueryState]) -> Vec<String> {
    let mut remarks = Vec::new();
    let is_late = results.iter().any(|result| result.is_old && result.error.is_none());
    match results.iter().map(|result| result.cache_age).max().unwrap_or_default() {
        age if age > Response::ORDINARY_AGE => {
            remarks.push(format!("A cache had held this reply for {age}."))
        }
        _ if is_late => remarks.push("Waiting for the server to answer.".into()),
        _ => {}
    }
    let lacks_date = |(query, result): (&AnyQuery, &QueryState)| {
        result.data.is_some() && result.clock_offset.is_none() && query.depends_on_time()
    };
    if plan.queries.iter().zip(results).any(lacks_date) {
        remarks.push(
            "The server's Date header cannot be read, so times follow this device's clock.".into(),
        );
    }
    remarks
}

fn oldest(results: &[QueryState]) -> Option<Millis> {
    results.iter().filter_map(|result| result.fetched_at).min().map(WallTime::as_millis)
}

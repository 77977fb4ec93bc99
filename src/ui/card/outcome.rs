//! From the results of a panel's queries to what it shows, and the state that it is in.

use std::rc::Rc;

use crate::{
    coord::QueryState,
    model::{Content, Duration, Frame, Millis, PanelKind, Series, Value, keyword},
    source::{Data, Plan, Query, Reading, Response},
};

keyword! {
    #[derive(Default)]
    pub enum State {
        #[default]
        Loading = "loading",
        Fresh = "fresh",
        Stale = "stale",
        Empty = "empty",
        Error = "error",
        Unsupported = "unsupported",
    }
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub state: State,
    pub frame: Option<Rc<Frame>>,
    /// When the oldest part of the frame was fetched.
    pub updated_at: Option<Millis>,
    pub messages: Vec<String>,
    /// What was asked for, and the answers while all are fresh.
    plan: Option<Rc<Plan>>,
    answers: Option<Vec<Option<Rc<Data>>>>,
    /// The messages that are about the replies, and not about what they hold.
    remarks: Vec<String>,
}

impl Outcome {
    /// What was shown stays, dimmed, while something else loads, so that the page does not flash.
    pub fn without_plan(state: State, message: Option<String>, previous: &Self) -> Self {
        let frame = previous.frame.clone().filter(|_| state == State::Loading);
        Self { state, frame, messages: Vec::from_iter(message), ..Self::default() }
    }

    /// For a panel that nobody sees: it is not drawn again, but says when it has fallen behind.
    pub fn aged(&self, plan: &Rc<Plan>, results: &[QueryState]) -> Self {
        if self.plan.as_ref() != Some(plan) {
            return Self::without_plan(State::Loading, None, self);
        }
        let is_behind =
            results.iter().any(|result| result.stale) || oldest(results) != self.updated_at;
        let state = if is_behind && self.updated_at.is_some() { State::Stale } else { self.state };
        Self { state, ..self.clone() }
    }

    /// Between two steps a reply is mostly the same as the last, and then nothing is drawn again.
    pub fn of(plan: &Rc<Plan>, results: &[QueryState], previous: &Self) -> Self {
        let is_sound = results.iter().all(|result| result.failure.is_none() && !result.stale);
        let answers = is_sound.then(|| results.iter().map(|result| result.data.clone()).collect());
        let is_same_plan = previous.plan.as_ref() == Some(plan);
        let remarks = remarks(plan, results);
        if previous.state == State::Fresh
            && is_same_plan
            && is_sound
            && (&answers, &remarks) == (&previous.answers, &previous.remarks)
        {
            return Self { updated_at: oldest(results), answers, ..previous.clone() };
        }
        let mut read = Self::read(plan, results, previous, is_same_plan);
        if read.state != State::Loading {
            read.messages.extend(remarks.iter().cloned());
        }
        Self { plan: Some(plan.clone()), answers, remarks, ..read }
    }

    fn read(plan: &Plan, results: &[QueryState], previous: &Self, is_same_plan: bool) -> Self {
        let mut messages: Vec<String> =
            results.iter().flat_map(|result| &result.failure).map(ToString::to_string).collect();
        let has_failed = !messages.is_empty();
        // Half of a stack or of a calculation would be a wrong picture.
        if !has_failed && results.iter().any(|result| result.data.is_none()) {
            return Self::without_plan(State::Loading, None, previous);
        }

        let answers: Vec<_> = results.iter().map(|result| result.data.as_deref()).collect();
        let Reading { mut frame, unmatched, refusal } = plan.read(&answers);
        if refusal.is_some() {
            return Self::without_plan(State::Error, refusal, previous);
        }
        // A filter that finds nothing has an answer; a named field that is gone has none.
        let has_lost_field = unmatched.iter().any(|select| select.is_singular());
        let unmatched = unmatched.iter().map(|select| select.text());
        messages.extend(
            unmatched.map(|select| format!("The selector {select} matches nothing in the reply.")),
        );
        for note in frame.notes.drain(..) {
            if !messages.contains(&note) {
                messages.push(note);
            }
        }
        messages.dedup();

        let updated_at = oldest(results);
        let is_stale = has_failed || results.iter().any(|result| result.stale);
        let needs_no_frame = match plan.content.kind {
            PanelKind::Text => true,
            PanelKind::AlertList => updated_at.is_some(),
            _ => false,
        };
        let showing = |state, frame: Option<Frame>, messages| Self {
            state,
            frame: frame.map(Rc::new),
            updated_at,
            messages,
            ..Self::default()
        };
        if !frame.is_empty() || needs_no_frame {
            let state = if is_stale || has_lost_field { State::Stale } else { State::Fresh };
            return showing(state, Some(frame), messages);
        }
        if has_lost_field
            && is_same_plan
            && previous.frame.is_some()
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
            frame.series.push(Series::default());
            return showing(state, Some(frame), messages);
        }
        if messages.is_empty() {
            messages.push(style.no_value.clone().unwrap_or_else(|| "No data.".into()));
        }
        showing(state, None, messages)
    }
}

fn remarks(plan: &Plan, results: &[QueryState]) -> Vec<String> {
    let mut remarks = Vec::new();
    let is_late = results.iter().any(|result| result.is_old && result.failure.is_none());
    match results.iter().map(|result| result.cache_age).max().unwrap_or(0) {
        age if age > Response::ORDINARY_AGE => {
            remarks.push(format!("A cache had held this reply for {}.", Duration(age)))
        }
        _ if is_late => remarks.push("Waiting for the server to answer.".into()),
        _ => {}
    }
    let lacks_date = |(query, result): (&Query, &QueryState)| {
        query.depends_on_time() && result.data.is_some() && result.clock_offset.is_none()
    };
    if plan.queries.iter().zip(results).any(lacks_date) {
        remarks.push(
            "The server's Date header cannot be read, so times follow this device's clock.".into(),
        );
    }
    remarks
}

fn oldest(results: &[QueryState]) -> Option<Millis> {
    results.iter().filter_map(|result| result.fetched_at).min()
}

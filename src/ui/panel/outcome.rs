//! From a panel's queries to what it shows, and the state that it is in.

use std::rc::Rc;

use crate::{
    coord::{QueryState, Want},
    model::{Cadence, Content, Frame, Millis, PanelKind, Reducer, Target, Unavailable, keyword},
    source::{Data, Query, json::NoMatch},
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
}

pub fn wants(content: &Content, cadence: Cadence) -> Vec<Want> {
    let want = |target: &Target| Want {
        track: Vec::from_iter(content.looks_back().then(|| target.selection.clone())),
        ..Want::new(Query::json(&target.source, &target.path), cadence)
    };
    content.targets.iter().map(want).collect()
}

impl Outcome {
    pub fn of(
        content: &Result<Rc<Content>, Unavailable>,
        results: &[QueryState],
        previous: &Self,
    ) -> Self {
        let (state, message) = match content {
            Ok(content) => return Self::of_results(content, results, previous),
            Err(Unavailable::Misconfigured(cause)) => {
                (State::Error, format!("This panel's config has a fault: {cause}."))
            }
            Err(Unavailable::Unsupported(cause)) => (State::Unsupported, cause.clone()),
        };
        Self { state, messages: vec![message], ..Self::default() }
    }

    fn of_results(content: &Content, results: &[QueryState], previous: &Self) -> Self {
        let mut frame = Frame::default();
        let mut messages: Vec<String> =
            results.iter().flat_map(|result| &result.failure).map(ToString::to_string).collect();
        let has_failed = !messages.is_empty();
        let mut has_lost_field = false;
        for (target, data) in content
            .targets
            .iter()
            .zip(results)
            .filter_map(|(target, result)| Some((target, result.data.as_ref()?)))
        {
            match read(content, target, data) {
                Ok(part) => frame.extend(part),
                Err(NoMatch) => {
                    let select = &target.selection.select;
                    // A filter that finds nothing has an answer; a named field that is gone has none.
                    has_lost_field |= select.is_singular();
                    messages.push(format!(
                        "The selector {} matches nothing in the reply.",
                        select.text()
                    ));
                }
            }
        }
        messages.append(&mut frame.notes);
        messages.dedup();
        let updated_at = results.iter().filter_map(|result| result.fetched_at).min();
        let is_stale = has_failed || results.iter().any(|result| result.stale);
        if !frame.is_empty() {
            let state = if is_stale || has_lost_field { State::Stale } else { State::Fresh };
            return Self { state, frame: Some(frame.into()), updated_at, messages };
        }
        if has_lost_field && previous.frame.is_some() {
            return Self { state: State::Stale, messages, ..previous.clone() };
        }
        let state = match updated_at {
            None if has_failed => State::Error,
            None => State::Loading,
            // That there was nothing is data too, and can be as old as any.
            Some(_) if is_stale => State::Stale,
            Some(_) => State::Empty,
        };
        if messages.is_empty() && state != State::Loading {
            messages.push("No data.".into());
        }
        Self { state, frame: None, updated_at, messages }
    }
}

fn read(content: &Content, target: &Target, data: &Data) -> Result<Frame, NoMatch> {
    let document = data.document().ok_or(NoMatch)?;
    let mut frame = match content.kind {
        PanelKind::Table => document.table(&target.selection),
        PanelKind::TimeSeries => document.series_over_time(&target.selection),
        _ if content.reducer != Reducer::Last => document.series_to_reduce(&target.selection),
        _ => document.series(&target.selection),
    }?;
    if let Some(legend) = &target.legend {
        frame
            .series
            .iter_mut()
            .for_each(|series| series.name = legend.replace("{{name}}", &series.name));
    }
    frame.series.retain(|series| !content.style_of(&series.name).hidden);
    Ok(frame)
}

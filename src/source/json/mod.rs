//! Any endpoint that answers with JSON.

mod history;
mod series;
mod table;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::{cell::OnceCell, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Failure, Poll};
use crate::model::{Frame, Selection};
use history::History;

/// The latest reply of an endpoint, and the past of the numbers that panels follow in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    /// As text, so that a tab that does not show it never parses it.
    body: Rc<str>,
    history: History,
    #[serde(skip)]
    parsed: Rc<OnceCell<Json>>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body && self.history == other.history
    }
}

/// A selector found nothing in the reply.
#[derive(Debug, PartialEq)]
pub struct NoMatch;

impl Document {
    pub(super) fn decode(body: &str, poll: &Poll) -> Result<Self, Failure> {
        let json =
            serde_json::from_str(body).map_err(|error| match body.trim_start().chars().next() {
                None => Failure::Blank,
                Some('<') => Failure::WebPage,
                Some(_) if error.is_eof() => Failure::CutOff,
                Some(_) => Failure::NotJson(error.to_string()),
            })?;
        Ok(Self {
            body: body.into(),
            history: History::sample(&json, poll),
            parsed: Rc::new(json.into()),
        })
    }

    pub(super) fn upon(&self, older: &Self) -> Self {
        Self {
            body: self.body.clone(),
            history: self.history.upon(&older.history),
            parsed: self.parsed.clone(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.body.len() + self.history.bytes()
    }

    pub fn body(&self) -> &str {
        &self.body
    }

    pub fn json(&self) -> &Json {
        self.parsed.get_or_init(|| serde_json::from_str(&self.body).unwrap_or_default())
    }

    /// The selected values as series. Those that bring no times of their own get their history.
    pub fn series(&self, selection: &Selection) -> Result<Frame, NoMatch> {
        let mut frame = series::read(&select(self.json(), selection)?, selection);
        for series in frame.series.iter_mut().filter(|series| series.times.is_empty()) {
            self.history.fill(selection, series);
        }
        Ok(frame)
    }

    pub fn table(&self, selection: &Selection) -> Result<Frame, NoMatch> {
        Ok(table::read(&select(self.json(), selection)?))
    }
}

/// What a selector found, each with the part of its path that tells it from the others.
enum Found<'a> {
    One(String, &'a Json),
    Many(Vec<(String, &'a Json)>),
}

fn select<'a>(json: &'a Json, selection: &Selection) -> Result<Found<'a>, NoMatch> {
    let nodes = selection.select.path().query_located(json).all();
    let steps = |index: usize| -> Vec<String> {
        nodes[index].location().iter().map(ToString::to_string).collect()
    };
    let first = nodes.first().ok_or(NoMatch)?;
    let reference = steps(0);
    if selection.select.is_singular() {
        return Ok(Found::One(reference.last().cloned().unwrap_or_default(), first.node()));
    }
    // Judged by the ends alone, so that a long list costs no second pass.
    let last = steps(nodes.len() - 1);
    let varies = |depth: usize| nodes.len() > 1 && reference.get(depth) != last.get(depth);
    let named = nodes.iter().enumerate().map(|(index, node)| {
        let steps = steps(index);
        let telling = steps.iter().enumerate();
        let telling =
            telling.filter(|(depth, step)| varies(*depth) || reference.get(*depth) != Some(step));
        let telling: Vec<&str> = telling.map(|(_, step)| step.as_str()).collect();
        let name = if telling.is_empty() {
            steps.last().cloned().unwrap_or_default()
        } else {
            telling.join(" ")
        };
        (name, node.node())
    });
    Ok(Found::Many(named.collect()))
}

//! Any endpoint that answers with JSON.

mod history;
mod points;
mod series;
mod spelling;
mod table;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::{cell::OnceCell, fmt::Write, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json_path::LocatedNode;

use super::{Failure, Poll};
use crate::model::{Frame, Selection, Series, Value};
use history::History;

/// The latest reply of an endpoint, and the past of the numbers that panels follow in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    /// As text, so that a tab that does not show it never parses it.
    body: Rc<str>,
    history: History,
    pub(super) is_private: bool,
    #[serde(skip)]
    parsed: Rc<OnceCell<Json>>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body && self.history == other.history
    }
}

/// Why a selector gives nothing.
#[derive(Debug, PartialEq)]
pub enum Unselected {
    NoMatch,
    OverBudget,
}

impl Document {
    pub(super) fn decode(body: &str, poll: &Poll) -> Result<Self, Failure> {
        let json = serde_json::from_str(body).map_err(|error| Failure::of_json(body, &error))?;
        Ok(Self {
            body: body.into(),
            history: History::sample(&json, poll),
            is_private: false,
            parsed: Rc::new(json.into()),
        })
    }

    pub(super) fn upon(&self, older: &Self) -> Self {
        Self {
            body: self.body.clone(),
            history: self.history.upon(&older.history),
            is_private: self.is_private,
            parsed: self.parsed.clone(),
        }
    }

    pub(super) fn without_history(&self) -> Self {
        Self { history: self.history.emptied(), ..self.clone() }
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
    pub fn series(&self, selection: &Selection) -> Result<Frame, Unselected> {
        let mut frame = series::read(&select(self.json(), selection)?, selection);
        for series in frame.series.iter_mut().filter(|series| series.times.is_empty()) {
            self.history.fill(selection, series);
        }
        Ok(frame)
    }

    /// [`Self::series`], and the past of those that have left the reply.
    pub fn series_over_time(&self, selection: &Selection) -> Result<Frame, Unselected> {
        let mut frame = self.series(selection)?;
        frame.series.extend(self.history.departed(selection, &frame.series));
        frame.series.truncate(series::MAX_SERIES);
        Ok(frame)
    }

    /// [`Self::series`], but a plain list of values is one series, to be summed or averaged.
    pub fn series_to_reduce(&self, selection: &Selection) -> Result<Frame, Unselected> {
        let items: Vec<&Json> = match select(self.json(), selection)? {
            Found::One(_, json) => json.as_array().into_iter().flatten().collect(),
            Found::Many(items) => {
                items.iter().filter(|(name, _)| is_position(name)).map(|(_, json)| *json).collect()
            }
        };
        if items.is_empty() || items.iter().any(|item| item.is_array() || item.is_object()) {
            return self.series(selection);
        }
        let text = items.iter().find(|item| spelling::is_text(item));
        let notes = Vec::from_iter(text.map(|text| spelling::note(text)));
        let mut series = Series::default();
        for (position, item) in items.into_iter().enumerate() {
            series.push(position as f64, Value::from(item).number(), f64::INFINITY);
        }
        Ok(Frame { series: vec![series], is_untimed: true, notes, ..Frame::default() })
    }

    pub fn table(&self, selection: &Selection) -> Result<Frame, Unselected> {
        Ok(table::read(&select(self.json(), selection)?))
    }
}

/// What a selector found, each with the part of its path that tells it from the others.
enum Found<'a> {
    One(String, &'a Json),
    Many(Vec<(String, &'a Json)>),
}

/// Whether a name in [`Found::Many`] is made of list indices alone.
fn is_position(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
}

fn select<'a>(json: &'a Json, selection: &Selection) -> Result<Found<'a>, Unselected> {
    let nodes = selection.select.find(json).map_err(|_| Unselected::OverBudget)?;
    let (Some(first), Some(last)) = (nodes.first(), nodes.last()) else {
        return Err(Unselected::NoMatch);
    };
    let last_step = |node: &LocatedNode| node.location().last().map(ToString::to_string);
    if selection.select.is_singular() {
        return Ok(Found::One(last_step(first).unwrap_or_default(), first.node()));
    }
    // A step that the selector spells out tells nothing, unless it spells several.
    let spelled: Vec<&str> =
        selection.select.text().split(['.', '[', ']', '\'', '"', ',']).collect();
    let shared = first.location().iter().zip(last.location().iter());
    let untelling: Vec<_> = shared
        .map(|(a, b)| (a == b && spelled.contains(&a.to_string().as_str())).then_some(a))
        .collect();
    let named = nodes.iter().map(|node| {
        let mut name = String::new();
        for (depth, step) in node.location().iter().enumerate() {
            if untelling.get(depth) != Some(&Some(step)) {
                _ = write!(name, "{step} ");
            }
        }
        let name = if name.pop().is_some() { name } else { last_step(node).unwrap_or_default() };
        (name, node.node())
    });
    Ok(Found::Many(named.collect()))
}

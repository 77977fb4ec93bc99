//! Reads selected JSON as series: points where it has times, single readings where it has none.

use serde_json::{Map, Value as Json};

use super::{
    Found, is_position,
    points::{self, Points},
    spelling::{self, is_local_number, is_text},
};
use crate::model::{Frame, Selection, Series, Value, parse_instant};

pub(super) const MAX_SERIES: usize = 100;
/// How far below the selected value numbers are looked for.
const MAX_DEPTH: usize = 3;
/// A field is a time by its name, never by the size of its number.
const TIME_FIELDS: [&str; 8] =
    ["time", "timestamp", "ts", "t", "date", "datetime", "at", "@timestamp"];

type Record = Map<String, Json>;

pub(super) fn read(found: &Found, selection: &Selection) -> Frame {
    let mut reader = Reader { selection, frame: Frame::default(), left_out: 0, misspelled: None };
    match found {
        Found::One(name, Json::Object(record)) => reader.record("", record, 0, Some(name)),
        Found::One(name, json) => reader.any(name, json, 0),
        Found::Many(items) => reader.list("", items, 0),
    }
    let Reader { mut frame, left_out, misspelled, .. } = reader;
    frame.notes.extend(misspelled);
    frame.note_left_out(left_out, MAX_SERIES);
    frame.notes.dedup();
    frame
}

struct Reader<'a> {
    selection: &'a Selection,
    frame: Frame,
    left_out: usize,
    /// The note on a number that could not be read.
    misspelled: Option<String>,
}

impl Reader<'_> {
    fn any(&mut self, name: &str, json: &Json, depth: usize) {
        match json {
            Json::Array(_) | Json::Object(_) if depth > MAX_DEPTH => {}
            Json::Array(items) => {
                let numbered =
                    items.iter().enumerate().map(|(index, item)| (index.to_string(), item));
                self.list(name, &numbered.collect::<Vec<_>>(), depth);
            }
            Json::Object(record) => self.record(name, record, depth, None),
            scalar => {
                self.push(Series { name: name.into(), current: scalar.into(), ..Series::default() })
            }
        }
    }

    fn list(&mut self, name: &str, items: &[(String, &Json)], depth: usize) {
        if items.first().is_some_and(|(_, first)| self.time_of(first).is_some()) {
            return self.points(name, items);
        }
        let prefix = if depth == 0 { "" } else { name };
        for (position, item) in items {
            // A key says more than any field would; an index says less.
            let is_index = is_position(position);
            let label = item.as_object().and_then(|record| self.label_of(record, is_index));
            self.any(&joined(prefix, &label.unwrap_or_else(|| position.clone())), item, depth + 1);
        }
    }

    /// `selected_as` is set where the record is itself the selected value.
    fn record(&mut self, name: &str, record: &Record, depth: usize, selected_as: Option<&str>) {
        let mut fields = self.value_fields(record, true);
        if let (true, Some(selected_as)) = (fields.is_empty(), selected_as) {
            // With no number in it, its words are what there is to show.
            let lacks =
                |field| format!("{} has no field \"{field}\".", joined("The value", selected_as));
            match &self.selection.value {
                Some(field) => self.frame.notes.push(lacks(field)),
                None => fields.extend(record),
            }
        }
        if fields.len() < record.len() {
            self.check_spelling(record);
        }
        let is_only = fields.len() == 1 && !name.is_empty();
        for (field, json) in fields {
            self.any(&joined(name, if is_only { "" } else { field }), json, depth + 1);
        }
    }

    fn points(&mut self, name: &str, items: &[(String, &Json)]) {
        let mut points = Vec::<(String, Points)>::new();
        let mut has_more = false;
        let mut untimed = Vec::new();
        for (_, item) in items {
            let time = self.time_of(item).map(Value::from).unwrap_or_default();
            let Some(at) = parse_instant(&time) else {
                untimed.push(time);
                continue;
            };
            match item {
                Json::Object(record) => self.check_spelling(record),
                pair if is_local_number(&pair[1]) => {
                    self.misspelled = Some(spelling::note(&pair[1]))
                }
                _ => {}
            }
            for (series, value) in self.values_of_point(name, item) {
                match points.iter().position(|(name, _)| *name == series) {
                    Some(known) => points[known].1.push((at, value)),
                    None if points.len() < MAX_SERIES => points.push((series, vec![(at, value)])),
                    None => has_more = true,
                }
            }
        }
        if has_more {
            self.frame.notes.push(format!("More series are left out; the limit is {MAX_SERIES}."));
        }
        if let Some(example) = untimed.first() {
            let count = untimed.len();
            self.frame.notes.push(format!(
                "{count} points are left out: \"{example}\" is not a time such as 2026-01-31T12:00:00Z."
            ));
        }
        for series in points::into_series(points, &mut self.frame.notes) {
            self.push(series);
        }
    }

    fn values_of_point<'j>(&self, name: &str, point: &'j Json) -> Vec<(String, &'j Json)> {
        let Json::Object(record) = point else {
            return vec![(name.into(), &point[1])];
        };
        let label = self.label_of(record, false);
        let series = |field: &str| match &label {
            Some(label) if self.selection.value.is_some() || field == "value" => label.clone(),
            Some(label) => joined(label, field),
            None if field == "value" && !name.is_empty() => name.into(),
            None => field.into(),
        };
        let fields = self.value_fields(record, false).into_iter();
        fields.map(|(field, json)| (series(field), json)).collect()
    }

    fn time_of<'j>(&self, point: &'j Json) -> Option<&'j Json> {
        match point {
            Json::Array(pair) if pair.len() == 2 => {
                pair.first().filter(|time| parse_instant(&(*time).into()).is_some())
            }
            Json::Object(record) => {
                record.iter().find(|(field, _)| self.is_time(field)).map(|(_, time)| time)
            }
            _ => None,
        }
    }

    fn is_time(&self, field: &str) -> bool {
        match &self.selection.time {
            Some(time) => time == field,
            None => TIME_FIELDS.iter().any(|time| time.eq_ignore_ascii_case(field)),
        }
    }

    fn label_of(&self, record: &Record, may_guess: bool) -> Option<String> {
        let is_word = |json: &&Json| json.is_string() && is_text(json);
        let label = match &self.selection.label {
            Some(field) => record.get(field),
            None => record.values().find(is_word).filter(|_| may_guess),
        };
        label.map(|json| Value::from(json).to_string())
    }

    fn value_fields<'j>(
        &self,
        record: &'j Record,
        with_nested: bool,
    ) -> Vec<(&'j String, &'j Json)> {
        let is_value = |(field, json): &(&String, &Json)| match json {
            _ if !self.may_hold_value(field) => false,
            _ if self.selection.value.is_some() => true,
            Json::Array(_) | Json::Object(_) => with_nested,
            _ => !is_text(json),
        };
        record.iter().filter(is_value).collect()
    }

    fn may_hold_value(&self, field: &str) -> bool {
        match &self.selection.value {
            Some(value) => value == field,
            None => !self.is_time(field) && self.selection.label.as_deref() != Some(field),
        }
    }

    fn check_spelling(&mut self, record: &Record) {
        if self.misspelled.is_none() {
            let mut values = record.iter().filter(|(field, _)| self.may_hold_value(field));
            let found = values.find(|(_, json)| is_local_number(json));
            self.misspelled = found.map(|(_, json)| spelling::note(json));
        }
    }

    fn push(&mut self, mut series: Series) {
        if self.frame.series.len() == MAX_SERIES {
            self.left_out += 1;
            return;
        }
        // Names key the history and the colours, so twins are numbered.
        let name = std::mem::take(&mut series.name);
        let name = if name.is_empty() { "value".into() } else { name };
        let mut candidates =
            (1..).map(|n| if n == 1 { name.clone() } else { format!("{name} ({n})") });
        let free =
            candidates.find(|name| self.frame.series.iter().all(|other| other.name != *name));
        series.name = free.unwrap_or_default();
        self.frame.series.push(series);
    }
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}

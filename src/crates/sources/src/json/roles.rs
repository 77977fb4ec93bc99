//! Which fields of some records hold their time, their name and their values. The query's own word
//! comes first, and only what it leaves open is guessed.

use indexmap::IndexSet;
use lookout_data::{Selection, Times, Value, looks_like_number};
use serde_json::Value as Json;

use super::records::{Records, VALUE, is_nested, is_time_list_name, is_time_name};

/// How far below a record its numbers are looked for.
pub(super) const MAX_DEPTH: usize = 3;
const STATE_NAMES: [&str; 7] =
    ["status", "state", "health", "phase", "result", "conclusion", "indicator"];

/// Which fields give values where the query names none.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Numbers,
    /// Also booleans, and texts such as a `status`.
    States,
    Anything,
}

impl Wanted {
    pub fn takes<'a>(self, field: &str, cells: impl Iterator<Item = &'a Json>) -> bool {
        let (mut given, mut numbers, mut flags) = (0, 0, 0);
        for cell in cells.filter(|cell| !cell.is_null() && *cell != "") {
            match cell {
                Json::Array(_) | Json::Object(_) => return false,
                Json::Bool(_) => flags += 1,
                Json::String(text) if text != "NaN" && !looks_like_number(text) => {}
                _ => numbers += 1,
            }
            given += 1;
        }
        let is_state = flags == given || is_state_name(field);
        numbers * 2 >= given || self == Self::Anything || (self == Self::States && is_state)
    }
}

fn is_state_name(field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    STATE_NAMES.iter().any(|name| field.ends_with(name))
}

fn is_name_name(field: &str) -> bool {
    ["name", "host", "hostname"].iter().any(|name| field.eq_ignore_ascii_case(name))
}

/// Its numbers are no amounts.
pub(super) fn is_id_name(field: &str) -> bool {
    let is_word = |start: &str| start.ends_with(|c: char| c.is_lowercase() || c == '_' || c == '.');
    ["id", "key"].iter().any(|name| field.eq_ignore_ascii_case(name))
        || ["_id", ".id"].iter().any(|end| field.ends_with(end))
        || ["Id", "ID"].iter().any(|end| field.strip_suffix(end).is_some_and(is_word))
}

/// A small number under such a name is a duration, a temperature or Austria.
pub(super) fn holds_time(field: &str, cell: &Json) -> bool {
    is_time_name(field) && (!cell.is_number() || Times::is_evident(&cell.into()))
}

#[derive(Default)]
pub(super) struct Roles {
    pub time: Option<String>,
    /// The query's `label`, if the records have it.
    pub label: Option<String>,
    pub values: Vec<String>,
    /// The values are those of the query's `value`, or the rows themselves.
    pub is_value_given: bool,
    /// The fields to look into for more.
    pub nested: Vec<String>,
}

impl Roles {
    /// `value` is the query's, unless the records already lie within that field.
    pub fn of(
        records: &Records,
        selection: &Selection,
        value: Option<&str>,
        wanted: Wanted,
    ) -> Self {
        let label = selection.label.clone().filter(|label| records.has(label));
        let is_free = |field: &str| Some(field) != value && Some(field) != label.as_deref();
        let time = Self::time(records, selection, value);
        let is_open = |field: &&String| {
            is_free(field) && time.as_ref() != Some(field) && records.key_field() != Some(field)
        };
        let open: Vec<&String> = records.fields.iter().filter(is_open).collect();
        let holds_nested = |field: &&String| records.cells(field).any(is_nested);
        let mut roles = Self { label: label.clone(), time: time.clone(), ..Self::default() };
        match value {
            Some(value) if records.has(value) => {
                roles.is_value_given = true;
                let fields = if holds_nested(&&value.into()) {
                    &mut roles.nested
                } else {
                    &mut roles.values
                };
                fields.push(value.into());
            }
            _ if records.are_single_values() => {
                (roles.values, roles.is_value_given) = (vec![VALUE.into()], true)
            }
            _ => {
                let holds_label = |field: &String| {
                    label.as_ref().is_some_and(|label| label.split('.').next() == Some(field))
                };
                roles.nested = open
                    .iter()
                    .copied()
                    .filter(|field| holds_nested(field) && !holds_label(field))
                    .cloned()
                    .collect();
                if value.is_none() || records.are_tuples() {
                    let name = (wanted == Wanted::Anything
                        && time.is_none()
                        && label.is_none()
                        && open.len() > 1)
                        .then(|| name_field(records))
                        .flatten();
                    let others = open.into_iter().filter(|field| name.as_ref() != Some(field));
                    roles.values = amounts(records, others.cloned().collect(), wanted);
                }
            }
        }
        roles
    }

    pub fn time(records: &Records, selection: &Selection, value: Option<&str>) -> Option<String> {
        let is_free =
            |time: &String| Some(&**time) != value && Some(time) != selection.label.as_ref();
        match &selection.time {
            Some(time) => Some(time.clone())
                .filter(|time| records.has(time) && !records.cells(time).any(is_nested)),
            None => time_field(records, selection.time_format.is_some()).filter(is_free),
        }
    }

    /// Makes the key of each row its label, also where that is a number, as in `[[200, 90], [404, 7]]`.
    pub fn name_parts(&mut self, records: &Records) {
        let is_evident =
            |time: &String| records.cells(time).any(|cell| Times::is_evident(&cell.into()));
        let number = self.time.take_if(|time| records.are_tuples() && !is_evident(time));
        let key = records.key_field().filter(|_| self.time.is_none()).map(String::from);
        self.label = self.label.take().or(number).or(key);
    }

    /// Where no field gives values, those further down do: `stats.cpu`.
    pub fn look_deeper(&mut self, records: &Records, value: Option<&str>, wanted: Wanted) {
        let mut parents = self.nested.clone();
        for _ in 0..MAX_DEPTH {
            if !self.values.is_empty() {
                return;
            }
            let children = |parent: &String| {
                let first = records.cells(parent).find_map(Json::as_object);
                first
                    .into_iter()
                    .flatten()
                    .map(|(field, _)| format!("{parent}.{field}"))
                    .collect::<Vec<_>>()
            };
            parents =
                parents.iter().flat_map(children).take(records.fields.len().max(60)).collect();
            let is_meant = |path: &&String| {
                self.is_value_given
                    || value.is_none_or(|value| path.rsplit('.').next() == Some(value))
            };
            self.values =
                amounts(records, parents.iter().filter(is_meant).cloned().collect(), wanted);
        }
    }
}

fn amounts(records: &Records, mut fields: Vec<String>, wanted: Wanted) -> Vec<String> {
    let has_others = fields.len() > 1;
    fields.retain(|field| {
        let is_time = records.cells(field).next().is_some_and(|cell| holds_time(field, cell));
        let is_no_amount = is_time || (has_others && is_id_name(field));
        !is_no_amount && wanted.takes(field, records.cells(field))
    });
    fields
}

/// With a `time_format`, a place that could hold times does.
fn time_field(records: &Records, has_format: bool) -> Option<String> {
    let are_times =
        |field: &&String| records.cells(field).all(|cell| Times::is_evident(&cell.into()));
    let starts_with_time = |field: &str| {
        records.cells(field).next().is_some_and(|cell| Times::is_evident(&cell.into()))
    };
    let starts_with_number = |field: &str| {
        records
            .cells(field)
            .next()
            .is_some_and(|cell| Value::from(cell).is_numeric() || cell.is_null())
    };
    let mut fields = records.fields.iter();
    let found = match &records.fields[..] {
        _ if records.are_columns() => {
            fields.clone().find(|field| is_time_list_name(field)).or(fields.find(are_times))
        }
        [key, ..] if records.key_field().is_some() => {
            let are_keys_times = records.len() > 0 && (has_format || are_times(&key));
            // Records under keys of their own are things, each with the time of its last change.
            Some(key).filter(|_| are_keys_times)
        }
        [first, ..] if records.are_tuples() && (has_format || starts_with_time(first)) => {
            Some(first)
        }
        // Graphite puts the time last.
        [first, second] if records.are_tuples() && starts_with_number(first) => {
            Some(if starts_with_time(second) && are_times(&second) { second } else { first })
        }
        _ => fields.find(|field| {
            // In `[{"name": "build", "time": 120}]`, it is how long each took.
            let is_duration = || {
                field.eq_ignore_ascii_case("time")
                    && !has_format
                    && !starts_with_time(field)
                    && starts_with_number(field)
                    && word_fields(records).next().is_some()
            };
            is_time_name(field) && !records.cells(field).any(is_nested) && !is_duration()
        }),
    };
    found.cloned()
}

/// The fields of text that could name a record. A state or a time would not stay the same.
fn word_fields<'a>(records: &'a Records) -> impl Iterator<Item = &'a String> {
    records.fields.iter().filter(|field| {
        let first = records.cells(field).find(|cell| !cell.is_null()).and_then(Json::as_str);
        let is_word = first.is_some_and(|text| !looks_like_number(text) && text != "NaN");
        is_word && !is_time_name(field)
    })
}

pub(super) fn distinct_count(records: &Records, fields: &[&str]) -> usize {
    let key = |row| {
        fields.iter().map(|field| records.get(row, field).map(Json::to_string)).collect::<Vec<_>>()
    };
    (0..records.len()).map(key).collect::<IndexSet<_>>().len()
}

/// The field that tells the records apart, in whatever order they come.
pub(super) fn name_field(records: &Records) -> Option<String> {
    let is_unique = |field: &&String| distinct_count(records, &[field]) == records.len();
    let lasting = || word_fields(records).filter(|field| !is_state_name(field));
    let ids = records.fields.iter().filter(|field| is_id_name(field));
    // As Kubernetes has it: `metadata.name`.
    let first = records.item(0).and_then(Json::as_object).into_iter().flatten();
    let nested: Vec<String> = first
        .filter(|(_, field)| field["name"].is_string())
        .map(|(field, _)| format!("{field}.name"))
        .collect();
    // A region may tell two records apart, and no longer once a third has come.
    let meant = lasting().filter(|field| {
        is_name_name(field) || (is_id_name(field) && !field.eq_ignore_ascii_case("key"))
    });
    let found = meant
        .chain(lasting())
        .chain(ids)
        .chain(&nested)
        .find(is_unique)
        .or_else(|| lasting().next());
    // Beside a count, a state is what the record is about.
    let has_numbers =
        || records.fields.iter().any(|field| records.cells(field).any(Json::is_number));
    let state =
        || word_fields(records).find(is_unique).filter(|_| records.len() > 1 && has_numbers());
    records.key_field().map(String::from).or(found.or_else(state).cloned())
}

/// Where records share their times, the field that tells their series apart.
pub(super) fn series_field(records: &Records, roles: &Roles) -> Option<String> {
    let time = roles.time.as_deref()?;
    let times = distinct_count(records, &[time]);
    let separates = |field: &&String| {
        // An id would make a series of each record.
        let recurs = times == 1 || distinct_count(records, &[field]) * 2 <= records.len();
        !roles.values.contains(field)
            && recurs
            && distinct_count(records, &[time, field]) == records.len()
    };
    word_fields(records)
        .filter(|field| times < records.len() && *field != time)
        .find(separates)
        .cloned()
}

/// For records that are taken as one series, though they seem to be about several things.
pub(super) fn label_hint(records: &Records) -> Option<String> {
    let field = word_fields(records)
        .find(|field| is_name_name(field) && records.key_field() != Some(field))?;
    (distinct_count(records, &[field]) > 1).then(|| {
        format!("These records are taken as one series. For one for each {field}, set \"label\" to {field}.")
    })
}

/// For records that are charted poll by poll, though they seem to be points.
pub(super) fn time_hint(records: &Records) -> Option<String> {
    let are_times = |field: &&String| {
        !is_id_name(field) && records.cells(field).all(|cell| Times::is_evident(&cell.into()))
    };
    let field = records.fields.iter().filter(|_| records.len() > 1).find(are_times)?;
    let is_unnamed = name_field(records).is_none_or(|name| is_id_name(&name) || are_times(&&name));
    is_unnamed
        .then(|| format!("To draw these records on their own times, set \"time\" to {field}."))
}

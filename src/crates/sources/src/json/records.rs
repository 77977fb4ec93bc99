//! The ways in which APIs write a table, read as rows of named fields.

use indexmap::IndexSet;
use lookout_data::{Column, Times, Value, field_at};
use serde_json::{Map, Value as Json};

/// Fields past these are not looked at, unless a query names one.
const MAX_FIELDS: usize = 200;
const MAX_CELLS: usize = 4_000_000;
/// The one field of a row that is a single value.
pub(super) const VALUE: &str = "value";

/// A field is a time by its name, never by the size of its number.
const TIME_NAMES: [&str; 8] =
    ["time", "timestamp", "ts", "t", "date", "datetime", "at", "@timestamp"];
const HEADER_NAMES: [&str; 6] = ["columns", "fields", "headers", "cols", "meta", "labels"];
/// What servers write where they have no number.
pub(super) const STAND_INS: [&str; 11] =
    ["n/a", "na", "-", "?", "none", "null", "unknown", "down", "offline", "error", "timeout"];
const ROWS_NAMES: [&str; 3] = ["values", "rows", "data"];

pub fn is_time_name(name: &str) -> bool {
    TIME_NAMES.iter().any(|time| time.eq_ignore_ascii_case(name))
}

pub(crate) fn is_nested(json: &Json) -> bool {
    json.is_array() || json.is_object()
}

/// A list whose places are fields, such as `[time, value]`.
fn tuple(json: &Json) -> Option<&[Json]> {
    json.as_array()
        .filter(|cells| cells.first().is_some_and(|first| !is_nested(first)))
        .map(Vec::as_slice)
}

#[derive(Default)]
pub(super) struct Records<'a> {
    /// In the order in which they first appear.
    pub fields: Vec<String>,
    pub has_more_fields: bool,
    /// The field that holds the key that each row was found under, and those keys.
    keys: Option<(String, Vec<Json>)>,
    items: Vec<&'a Json>,
    /// For items that are single values, the records that they are fields of.
    parents: Vec<&'a Json>,
    /// The names of the places of tuples. Without it they are numbered from 1.
    header: Option<Vec<String>>,
    /// In place of items: a list for each field.
    columns: Vec<(&'a str, &'a [Json])>,
}

impl<'a> Records<'a> {
    /// Nothing, for a single value or an object that is one record.
    pub fn of(json: &'a Json, time: Option<&str>) -> Option<Self> {
        match json {
            Json::Array(items) => Some(Self::of_items(items.iter().collect())),
            Json::Object(object) => {
                Self::with_header(object).or_else(|| Self::of_columns(object, time))
            }
            _ => None,
        }
    }

    pub fn of_items(mut items: Vec<&'a Json>) -> Self {
        let header = Self::header_row(&items);
        if header.is_some() {
            items.remove(0);
        }
        Self { items, header, ..Self::default() }.with_fields()
    }

    /// A row for each key.
    pub fn of_entries(entries: impl Iterator<Item = (String, &'a Json)>) -> Self {
        let (keys, items): (Vec<Json>, Vec<&Json>) =
            entries.map(|(key, item)| (key.into(), item)).unzip();
        let field =
            if items.iter().any(|item| item.get("name").is_some()) { "key" } else { "name" };
        Self { keys: Some((field.into(), keys)), items, ..Self::default() }.with_fields()
    }

    pub fn with_parents(self, parents: Vec<&'a Json>) -> Self {
        Self { parents, ..self }
    }

    /// Words above a place that holds numbers in every other row, as a spreadsheet has them.
    fn header_row(items: &[&Json]) -> Option<Vec<String>> {
        let (first, rest) = items.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let word = |cell: &Json| {
            Some(cell.as_str().filter(|_| !Value::from(cell).is_numeric())?.to_owned())
        };
        let names: Vec<String> = tuple(first)?.iter().map(word).collect::<Option<_>>()?;
        let is_numeric = |place: usize| {
            let mut given = rest
                .iter()
                .map(|row| Value::from(&row[place]))
                .filter(|cell| !cell.is_blank())
                .peekable();
            given.peek().is_some() && given.all(|cell| cell.is_numeric())
        };
        let is_name = |name: &String| !name.is_empty() && !Times::is_evident(&name.as_str().into());
        // `[["a", "n/a"], ["b", 2]]` has no header.
        let is_heading = |place: usize| !STAND_INS.contains(&&*names[place].to_ascii_lowercase());
        let is_header = (0..names.len()).any(|place| is_heading(place) && is_numeric(place));
        (is_header && names.iter().all(is_name)).then_some(names)
    }

    /// `{"columns": ["time", "n"], "values": [[…], …]}`, as databases answer.
    fn with_header(object: &'a Map<String, Json>) -> Option<Self> {
        let list = |names: &[&str]| names.iter().find_map(|name| object.get(*name)?.as_array());
        let name = |column: &Json| {
            let name = column.as_str().or(column["name"].as_str()).or(column["text"].as_str());
            name.map(String::from)
        };
        let header: Vec<String> = list(&HEADER_NAMES)?.iter().map(name).collect::<Option<_>>()?;
        let rows = list(&ROWS_NAMES)?;
        let fits = |row: &Json| row.as_array().is_some_and(|cells| cells.len() == header.len());
        rows.iter().all(fits).then(|| {
            Self { items: rows.iter().collect(), header: Some(header), ..Self::default() }
                .with_fields()
        })
    }

    /// `{"time": [t1, t2], "load": [4, 5]}`, or the same with a list of names in place of times.
    fn of_columns(object: &'a Map<String, Json>, time: Option<&str>) -> Option<Self> {
        let lists = object
            .iter()
            .filter_map(|(name, json)| Some((name.as_str(), json.as_array()?.as_slice())));
        let columns: Vec<_> = lists.filter(|(_, cells)| !cells.iter().any(is_nested)).collect();
        let [(_, first), _, ..] = columns[..] else { return None };
        let has_time =
            columns.iter().any(|(name, _)| time == Some(name) || is_time_list_name(name));
        let has_numbers = |(_, cells): &(&str, &[Json])| cells.iter().any(Json::is_number);
        let is_named = columns.len() == object.len()
            && columns.iter().all(|(_, cells)| cells.len() == first.len())
            && columns.iter().any(has_numbers)
            && !columns.iter().all(has_numbers);
        (has_time || is_named).then(|| Self { columns, ..Self::default() }.with_fields())
    }

    fn with_fields(mut self) -> Self {
        let most = MAX_FIELDS.min(MAX_CELLS / self.len().max(1)).max(1);
        let mut fields = IndexSet::<String>::new();
        let mut add = |field: &str| match fields.contains(field) {
            false if fields.len() == most => self.has_more_fields = true,
            false => _ = fields.insert(field.into()),
            true => {}
        };
        self.keys.iter().for_each(|(field, _)| add(field));
        self.header.iter().flatten().for_each(|field| add(field));
        self.columns.iter().for_each(|(field, _)| add(field));
        let mut places = 0;
        for item in self.items.iter().filter(|_| self.header.is_none()) {
            match (item, tuple(item)) {
                (Json::Object(record), _) => record.keys().for_each(|field| add(field)),
                (_, Some(cells)) => {
                    (places..cells.len()).for_each(|place| add(&(place + 1).to_string()));
                    places = places.max(cells.len());
                }
                // A null among records is a row without fields.
                (Json::Null, _)
                    if self.items.iter().take(MAX_FIELDS).any(|item| is_nested(item)) => {}
                _ => add(VALUE),
            }
        }
        self.fields = fields.into_iter().collect();
        self
    }

    pub fn len(&self) -> usize {
        self.columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(self.items.len())
    }

    /// Nothing, for rows that are lists side by side.
    pub fn item(&self, row: usize) -> Option<&'a Json> {
        self.items.get(row).copied()
    }

    pub fn key_field(&self) -> Option<&str> {
        self.keys.as_ref().map(|(field, _)| field.as_str())
    }

    pub fn are_single_values(&self) -> bool {
        self.columns.is_empty() && !self.items.iter().any(|item| is_nested(item))
    }

    /// Whether their fields have only numbers for names.
    pub fn are_tuples(&self) -> bool {
        self.header.is_none() && self.items.iter().any(|item| tuple(item).is_some())
    }

    pub fn are_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    /// Says so if lists that should pair up differ in length.
    pub fn length_note(&self) -> Option<String> {
        let (name, short) = self.columns.iter().find(|(_, cells)| cells.len() < self.len())?;
        let (count, most) = (short.len(), self.len());
        Some(format!(
            "The list \"{name}\" has {count} values and another {most}, so they may not pair up."
        ))
    }

    /// `field` may lie further down, as in `owner.id`.
    pub fn get(&self, row: usize, field: &str) -> Option<&Json> {
        if let Some((_, keys)) = self.keys.as_ref().filter(|(name, _)| name == field) {
            return keys.get(row);
        }
        let Some(item) = self.items.get(row) else {
            return self.columns.iter().find(|(name, _)| *name == field)?.1.get(row);
        };
        match (item, &self.header) {
            (Json::Object(_), _) => field_at(item, field),
            (_, Some(header)) => item.get(header.iter().position(|name| name == field)?),
            _ if tuple(item).is_some() => item.get(field.parse::<usize>().ok()?.checked_sub(1)?),
            _ if field == VALUE => Some(item),
            _ => field_at(self.parents.get(row)?, field),
        }
    }

    pub fn cells(&self, field: &str) -> impl Iterator<Item = &Json> {
        (0..self.len()).filter_map(move |row| self.get(row, field))
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.iter().any(|own| own == field) || self.cells(field).next().is_some()
    }

    /// Of the first `rows`.
    pub fn values(&self, field: &str, rows: usize) -> Vec<Value> {
        let cell = |row| self.get(row, field).map(Value::from).unwrap_or_default();
        (0..rows.min(self.len())).map(cell).collect()
    }

    pub fn column(&self, field: &str) -> Column {
        Column::inferred(field, self.values(field, usize::MAX))
    }
}

/// Lists are also named in the plural.
pub(super) fn is_time_list_name(name: &str) -> bool {
    is_time_name(name) || name.strip_suffix('s').is_some_and(is_time_name)
}

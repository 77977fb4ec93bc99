//! Selected JSON as what a chart or a stat shows: series where it has times of its own, and
//! otherwise single values, which only polling gives a past.

use indexmap::{IndexMap, IndexSet};
use lookout_data::{Column, Frame, Reducer, Role, Times, Value, field_at, no_such_field};
use serde_json::{Map, Value as Json};

use super::{
    options::ReadOptions,
    records::{Records, VALUE, is_nested},
    roles::{
        MAX_DEPTH, Roles, Wanted, distinct_count, holds_time, is_id_name, name_field, time_hint,
    },
    rows,
    select::Found,
    timed::Timed,
};

pub(super) const MAX_SERIES: usize = 100;

pub(super) struct Reading {
    pub name: String,
    pub value: Value,
    /// It is what the reducer made of many rows.
    pub is_reduced: bool,
}

#[derive(Default)]
pub(super) struct Readings {
    pub values: Vec<Reading>,
    pub series: Vec<Frame>,
    pub has_timed_records: bool,
    /// A chart's `time` names no field.
    pub lacks_time: bool,
    pub left_out: usize,
    pub notes: IndexSet<String>,
}

impl Readings {
    pub fn of(found: &Found, options: ReadOptions) -> Self {
        let read = |wanted| Reader::new(options, wanted).read(found);
        let first = read(if options.shows_states { Wanted::States } else { Wanted::Numbers });
        if first.has_values() || options.selection.value.is_some() {
            return first;
        }
        // With no number in it, its words are what there is to show.
        let is_empty = first.values.is_empty() && first.series.is_empty();
        let others = [Wanted::States].into_iter().chain(is_empty.then_some(Wanted::Anything));
        others.map(read).find(Self::has_values).unwrap_or(first)
    }

    fn has_values(&self) -> bool {
        let cells = self.series.iter().flat_map(|series| series.values().cells());
        self.values
            .iter()
            .map(|reading| reading.value.clone())
            .chain(cells)
            .any(|cell| !cell.is_blank())
    }
}

/// Where in the selected value something lies.
#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    depth: usize,
    /// The query's `value`, until that field has been entered.
    value: Option<&'a str>,
}

impl Place<'_> {
    /// What names within it begin with. The selected value's own name would be in all of them.
    fn prefix(&self) -> &str {
        if self.depth == 0 { "" } else { self.name }
    }
}

struct Reader<'a> {
    options: ReadOptions<'a>,
    wanted: Wanted,
    readings: Readings,
    /// For each series, what tells it from another of its name.
    prefixes: Vec<String>,
    /// The fields that the query names and that no record has had so far.
    absent: Vec<(&'static str, &'a str)>,
    fields_seen: IndexSet<String>,
    has_seen_records: bool,
    has_seen_empty_list: bool,
}

impl<'a> Reader<'a> {
    fn new(options: ReadOptions<'a>, wanted: Wanted) -> Self {
        let absent = options.selection.named_fields().collect();
        let (readings, prefixes, fields_seen) = Default::default();
        Self {
            options,
            wanted,
            readings,
            prefixes,
            absent,
            fields_seen,
            has_seen_records: false,
            has_seen_empty_list: false,
        }
    }

    fn read(mut self, found: &Found) -> Readings {
        let ReadOptions { selection, reducer, has_time_axis, .. } = self.options;
        let place = Place { name: &found.name(), depth: 0, value: selection.value.as_deref() };
        match found.single() {
            Some(Json::Null) if reducer.counts() => self.list(place, &Records::default(), None),
            Some(json) => self.any(place, json),
            None => self.list(place, &found.records(reducer.counts()), Some(found)),
        }
        let known: Vec<&str> = self.fields_seen.iter().map(String::as_str).collect();
        // The field may be one of the records of a list that is empty at present.
        let can_tell = !known.is_empty() && (self.has_seen_records || !self.has_seen_empty_list);
        for (key, field) in self.absent.iter().filter(|_| can_tell) {
            self.readings.notes.insert(no_such_field(key, field, &known));
            // They would be drawn at the time of the poll.
            if has_time_axis && selection.time.as_deref() == Some(field) {
                self.readings.values.clear();
                self.readings.lacks_time = true;
            } else if self.has_seen_records && place.value == Some(field) {
                self.readings.values.clear();
            }
        }
        if found.has_unnamed_record() {
            self.note_positions();
        }
        self.make_names_distinct();
        self.readings
    }

    fn any(&mut self, place: Place, json: &Json) {
        if is_nested(json) && place.depth > MAX_DEPTH {
            return;
        }
        // As Prometheus writes a sample.
        if let Some([time, value]) = json.as_array().map(Vec::as_slice)
            && [time, value].map(|cell| Times::is_evident(&cell.into())) == [true, false]
            && time.is_number()
            && value.is_string()
        {
            return self.any(place, value);
        }
        match (Records::of(json, self.options.selection.time.as_deref()), json) {
            (Some(records), _) => self.list(place, &records, None),
            (None, Json::Object(object)) => self.object(place, json, object),
            (None, single) => self.push(place.name.into(), Value::from(single).as_amount(), false),
        }
    }

    fn object(&mut self, place: Place, json: &Json, object: &Map<String, Json>) {
        let ReadOptions { selection, reducer, looks_back, .. } = self.options;
        self.see(object.keys(), &|field| field_at(json, field).is_some());
        let own = place.value.and_then(|value| Some((value, field_at(json, value)?)));
        if let Some((field, json)) = own {
            let name = if place.depth == 0 { field } else { place.name };
            return self.any(Place { name, depth: place.depth + 1, value: None }, json);
        }
        let is_entry = |field: &String, json: &Json| {
            (is_nested(json) || !holds_time(field, json))
                && [&selection.time, &selection.label].iter().all(|key| key.as_ref() != Some(field))
        };
        let entries = || object.iter().filter(|(field, json)| is_entry(field, json));
        let records = Records::of_entries(entries().map(|(key, item)| (key.clone(), item)));
        let is_map = entries().all(|(_, item)| item.is_object());
        let are_rows = match place.depth {
            0 if self.options.shows_parts && !reducer.counts() => false,
            0 if reducer.counts() => place.value.is_none() || is_map,
            0 if reducer == Reducer::Sum => {
                is_map || (records.are_single_values() && place.value.is_none())
            }
            _ => false,
        };
        if are_rows
            || (looks_back
                && Roles::time(&records, selection, None).as_deref() == records.key_field())
        {
            if let Some((list, _)) =
                entries().find(|(_, item)| item.is_array()).filter(|_| are_rows)
            {
                let advice = format!("To count a list, select it: end \"select\" with ['{list}'].");
                self.readings.notes.insert(format!("This counts the keys of an object. {advice}"));
            }
            return self.list(place, &records, None);
        }
        let wanted =
            if place.depth == 0 && self.wanted != Wanted::Numbers && !self.options.shows_states {
                Wanted::Anything
            } else {
                self.wanted
            };
        // Among country codes, `ID` is one more.
        let are_codes = object.keys().all(|key| !key.contains(char::is_lowercase));
        let fields: Vec<_> = entries()
            .filter(|(field, json)| {
                let is_id = is_id_name(field) && object.len() > 1 && !are_codes;
                is_nested(json)
                    || (place.value.is_none() && !is_id && wanted.takes(field, [*json].into_iter()))
            })
            .collect();
        for (field, json) in &fields {
            let name = joined(
                place.prefix(),
                if fields.len() == 1 && place.depth > 0 { "" } else { field },
            );
            self.any(Place { name: &name, depth: place.depth + 1, ..place }, json);
        }
    }

    /// `found` names the records, where they are a selector's matches.
    fn list(&mut self, place: Place, records: &Records, found: Option<&Found>) {
        let ReadOptions { selection, reducer, .. } = self.options;
        self.see(records.fields.iter(), &|field| records.has(field));
        self.readings.notes.extend(records.length_note());
        let has_no_fields =
            records.len() > 0 && (records.are_single_values() || records.are_tuples());
        self.has_seen_empty_list |= records.len() == 0;
        self.has_seen_records |= records.len() > 0 && !has_no_fields;
        if place.depth > 0 && has_no_fields && place.value.is_some_and(|value| !records.has(value))
        {
            return;
        }
        let mut roles = Roles::of(records, selection, place.value, self.wanted);
        if self.options.shows_parts && !reducer.counts() {
            roles.name_parts(records);
        }
        let is_table = |item: &Json| {
            item.is_object() && Records::of(item, selection.time.as_deref()).is_some()
        };
        if records.item(0).is_some_and(is_table) && !reducer.counts() {
            return self.each_record(place, records, found, &roles, None);
        }
        let holds_series =
            !roles.is_value_given && !reducer.counts() && self.holds_series(records, &roles);
        let is_picked =
            found.is_some_and(Found::picks_one_record) && !reducer.is_total() && !reducer.counts();
        let over_rows = !holds_series && !is_picked && runs_over_rows(reducer, records, &roles);
        let own_values = roles.values.clone();
        if (over_rows || roles.time.is_some()) && !holds_series {
            roles.look_deeper(records, place.value, self.wanted);
            let deep = |field: &str| {
                roles.values.iter().any(|path| path.rsplit('.').next() == Some(field))
            };
            self.absent.retain(|(_, field)| Some(*field) != place.value || !deep(field));
        }
        let counts_rows = reducer.counts() && (place.value.is_none() || roles.is_value_given);
        if !roles.values.is_empty() || counts_rows || records.len() == 0 {
            if roles.time.is_some() {
                return self.timed(place, records, roles);
            }
            if over_rows {
                return self.reduce(place, &rows::values(records, &roles, reducer));
            }
        }
        let fields: Vec<&String> = records
            .fields
            .iter()
            .filter(|field| own_values.contains(field) || roles.nested.contains(field))
            .collect();
        let given = own_values.iter().chain(&roles.nested).take(usize::from(fields.is_empty()));
        let fields: Vec<&String> = fields.iter().copied().chain(given).collect();
        if self.options.has_time_axis && selection.time.is_none() && roles.label.is_none() {
            self.readings.notes.extend(time_hint(records));
        }
        self.each_record(place, records, found, &roles, Some(&fields));
    }

    /// Reads these fields of each record, or else the record as a whole.
    fn each_record(
        &mut self,
        place: Place,
        records: &Records,
        found: Option<&Found>,
        roles: &Roles,
        fields: Option<&[&String]>,
    ) {
        let name_field =
            roles.label.clone().or_else(|| found.is_none().then(|| name_field(records))?);
        if name_field.is_none()
            && found.is_none()
            && records.len() > 1
            && records.item(0).is_some_and(Json::is_object)
        {
            self.note_positions();
        }
        let depth = place.depth + 1;
        for row in 0..records.len() {
            let written = name_field.as_ref().and_then(|field| records.get(row, field));
            let name = match (written, found) {
                _ if self.is_full() => String::new(),
                (Some(name), _) => Value::from(name).to_string(),
                (None, Some(found)) => found.name_of(row),
                (None, None) => row.to_string(),
            };
            let name = joined(place.prefix(), &name);
            let Some(fields) = fields else {
                records
                    .item(row)
                    .into_iter()
                    .for_each(|item| self.any(Place { name: &name, depth, ..place }, item));
                continue;
            };
            let value = place.value.filter(|_| !roles.is_value_given);
            let cells: Vec<_> = fields
                .iter()
                .filter_map(|field| Some((*field, records.get(row, field)?)))
                .collect();
            for (field, json) in &cells {
                let name = joined(&name, if cells.len() == 1 { "" } else { field });
                self.any(Place { name: &name, depth, value }, json);
            }
        }
    }

    /// A history that follows a position is another record's once the list is reordered.
    fn note_positions(&mut self) {
        if self.options.looks_back {
            let note = "These records are told apart only by their order. Set \"label\" to a field that names each.";
            self.readings.notes.insert(note.into());
        }
    }

    /// Whether each record brings points of its own, as in `[{"target": …, "datapoints": […]}]`.
    fn holds_series(&self, records: &Records, roles: &Roles) -> bool {
        let selection = self.options.selection;
        let firsts = roles
            .nested
            .iter()
            .filter_map(|field| records.cells(field).find(|cell| is_nested(cell)));
        let mut lists = firsts.filter_map(|first| Records::of(first, selection.time.as_deref()));
        roles.time.is_none() && lists.any(|list| Roles::time(&list, selection, None).is_some())
    }

    fn timed(&mut self, place: Place, records: &Records, roles: Roles) {
        // The query's label lies in the record that holds these points.
        let is_labelled =
            self.options.selection.label.is_some() && roles.label.is_none() && place.depth > 0;
        let is_only = is_labelled && roles.values.len() == 1;
        let timed = Timed::of(records, roles, self.options, &mut self.readings.notes);
        self.readings.has_timed_records = true;
        let mut frame = match timed {
            Timed::Rows(frame) => return self.reduce(place, &frame),
            Timed::Points(frame) => frame,
        };
        if is_only {
            frame.values_mut().name = VALUE.into();
        }
        name_values(&mut frame, place.name);
        for series in frame.series_by_column(&Column::holds_values) {
            if self.is_full() {
                self.readings.left_out += 1;
            } else {
                self.prefixes.push(place.prefix().into());
                self.readings.series.push(series);
            }
        }
    }

    fn reduce(&mut self, place: Place, frame: &Frame) {
        let (reducer, mut frame) = (self.options.reducer, frame.clone());
        if frame.rows() == 0 && (reducer.counts() || reducer.is_total()) {
            return self.push(place.name.into(), 0.0.into(), true);
        }
        name_values(&mut frame, if place.depth == 0 { place.name } else { "" });
        for series in frame.series_by_column(&Column::holds_values) {
            let column = series.values();
            self.readings
                .notes
                .extend(column.note_on_numbers().filter(|_| reducer.needs_numbers()));
            self.push(joined(place.prefix(), &column.name), reducer.apply(column), true);
        }
    }

    fn see<'f>(&mut self, fields: impl Iterator<Item = &'f String>, has: &dyn Fn(&str) -> bool) {
        self.absent.retain(|(_, field)| !has(field));
        let room = if self.absent.is_empty() {
            0
        } else {
            MAX_SERIES.saturating_sub(self.fields_seen.len())
        };
        self.fields_seen.extend(fields.take(room).cloned());
    }

    fn is_full(&self) -> bool {
        self.readings.values.len() + self.readings.series.len() >= MAX_SERIES
    }

    fn push(&mut self, name: String, value: Value, is_reduced: bool) {
        match self.is_full() {
            true => self.readings.left_out += 1,
            false => self.readings.values.push(Reading { name, value, is_reduced }),
        }
    }

    /// Names key the history and the colours.
    fn make_names_distinct(&mut self) {
        let Readings { values, series, .. } = &mut self.readings;
        let own: Vec<String> = series.iter().map(|series| series.values().name.clone()).collect();
        for ((series, prefix), name) in series.iter_mut().zip(&self.prefixes).zip(&own) {
            if own.iter().filter(|other| *other == name).count() > 1 && prefix != name {
                series.values_mut().name = joined(prefix, name);
            }
        }
        let mut counts = IndexMap::<String, usize>::new();
        let names = values.iter_mut().map(|reading| &mut reading.name);
        for name in names.chain(series.iter_mut().map(|series| &mut series.values_mut().name)) {
            if name.is_empty() {
                *name = VALUE.into();
            }
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *name = format!("{name} ({count})");
            }
        }
    }
}

/// Whether the reducer makes one figure of the rows. If not, each row is a value with a past.
pub(super) fn runs_over_rows(reducer: Reducer, records: &Records, roles: &Roles) -> bool {
    match &roles.label {
        _ if reducer.counts() || reducer.is_total() => true,
        // Only a plain list has an order that means something.
        None if reducer.depends_on_order() => {
            reducer != Reducer::Last && records.are_single_values() && records.key_field().is_none()
        }
        None => true,
        Some(label) => {
            !reducer.depends_on_order() && distinct_count(records, &[label]) < records.len()
        }
    }
}

/// A field called `value` goes by the name of its list.
fn name_values(frame: &mut Frame, list: &str) {
    if frame.with_role(Role::Label).is_none() {
        let plain = frame.columns.iter_mut().filter(|column| column.name == VALUE);
        plain.for_each(|column| column.name = list.into());
    }
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}

//! From events to the records that a panel reads.

use indexmap::{IndexMap, IndexSet};
use lookout_data::{Located, Millis, OverBudget, Selection, Selector, Step, Times, field_at};
use serde_json::{Map, Value as Json, json};

use super::events::Event;
use crate::json::{is_nested, is_time_name};

/// The field that holds the time at which an event came.
const ARRIVAL: &str = "time";

pub(super) struct Rows {
    pub records: Vec<Json>,
    /// It reads the records as the panel's own is meant.
    pub selection: Selection,
    /// No record's arrival is later.
    pub until: Option<Millis>,
}

/// The points of a series need times of their own, so events of one millisecond are `step` apart.
pub(super) fn rows(
    events: &[&Event],
    selection: &Selection,
    step: Millis,
) -> Result<Rows, OverBudget> {
    let (mut rows, mut fields) = (Vec::new(), IndexSet::new());
    for (number, event) in events.iter().enumerate() {
        let records = records_of(event.json(), selection, &mut fields)?;
        rows.extend(records.into_iter().map(|record| ((number, event.at), record)));
    }
    // An event without the value, such as a ping, is no point of its series.
    if let Some(value) = selection.value.as_ref().filter(|value| step > 0 && !value.contains('.')) {
        let has_value = |(_, record): &(_, Map<_, _>)| {
            record.contains_key(value) || record.values().any(is_nested)
        };
        if rows.iter().any(has_value) {
            rows.retain(has_value);
        }
    }
    // Where some rows are records, the field of the others is not the value of all.
    let is_in_all = |field: &String| rows.iter().all(|(_, record)| record.contains_key(field));
    let only_field = fields.pop().filter(|field| fields.is_empty() && is_in_all(field));
    let value = selection.value.clone().or(only_field);
    let mut selection = Selection { select: Selector::default(), value, ..selection.clone() };
    let has_own_times = selection.time.is_some()
        || (!rows.is_empty()
            && rows.iter().all(|(_, record)| record.keys().any(|key| is_time_name(key))));
    let mut until = events.last().map(|last| last.at);
    if !has_own_times {
        let is_taken = rows.iter().any(|(_, record)| record.contains_key(ARRIVAL));
        let (field, mut last) = (if is_taken { "received" } else { ARRIVAL }, Millis::MIN);
        let mut previous = None;
        for ((number, at), record) in &mut rows {
            if previous.replace(*number) != Some(*number) {
                last = last.saturating_add(step).max(*at);
            }
            until = until.max(Some(last));
            record.shift_insert(0, field.into(), last.into());
        }
        (selection.time, selection.time_format) =
            (Some(field.into()), "ms".to_owned().try_into().ok());
    }
    let records = rows.into_iter().map(|(_, record)| record.into()).collect();
    Ok(Rows { records, selection, until })
}

impl Rows {
    /// Makes their value the number of rows so far, among those of the same label.
    pub fn count_up(&mut self) {
        let mut counts = IndexMap::<Option<String>, usize>::new();
        for record in &mut self.records {
            let label = self.selection.label.as_ref().and_then(|label| field_at(record, label));
            let count = counts.entry(label.map(Json::to_string)).or_default();
            *count += 1;
            record["count"] = (*count).into();
        }
        self.selection.value = Some("count".into());
    }
}

/// `fields` gains the name of each match that is a single value.
fn records_of(
    event: &Json,
    selection: &Selection,
    fields: &mut IndexSet<String>,
) -> Result<Vec<Map<String, Json>>, OverBudget> {
    let mut records = Vec::<Map<_, _>>::new();
    // A filter tests the items of a list, and an event that is one record is such an item.
    let is_record = event.as_object().is_some_and(|fields| !fields.values().all(Json::is_object));
    let text = selection.select.text();
    let tests_fields = text.starts_with("$[?") && (text.contains("@.") || text.contains("@["));
    let listed = (is_record && tests_fields).then(|| json!([event]));
    let event = listed.as_ref().unwrap_or(event);
    for found in selection.select.find(event)? {
        let is_batch = |items: &&Vec<Json>| items.iter().all(is_nested);
        let items = found.json.as_array().filter(is_batch);
        for item in items.map_or(std::slice::from_ref(found.json), Vec::as_slice) {
            let mut record = match item {
                Json::Object(record) => record.clone(),
                Json::Array(cells) => cells
                    .iter()
                    .enumerate()
                    .map(|(place, cell)| (cell_name(place, cell), cell.clone()))
                    .collect(),
                single => {
                    let name = field_name(&found, single);
                    fields.insert(name.clone());
                    // Different fields of one event are one row.
                    match records.pop_if(|last| {
                        !last.contains_key(&name) && last.keys().any(|key| fields.contains(key))
                    }) {
                        Some(last) => last.into_iter().chain([(name, single.clone())]).collect(),
                        None => Map::from_iter([(name, single.clone())]),
                    }
                }
            };
            for (_, field) in
                selection.named_fields().filter(|(_, field)| field_at(item, field).is_none())
            {
                record.extend(
                    around(event, &found.steps, field).map(|it| (field.into(), it.clone())),
                );
            }
            records.push(record);
        }
    }
    Ok(records)
}

/// In a list such as `[time, value]`.
fn cell_name(place: usize, cell: &Json) -> String {
    if place == 0 && Times::is_evident(&cell.into()) {
        "time".into()
    } else {
        (place + 1).to_string()
    }
}

/// For a value that is no record.
fn field_name(found: &Located, value: &Json) -> String {
    let named = found.steps.iter().rfind(|step| matches!(step, Step::Name(_)));
    named.map_or(if value.is_string() { "message" } else { "value" }.into(), Step::to_string)
}

/// The field of the nearest record around a match that has it.
fn around<'a>(root: &'a Json, steps: &[Step], field: &str) -> Option<&'a Json> {
    let parent = |depth| steps[..depth].iter().fold(root, |json, step: &Step| step.within(json));
    (0..steps.len()).rev().find_map(|depth| field_at(parent(depth), field))
}

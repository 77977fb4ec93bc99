//! Selected JSON as one frame, with a row for each record.

use lookout_dashboard::Choice;
use lookout_data::{
    self, Column, ColumnKind, Frame, MAX_ROWS, Offset, PanelData, Reducer, Role, RowKind,
    Selection, Summary, Times, Value, group_rows, no_such_field,
};
use serde_json::Value as Json;

use super::{
    records::{Records, VALUE, is_nested},
    roles::{Roles, Wanted, name_field},
    select::Found,
};

const MAX_COLUMNS: usize = 60;

/// Whatever was selected, as rows. An object that is no table has one for each key.
pub(super) fn all_records<'a>(found: &Found<'a>, selection: &Selection) -> Records<'a> {
    let Some(json) = found.single() else { return found.records(true) };
    Records::of(json, selection.time.as_deref()).unwrap_or_else(|| match json {
        Json::Object(object) => {
            Records::of_entries(object.iter().map(|(key, item)| (key.clone(), item)))
        }
        Json::Null => Records::default(),
        single => Records::of_items(vec![single]),
    })
}

pub(super) fn note_absent_fields(
    records: &Records,
    selection: &Selection,
    notes: &mut Vec<String>,
) {
    let known: Vec<&str> = records.fields.iter().map(String::as_str).collect();
    let absent =
        selection.named_fields().filter(|(_, field)| records.len() > 0 && !records.has(field));
    notes.extend(absent.map(|(key, field)| no_such_field(key, field, &known)));
}

/// The cells as they were written. `named` are fields that the panel speaks of.
pub(super) fn table(
    records: &Records,
    selection: &Selection,
    named: &[&str],
    offset: Offset,
) -> PanelData {
    let mut data = PanelData::default();
    data.notes.extend(records.length_note());
    if records.has_more_fields || records.fields.len() > MAX_COLUMNS {
        data.notes.push(format!("Some columns are left out; the limit is {MAX_COLUMNS}."));
    }
    data.note_row_limit(records.len());
    let mut fields: Vec<&str> =
        records.fields.iter().take(MAX_COLUMNS).map(String::as_str).collect();
    for field in named.iter().copied().chain(selection.named_fields().map(|(_, field)| field)) {
        if !fields.contains(&field) && records.has(field) {
            fields.push(field);
        }
    }
    let time = Roles::time(records, selection, None).filter(|_| selection.time_format.is_some());
    let columns = fields.into_iter().map(|field| {
        let column = Column::inferred(field, records.values(field, MAX_ROWS));
        if time.as_deref() != Some(field) {
            return column;
        }
        let Times { column, note } = Times::read(&column, selection.time_format.as_ref(), offset);
        data.notes.extend(note);
        column
    });
    let frame = Frame { columns: columns.collect(), row_kind: RowKind::Record };
    PanelData { frames: vec![frame], ..data }
}

/// Tells the columns of a [`table`] which of them give the bars or tiles, and which name them.
pub(super) fn assign_roles(
    frame: &mut Frame,
    records: &Records,
    selection: &Selection,
    offset: Offset,
) {
    let roles = Roles::of(records, selection, selection.value.as_deref(), Wanted::Numbers);
    for column in frame.columns.iter_mut().filter(|column| column.kind != ColumnKind::Time) {
        let is = |field: &Option<String>| field.as_ref() == Some(&column.name);
        if roles.values.contains(&column.name) {
            let is_mixed = column.kind == ColumnKind::Text && column.numbers().next().is_some();
            if is_mixed || column.kind == ColumnKind::Boolean {
                *column = Column::of_amounts(&column.name, column.cells().collect());
            }
            column.role = if roles.is_value_given { Role::Value } else { Role::Auto };
        } else if is(&roles.label) {
            column.role = Role::Label;
        } else if is(&roles.time)
            && column.numbers().all(|count| count > 1e8)
            && column.kind == ColumnKind::Number
        {
            // Nobody reads a count since 1970 as it is written.
            *column = Times::read(column, None, offset).column;
        } else if column.kind == ColumnKind::Number {
            (column.kind, column.role) = (ColumnKind::Text, Role::Ignored);
        }
    }
}

/// The columns that `roles` gives values and a label, for `reducer` to run over.
pub(super) fn values(records: &Records, roles: &Roles, reducer: Reducer) -> Frame {
    let label = roles.label.iter().map(|label| records.column(label).with_role(Role::Label));
    let mut columns: Vec<Column> = label.collect();
    if reducer.counts() && (!roles.is_value_given || roles.values.is_empty()) {
        columns.push(whole_rows(records, roles, reducer));
    } else {
        columns.extend(roles.values.iter().map(|field| {
            let cells = records.values(field, usize::MAX);
            let is_pair = records.are_tuples() && roles.values.len() == 1;
            let name = if is_pair { VALUE } else { field };
            match Column::inferred(name, cells.clone()) {
                column if column.numbers().next().is_none() => column.with_role(Role::Value),
                _ if roles.is_value_given => Column::of_amounts(name, cells).with_role(Role::Value),
                _ => Column::of_amounts(name, cells),
            }
        }));
    }
    Frame { columns, row_kind: RowKind::Record }
}

/// A cell for each row, so that a count is that of the rows whichever fields they have.
fn whole_rows(records: &Records, roles: &Roles, reducer: Reducer) -> Column {
    let fields = if roles.is_value_given { &roles.nested } else { &records.fields };
    let cell = |row| {
        let cells = fields.iter().filter(|field| records.key_field() != Some(field));
        let cells = cells.map(|field| records.get(row, field).unwrap_or(&Json::Null));
        match reducer {
            _ if roles.is_value_given && cells.clone().all(Json::is_null) => Value::Missing,
            Reducer::Distinct => Value::Nested(Json::from_iter(cells.cloned()).to_string().into()),
            _ => 1.0.into(),
        }
    };
    Column::new("count", ColumnKind::Number, (0..records.len()).map(cell).collect())
        .with_role(Role::Value)
}

/// Adds the fields that [`values`] leaves out, for transformations to work with.
pub(super) fn add_other_fields(
    frame: &mut Frame,
    records: &Records,
    roles: &Roles,
    named: &[&str],
) {
    let name = name_field(records).filter(|_| roles.label.is_none() && roles.time.is_none());
    let plain = records.fields.iter().filter(|field| !records.cells(field).any(is_nested));
    let named = named.iter().copied().filter(|field| records.has(field));
    for field in plain.map(String::as_str).take(MAX_COLUMNS).chain(named) {
        if frame.called(field).is_none() {
            let role = if name.as_deref() == Some(field) { Role::Name } else { Role::Ignored };
            frame.columns.push(records.column(field).with_role(role));
        }
    }
}

/// Of records, `value` and `label` name the fields. Without those, an id and a name are looked for.
pub(super) fn options(records: &Records, selection: &Selection) -> Result<Vec<Choice>, String> {
    let mut notes = Vec::new();
    note_absent_fields(records, selection, &mut notes);
    if let Some(note) = notes.into_iter().next() {
        return Err(note);
    }
    let own =
        |field: &str| records.fields.iter().find(|own| own.eq_ignore_ascii_case(field)).cloned();
    let keys = records.key_field().filter(|_| selection.select.is_singular()).map(String::from);
    let single = || records.are_single_values().then(|| VALUE.into());
    let value = selection
        .value
        .clone()
        .or(keys)
        .or_else(single)
        .or_else(|| own("id"))
        .or_else(|| own(VALUE));
    let Some(value) = value.or_else(|| selection.label.clone()).or_else(|| name_field(records))
    else {
        return Err(format!(
            "Set \"value\" to one of these fields: {}.",
            records.fields.join(", ")
        ));
    };
    let is_guessed = selection.value.is_none() && !records.are_single_values();
    let text = selection.label.clone().or_else(|| {
        ["name", "label", "text", "title"].into_iter().filter(|_| is_guessed).find_map(own)
    });
    let choice = |row| {
        let cell = |field: &str| {
            Some(Value::from(records.get(row, field)?)).filter(|cell| !cell.is_blank())
        };
        let value = cell(&value)?.to_string();
        Some(Choice {
            text: text.as_deref().and_then(cell).map_or(value.clone(), |text| text.to_string()),
            value,
        })
    };
    Ok((0..records.len()).filter_map(choice).collect())
}

/// A row for each label, with what `reducer` makes of its records.
pub(super) fn by_label(records: &Records, selection: &Selection, reducer: Reducer) -> Frame {
    let roles = Roles::of(records, selection, selection.value.as_deref(), Wanted::Numbers);
    let mut frame = values(records, &roles, reducer);
    let reduced = frame.columns.iter().filter(|column| column.holds_values());
    let names = reduced.map(|column| Some(column.name.clone()));
    let summaries: Vec<_> =
        names.map(|name| Summary { reduce: reducer, column: name.clone(), name }).collect();
    group_rows(&mut frame, roles.label.as_slice(), &summaries);
    frame
}

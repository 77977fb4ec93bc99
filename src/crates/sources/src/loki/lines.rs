//! From Loki's streams to one table: a time, the line, and a column for each label.

use indexmap::IndexSet;
use lookout_data::{Column, ColumnKind, Frame, PanelData, Role, RowKind, Value, sort_by};
use serde_json::Value as Json;

use crate::prometheus::texts;

/// A parser makes a label of every key in any line.
const MAX_LABELS: usize = 200;

struct Entry<'a> {
    nanos: i64,
    line: &'a str,
    labels: &'a Json,
}

/// With `nests_labels` it has Grafana's columns, in which the labels of a line are one cell.
pub fn read(reply: &Json, limit: usize, is_newest_first: bool, nests_labels: bool) -> PanelData {
    let streams = reply["data"]["result"].as_array().map_or(&[][..], Vec::as_slice);
    let mut entries = Vec::from_iter(streams.iter().flat_map(entries_of));
    // Each stream comes with its newest first, which tells the order of those that share a time.
    entries.reverse();
    sort_by(&mut entries, |a, b| a.nanos.cmp(&b.nanos));
    if is_newest_first {
        entries.reverse();
    }
    let named =
        streams.iter().filter(|_| !nests_labels).filter_map(|stream| stream["stream"].as_object());
    let names = IndexSet::<&str>::from_iter(named.flatten().map(|(name, _)| name.as_str()));

    let column = |name: &str, kind, cell: &dyn Fn(&Entry) -> Value| {
        Column::new(name, kind, entries.iter().map(cell).collect())
    };
    let mut columns = vec![
        column(Column::TIME, ColumnKind::Time, &|entry| ((entry.nanos / 1_000_000) as f64).into()),
        column(Column::LINE, ColumnKind::Text, &|entry| entry.line.into()).with_role(Role::Value),
    ];
    columns.extend(names.iter().take(MAX_LABELS).map(|name| {
        column(name, ColumnKind::Text, &|entry| match entry.labels[name].as_str() {
            // Loki looks for a level in every line, and writes this where there is none.
            Some("unknown") if *name == "detected_level" => Value::Missing,
            label => label.map(Value::from).unwrap_or_default(),
        })
    }));
    if nests_labels {
        columns.insert(0, column("labels", ColumnKind::Text, &|entry| entry.labels.into()));
        columns.push(column("tsNs", ColumnKind::Text, &|entry| {
            entry.nanos.to_string().as_str().into()
        }));
    }

    let mut notes = Vec::from_iter(texts(&reply["infos"]));
    if entries.len() >= limit {
        notes.push(format!("These are only the newest {limit} lines of the range."));
    }
    if names.len() > MAX_LABELS {
        let surplus = names.len() - MAX_LABELS;
        notes.push(format!("{surplus} more labels are left out; the limit is {MAX_LABELS}."));
    }
    let row_kind = if nests_labels { RowKind::Sample } else { RowKind::Record };
    let frames = vec![Frame { columns, row_kind }];
    PanelData { frames, notes, ..PanelData::default() }
}

fn entries_of(stream: &Json) -> impl Iterator<Item = Entry<'_>> {
    stream["values"].as_array().into_iter().flatten().filter_map(|pair| {
        let (nanos, line) = (pair[0].as_str()?.parse().ok()?, pair[1].as_str()?);
        Some(Entry { nanos, line, labels: &stream["stream"] })
    })
}

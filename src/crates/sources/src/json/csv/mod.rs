//! A CSV reply as a list of records.

mod layout;
mod numbers;

#[cfg(test)]
mod tests;

use csv::StringRecord;
use layout::{Layout, filled_width, rows};
use leader_proto::FetchError;
use numbers::{Decimals, cell};
use serde_json::{Map, Value as Json};

/// Each record repeats the names, so a reply could otherwise grow without bound.
const MAX_BYTES_AS_JSON: usize = 48 << 20;

/// The records, and what the reader should know of them.
pub(super) fn records(text: &str) -> Result<(Json, Vec<String>), FetchError> {
    let refused = |cause: &str| Err(FetchError::Refused(cause.into()));
    if text.contains('\0') {
        return refused(
            "The CSV seems to be UTF-16. Save it as UTF-8, or serve it with charset=utf-16.",
        );
    }
    let Layout { separator, names, rows_above, mut notes } = Layout::of(text)?;
    let body = || rows(text, separator).skip(rows_above);
    let (mut decimals, mut last) = (vec![Decimals::default(); names.len()], StringRecord::new());
    let (size, mut bytes) = (names.iter().map(|name| name.len() + 8).sum::<usize>(), text.len());
    let line = |row: &StringRecord| row.position().map_or(0, |at| at.line());
    for row in body() {
        bytes += size;
        if bytes > MAX_BYTES_AS_JSON {
            return refused("This CSV has too many cells to be read here.");
        }
        if filled_width(&row) > names.len() {
            let (line, count) = (line(&row), names.len());
            return refused(&format!(
                "Line {line} of the CSV has more cells than its {count} columns. A cell that holds the separator needs quotes."
            ));
        }
        row.iter().zip(&mut decimals).for_each(|(cell, decimals)| decimals.note(cell));
        last = row;
    }
    // The parser takes all that follows an open quote for one cell.
    let tail = last.position().and_then(|at| text.get(at.byte() as usize..)).unwrap_or_default();
    if last.iter().any(|cell| cell.contains('\n')) && tail.matches('"').count() % 2 == 1 {
        return refused(&format!("A quote on line {} of the CSV is never closed.", line(&last)));
    }
    let (commas, doubtful) = Decimals::decide(&decimals, separator);
    notes.extend(doubtful.map(|place| {
        format!("In \"{}\", a number such as 1.250 is read with a decimal point.", names[place])
    }));
    let record = |row: StringRecord| {
        let cells =
            commas.iter().enumerate().map(|(at, has)| cell(row.get(at).unwrap_or_default(), *has));
        Json::Object(Map::from_iter(names.iter().cloned().zip(cells)))
    };
    let records = Vec::from_iter(body().map(record));
    if records.len() > 1 && looks_like_total(&last, body().next().unwrap_or_default()) {
        notes.push("The last row of the CSV looks like a total, and counts as a record.".into());
    }
    Ok((records.into(), notes))
}

fn looks_like_total(last: &StringRecord, first: StringRecord) -> bool {
    let label = last.get(0).unwrap_or_default().to_lowercase();
    let mut words = label.split(|c: char| !c.is_alphabetic());
    words.any(|word| matches!(word, "total" | "totals" | "sum" | "summe" | "gesamt"))
        || (label.is_empty() && first.get(0).is_some_and(|label| !label.is_empty()))
}

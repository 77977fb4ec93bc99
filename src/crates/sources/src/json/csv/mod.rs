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
    let below = || rows(text, separator).skip(rows_above);
    let size = names.iter().map(|name| name.len() + 8).sum::<usize>();
    let most_rows = MAX_BYTES_AS_JSON.saturating_sub(text.len()) / size.max(1);
    let mut within_limit = below();
    let length = length_without_footer(text, within_limit.by_ref().take(most_rows), names.len());
    if within_limit.next().is_some() {
        return refused("This CSV has too many cells to be read here.");
    }
    let body = || below().take(length);
    if let Some(only) = names.first().filter(|it| length == 0 && names.len() == 1 && is_remark(it))
    {
        return refused(&format!("The CSV has no table, and says: {only:.300}"));
    }
    let mut decimals = vec![Decimals::default(); names.len()];
    let line = |row: &StringRecord| row.position().map_or(0, |at| at.line());
    let (first, mut total) = (body().next().unwrap_or_default(), None);
    let mut remaining = below().enumerate().peekable();
    while let Some((at, row)) = remaining.next() {
        let end = remaining.peek().map_or(text.len(), |(_, next)| start(next));
        if has_open_quote(&row, text.get(start(&row)..end).unwrap_or_default()) {
            return refused(&format!("A quote on line {} of the CSV is never closed.", line(&row)));
        }
        if filled_width(&row) > names.len() {
            let (line, count) = (line(&row), names.len());
            return refused(&format!(
                "Line {line} of the CSV has more cells than its {count} columns. A cell that holds the separator needs quotes."
            ));
        }
        row.iter().zip(&mut decimals).for_each(|(cell, decimals)| decimals.note(cell));
        if at < length && (is_total(&row) || (at + 1 == length && ends_table(&row, &first))) {
            total.get_or_insert(line(&row));
        }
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
    if let Some(line) = total.filter(|_| length > 1) {
        notes.push(format!("Line {line} of the CSV looks like a total, and counts as a record."));
    }
    Ok((records.into(), notes))
}

/// Such as `Source: ONS` or `* provisional`.
fn is_remark(cell: &str) -> bool {
    cell.contains(": ") || cell.starts_with(['*', '©'])
}

fn start(row: &StringRecord) -> usize {
    row.position().map_or(0, |at| at.byte() as usize)
}

/// The parser takes all that follows an open quote for one cell, up to the next quote or the end.
fn has_open_quote(row: &StringRecord, written: &str) -> bool {
    let mut long_cells = row.iter().filter(|cell| cell.contains('\n'));
    long_cells.any(|cell| match cell.contains('"') {
        true => !written.contains("\"\""),
        false => written.trim_end().ends_with(cell),
    })
}

/// A footer has only first cells. It starts with a remark that stands apart from the table: it lacks
/// the separators, or follows an empty row.
fn length_without_footer(
    text: &str,
    rows: impl Iterator<Item = StringRecord>,
    columns: usize,
) -> usize {
    let follows_empty_row = |row: &StringRecord| {
        let own = text.get(start(row)..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let above = text[..text.len() - own.len()].lines().next_back().unwrap_or_default();
        above.chars().all(|c| ",; \t".contains(c))
    };
    let (mut count, mut footer) = (0, None);
    for row in rows {
        let is_narrow = filled_width(&row) == 1 && columns > 1;
        let starts = is_narrow && is_remark(&row[0]) && (row.len() == 1 || follows_empty_row(&row));
        footer = footer.or(starts.then_some(count)).filter(|_| is_narrow);
        count += 1;
    }
    footer.unwrap_or(count)
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn means_total(word: &str) -> bool {
    let known = ["total", "totals", "totale", "totaal", "sum", "summe", "gesamt", "insgesamt"];
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether its label says that, and nothing else.
fn is_total(row: &StringRecord) -> bool {
    let label = row.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
    let mut words = words(label).skip_while(|word| word.eq_ignore_ascii_case("grand"));
    words.next().is_some_and(means_total) && words.next().is_none()
}

/// Less is enough to doubt the last row.
fn ends_table(last: &StringRecord, first: &StringRecord) -> bool {
    let label = last.get(0).unwrap_or_default();
    words(label).any(means_total)
        || (label.is_empty() && first.get(0).is_some_and(|label| !label.is_empty()))
}

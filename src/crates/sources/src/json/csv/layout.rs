//! Finds the separator of a CSV file, and the line that names its columns.

use csv::{ReaderBuilder, StringRecord, Trim};
use indexmap::IndexSet;
use leader_proto::FetchError;
use lookout_data::looks_like_number;

use crate::json::records::STAND_INS;

/// Both are looked for in so many rows.
const SAMPLE: usize = 50;

pub(super) struct Layout {
    pub separator: u8,
    pub names: IndexSet<String>,
    /// The titles and the names.
    pub rows_above: usize,
    pub notes: Vec<String>,
}

impl Layout {
    pub fn of(text: &str) -> Result<Self, FetchError> {
        let sampled = b",;\t"
            .map(|separator| (Vec::from_iter(rows(text, separator).take(SAMPLE)), separator));
        let best = sampled
            .iter()
            .max_by_key(|(sample, _)| usual_width(sample).filter(|(_, width)| *width > 1));
        let (sample, separator) = best.ok_or(FetchError::Blank)?;
        let (place, is_sure) = header_among(sample).ok_or(FetchError::Blank)?;
        if sample[place].iter().any(|cell| looks_like_number(cell) && !is_year(cell)) {
            return Err(FetchError::Refused("The CSV has no line that names its columns.".into()));
        }
        let line = sample[place].position().map_or(0, |at| at.line());
        let note = (!is_sure)
            .then(|| format!("Line {line} of the CSV is taken for the names of its columns."));
        Ok(Self {
            separator: *separator,
            names: names(&sample[place]),
            rows_above: place + 1,
            notes: Vec::from_iter(note),
        })
    }
}

/// Without the empty ones.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // Text in memory gives no error.
    reader.from_reader(text.as_bytes()).into_records().flatten().filter(|row| filled_width(row) > 0)
}

/// Up to its last cell that holds anything.
pub(super) fn filled_width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// How many rows have the most common number of cells, and that number.
fn usual_width(sample: &[StringRecord]) -> Option<(usize, usize)> {
    let count = |width| sample.iter().filter(|row| row.len() == width).count();
    sample.iter().map(|row| (count(row.len()), row.len())).max()
}

fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1900..2200).contains(&year))
}

/// Its place, and whether no other row could be it.
fn header_among(sample: &[StringRecord]) -> Option<(usize, bool)> {
    let count = |width| sample.iter().filter(|row| filled_width(row) == width).count();
    let width = sample.iter().map(filled_width).max_by_key(|width| (count(*width), *width))?;
    let has_number = |row: &StringRecord| row.iter().any(looks_like_number);
    // A title is narrower than the table, or holds a number such as a year and has words below it.
    let is_title = |place: usize| {
        let is_above_words = sample
            .get(place + 1)
            .is_some_and(|next| filled_width(next) >= width && !has_number(next));
        filled_width(&sample[place]) < width || (has_number(&sample[place]) && is_above_words)
    };
    let first = (0..sample.len()).find(|place| !is_title(*place))?;
    if has_number(&sample[first]) {
        // It is a record, under names that are fewer than its cells; or its names are years.
        let above = first
            .checked_sub(1)
            .filter(|above| filled_width(&sample[*above]) > 1 && !has_number(&sample[*above]));
        let are_years = sample[first].iter().all(|cell| is_year(cell) || !looks_like_number(cell));
        return Some((
            above.filter(|_| !are_years).unwrap_or(first),
            above.is_none() || !are_years,
        ));
    }
    // Words alone, above a table in which every record has a number, are a title and the names.
    let words = sample[first..].iter().take_while(|row| !has_number(row)).count();
    let rest = &sample[first + words..];
    let is_full = |row: &StringRecord| row.iter().take(width).all(|cell| !cell.is_empty());
    if words == 2 && is_full(&sample[first + 1]) && !rest.is_empty() && rest.iter().all(has_number)
    {
        // Unless the second is a record with a word such as "n/a" for its number.
        let is_stand_in = |cell: &str| STAND_INS.contains(&&*cell.to_ascii_lowercase());
        if sample[first + 1].iter().any(is_stand_in) && filled_width(&sample[first]) == width {
            return Some((first, true));
        }
        let is_prose = sample[first].iter().any(|cell| cell.contains(' '))
            || filled_width(&sample[first]) != width;
        return Some((first + usize::from(is_prose), false));
    }
    Some((first, true))
}

fn names(header: &StringRecord) -> IndexSet<String> {
    let mut names = IndexSet::new();
    for (place, name) in header.iter().enumerate().take(filled_width(header)) {
        let mut name = if name.is_empty() { (place + 1).to_string() } else { name.to_owned() };
        while !names.insert(name.clone()) {
            name += &format!(" {}", place + 1);
        }
    }
    names
}

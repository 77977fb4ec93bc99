//! Reads a whole column as times. What one cell leaves open, the others often settle.

use serde::{Deserialize, Serialize};

use super::column::Column;
use crate::{
    time::{
        Millis, Offset, Precision, from_date, from_local, from_millis, from_pattern, read_instant,
    },
    value::{ABSENT, Value},
};

const DAY: f64 = 86_400_000.0;
/// A spreadsheet counts days, and this is its number for 1 January 1970.
const SPREADSHEET_EPOCH: f64 = 25_569.0;
/// As seconds, a smaller count would lie before 1973, and so is more likely something else.
const SMALLEST_COUNT: f64 = 1e8;
/// Each pair reads `01/02/2026` as two days.
const RIVALS: [[&str; 2]; 2] = [["%d/%m/%Y", "%m/%d/%Y"], ["%d-%m-%Y", "%m-%d-%Y"]];

/// How times are written: a unit since 1970, `spreadsheet`, or a `strftime` pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeFormat(String);

impl TryFrom<String> for TimeFormat {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let word = text.to_ascii_lowercase();
        match &*word {
            "s" | "ms" | "us" | "ns" | "spreadsheet" => Ok(Self(word)),
            _ if text.contains('%')
                && chrono::format::StrftimeItems::new(&text).parse().is_ok() =>
            {
                Ok(Self(text))
            }
            _ => Err(format!(
                "\"{text}\" is not s, ms, us, ns, spreadsheet, or a pattern such as %d/%m/%Y %H:%M"
            )),
        }
    }
}

impl From<TimeFormat> for String {
    fn from(format: TimeFormat) -> Self {
        format.0
    }
}

impl TimeFormat {
    fn read(&self, cell: &Value) -> Option<(Millis, Precision)> {
        let count = |unit: f64| Some((from_millis(cell.number()? * unit)?, Precision::Instant));
        match &*self.0 {
            "s" => count(1e3),
            "ms" => count(1.0),
            "us" => count(1e-3),
            "ns" => count(1e-6),
            "spreadsheet" => {
                let days = cell.number()? - SPREADSHEET_EPOCH;
                let precision =
                    if days.fract() == 0.0 { Precision::Day } else { Precision::WithoutZone };
                Some((from_millis((days * DAY / 1e3).round() * 1e3)?, precision))
            }
            pattern => {
                let text = cell.to_string();
                from_pattern(text.trim(), pattern).or_else(|| from_date(text.trim(), pattern))
            }
        }
    }

    /// One that reads all of `cells`, where they are of a kind that cannot be read one by one.
    fn settled_by(cells: &[&Value]) -> Option<Self> {
        let first = cells.first()?.to_string();
        let reads_all = |pattern: &&str| {
            let format = Self((*pattern).into());
            let is_plausible = |time: Millis| (-2.3e12..7.3e12).contains(&(time as f64));
            cells.iter().all(|cell| format.read(cell).is_some_and(|(time, _)| is_plausible(time)))
        };
        let candidates = match first.len() {
            4 => vec!["%Y"],
            6 => vec!["%Y%m"],
            _ => RIVALS.concat(),
        };
        match candidates.into_iter().filter(reads_all).collect::<Vec<_>>()[..] {
            [only] => Some(Self(only.into())),
            _ => None,
        }
    }
}

/// A column as times.
pub struct Times {
    /// A cell that could not be read is missing in it.
    pub column: Column,
    /// Says how many those are, and what to write.
    pub note: Option<String>,
}

impl Times {
    /// A bare date is the start of that day in the zone with this `offset`.
    pub fn read(written: &Column, format: Option<&TimeFormat>, offset: Offset) -> Self {
        let cells: Vec<Value> = written.cells().collect();
        let settled = match format {
            None => TimeFormat::settled_by(
                &cells.iter().filter(|cell| !cell.is_blank()).collect::<Vec<_>>(),
            ),
            Some(_) => None,
        };
        let read: Vec<_> = match format.or(settled.as_ref()) {
            Some(format) => cells.iter().map(|cell| format.read(cell)).collect(),
            None => cells.iter().map(read_alone).collect(),
        };
        let times = read.iter().map(|read| match *read {
            Some((time, Precision::Day)) => from_local(time, offset) as f64,
            Some((time, _)) => time as f64,
            None => ABSENT,
        });
        let mut column = written.with_floats(times.collect());
        column.kind = super::ColumnKind::Time;
        column.is_date = read.iter().flatten().all(|(_, precision)| *precision == Precision::Day);
        let unread: Vec<&Value> = cells
            .iter()
            .zip(&read)
            .filter(|(_, read)| read.is_none())
            .map(|(cell, _)| cell)
            .collect();
        let example = unread.iter().find(|cell| !cell.is_blank()).or(unread.first());
        Self { note: example.map(|cell| note(unread.len(), cell, &written.name, format)), column }
    }

    /// Whether a value is a time by its look alone, wherever it stands.
    pub fn is_evident(cell: &Value) -> bool {
        let is_plausible = |(time, _): (Millis, Precision)| (9e11..4.2e12).contains(&(time as f64));
        read_alone(cell).is_some_and(|read| !cell.is_bare_number() || is_plausible(read))
    }
}

fn read_alone(cell: &Value) -> Option<(Millis, Precision)> {
    let is_small = cell.number().is_some_and(|count| count.abs() < SMALLEST_COUNT);
    read_instant(cell).filter(|(_, precision)| !is_small || *precision == Precision::Day)
}

fn note(count: usize, example: &Value, field: &str, format: Option<&TimeFormat>) -> String {
    let text = example.to_string();
    let rivals =
        RIVALS.iter().find(|pair| pair.iter().any(|date| from_date(&text, date).is_some()));
    let cause = match (format, rivals) {
        _ if example.is_blank() => format!("\"{field}\" is empty"),
        (Some(TimeFormat(format)), _) => {
            format!("\"{text}\" does not fit the time_format {format}")
        }
        (None, Some([day_first, month_first])) => format!(
            "\"{text}\" is not a time without doubt. Set \"time_format\" to {day_first} or {month_first}"
        ),
        (None, None) if example.is_bare_number() => format!(
            "{text} could be several times. Set \"time_format\" to spreadsheet, s, ms, or a pattern such as %Y%m"
        ),
        (None, None) => format!(
            "\"{text}\" is not a time such as 2026-01-31T12:00:00Z. Set \"time_format\" to a pattern such as %d/%m/%y %H:%M"
        ),
    };
    format!("{count} {} left out: {cause}.", if count == 1 { "time is" } else { "times are" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::date_time;

    fn read(json: &str, format: Option<&str>) -> (Vec<String>, Option<String>) {
        let items: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
        let column = Column::inferred("t", items.iter().map(Value::from).collect());
        let format = format.map(|format| TimeFormat::try_from(format.to_owned()).unwrap());
        let Times { column, note } = Times::read(&column, format.as_ref(), &|_| 0);
        (column.numbers().map(|time| date_time(time as Millis)).collect(), note)
    }

    #[test]
    fn a_column_is_read_where_its_cells_allow_one_reading() {
        for (json, format, first) in [
            ("[2024, 2025]", None, "2024-01-01 00:00:00"),
            (r#"["202601", 202602]"#, None, "2026-01-01 00:00:00"),
            (r#"["20260131120000"]"#, None, "2026-01-31 12:00:00"),
            (r#"["01/02/2026 08:30", "13/02/2026 08:30"]"#, None, "2026-02-01 08:30:00"),
            (r#"["01/02/2026", "01/13/2026"]"#, None, "2026-01-02 00:00:00"),
            (r#"["2026-W05"]"#, None, "2026-01-26 00:00:00"),
            ("[46035.5]", Some("spreadsheet"), "2026-01-13 12:00:00"),
            ("[60]", Some("s"), "1970-01-01 00:01:00"),
            (r#"["01/02/26 8:30"]"#, Some("%d/%m/%y %H:%M"), "2026-02-01 08:30:00"),
        ] {
            let (times, note) = read(json, format);
            assert_eq!((times[0].as_str(), note), (first, None), "{json}");
        }
    }

    #[test]
    fn otherwise_a_note_says_how_to_state_the_format() {
        for (json, advice) in [
            ("[46035, 46036]", "spreadsheet"),
            ("[2000, 2400]", "spreadsheet"),
            (r#"["01/02/2026"]"#, "%d/%m/%Y or %m/%d/%Y"),
            (r#"["Monday"]"#, "a pattern"),
        ] {
            let (times, note) = read(json, None);
            assert!(
                times.is_empty() && note.as_ref().unwrap().contains(advice),
                "{json}: {note:?}"
            );
        }
    }

    #[test]
    fn a_bare_date_keeps_its_day_in_any_zone() {
        let column = Column::inferred("day", vec!["2026-01-02".into()]);
        for hours in [-11, -3, 0, 14] {
            let offset = |_| hours * 3_600_000;
            let days = Times::read(&column, None, &offset).column;
            assert_eq!(days.time_text(days.samples()[0] as Millis, &offset), "2026-01-02");
        }
    }
}

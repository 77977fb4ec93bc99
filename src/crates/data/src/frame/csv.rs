//! Frames as CSV that a spreadsheet shows and never runs.

use super::{
    Frame,
    column::{Column, ColumnKind},
    series::shared_times,
};
use crate::{
    time::{Offset, date_time},
    value::Value,
};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Series go side by side, and tables one below the other, with an empty line between. Times are
/// in UTC, but a date is that of the zone with this `offset`.
pub fn csv(frames: &[Frame], are_series: bool, offset: Offset) -> String {
    let tables: Vec<String> = match are_series {
        true => vec![table(&side_by_side(frames), offset)],
        false => frames.iter().map(|frame| table(&frame.columns, offset)).collect(),
    };
    // Without the mark, Excel reads UTF-8 as the machine's legacy encoding.
    "\u{feff}".to_owned() + &tables.join("\r\n")
}

fn side_by_side(series: &[Frame]) -> Vec<Column> {
    let times = shared_times(&series.iter().collect::<Vec<_>>());
    let columns = series.iter().map(|series| {
        let row = |time: &f64| series.times().binary_search_by(|at| at.total_cmp(time));
        let rows: Vec<usize> = times.iter().map(|time| row(time).unwrap_or(usize::MAX)).collect();
        if series.times().is_empty() {
            series.values().clone()
        } else {
            series.values().picked(&rows)
        }
    });
    let clocks = || series.iter().filter_map(Frame::time_column);
    let mut clock = Column::of_times(times.clone());
    clock.is_date = clocks().all(|clock| clock.is_date);
    clocks().next().map(|_| clock).into_iter().chain(columns).collect()
}

fn table(columns: &[Column], offset: Offset) -> String {
    let line = |text: &dyn Fn(&Column) -> String| {
        columns.iter().map(|column| cell(&text(column))).collect::<Vec<_>>().join(",") + "\r\n"
    };
    let rows = (0..columns.iter().map(Column::len).max().unwrap_or(0)).map(|row| {
        line(&|column| match (column.kind, column.get(row)) {
            (ColumnKind::Time, Value::Number(time)) if column.is_date => {
                column.time_text(time as i64, offset)
            }
            (ColumnKind::Time, Value::Number(time)) => {
                date_time(time as i64).replace(' ', "T") + "Z"
            }
            (_, cell) => cell.to_string(),
        })
    });
    line(&|column| column.name.clone()) + &rows.collect::<String>()
}

fn cell(text: &str) -> String {
    if text.parse().is_ok_and(f64::is_finite) {
        return text.into();
    }
    // Where the separator is a semicolon, each one starts a cell.
    let parts = text.split_inclusive([';', '\t', '\r', '\n']).flat_map(|part| {
        let is_formula = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(FORMULA_STARTS);
        [if is_formula { "'" } else { "" }, part]
    });
    let text: String = parts.collect();
    if text.contains([',', ';', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::ABSENT;

    #[test]
    fn no_cell_starts_a_formula() {
        let cases = [
            ("=1+1", "'=1+1"),
            ("  @SUM(A1)", "'  @SUM(A1)"),
            ("-Inf", "'-Inf"),
            ("-2.5", "-2.5"),
            ("a;=1", "\"a;'=1\""),
            ("=\"a\",b", "\"'=\"\"a\"\",b\""),
            ("Zürich", "Zürich"),
        ];
        for (text, expected) in cases {
            assert_eq!(cell(text), expected);
        }
    }

    fn numbers(name: &str, values: &[f64]) -> Column {
        Column::of_floats(name, ColumnKind::Number, values.into())
    }

    #[test]
    fn a_plain_list_is_given_no_dates() {
        let list = Frame::from(vec![numbers("a", &[8.0, 3.0])]);
        assert_eq!(csv(&[list], true, &|_| 0), "\u{feff}a\r\n8\r\n3\r\n");
    }

    #[test]
    fn series_share_a_column_of_times_and_gaps_stay_empty() {
        let series = [
            Frame::series([0.0, 1e3].into(), numbers("a", &[1.5, ABSENT])),
            Frame::series([1e3].into(), numbers("=b", &[2.0])),
        ];
        assert_eq!(
            csv(&series, true, &|_| 0),
            "\u{feff}Time,a,'=b\r\n1970-01-01T00:00:00Z,1.5,\r\n1970-01-01T00:00:01Z,,2\r\n"
        );
    }

    #[test]
    fn a_date_keeps_its_day_east_of_greenwich() {
        let mut series = Frame::series([15.0 * 3.6e6].into(), numbers("a", &[1.0]));
        series.columns[0].is_date = true;
        assert_eq!(csv(&[series], true, &|_| 9 * 3_600_000), "\u{feff}Time,a\r\n1970-01-02,1\r\n");
    }
}

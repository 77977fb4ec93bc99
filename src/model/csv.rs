//! A frame as CSV that a spreadsheet shows and never runs.

use super::{Column, ColumnKind, Frame, Plot, Value, date_time};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A column for each series, then each table after an empty line. Times are in UTC.
pub fn csv(frame: &Frame) -> String {
    let series = Some(by_time(frame)).filter(|_| !frame.series.is_empty());
    let tables = series.iter().chain(frame.tables.iter().map(|table| &table.columns));
    // Without the mark, Excel reads UTF-8 as the machine's legacy encoding.
    "\u{feff}".to_owned() + &tables.map(|columns| table(columns)).collect::<Vec<_>>().join("\r\n")
}

fn by_time(frame: &Frame) -> Vec<Column> {
    let times = Plot::align(&frame.series.iter().collect::<Vec<_>>()).times;
    if times.is_empty() {
        let now = |series: &super::Series| {
            Column::new(&series.name, ColumnKind::Number, vec![series.current.clone()])
        };
        return frame.series.iter().map(now).collect();
    }
    let columns = frame.series.iter().map(|series| {
        let cell = |time: &f64| match series.times.binary_search_by(|at| at.total_cmp(time)) {
            Ok(index) => series.cell(index),
            Err(_) => Value::Missing,
        };
        Column::new(&series.name, ColumnKind::Number, times.iter().map(cell).collect())
    });
    let clock = times.iter().map(|time| Value::from(*time)).collect();
    let clock = (!frame.is_untimed).then(|| Column::new(Column::TIME, ColumnKind::Time, clock));
    clock.into_iter().chain(columns).collect()
}

fn table(columns: &[Column]) -> String {
    let line = |text: &dyn Fn(&Column) -> String| {
        columns.iter().map(|column| cell(&text(column))).collect::<Vec<_>>().join(",") + "\r\n"
    };
    let rows = (0..columns.first().map_or(0, |column| column.cells.len())).map(|row| {
        line(&|column| match (column.kind, column.cells[row].number()) {
            (ColumnKind::Time, Some(time)) => date_time(time as i64).replace(' ', "T") + "Z",
            _ => column.cells[row].to_string(),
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
    use crate::model::Series;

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

    #[test]
    fn a_plain_list_is_given_no_dates() {
        let list = Series {
            name: "a".into(),
            times: vec![0.0, 1.0],
            values: vec![8.0, 3.0],
            ..Series::default()
        };
        let frame = Frame { series: vec![list], is_untimed: true, ..Frame::default() };
        assert_eq!(csv(&frame), "\u{feff}a\r\n8\r\n3\r\n");
    }

    #[test]
    fn series_share_a_column_of_times_and_gaps_stay_empty() {
        let series = |name: &str, times: &[f64], values: &[f64]| Series {
            name: name.into(),
            times: times.into(),
            values: values.into(),
            ..Series::default()
        };
        let series = vec![series("a", &[0.0, 1e3], &[1.5, f64::NAN]), series("=b", &[1e3], &[2.0])];
        assert_eq!(
            csv(&Frame { series, ..Frame::default() }),
            "\u{feff}Time,a,'=b\r\n1970-01-01T00:00:00Z,1.5,\r\n1970-01-01T00:00:01Z,,2\r\n"
        );
    }
}

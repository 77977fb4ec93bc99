//! What a reader types to find rows of a table: a search in all columns, and a filter for each.

use std::fmt::Write;

use super::Style;
use crate::{
    comparison::{Comparison, Requirement},
    frame::{Column, ColumnKind},
    time::Offset,
    value::Value,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowFilter {
    /// A row has each of its words in some cell.
    pub search: String,
    /// By column: a text that its cell contains, or a comparison such as `>10` or `=open`.
    pub columns: Vec<(String, String)>,
}

/// A column as a table shows it.
pub struct StyledColumn {
    pub column: Column,
    pub style: Style,
}

impl StyledColumn {
    pub fn text(&self, value: &Value, offset: Offset) -> String {
        let is_age = self.style.unit.as_ref().is_some_and(|unit| unit.is_age());
        match (self.column.kind, value) {
            (ColumnKind::Time, Value::Number(time)) if !is_age => {
                self.column.time_text(*time as i64, offset)
            }
            _ => self.style.show(value).whole(),
        }
    }

    /// Adds a cell as it was written and, where that is something else, as it is shown.
    fn write(&self, row: usize, offset: Offset, into: &mut String) {
        let (value, Style { unit, mappings, decimals, .. }) = (self.column.get(row), &self.style);
        if self.column.kind != ColumnKind::Time {
            _ = writeln!(into, "{value}");
        }
        if self.column.kind == ColumnKind::Time
            || unit.is_some()
            || decimals.is_some()
            || !mappings.is_empty()
        {
            _ = writeln!(into, "{}", self.text(&value, offset));
        }
    }
}

impl RowFilter {
    pub fn is_empty(&self) -> bool {
        self.search.trim().is_empty() && self.columns.is_empty()
    }

    pub fn with_column(mut self, name: &str, typed: String) -> Self {
        self.columns.retain(|(column, _)| column != name);
        self.columns.extend((!typed.trim().is_empty()).then(|| (name.into(), typed)));
        self
    }

    /// Those of `rows` that pass. Letter case does not count.
    pub fn apply(&self, columns: &[StyledColumn], rows: &[usize], offset: Offset) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let filters: Vec<_> = (self.columns.iter())
            .filter_map(|(name, typed)| {
                let styled = columns.iter().find(|styled| styled.column.name == *name)?;
                Some((styled, Typed::of(&typed.to_lowercase())))
            })
            .collect();
        let mut text = String::new();
        let mut text_of = |columns: &mut dyn Iterator<Item = &StyledColumn>, row| {
            text.clear();
            columns.for_each(|styled| styled.write(row, offset, &mut text));
            text.to_lowercase()
        };
        let passes = |row: &usize| {
            let is_met = |(styled, typed): &(&StyledColumn, Typed)| {
                typed.is_met_by(&styled.column, *row, &text_of(&mut [*styled].into_iter(), *row))
            };
            filters.iter().all(is_met)
                && (search.is_empty() || {
                    let text = text_of(&mut columns.iter(), *row);
                    search.split_whitespace().all(|word| text.contains(word))
                })
        };
        rows.iter().copied().filter(passes).collect()
    }
}

struct Typed {
    comparison: Option<Comparison>,
    operand: String,
}

impl Typed {
    fn of(typed: &str) -> Self {
        let typed = typed.trim();
        let operand = typed.trim_start_matches(['<', '>', '=', '!']);
        let sign = &typed[..typed.len() - operand.len()];
        match Comparison::try_from(if sign == "=" { "==" } else { sign }.to_owned()) {
            // It is still being typed.
            Ok(_) if operand.is_empty() => Self { comparison: None, operand: String::new() },
            Ok(comparison) => Self { comparison: Some(comparison), operand: operand.trim().into() },
            Err(_) => Self { comparison: None, operand: typed.into() },
        }
    }

    /// `text` has a line for each way in which the cell is written.
    fn is_met_by(&self, column: &Column, row: usize, text: &str) -> bool {
        let (operand, cell) = (Value::from(&*self.operand), column.get(row));
        let is_numeric = column.kind != ColumnKind::Time && operand.number().is_some();
        match self.comparison {
            None => text.contains(&self.operand),
            Some(comparison) if is_numeric => {
                Requirement::Compare(comparison, operand).is_met_by(&cell)
            }
            Some(Comparison::Equal) => text.lines().any(|line| line == self.operand),
            Some(Comparison::Unequal) => text.lines().all(|line| line != self.operand),
            // By alphabet, which orders dates as well.
            Some(comparison) => {
                let order = text
                    .lines()
                    .next()
                    .filter(|_| !cell.is_blank())
                    .map(|line| line.cmp(&self.operand));
                comparison.holds(order.map(|order| (order as i8).into()), Some(0.0))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unit::Unit;

    fn found(search: &str, column: (&str, &str)) -> Vec<usize> {
        let styled = |name, cells: [Value; 3], unit: Option<&str>| StyledColumn {
            column: Column::inferred(name, cells.into()),
            style: Style { unit: unit.map(Unit::named), ..Style::default() },
        };
        let columns = [
            styled("city", ["Zürich".into(), "ÅRHUS".into(), "Zürich Nord".into()], None),
            styled("size", [2048.0.into(), 9.0.into(), Value::Missing], Some("bytes")),
        ];
        let filter = RowFilter { search: search.into(), ..RowFilter::default() };
        filter.with_column(column.0, column.1.into()).apply(&columns, &[0, 1, 2], &|_| 0)
    }

    #[test]
    fn a_search_finds_each_word_as_it_is_written_or_shown() {
        assert_eq!(found("århus", ("", "")), [1]);
        assert_eq!(found("kib ZÜR", ("", "")), [0]);
        assert_eq!(found("2048", ("", "")), [0]);
    }

    #[test]
    fn a_column_is_filtered_by_a_part_or_a_comparison() {
        assert_eq!(found("", ("city", "zürich")), [0, 2]);
        assert_eq!(found("", ("city", "=zürich")), [0]);
        assert_eq!(found("", ("city", "!= Zürich")), [1, 2]);
        assert_eq!(found("", ("size", "<10")), [1]);
        assert_eq!(found("", ("size", ">")), [0, 1, 2]);
        assert_eq!(found("nord", ("size", ">=0")), [0; 0]);
    }
}

//! The cells of one field, and what is known about them.

use std::rc::Rc;

use macro_rules_attribute::apply;

use crate::{
    keyword,
    labels::{Labels, METRIC_NAME},
    number::{affix_of, could_be_thousands, has_decimal_comma},
    time::{Millis, Offset, date_time},
    value::{ABSENT, Value, is_present},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    /// What its source called it, before any legend or renaming.
    pub alias: Option<Rc<str>>,
    pub labels: Labels,
    /// The id of the panel's query that gave it.
    pub query: Rc<str>,
    pub kind: ColumnKind,
    pub role: Role,
    /// Its times are whole days, each at its start in the dashboard's zone.
    pub is_date: bool,
    pub thinned: Option<Thinned>,
    /// The ends of its scale, where a query has given them.
    pub min: Option<f64>,
    pub max: Option<f64>,
    cells: Cells,
}

#[apply(keyword)]
#[derive(Default)]
pub enum ColumnKind {
    #[default]
    Number,
    Text,
    /// Milliseconds since 1970.
    Time,
    Boolean,
}

/// What a column is to a panel that shows values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// It gives values if it holds numbers.
    #[default]
    Auto,
    /// It gives values, whatever it holds.
    Value,
    /// Rows that agree in it are one series.
    Label,
    /// It names each row, and groups none.
    Name,
    Ignored,
}

/// A column's first rows, which are only the extremes of the samples that they stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinned {
    pub rows: usize,
    /// Of those samples.
    pub sum: f64,
    pub count: f64,
}

#[derive(Clone, Debug)]
enum Cells {
    Floats(Rc<[f64]>),
    Values(Rc<[Value]>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Floats([].into())
    }
}

impl From<Vec<Value>> for Cells {
    fn from(cells: Vec<Value>) -> Self {
        match cells.iter().all(|cell| matches!(cell, Value::Number(_) | Value::Missing)) {
            true => Self::Floats(cells.iter().map(Value::sample).collect()),
            false => Self::Values(cells.into()),
        }
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Floats(a), Self::Floats(b)) => {
                Rc::ptr_eq(a, b) || a.iter().map(|n| n.to_bits()).eq(b.iter().map(|n| n.to_bits()))
            }
            (Self::Values(a), Self::Values(b)) => a == b,
            _ => false,
        }
    }
}

impl Column {
    pub const TIME: &str = "Time";
    pub const VALUE: &str = "Value";
    pub const LINE: &str = "Line";

    pub fn new(name: &str, kind: ColumnKind, cells: Vec<Value>) -> Self {
        Self { name: name.into(), kind, cells: cells.into(), ..Self::default() }
    }

    /// Of the kind that all its cells are. Among numbers, an empty text is a missing one.
    pub fn inferred(name: &str, cells: Vec<Value>) -> Self {
        let mut given = cells.iter().filter(|cell| !cell.is_blank());
        let kind = match given.next() {
            None if cells.iter().any(|cell| *cell != Value::Missing) => ColumnKind::Text,
            Some(Value::Bool(_)) if given.all(|cell| matches!(cell, Value::Bool(_))) => {
                ColumnKind::Boolean
            }
            _ if cells.iter().all(|cell| cell.is_blank() || cell.is_numeric()) => {
                ColumnKind::Number
            }
            _ => ColumnKind::Text,
        };
        match kind {
            ColumnKind::Number => Self::of_amounts(name, cells),
            kind => Self::new(name, kind, cells),
        }
    }

    /// Of the kind `Number`, though some cells may turn out to be none.
    pub fn of_amounts(name: &str, cells: Vec<Value>) -> Self {
        Self::new(name, ColumnKind::Number, cells.into_iter().map(Value::as_amount).collect())
    }

    /// [`ABSENT`] is a missing one.
    pub fn of_floats(name: &str, kind: ColumnKind, floats: Rc<[f64]>) -> Self {
        Self { name: name.into(), kind, cells: Cells::Floats(floats), ..Self::default() }
    }

    pub fn of_times(times: Rc<[f64]>) -> Self {
        Self::of_floats(Self::TIME, ColumnKind::Time, times)
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn with_name(self, name: String) -> Self {
        Self { name, ..self }
    }

    pub fn with_cells(&self, cells: Vec<Value>) -> Self {
        Self { cells: cells.into(), thinned: None, ..self.clone() }
    }

    pub fn with_floats(&self, floats: Rc<[f64]>) -> Self {
        Self { cells: Cells::Floats(floats), thinned: None, ..self.clone() }
    }

    /// With these rows, in this order. One that it lacks is a missing value.
    pub fn picked(&self, rows: &[usize]) -> Self {
        match &self.cells {
            Cells::Floats(floats) => self.with_floats(
                rows.iter().map(|row| floats.get(*row).copied().unwrap_or(ABSENT)).collect(),
            ),
            Cells::Values(_) => self.with_cells(rows.iter().map(|row| self.get(*row)).collect()),
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name) || self.first_name() == name
    }

    /// Before any legend or renaming. That of a metric's series is the metric's.
    pub fn first_name(&self) -> &str {
        match self.alias.as_deref() {
            Some(Self::VALUE) => self.labels.get(METRIC_NAME).unwrap_or(Self::VALUE),
            alias => alias.unwrap_or(&self.name),
        }
    }

    pub fn rename(&mut self, name: String) {
        let old = std::mem::replace(&mut self.name, name);
        self.alias.get_or_insert(old.into());
    }

    pub fn holds_values(&self) -> bool {
        self.role == Role::Value || (self.role, self.kind) == (Role::Auto, ColumnKind::Number)
    }

    pub fn len(&self) -> usize {
        match &self.cells {
            Cells::Floats(floats) => floats.len(),
            Cells::Values(values) => values.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    /// Past its end, a missing value.
    pub fn get(&self, row: usize) -> Value {
        match &self.cells {
            Cells::Floats(floats) => floats.get(row).copied().into(),
            Cells::Values(values) => values.get(row).cloned().unwrap_or_default(),
        }
    }

    pub fn last(&self) -> Value {
        self.get(self.len().wrapping_sub(1))
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Its cells, if each is a float or missing. Those of a time column always are.
    pub fn as_floats(&self) -> Option<&Rc<[f64]>> {
        if let Cells::Floats(floats) = &self.cells { Some(floats) } else { None }
    }

    /// A float for each cell, as [`Value::sample`] gives it.
    pub fn samples(&self) -> Rc<[f64]> {
        match &self.cells {
            Cells::Floats(floats) => floats.clone(),
            Cells::Values(values) => values.iter().map(Value::sample).collect(),
        }
    }

    /// Without what is missing, NaN or no number.
    pub fn numbers(&self) -> impl Iterator<Item = f64> + use<> {
        let samples = self.samples();
        (0..samples.len()).map(move |row| samples[row]).filter(|sample| !sample.is_nan())
    }

    /// One of its times, in the zone with this `offset`.
    pub fn time_text(&self, time: Millis, offset: Offset) -> String {
        let text = date_time(time.saturating_add(offset(time)));
        text.split_once(' ').filter(|_| self.is_date).map_or(text.clone(), |(date, _)| date.into())
    }

    /// Says what a chart or a sum leaves out of it, or adds up that it should not.
    pub fn note_on_numbers(&self) -> Option<String> {
        if let Some(cell) =
            self.others().find(|cell| !cell.is_blank() && !is_present(cell.sample()))
        {
            let example: String = cell.to_string().chars().take(40).collect();
            return Some(format!(
                "Some values are left out: \"{example}\" is not a number such as 1000.5."
            ));
        }
        let texts = || self.others().filter_map(Value::text);
        if let Some(text) =
            texts().find(|text| could_be_thousands(text)).filter(|_| texts().any(has_decimal_comma))
        {
            return Some(format!(
                "Some values have a decimal comma, and yet the point in \"{text}\" is read as a decimal one."
            ));
        }
        let mut affixes = self.others().filter_map(|cell| affix_of(cell.text()?));
        let first = affixes.next()?;
        let other = affixes.find(|other| *other != first)?;
        Some(format!("Some values are in {first} and some in {other}, and are taken as one unit."))
    }

    /// The cells that are neither floats nor missing.
    fn others(&self) -> impl Iterator<Item = &Value> {
        let values: &[Value] = if let Cells::Values(values) = &self.cells { values } else { &[] };
        values.iter().filter(|cell| !matches!(cell, Value::Number(_) | Value::Missing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inferred(json: &str) -> Column {
        let items: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
        Column::inferred("a", items.iter().map(Value::from).collect())
    }

    #[test]
    fn missing_not_a_number_and_the_empty_text_are_three_things() {
        let texts: Vec<_> = inferred(r#"[null, "", "a"]"#).cells().collect();
        assert_eq!(texts, [Value::Missing, "".into(), "a".into()]);
        let numbers: Vec<_> = inferred(r#"[null, "", "NaN", 1]"#).cells().collect();
        assert_eq!(numbers, [Value::Missing, Value::Missing, f64::NAN.into(), 1.0.into()]);
        assert_ne!(numbers[0], numbers[2]);
    }

    #[test]
    fn a_column_has_the_kind_of_all_its_cells() {
        use ColumnKind::*;
        let kinds = [r#"[1, "2"]"#, r#"[true, null]"#, r#"[true, 1]"#, r#"[""]"#, "[null]"];
        assert_eq!(kinds.map(|json| inferred(json).kind), [Number, Boolean, Text, Text, Number]);
    }

    #[test]
    fn a_clone_shares_its_cells() {
        let column = inferred("[1, 2]");
        assert!(Rc::ptr_eq(&column.samples(), &column.clone().with_name("b".into()).samples()));
    }
}

//! A column that is worked out from the others.

use crate::model::{Column, ColumnKind, Reducer, Series, Table, Value, keyword};

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// Over these columns of each row, or over all that hold numbers.
    Reduce(Reducer, Vec<String>),
    Apply(Operand, Operator, Operand),
}

/// A column's name, or else a number.
pub type Operand = String;

keyword! {
    /// Those that are words take only the left operand.
    pub enum Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Abs = "abs",
        Floor = "floor",
        Ceil = "ceil",
    }
}

impl Operator {
    fn apply(self, left: f64, right: Option<f64>) -> Option<f64> {
        Some(match self {
            Self::Add => left + right?,
            Self::Subtract => left - right?,
            Self::Multiply => left * right?,
            Self::Divide => left / right?,
            Self::Abs => left.abs(),
            Self::Floor => left.floor(),
            Self::Ceil => left.ceil(),
        })
    }
}

impl Formula {
    fn at(&self, table: &Table, row: usize) -> Value {
        match self {
            Self::Reduce(reducer, names) => {
                let is_used = |column: &&Column| match names.is_empty() {
                    true => column.kind == ColumnKind::Number,
                    false => names.contains(&column.name),
                };
                let cells = table.columns.iter().filter(is_used).map(|column| &column.cells[row]);
                let values: Vec<f64> =
                    cells.map(|cell| cell.number().unwrap_or(f64::NAN)).collect();
                let current = values.last().copied().into();
                reducer.apply(&Series { values, current, ..Series::default() })
            }
            Self::Apply(left, operator, right) => {
                let number = |operand: &str| match table.column(operand) {
                    Some(column) => column.cells[row].number(),
                    None => operand.parse().ok(),
                };
                number(left).and_then(|left| operator.apply(left, number(right))).into()
            }
        }
    }
}

pub fn add(table: &mut Table, name: &str, formula: &Formula, replace: bool) {
    let cells = (0..table.rows()).map(|row| formula.at(table, row)).collect();
    table.columns.retain(|column| !replace || column.kind == ColumnKind::Time);
    table.columns.push(Column::new(name, ColumnKind::Number, cells));
}

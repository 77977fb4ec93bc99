//! A column that is worked out from the others.

use crate::model::{Column, ColumnKind, Reducer, Series, Table, Value, keyword};

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// Over these columns of each row, or over all that hold numbers.
    Reduce(Reducer, Vec<String>),
    /// Without a left operand, once for each column of numbers.
    Apply(Operand, Operator, Operand),
    /// Down a column, or the first of numbers: the sum or the mean of the rows up to each.
    Running {
        column: String,
        is_mean: bool,
        /// How many rows count. Below 1, that share of all rows.
        rows: f64,
    },
    /// The number of each row, from 0.
    Index,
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
        Round = "round",
        Ln = "ln",
        Exp = "exp",
    }
}

impl Operator {
    pub fn takes_two(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide)
    }

    fn apply(self, left: f64, right: Option<f64>) -> Option<f64> {
        Some(match self {
            Self::Add => left + right?,
            Self::Subtract => left - right?,
            Self::Multiply => left * right?,
            Self::Divide => left / right?,
            Self::Abs => left.abs(),
            Self::Floor => left.floor(),
            Self::Ceil => left.ceil(),
            Self::Round => (left + 0.5).floor(),
            Self::Ln => left.ln(),
            Self::Exp => left.exp(),
        })
    }
}

fn operand(table: &Table, written: &str) -> Option<Vec<Option<f64>>> {
    Some(match table.column(written) {
        Some(column) => column.cells.iter().map(Value::number).collect(),
        None => vec![Some(written.parse().ok()?); table.rows()],
    })
}

impl Formula {
    /// It may name the series of several queries, unless it only scales each by a number.
    pub fn needs_one_table(&self) -> bool {
        !matches!(self, Self::Apply(_, _, right) if right.parse::<f64>().is_ok())
    }

    /// Nothing, if the table lacks a column that it needs.
    fn cells(&self, table: &Table) -> Option<Vec<Value>> {
        let each_row = |cell: &dyn Fn(usize) -> Value| Some((0..table.rows()).map(cell).collect());
        match self {
            Self::Reduce(reducer, names) => {
                let is_used = |column: &&Column| match names.is_empty() {
                    true => column.kind == ColumnKind::Number,
                    false => names.iter().any(|name| column.is_called(name)),
                };
                let used: Vec<&Column> = table.columns.iter().filter(is_used).collect();
                each_row(&|row| {
                    let cells = used.iter().map(|column| column.cells[row].number());
                    let values: Vec<f64> = cells.map(|cell| cell.unwrap_or(f64::NAN)).collect();
                    let current = values.last().copied().into();
                    reducer.apply(&Series { values, current, ..Series::default() })
                })
            }
            Self::Apply(left, operator, right) => {
                let right = operand(table, if right.is_empty() { "0" } else { right })?;
                let left = operand(table, left)?;
                each_row(&|row| left[row].and_then(|left| operator.apply(left, right[row])).into())
            }
            Self::Running { column, is_mean, rows } => {
                let first = table.of_kind(ColumnKind::Number).next().filter(|_| column.is_empty());
                let totals = running_totals(first.or(table.called(column))?);
                let length = if *rows < 1.0 { rows * table.rows() as f64 } else { *rows };
                each_row(&|row| {
                    let start = (row + 1).saturating_sub(length.ceil() as usize);
                    let [sum, count, above, below] =
                        [0, 1, 2, 3].map(|part| totals[row + 1][part] - totals[start][part]);
                    let infinite = |count: f64| if count > 0.0 { f64::INFINITY } else { 0.0 };
                    let sum = sum + infinite(above) - infinite(below);
                    if *is_mean { sum / count } else { sum }.into()
                })
            }
            Self::Index => each_row(&|row| (row as f64).into()),
        }
    }
}

/// Of the numbers before each row, and of all: the sum of the finite ones, the count, and how many
/// are infinite on either side. One of those in the sum would stay there for good.
fn running_totals(column: &Column) -> Vec<[f64; 4]> {
    let mut totals = vec![[0.0; 4]];
    for cell in &column.cells {
        let [sum, count, above, below] = totals[totals.len() - 1];
        totals.push(match cell.number() {
            None => [sum, count, above, below],
            Some(f64::INFINITY) => [sum, count + 1.0, above + 1.0, below],
            Some(f64::NEG_INFINITY) => [sum, count + 1.0, above, below + 1.0],
            Some(number) => [sum + number, count + 1.0, above, below],
        });
    }
    totals
}

pub fn add(table: &mut Table, name: &str, formula: &Formula, replace: bool) {
    let column = |name: &str, formula: &Formula| {
        let query = table.columns.first()?.query.clone();
        Some(Column { query, ..Column::new(name, ColumnKind::Number, formula.cells(table)?) })
    };
    let mut added: Vec<Column> = match formula {
        Formula::Apply(left, operator, right) if left.is_empty() => {
            let each = table.of_kind(ColumnKind::Number).filter_map(|left| {
                let formula = Formula::Apply(left.name.clone(), *operator, right.clone());
                column(&format!("{} {name}", left.name), &formula)
            });
            each.collect()
        }
        _ => Vec::from_iter(column(name, formula)),
    };
    table.columns.retain(|column| !replace || column.kind == ColumnKind::Time && !added.is_empty());
    table.columns.append(&mut added);
}

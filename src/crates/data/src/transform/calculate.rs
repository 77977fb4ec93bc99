//! A column that is worked out from the others.

use std::rc::Rc;

use super::{
    join::{join_by_time, join_single_rows},
    settings::{Operator, Settings, SettingsError},
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame, Reducer, Role, RowKind},
    value::Value,
};

struct Calculate {
    name: String,
    formula: Formula,
    /// Only the new column and the time are left.
    replace: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    let name = settings.name.clone().ok_or(SettingsError::Needs("a name"))?;
    let formula = Formula::of(settings).map_err(SettingsError::Needs)?;
    Ok(Rc::new(Calculate { name, formula, replace: settings.replace }))
}

impl Step for Calculate {
    fn apply(&self, mut frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        if self.matches_times() {
            frames = join_single_rows(join_by_time(frames));
        }
        if let Formula::Reduce(Reducer::Sum, names) = &self.formula {
            let lacking = frames.iter().find_map(|frame| query_without_value(frame, names));
            context.notes.extend(lacking.map(|query| {
                format!("{} leaves out query {query}, which has no value now.", self.name)
            }));
        }
        each_frame(frames, |frame| add(frame, &self.name, &self.formula, self.replace))
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.formula.columns()
    }

    /// It may name the series of several queries, unless it only scales each by a number.
    fn matches_times(&self) -> bool {
        !matches!(&self.formula, Formula::Apply(_, _, right) if right.parse::<f64>().is_ok())
    }
}

enum Formula {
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
type Operand = String;

impl Operator {
    fn takes_two(self) -> bool {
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

fn reduced_columns<'a>(frame: &'a Frame, names: &[String]) -> Vec<&'a Column> {
    let is_used = |column: &&Column| match names.is_empty() {
        true => column.kind == ColumnKind::Number && column.holds_values(),
        false => names.iter().any(|name| column.is_called(name)),
    };
    frame.columns.iter().filter(is_used).collect()
}

/// One that adds nothing to the sum of the latest polls, while another does.
fn query_without_value(frame: &Frame, names: &[String]) -> Option<String> {
    let used = reduced_columns(frame, names);
    let last =
        frame.rows().checked_sub(1).filter(|_| matches!(frame.row_kind, RowKind::Poll { .. }))?;
    let (present, missing): (Vec<_>, Vec<_>) =
        used.into_iter().partition(|column| column.get(last).number().is_some());
    let is_alone = |column: &&Column| present.iter().all(|other| other.query != column.query);
    missing
        .into_iter()
        .find(is_alone)
        .filter(|_| !present.is_empty())
        .map(|it| it.query.to_string())
}

fn operand(frame: &Frame, written: &str) -> Option<Vec<Option<f64>>> {
    Some(match frame.called(written) {
        Some(column) => column.cells().map(|cell| cell.number()).collect(),
        None => vec![Some(written.parse().ok()?); frame.rows()],
    })
}

impl Formula {
    /// Or what the settings lack.
    fn of(settings: &Settings) -> Result<Self, &'static str> {
        let columns = &settings.columns.0;
        let [left, right] = [0, 1].map(|index| columns.get(index).cloned().unwrap_or_default());
        match (settings.reduce, settings.operator, settings.rows) {
            (Some(reducer), None, None) => Ok(Self::Reduce(reducer, columns.clone())),
            (Some(reducer @ (Reducer::Sum | Reducer::Mean)), None, Some(rows)) => {
                Ok(Self::Running { column: left, is_mean: reducer == Reducer::Mean, rows })
            }
            (Some(_), None, _) => Err("sum or mean to run down rows"),
            (None, None, _) if columns.is_empty() => Ok(Self::Index),
            (None, Some(operator), _) if operator.takes_two() && columns.len() < 2 => {
                Err("two columns for this operator")
            }
            (None, Some(operator), _) if !columns.is_empty() => {
                Ok(Self::Apply(left, operator, right))
            }
            _ => Err("either reduce, or an operator and its columns"),
        }
    }

    /// The columns that it names.
    fn columns(&self) -> Vec<&String> {
        let names = match self {
            Self::Reduce(_, names) => names.iter().collect(),
            Self::Apply(left, _, right) => vec![left, right],
            Self::Running { column, .. } => vec![column],
            Self::Index => Vec::new(),
        };
        names.into_iter().filter(|name| !name.is_empty() && name.parse::<f64>().is_err()).collect()
    }

    /// Nothing, if the frame lacks a column that it needs.
    fn cells(&self, frame: &Frame) -> Option<Vec<Value>> {
        let each_row = |cell: &dyn Fn(usize) -> Value| Some((0..frame.rows()).map(cell).collect());
        match self {
            Self::Reduce(reducer, names) => {
                let used = reduced_columns(frame, names);
                each_row(&|row| {
                    let cells = used.iter().map(|column| column.get(row).sample()).collect();
                    reducer.apply(&Column::of_floats("", ColumnKind::Number, cells))
                })
            }
            Self::Apply(left, operator, right) => {
                let right = operand(frame, if right.is_empty() { "0" } else { right })?;
                let left = operand(frame, left)?;
                each_row(&|row| left[row].and_then(|left| operator.apply(left, right[row])).into())
            }
            Self::Running { column, is_mean, rows } => {
                let first = frame.number_columns().next().filter(|_| column.is_empty());
                let totals = running_totals(first.or(frame.called(column))?);
                let length = if *rows < 1.0 { rows * frame.rows() as f64 } else { *rows };
                each_row(&|row| {
                    let start = (row + 1).saturating_sub(length.ceil() as usize);
                    let [sum, count, above, below] =
                        [0, 1, 2, 3].map(|part| totals[row + 1][part] - totals[start][part]);
                    let infinite = |count: f64| if count > 0.0 { f64::INFINITY } else { 0.0 };
                    let sum = sum + infinite(above) - infinite(below);
                    if *is_mean { (count > 0.0).then(|| sum / count) } else { Some(sum) }.into()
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
    for cell in column.cells() {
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

fn add(frame: &mut Frame, name: &str, formula: &Formula, replace: bool) {
    let column = |name: &str, formula: &Formula| {
        let mut column = Column::new(name, ColumnKind::Number, formula.cells(frame)?);
        column.query = frame.columns.first()?.query.clone();
        Some(column)
    };
    let mut added: Vec<Column> = match formula {
        Formula::Apply(left, operator, right) if left.is_empty() => {
            let each = frame.number_columns().filter_map(|left| {
                let formula = Formula::Apply(left.name.clone(), *operator, right.clone());
                column(&format!("{} {name}", left.name), &formula)
            });
            each.collect()
        }
        _ => Vec::from_iter(column(name, formula)),
    };
    let places_rows = |column: &Column| {
        column.kind == ColumnKind::Time || matches!(column.role, Role::Label | Role::Name)
    };
    let keeps_places = !added.is_empty() && !matches!(formula, Formula::Index);
    frame.columns.retain(|column| !replace || keeps_places && places_rows(column));
    frame.columns.append(&mut added);
}

//! A style for some of a panel's columns.

use super::{Setting, Style};
use crate::{
    comparison::Comparison,
    frame::{Column, ColumnKind, Reducer},
    pattern::Pattern,
};

/// It applies to the columns that pass all of its tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub tests: Vec<Test>,
    /// It applies to all the others instead.
    pub is_inverted: bool,
    pub unset: Vec<Setting>,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Names(Vec<String>),
    Pattern(Pattern),
    /// For the name as it is shown so far, or as it was before any legend.
    ShownNames(Vec<String>),
    /// For the name as it is shown so far.
    ShownPattern(Pattern),
    Query(String),
    Kind(ColumnKind),
    /// Without a number, it asks whether the reducer gives no value.
    Value(Reducer, Comparison, Option<f64>),
}

impl Test {
    fn is_passed_by(&self, column: &Column, title: Option<&str>) -> bool {
        match self {
            Self::Names(names) => {
                names.iter().any(|name| column.is_called(name) || title == Some(name))
            }
            Self::Pattern(pattern) => pattern.is_match(&column.name),
            Self::ShownNames(names) => names.iter().any(|name| {
                [
                    Some(title.unwrap_or(&column.name)),
                    Some(column.first_name()),
                    column.alias.as_deref(),
                ]
                .contains(&Some(name))
            }),
            Self::ShownPattern(pattern) => pattern.is_match(title.unwrap_or(&column.name)),
            Self::Query(id) => *column.query == *id,
            Self::Kind(kind) => *kind == column.kind,
            Self::Value(reducer, comparison, number) => {
                comparison.holds(reducer.apply(column).number(), *number)
            }
        }
    }
}

impl Override {
    /// A column also goes by the `title` that an earlier override gave it.
    pub fn applies_to(&self, column: &Column, title: Option<&str>) -> bool {
        self.tests.iter().all(|test| test.is_passed_by(column, title)) != self.is_inverted
    }
}

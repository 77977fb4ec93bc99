//! A style for some of a panel's series or columns.

use super::{Column, ColumnKind, Labels, Pattern, Reducer, Series, Setting, Style, keyword};

/// It applies to the fields that pass all of its tests.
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
    Query(String),
    Kind(ColumnKind),
    /// Without a number, it asks whether the reducer gives no value.
    Value(Reducer, Comparison, Option<f64>),
}

keyword! {
    pub enum Comparison {
        Equal = "==",
        Unequal = "!=",
        Less = "<",
        AtMost = "<=",
        Greater = ">",
        AtLeast = ">=",
    }
}

impl Comparison {
    pub fn holds(self, left: Option<f64>, right: Option<f64>) -> bool {
        let ordered =
            |holds: fn(&f64, &f64) -> bool| left.zip(right).is_some_and(|(a, b)| holds(&a, &b));
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => ordered(f64::lt),
            Self::AtMost => ordered(f64::le),
            Self::Greater => ordered(f64::gt),
            Self::AtLeast => ordered(f64::ge),
        }
    }
}

/// What a style is for.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Series(&'a Series),
    Column(&'a Column),
}

impl<'a> Field<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Series(Series { name, .. }) | Self::Column(Column { name, .. }) => name,
        }
    }

    fn alias(self) -> Option<&'a str> {
        match self {
            Self::Series(Series { alias, .. }) | Self::Column(Column { alias, .. }) => {
                alias.as_deref()
            }
        }
    }

    pub fn labels(self) -> &'a Labels {
        match self {
            Self::Series(Series { labels, .. }) | Self::Column(Column { labels, .. }) => labels,
        }
    }

    fn passes(self, test: &Test, title: Option<&str>) -> bool {
        match (test, self) {
            (Test::Names(names), _) => {
                let known = [Some(self.name()), self.alias(), title];
                names.iter().any(|name| known.contains(&Some(name)))
            }
            (Test::Pattern(pattern), _) => pattern.is_match(self.name()),
            (
                Test::Query(id),
                Self::Series(Series { query, .. }) | Self::Column(Column { query, .. }),
            ) => **query == *id,
            (Test::Kind(kind), Self::Series(_)) => *kind == ColumnKind::Number,
            (Test::Kind(kind), Self::Column(column)) => *kind == column.kind,
            (Test::Value(reducer, comparison, number), Self::Series(series)) => {
                comparison.holds(reducer.apply(series).number(), *number)
            }
            (Test::Value(..), Self::Column(column)) => {
                Field::Series(&column.whole()).passes(test, title)
            }
        }
    }
}

impl Override {
    /// A field also goes by the `title` that an earlier override gave it.
    pub fn applies_to(&self, field: Field, title: Option<&str>) -> bool {
        self.tests.iter().all(|test| field.passes(test, title)) != self.is_inverted
    }
}

//! Tests that a cell may be put to.

use macro_rules_attribute::apply;

use crate::{keyword, pattern::Pattern, value::Value};

#[apply(keyword)]
pub enum Comparison {
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    Unequal,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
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

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    Compare(Comparison, Value),
    /// Neither end is included.
    Between(f64, f64),
    Matches(Pattern),
    /// A text in lower case, and whether it is to be there.
    Part(String, bool),
}

impl Requirement {
    pub fn is_met_by(&self, cell: &Value) -> bool {
        match self {
            // By their keys, which tell apart ids that are one float.
            Self::Compare(comparison, value) if value.number().is_some() => {
                let order = cell.number().and(cell.sort_key().partial_cmp(&value.sort_key()));
                comparison.holds(order.map(|order| (order as i8).into()), Some(0.0))
            }
            Self::Compare(comparison, value) => {
                let is_equal = cell.to_string() == value.to_string();
                *comparison == if is_equal { Comparison::Equal } else { Comparison::Unequal }
            }
            Self::Between(from, to) => cell.number().is_some_and(|n| *from < n && n < *to),
            Self::Matches(pattern) => pattern.is_match(&cell.to_string()),
            Self::Part(text, is_there) => {
                cell.to_string().to_lowercase().contains(text) == *is_there
            }
        }
    }
}

//! Steps that reshape a panel's tables before it shows them.

mod merge;

use super::Table;

#[derive(Clone, Debug, PartialEq)]
pub enum Transform {
    /// One table below the other, with columns matched by name.
    Append,
    /// The same, but rows that agree in the columns that all tables have become one.
    Merge,
}

impl Transform {
    pub fn apply(&self, tables: Vec<Table>) -> Vec<Table> {
        match self {
            _ if tables.is_empty() => tables,
            Self::Append => vec![merge::append(tables)],
            Self::Merge => vec![merge::merge(tables)],
        }
    }
}

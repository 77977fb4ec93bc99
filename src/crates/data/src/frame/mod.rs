//! The one shape of data: named, typed columns. Every source gives frames, and transformations,
//! reducers, panels and downloads read nothing else.

mod buckets;
mod column;
mod csv;
mod names;
mod order;
mod panel_data;
mod reduce;
mod series;
mod times;

use std::rc::Rc;

pub use buckets::Buckets;
pub use column::{Column, ColumnKind, Role, Thinned};
pub use csv::csv;
pub use names::name_by_labels;
pub use panel_data::{Coverage, Exemplar, Extent, MAX_ROWS, MAX_SERIES, PanelData, extent};
pub use reduce::Reducer;
use serde_json::Value as Json;
pub use series::{GAP_FACTOR, shared_times};
pub use times::{TimeFormat, Times};

use crate::{
    text::{fill_braces, percent_encode, placeholders},
    value::{Value, field_at},
};

/// Cloning one copies no cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// All of one length.
    pub columns: Vec<Column>,
    pub row_kind: RowKind,
}

/// What one row of a frame stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum RowKind {
    /// A sample of each column, or just a line of a table.
    #[default]
    Sample,
    /// A thing of its own, such as an order or a host. Two may have the same time.
    Record,
    /// What one poll found. It holds until the next row.
    Poll {
        /// The times of the rows that stand for a while in which nothing was polled.
        gaps: Rc<[f64]>,
        /// Each cell is what the panel's reducer made of that poll's rows.
        is_reduced: bool,
    },
}

impl From<Vec<Column>> for Frame {
    fn from(columns: Vec<Column>) -> Self {
        Self { columns, row_kind: RowKind::Sample }
    }
}

impl Frame {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// By its name now, or its first.
    pub fn called(&self, name: &str) -> Option<&Column> {
        self.column(name).or_else(|| self.columns.iter().find(|column| column.is_called(name)))
    }

    pub fn of_kind(&self, kind: ColumnKind) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.kind == kind)
    }

    pub fn with_role(&self, role: Role) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == role)
    }

    /// Those whose numbers are amounts, as an id's are not.
    pub fn number_columns(&self) -> impl Iterator<Item = &Column> {
        self.of_kind(ColumnKind::Number).filter(|column| column.holds_values())
    }

    pub fn time_column(&self) -> Option<&Column> {
        self.of_kind(ColumnKind::Time).next()
    }

    pub fn pick_rows(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| *column = column.picked(rows));
    }

    pub fn retain_rows(&mut self, is_kept: &dyn Fn(usize) -> bool) {
        let rows: Vec<usize> = (0..self.rows()).filter(|row| is_kept(*row)).collect();
        if rows.len() < self.rows() {
            self.pick_rows(&rows);
        }
    }

    /// The cell of the column called or numbered `name`, or a part of one, as in `owner.id`.
    pub fn cell(&self, name: &str, row: usize) -> Option<Value> {
        let numbered = || self.columns.get(name.parse::<usize>().ok()?);
        self.called(name).or_else(numbered).map(|column| column.get(row)).or_else(|| {
            let (column, path) = name.split_once('.')?;
            let nested: Json = self.called(column)?.get(row).into();
            field_at(&nested, path).map(Value::from)
        })
    }

    /// Fills `{{x}}` with the row's cell x.
    pub fn fill(&self, template: &str, row: usize) -> String {
        fill_braces(template, &mut |name| Some(self.cell(name, row)?.to_string()))
    }

    pub fn has_cells_for(&self, template: &str, row: usize) -> bool {
        placeholders(template)
            .iter()
            .all(|name| self.cell(name, row).is_some_and(|cell| !cell.is_blank()))
    }

    /// Fills `{{}}` with the cell of `own`, `{{__name}}` with its name, and `{{x}}` with the row's
    /// cell x or the label x. A cell that is all of the template, and a web address, is that
    /// address.
    pub fn link(&self, template: &str, own: &Column, row: usize) -> String {
        let is_whole =
            template.starts_with("{{") && template.find("}}") == Some(template.len() - 2);
        fill_braces(template, &mut |name| {
            let cell = match name {
                "" => Some(own.get(row)),
                "__name" => Some(own.name.as_str().into()),
                _ => self.cell(name, row),
            };
            let label = || own.labels.get(name).unwrap_or_default().into();
            let text: String = cell.map_or_else(label, |cell| cell.to_string());
            let is_address =
                is_whole && (text.starts_with("https://") || text.starts_with("http://"));
            Some(if is_address { text } else { percent_encode(&text) })
        })
    }
}

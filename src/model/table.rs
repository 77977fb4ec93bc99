//! Rows and columns, and the way between them and series.

use std::rc::Rc;

use super::{
    Labels, Reducer, Series, Value, keyword, labels::fill_braces, percent_encode, sorted_indices,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// All of one length.
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    /// What its source called it, before any legend or renaming.
    pub alias: Option<Rc<str>>,
    pub cells: Vec<Value>,
    pub kind: ColumnKind,
    /// Of the series that it was.
    pub labels: Labels,
    /// The id of the panel's query that gave it.
    pub query: Rc<str>,
}

keyword! {
    #[derive(Default)]
    pub enum ColumnKind {
        #[default]
        Number = "number",
        Text = "text",
        /// Milliseconds since 1970.
        Time = "time",
    }
}

impl Column {
    pub const TIME: &str = "Time";
    pub const VALUE: &str = "Value";

    pub fn new(name: &str, kind: ColumnKind, cells: Vec<Value>) -> Self {
        Self { name: name.into(), kind, cells, ..Self::default() }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name)
    }

    pub fn rename(&mut self, name: String) {
        let old = std::mem::replace(&mut self.name, name);
        self.alias.get_or_insert(old.into());
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().filter_map(Value::number)
    }

    /// With these rows, in this order. One that it lacks is a missing value.
    pub fn picked(&self, rows: &[usize]) -> Self {
        let cells = rows.iter().map(|row| self.cells.get(*row).cloned().unwrap_or_default());
        let (alias, labels, query) = (self.alias.clone(), self.labels.clone(), self.query.clone());
        Self { alias, labels, query, ..Self::new(&self.name, self.kind, cells.collect()) }
    }

    /// Its cells as a series, to be reduced.
    pub fn whole(&self) -> Series {
        let rows: Vec<usize> = (0..self.cells.len()).collect();
        self.series(&rows, rows.iter().map(|row| *row as f64).collect())
    }

    /// Its cells in the order of `rows`, at `times`.
    fn series(&self, rows: &[usize], times: Vec<f64>) -> Series {
        Series {
            name: self.name.clone(),
            alias: self.alias.clone(),
            labels: self.labels.clone(),
            query: self.query.clone(),
            current: rows.last().map(|row| self.cells[*row].clone()).unwrap_or_default(),
            values: rows.iter().map(|row| self.cells[*row].number().unwrap_or(f64::NAN)).collect(),
            times,
        }
    }
}

impl From<&Series> for Table {
    fn from(series: &Series) -> Self {
        let times = series.times.iter().map(|time| Value::from(*time)).collect();
        let cells = (0..series.values.len()).map(|index| series.cell(index)).collect();
        let column = |name: &str, kind, cells| Column {
            query: series.query.clone(),
            ..Column::new(name, kind, cells)
        };
        let values = column(&series.name, ColumnKind::Number, cells);
        let values =
            Column { alias: series.alias.clone(), labels: series.labels.clone(), ..values };
        Self { columns: vec![column(Column::TIME, ColumnKind::Time, times), values] }
    }
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// By its name now, or its first.
    pub fn called(&self, name: &str) -> Option<&Column> {
        self.column(name).or_else(|| self.columns.iter().find(|column| column.is_called(name)))
    }

    pub fn pick_rows(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| *column = column.picked(rows));
    }

    pub fn of_kind(&self, kind: ColumnKind) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.kind == kind)
    }

    /// Fills `{{}}` with the cell of `own`, and `{{x}}` with that of the column called or numbered x.
    pub fn link(&self, template: &str, own: &Column, row: usize) -> String {
        fill_braces(template, &mut |name| {
            let numbered = || self.columns.get(name.parse::<usize>().ok()?);
            let column =
                if name.is_empty() { Some(own) } else { self.called(name).or_else(numbered) };
            let text = match (column, own.labels.get(name)) {
                (Some(column), _) => column.cells[row].to_string(),
                (_, label) => label.unwrap_or_default().into(),
            };
            Some(percent_encode(&text))
        })
    }

    pub fn has_a_time_for_each_row(&self) -> bool {
        let clock = self.of_kind(ColumnKind::Time).next();
        clock.and_then(|clock| Reducer::Distinct.apply(&clock.whole()).number())
            == Some(self.rows() as f64)
    }

    /// A series for each column that `is_shown`. Without a time for each row, rows count as times.
    pub fn series_by_column(&self, is_shown: &dyn Fn(&Column) -> bool) -> Vec<Series> {
        let clock = self.of_kind(ColumnKind::Time).next();
        let time = |row: usize| clock.and_then(|clock| clock.cells[row].number()).unwrap_or(0.0);
        let rows = sorted_indices(self.rows(), &|a, b| time(a).total_cmp(&time(b)));
        let mut times: Vec<f64> = rows.iter().map(|row| time(*row)).collect();
        if times.windows(2).any(|pair| pair[0] == pair[1]) {
            times = (0..rows.len()).map(|row| row as f64).collect();
        }
        let shown = self.columns.iter().filter(|column| is_shown(column));
        shown.map(|column| column.series(&rows, times.clone())).collect()
    }

    /// A series for each cell of the columns that `is_shown`, named by the text in its row. The
    /// row's cells are its labels.
    pub fn series_by_row(&self, is_shown: &dyn Fn(&Column) -> bool) -> Vec<Series> {
        let shown: Vec<&Column> = self.columns.iter().filter(|column| is_shown(column)).collect();
        let mut series = Vec::new();
        for row in 0..self.rows() {
            let words = self.of_kind(ColumnKind::Text).filter(|column| !is_shown(column));
            let words: Vec<String> = words.map(|column| column.cells[row].to_string()).collect();
            let cell = |column: &Column| (column.name.clone(), column.cells[row].to_string());
            let cells: Labels = self.columns.iter().map(cell).collect();
            for column in &shown {
                let mut one = column.series(&[row], vec![0.0]);
                if one.labels.is_empty() {
                    one.labels = cells.clone();
                }
                let own = (shown.len() > 1 || words.is_empty()).then(|| column.name.clone());
                let name = words.iter().cloned().chain(own).collect::<Vec<_>>().join(" ");
                // Overrides know it by its column.
                let alias = Some(std::mem::replace(&mut one.name, name).into());
                series.push(Series {
                    alias: if words.is_empty() { one.alias.clone() } else { alias },
                    ..one
                });
            }
        }
        series
    }
}

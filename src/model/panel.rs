//! A panel: where it lies, what it asks for, and how it shows the answer.

use std::rc::Rc;

use super::{
    Column, Field, Link, Matcher, Millis, Override, PanelKind, Pattern, Reducer, Scope, Selection,
    Series, Source, SourceSwitch, Style, Test, TimeRange, Transform, Unit, keyword, references,
};

/// The grid is this many columns wide.
pub const GRID_COLUMNS: u32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
    pub links: Vec<Link>,
    pub place: Place,
    pub repeat: Option<Repeat>,
    pub content: Result<Rc<Content>, Unavailable>,
}

/// A copy for each of a variable's values.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub variable: String,
    /// How many share the grid's width. Without it they keep their size, one below the other.
    pub per_row: Option<u32>,
}

/// Why a panel keeps its place but shows no data.
#[derive(Clone, Debug, PartialEq)]
pub enum Unavailable {
    Misconfigured(String),
    Unsupported(String),
}

/// A size in grid cells, and the top left cell unless the panel flows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub at: Option<(u32, u32)>,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub kind: PanelKind,
    pub targets: Vec<Target>,
    /// Replaces the dashboard's range, while that is a relative one.
    pub time: Option<TimeRange>,
    pub time_shift: Millis,
    pub transforms: Vec<Transform>,
    pub style: Style,
    pub overrides: Vec<Override>,
    pub reducer: Reducer,
    /// A value for each row of a table, and not one for each column.
    pub each_row: bool,
    pub max_values: Option<usize>,
    /// Which series or columns give the values. Without it, all that hold numbers.
    pub fields: Option<Pattern>,
    pub caption: Caption,
    pub orientation: Option<Orientation>,
    pub sparkline: bool,
    /// Each stack is shown as shares of its total.
    pub percent: bool,
    /// A pie chart has a hole.
    pub donut: bool,
    /// The column that names a bar chart's groups.
    pub category: Option<String>,
    pub legend: Legend,
    pub sort: Option<Sort>,
    /// Markdown.
    pub text: String,
    pub warnings: Vec<String>,
}

keyword! {
    /// What a stat writes.
    #[derive(Default)]
    pub enum Caption {
        #[default]
        Auto = "auto",
        Value = "value",
        Name = "name",
        Both = "both",
        None = "none",
    }
}

keyword! {
    pub enum Orientation {
        Horizontal = "horizontal",
        Vertical = "vertical",
    }
}

keyword! {
    #[derive(Default)]
    pub enum Placement {
        #[default]
        Bottom = "bottom",
        Right = "right",
        Hidden = "hidden",
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    pub placement: Placement,
    pub is_table: bool,
    pub values: Vec<Reducer>,
    /// By a value, and whether from the largest down.
    pub sort: Option<(Reducer, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    pub column: String,
    pub descending: bool,
}

/// One of a panel's queries. Its texts may hold variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub id: Rc<str>,
    pub source: Source,
    pub switch: Option<SourceSwitch>,
    pub subject: Subject,
    pub legend: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Path(Lookup),
    Expression(Expression),
    /// Matchers of alerts.
    Filter(String),
}

/// A document's path, and the part of it that is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub path: String,
    pub selection: Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub expr: String,
    pub is_instant: bool,
    pub format: Format,
    pub max_points: u32,
    /// The query's own, which also stands for the scrape interval.
    pub min_step: Option<String>,
    pub panel_min_step: Option<String>,
    pub step_factor: u32,
}

keyword! {
    pub enum Format {
        Series = "series",
        /// A row for each sample: its labels and its value.
        Rows = "rows",
        /// The same, after a column for its time.
        Table = "table",
        /// Cumulative `le` buckets, each reduced to its own count.
        Heatmap = "heatmap",
    }
}

impl Expression {
    pub const DEFAULT_POINTS: u32 = 1_000;
}

impl Content {
    /// Whether the panel shows more than each value as it is now.
    pub fn looks_back(&self) -> bool {
        self.kind.has_time_axis() || self.sparkline || self.reducer != Reducer::Last
    }

    /// Whether it asks for the dashboard's time range, as an expression does and a path does not.
    pub fn follows_range(&self) -> bool {
        self.targets.iter().any(|target| matches!(target.subject, Subject::Expression(_)))
    }

    /// Whether an override or a mapping has a regular expression.
    pub fn styles_by_pattern(&self) -> bool {
        let styles = self.overrides.iter().map(|over| &over.style).chain([&self.style]);
        let mut mappings = styles.flat_map(|style| &style.mappings);
        let mut tests = self.overrides.iter().flat_map(|over| &over.tests);
        mappings.any(|mapping| matches!(mapping.matcher, Matcher::Pattern(_)))
            || tests.any(|test| matches!(test, Test::Pattern(_)))
    }

    pub fn style_of(&self, series: &Series) -> Style {
        self.style_of_field(Field::Series(series))
    }

    pub fn style_of_column(&self, column: &Column) -> Style {
        self.style_of_field(Field::Column(column))
    }

    fn style_of_field(&self, field: Field) -> Style {
        let mut style = self.style.clone();
        for over in &self.overrides {
            if over.applies_to(field, style.title.as_deref()) {
                over.unset.iter().for_each(|setting| style.unset(*setting));
                style = style.overlaid(&over.style);
            }
        }
        style.title = style.title.map(|title| field.labels().fill(&title, field.name()));
        style
    }

    /// With the variables in its display names and links filled in, and its ages counted from now.
    pub fn within(self: &Rc<Self>, scope: &Scope) -> Rc<Self> {
        let depends = |style: &Style| {
            style.title.as_ref().is_some_and(|title| references(title).next().is_some())
                || style.link.is_some()
                || style.unit.as_ref().is_some_and(Unit::is_age)
        };
        if !depends(&self.style) && !self.overrides.iter().any(|over| depends(&over.style)) {
            return self.clone();
        }
        let mut own = Self::clone(self);
        for style in own.overrides.iter_mut().map(|over| &mut over.style).chain([&mut own.style]) {
            style.title = style.title.as_ref().map(|title| scope.text(title));
            style.link = style.link.as_ref().and_then(|link| scope.link(link).ok());
            style.unit.iter_mut().for_each(|unit| unit.count_from(scope.now));
        }
        own.into()
    }
}

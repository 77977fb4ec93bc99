//! A panel: where it lies, what it asks for, and how it shows the answer.

use std::rc::Rc;

use lookout_data::{
    Buckets, Column, DataLink, Likeness, Matcher, Millis, Override, Pattern, Reducer, Style, Test,
    TimeRange, Transform, Unit, keyword,
};
use macro_rules_attribute::apply;

use super::{
    action::Action,
    kinds::PanelKind,
    link::{DashboardMenu, Link},
    lookup::Lookup,
    source::Source,
    variable::SourceSwitch,
};
use crate::{scope::Scope, template::references};

/// The grid is this many columns wide.
pub const GRID_COLUMNS: u32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
    pub links: Vec<Link>,
    pub is_transparent: bool,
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

impl Place {
    pub const MAX_HEIGHT: u32 = 100;

    /// From the `x`, `y`, `w` and `h` of a position, as far as it has them.
    pub fn new(kind: PanelKind, [x, y, w, h]: [Option<u32>; 4]) -> Self {
        let (width, height) = match kind {
            PanelKind::Stat | PanelKind::Gauge => (6, 5),
            _ => (12, 8),
        };
        let width = w.unwrap_or(width).clamp(1, GRID_COLUMNS);
        Self {
            at: x.zip(y).map(|(x, y)| (x.min(GRID_COLUMNS - width), y)),
            width,
            height: h.unwrap_or(height).clamp(1, Self::MAX_HEIGHT),
        }
    }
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
    /// A stat also shows how its value differs from that of this long before.
    pub change: Option<Millis>,
    /// A stat also shows by what share its series has changed.
    pub percent_change: bool,
    pub buckets: Option<Buckets>,
    pub tooltip: Tooltip,
    pub lines: Lines,
    /// A table does so however few rows it has.
    pub offers_filters: bool,
    pub hides_headings: bool,
    /// Each stack is shown as shares of its total.
    pub percent: bool,
    /// A chart marks each time that another tab began to lead.
    pub handovers: bool,
    /// A pie chart has a hole.
    pub donut: bool,
    /// The column that names a bar chart's groups.
    pub category: Option<String>,
    pub legend: Legend,
    pub sort: Option<Sort>,
    pub first_table: usize,
    /// In each row of a table, and filled from its cells.
    pub row_links: Vec<DataLink>,
    pub row_actions: Vec<Rc<Action>>,
    /// Markdown.
    pub text: String,
    pub dashboards: DashboardMenu,
    pub warnings: Vec<String>,
}

/// What a stat writes.
#[apply(keyword)]
#[derive(Default)]
pub enum Caption {
    #[default]
    Auto,
    Value,
    Name,
    Both,
    None,
}

#[apply(keyword)]
pub enum Orientation {
    Horizontal,
    Vertical,
}

#[apply(keyword)]
#[derive(Default)]
pub enum Placement {
    #[default]
    Bottom,
    Right,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    pub placement: Placement,
    pub is_table: bool,
    pub values: Vec<Reducer>,
    /// By a value, and whether from the largest down.
    pub sort: Option<(Reducer, bool)>,
    /// Otherwise by name, and whether from Z to A.
    pub by_name: Option<bool>,
}

/// What a chart lists under the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Tooltip {
    /// By value. By default they are in the order of the series.
    pub sort: Option<Direction>,
    pub hide_zeros: bool,
}

/// How a logs panel writes its lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Lines {
    pub newest_first: bool,
    pub hide_time: bool,
    /// The other fields then show when a line is clicked.
    pub hide_fields: bool,
    /// A long line scrolls sideways.
    pub no_wrap: bool,
    /// A line that is JSON is written with a field on each line.
    pub indent_json: bool,
    /// Shows a run of like lines as one, with their count.
    pub collapse: Option<Likeness>,
}

#[apply(keyword)]
pub enum Direction {
    Ascending,
    Descending,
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

impl Target {
    pub fn asks_for_lines(&self) -> bool {
        matches!(&self.subject, Subject::Expression(it) if self.source.kind.asks_for_lines(&it.expr))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Path(Box<Lookup>),
    Expression(Expression),
    /// Matchers of alerts.
    Filter(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub expr: String,
    pub is_instant: bool,
    pub format: Format,
    pub max_points: u32,
    /// The query's own, which also stands for the scrape interval.
    pub min_step: Option<String>,
    /// That is the step itself, as far as the server takes so many points.
    pub has_fixed_step: bool,
    pub panel_min_step: Option<String>,
    pub step_factor: u32,
    pub has_exemplars: bool,
    pub max_lines: u16,
}

#[apply(keyword)]
pub enum Format {
    Series,
    /// A row for each sample: its labels and its value.
    Rows,
    /// The same, after a column for its time.
    Table,
    /// Cumulative `le` buckets, each reduced to its own count.
    Heatmap,
}

impl Expression {
    pub const DEFAULT_POINTS: u32 = 1_000;
    pub const DEFAULT_LINES: u16 = 1_000;
}

impl Content {
    /// Whether the panel shows more than each value as it is now.
    pub fn looks_back(&self) -> bool {
        self.kind.has_time_axis()
            || self.kind == PanelKind::Histogram
            || self.sparkline
            || self.percent_change
            || self.reducer != Reducer::Last
    }

    /// Whether it shows the rows of its frames, and not series.
    pub fn shows_rows(&self) -> bool {
        self.kind.shows_tables() || self.each_row
    }

    /// Whether it needs the past of values that a reply gives no time for.
    pub fn needs_history(&self) -> bool {
        let is_earlier = self.time_shift != 0 || self.change.is_some();
        !self.shows_rows() && (self.looks_back() || is_earlier)
    }

    /// Whether another time range can make it show something else.
    pub fn follows_range(&self) -> bool {
        let has_path = self.targets.iter().any(|target| matches!(target.subject, Subject::Path(_)));
        self.has_expression() || self.has_range_in_path() || (has_path && self.needs_history())
    }

    pub fn has_range_in_path(&self) -> bool {
        self.targets
            .iter()
            .any(|target| matches!(&target.subject, Subject::Path(lookup) if lookup.holds_range()))
    }

    /// Whether a server keeps its past, so that it loses nothing while it is not polled.
    pub fn has_expression(&self) -> bool {
        self.targets.iter().any(|target| matches!(target.subject, Subject::Expression(_)))
    }

    /// Whether an override or a mapping has a regular expression.
    pub fn styles_by_pattern(&self) -> bool {
        let styles = self.styles();
        let mut mappings = styles.flat_map(|style| &style.mappings);
        let mut tests = self.overrides.iter().flat_map(|over| &over.tests);
        mappings
            .any(|mapping| matches!(mapping.matcher, Matcher::Pattern(_) | Matcher::TextPattern(_)))
            || tests.any(|test| matches!(test, Test::Pattern(_) | Test::ShownPattern(_)))
    }

    /// Those of the overrides, and then the panel's own.
    pub fn styles(&self) -> impl Iterator<Item = &Style> {
        self.overrides.iter().map(|over| &over.style).chain([&self.style])
    }

    pub fn styles_mut(&mut self) -> impl Iterator<Item = &mut Style> {
        self.overrides.iter_mut().map(|over| &mut over.style).chain([&mut self.style])
    }

    /// Whether some series may have data links. A table has its own in its cells.
    pub fn has_series_links(&self) -> bool {
        self.kind != PanelKind::Table && self.styles().any(|style| !style.data_links.is_empty())
    }

    pub fn style_of(&self, column: &Column) -> Style {
        let mut style = self.style.clone();
        (style.min, style.max) = (column.min.or(style.min), column.max.or(style.max));
        for over in &self.overrides {
            if over.applies_to(column, style.title.as_deref()) {
                over.unset.iter().for_each(|setting| style.unset(*setting));
                style = style.overlaid(&over.style);
            }
        }
        style.title = style.title.map(|title| column.labels.fill(&title, &column.name));
        style
    }

    /// With the variables in its display names and links filled in, and its ages counted from now.
    pub fn within(self: &Rc<Self>, scope: &Scope) -> Rc<Self> {
        let depends = |style: &Style| {
            style.title.as_ref().is_some_and(|title| references(title).next().is_some())
                || style.link.is_some()
                || !style.data_links.is_empty()
                || style.unit.as_ref().is_some_and(Unit::is_age)
        };
        if !depends(&self.style) && !self.overrides.iter().any(|over| depends(&over.style)) {
            return self.clone();
        }
        let mut own = Self::clone(self);
        for style in own.styles_mut() {
            style.title = style.title.as_ref().map(|title| scope.text(title));
            style.link = style.link.as_ref().and_then(|link| scope.link(link).ok());
            let filled = style.data_links.iter().filter_map(|DataLink { title, url }| {
                Some(DataLink { title: scope.text(title), url: scope.link(url).ok()? })
            });
            style.data_links = filled.collect();
            style.unit.iter_mut().for_each(|unit| unit.count_from(scope.now));
        }
        own.into()
    }
}

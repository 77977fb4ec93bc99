//! Lookout's config: its schema, its validation, and the dashboards that come of it, with their
//! variables and their layout.

mod decode;
mod exploration;
mod label_filter;
mod load;
mod markdown;
mod model;
mod outgoing;
mod params;
mod problem;
mod repeats;
pub mod saved;
mod schema;
mod scope;
mod template;
mod tokens;
mod validation;
pub mod written;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use exploration::Exploration;
pub use label_filter::LabelFilter;
pub use load::{
    Loaded, MAX_BYTES, VERSION, config_of, dashboard_schema, parse, parse_dashboard, parse_source,
    source_schema,
};
pub use markdown::{Node, markdown};
pub use model::{
    Action, ActionField, ActionFieldKind, ActionMethod, AnnotationQuery, Area, Bar, Bars, Caption,
    Content, Dashboard, DashboardMenu, Direction, Edit, Export, Expression, Format, GRID_COLUMNS,
    Kept, Legend, Lines, Link, LinkTarget, Lookup, OptionOrder, OptionQuery, OptionSubject,
    Orientation, Origin, Paging, Panel, PanelKind, Place, Placed, Placement, Readout, Refresh,
    Report, Row, Scheme, Site, Sort, Source, SourceKind, StreamSettings, Subject, Support, Takes,
    Target, ThresholdCrossing, Tooltip, Unavailable, Variable, VariableKind, Verdict, View, Zone,
    areas, copies, lay_out,
};
pub use params::Params;
pub use problem::{FILE_NAME, Problem, Severity};
pub use scope::{ALL, Binding, Choice, MAX_COPIES, Scope, Unbound};
pub use template::{Filled, for_each_text, references};
pub use validation::{MAX_PANELS, MAX_VARIABLES, time_range};

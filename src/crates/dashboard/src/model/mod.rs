//! Dashboards, with every default filled in and every reference resolved.

mod action;
mod auth;
mod bars;
mod dashboard;
mod grid;
mod kinds;
mod layout;
mod link;
mod lookup;
mod panel;
mod readout;
mod refresh;
mod report;
mod source;
mod threshold_crossing;
mod variable;
mod view;
mod zone;

pub use action::{Action, ActionField, ActionFieldKind, ActionMethod};
pub use auth::{Auth, Scheme};
pub use bars::{Bar, Bars};
pub use dashboard::{AnnotationQuery, Dashboard, Edit, Export, Kept, Origin, Row, Site};
pub use grid::{Area, areas};
pub use kinds::{PanelKind, SourceKind, Takes};
pub use layout::{Placed, copies, lay_out};
pub use link::{DashboardMenu, Link, LinkTarget};
pub use lookup::{Lookup, Paging};
pub use panel::{
    Caption, Content, Direction, Expression, Format, GRID_COLUMNS, Legend, Lines, Orientation,
    Panel, Place, Placement, Repeat, Sort, Subject, Target, Tooltip, Unavailable,
};
pub use readout::Readout;
pub use refresh::Refresh;
pub use report::{Report, Support, Verdict};
pub use source::{Source, StreamSettings};
pub use threshold_crossing::ThresholdCrossing;
pub use variable::{OptionOrder, OptionQuery, OptionSubject, SourceSwitch, Variable, VariableKind};
pub use view::View;
pub use zone::Zone;

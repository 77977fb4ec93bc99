//! `dashboard.json` as it is written. The comments here are the descriptions in the JSON Schema,
//! and the help in the editor's forms. `x-for` lists the types of panel, source, variable or
//! transformation for which the editor offers a key.

mod action;
mod auth;
mod dashboard;
mod file;
mod panel;
mod style;

pub use action::{Action, ActionField};
pub use auth::Auth;
pub use dashboard::{Annotation, Dashboard, Variable};
pub use file::{File, Presence, Source};
pub use panel::{DashboardMenu, Legend, Link, Panel, Position, Query, Repeat};
pub use style::{DataLink, Mapping, Override, Style, Threshold};

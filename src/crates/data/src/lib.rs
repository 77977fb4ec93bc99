//! Lookout's data: frames, and the transformations, reducers, units and styles that work on them.
//!
//! It does no I/O and knows nothing of dashboards or servers.

mod chart;
mod comparison;
mod frame;
mod group;
mod keyword;
mod labels;
mod log;
mod number;
mod pattern;
mod rounding;
mod selector;
mod sort;
mod style;
mod text;
mod time;
mod transform;
mod unit;
mod value;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;

pub use chart::{
    Figure, Lanes, Line, Plot, Point, Scale, Stretch, Tick, color_stops, drawable_span, fraction,
};
pub use comparison::Comparison;
pub use frame::{
    Buckets, Column, ColumnKind, Coverage, Exemplar, Frame, GAP_FACTOR, MAX_ROWS, MAX_SERIES,
    PanelData, Reducer, Role, RowKind, Thinned, Times, csv, name_by_labels, shared_times,
};
pub use group::group_by;
pub use labels::{Labels, METRIC_NAME};
pub use log::{Likeness, LogLine, log_lines};
pub use number::looks_like_number;
pub use pattern::{Pattern, within_budget};
pub use rounding::{decimal, round_step};
pub use selector::{Located, OverBudget, Selection, Selector, Step};
pub use sort::{sort_by, sorted_indices};
pub use style::{
    Align, Axis, Bounds, Color, ColorBy, DataLink, Draw, Hue, Mapping, Matcher, Override, Paint,
    RowFilter, Setting, Shown, Style, StyledColumn, Test, Threshold, is_critical,
};
pub use text::{
    Texts, climbs, fill_braces, is_harmless_link, nearest, no_such_field, percent_decode,
    percent_encode, placeholders, syntax_cause,
};
pub use time::{
    Calendar, Duration, Edge, Millis, Offset, TimeRange, Weekday, Window, date_time, days_before,
    parse_instant, rfc_3339,
};
pub use transform::{
    Context, Settings, SettingsError, Summary, Transform, group_rows, join_by_time, transform,
};
pub use unit::Unit;
pub use value::{ABSENT, Value, field_at, is_present};

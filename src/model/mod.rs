//! Plain data: dashboards, values, and how values are shown.

mod color;
mod dashboard;
mod decode;
mod duration;
mod frame;
mod instant;
mod keyword;
mod map;
mod plot;
mod reduce;
mod selector;
mod sort;
mod source;
mod style;
mod timings;
mod unit;
mod value;

pub use color::Color;
pub use dashboard::*;
pub use decode::{Misfit, decode, decode_text};
pub use duration::{Duration, Millis};
pub use frame::{Column, Frame, Series, Table};
pub use instant::parse_instant;
pub(crate) use keyword::keyword;
pub use keyword::nearest;
pub use map::Map;
pub use plot::{Plot, Point};
pub use reduce::Reducer;
pub use selector::{Selection, Selector};
pub use sort::{sort_by, sorted_indices};
pub use source::{Source, SourceKind};
pub use style::{Mapping, Matcher, Shown, Style, Threshold};
pub use timings::PresenceTimings;
pub use unit::Unit;
pub use value::{SortKey, Value};

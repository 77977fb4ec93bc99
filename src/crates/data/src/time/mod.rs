//! Lengths, points and ranges of time.

mod duration;
mod instant;
mod range;

pub use duration::{Duration, Millis};
pub use instant::{
    Precision, date_time, format_time, from_date, from_millis, from_pattern, parse_instant,
    read_instant, rfc_3339,
};
pub use range::{Calendar, Edge, Offset, TimeRange, Weekday, Window, days_before, from_local};

//! Times and ages as the devtools write them.

use js_sys::Date;
use leader_proto::{Duration, WallTime};

/// `14:05:09` in the browser's zone.
pub(super) fn clock_time(time: WallTime) -> String {
    let date = Date::new(&(time.as_millis() as f64).into());
    format!("{:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}

/// In whole seconds or minutes.
pub(super) fn age(age: Duration) -> String {
    match age.as_millis().max(0) / 1_000 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min", seconds / 60),
    }
}

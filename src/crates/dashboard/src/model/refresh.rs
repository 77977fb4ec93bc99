//! How fresh a dashboard wants its data.

use leader_proto::{QueryOptions, millis};
use lookout_data::{Duration, Millis};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refresh {
    /// While a visible tab shows it.
    pub interval: Millis,
    /// The interval while only hidden tabs do, if it is polled then.
    pub background: Option<Millis>,
    /// The age past which focus and reconnect refetch it.
    pub stale_time: Millis,
}

impl Refresh {
    pub const SHORTEST: Millis = QueryOptions::SHORTEST_INTERVAL.as_millis();
    /// A paused dashboard opens with data that is no older than twice this.
    pub const WHILE_PAUSED: Millis = 15_000;

    /// Reads an interval, or `off`.
    pub fn interval_from(text: &str) -> Result<Option<Millis>, String> {
        if text.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        match text.parse()? {
            Duration(interval @ Self::SHORTEST..) => Ok(Some(interval)),
            _ => Err(format!("the shortest interval is {}", Duration(Self::SHORTEST))),
        }
    }

    /// The defaults that go with an interval.
    pub fn every(interval: Millis) -> Self {
        let QueryOptions { background_interval, stale_time, .. } =
            QueryOptions::every(millis(interval));
        let background = background_interval.map(|interval| interval.as_millis());
        Self { interval, background, stale_time: stale_time.as_millis() }
    }

    pub fn options(self) -> QueryOptions {
        QueryOptions {
            background_interval: self.background.map(millis),
            stale_time: millis(self.stale_time),
            ..QueryOptions::every(millis(self.interval))
        }
    }
}

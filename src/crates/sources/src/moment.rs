//! The time at which a paused dashboard stands still.

use leader_proto::{DecodeContext, FetchError, Query, QueryKey, Response, WallTime};
use serde::{Deserialize, Serialize};

/// The leader's wall time. As a query, it is the same in every tab, and an invalidation of the
/// source renews it.
#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub source: String,
    pub dashboard: String,
}

impl Query for Moment {
    const KIND: &'static str = "moment/1";
    const IS_LOCAL: bool = true;
    type Output = WallTime;

    fn key(&self) -> QueryKey {
        format!("{}/#moment?{}", self.source, self.dashboard).into()
    }

    fn decode(&self, _: Response, cx: &DecodeContext) -> Result<WallTime, FetchError> {
        Ok(cx.received_at)
    }
}

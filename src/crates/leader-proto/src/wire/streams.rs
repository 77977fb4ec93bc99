//! What tabs say of streams.

use serde::{Deserialize, Serialize};

use crate::{
    error::FetchError,
    id::{SessionId, Stamp},
    query::CacheKey,
    stream::{Entry, Log, Position},
    time::WallTime,
};

/// From the leader: how a stream's connection is, and what it has brought.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StreamUpdate {
    pub stamp: Stamp,
    pub header: StreamHeader,
    pub link: Link,
    pub change: Change,
}

/// Which stream a message is about, and whose data it holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StreamHeader {
    pub key: CacheKey,
    pub session_id: SessionId,
    pub purged_at: WallTime,
    /// When the log was last known to be complete.
    pub alive_at: Option<WallTime>,
}

/// The state of a connection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Link {
    #[default]
    Connecting,
    Open,
    Down(FetchError),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    /// With no entries, it only says where the leader is.
    Append {
        after: Position,
        entries: Vec<Entry>,
        to: Position,
    },
    Snapshot(Box<Log>),
    /// The receiver has a more recent log than the leader, and is to send it.
    Wanted,
}

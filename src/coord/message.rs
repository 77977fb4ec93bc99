//! What tabs say to each other.

use serde::{Deserialize, Serialize};

use super::{
    Accession, Departure, Epoch, Input, Mode, Reign, Release, Stamp, TabId,
    clock::Reading,
    demand::{Demand, Planned},
    entry::{Mark, Record},
    id::EPOCH_LIMIT,
    mirror::Document,
    presence::{Beat, Sighting},
    sessions::Era,
};
use crate::model::Millis;
use crate::{model::decode, source::Key};

/// Raise it when `Demand`, `Result` or `Fill` changes. The other messages never change, so that
/// tabs of any two builds agree on one leader.
pub const PROTOCOL: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub protocol: u32,
    pub from: TabId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<Reading>,
    pub message: Message,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    Beat(Beat),
    /// From the leader: who leads, and what it polls.
    Status(Box<Status>),
    /// From the leader, each time that it renews a lease.
    Holding(Epoch),
    Resign(Epoch, Departure),
    /// Something is overdue. Carries the highest epoch that the sender has heard.
    Nudge(Epoch),
    Invalidate(Mark, Vec<String>),
    /// The sender has written this to storage.
    Changed(Document),
    /// A source, the era that has ended, and the next.
    SignedOut((String, String), Era, Era),
    /// To the leader.
    Demand(Box<Demand>),
    /// From the leader: the outcome of one request.
    Result(Box<Share>),
    /// From the leader to one tab: what its demand showed that it lacks.
    Fill(Box<Fill>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub epoch: Epoch,
    pub mode: Mode,
    pub accession: Accession,
    pub version: String,
    pub deployed: Release,
    /// The id and address of each source that the leader can poll.
    pub serves: Vec<(String, String)>,
    pub plan: Vec<Planned>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub epoch: Epoch,
    pub key: Key,
    /// The result before this one. A tab that has another has missed a piece.
    pub after: Option<Stamp>,
    pub record: Record,
    /// How many tabs the request served; 0 if the result needed none.
    pub served: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub epoch: Epoch,
    pub records: Vec<(Key, Record)>,
    /// For a tab that has just joined.
    pub welcome: Option<(Vec<Sighting>, Vec<Reign>)>,
    /// For one that has woken: the latest invalidations, each with its age.
    pub invalidations: Vec<(Millis, Mark, Vec<String>)>,
}

impl Envelope {
    pub fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// What to tell the state machine about some text that arrived. Nothing, if it is another
    /// version's own business.
    pub fn decode(text: &str) -> Option<Input> {
        let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
        let is_foreign =
            json["protocol"].as_u64().is_some_and(|protocol| protocol != u64::from(PROTOCOL));
        match decode::<Self>(&json).0 {
            Ok(envelope) if envelope.is_valid() => Some(Input::Message(envelope)),
            _ => (!is_foreign).then_some(Input::UnreadableMessage),
        }
    }

    fn is_valid(&self) -> bool {
        let stamped_by = |epoch, record: &Record| record.stamps().all(|stamp| stamp.epoch <= epoch);
        let is_sound = match &self.message {
            Message::Status(status) => status.plan.iter().all(Planned::is_valid),
            Message::Demand(demand) => demand.is_valid(),
            Message::Result(share) => stamped_by(share.epoch, &share.record),
            Message::Fill(fill) => {
                fill.records.iter().all(|(_, record)| stamped_by(fill.epoch, record))
            }
            _ => true,
        };
        is_sound
            && self.message.epoch().is_none_or(|epoch| epoch < EPOCH_LIMIT)
            && self.sent.is_some() == self.message.holds_times()
    }
}

impl Message {
    pub fn epoch(&self) -> Option<Epoch> {
        match self {
            Self::Beat(_) | Self::Invalidate(..) | Self::Demand(_) => None,
            Self::Changed(_) | Self::SignedOut(..) => None,
            Self::Holding(epoch) | Self::Resign(epoch, _) | Self::Nudge(epoch) => Some(*epoch),
            Self::Status(status) => Some(status.epoch),
            Self::Result(share) => Some(share.epoch),
            Self::Fill(fill) => Some(fill.epoch),
        }
    }

    pub(super) fn holds_times(&self) -> bool {
        matches!(self, Self::Result(_) | Self::Fill(_))
    }

    pub(super) fn is_versioned(&self) -> bool {
        matches!(self, Self::Demand(_) | Self::Result(_) | Self::Fill(_))
    }
}

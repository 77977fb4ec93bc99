//! The messages, and how they are written and checked.

use serde::{Deserialize, Serialize};

use super::{
    leadership::{Departure, LeaderStatus},
    presence::Beat,
    results::{Backfill, Demand, SharedResult},
    streams::{StreamHeader, StreamUpdate},
};
use crate::{
    clock::Reading,
    http::EndpointId,
    id::{EPOCH_LIMIT, Epoch, InvalidationId, SessionId, TabId, fingerprint},
    query::{CacheKey, Data, QueryKey, Record},
    stream::Log,
};

/// Raise it when a message that [`Message::is_versioned`] changes. The others may only gain fields
/// with defaults, so that tabs of any two builds agree on one leader.
const VERSION: u32 = 6;
const MAX_SUBSCRIPTIONS: usize = 5_000;

/// Tabs share results, in messages and in storage, only where this number is the same.
pub(crate) fn protocol_for(cache_buster: &str) -> u32 {
    VERSION | ((fingerprint(cache_buster) ^ fingerprint("")) as u32) << 8
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Envelope {
    pub protocol: u32,
    pub from: TabId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<Reading>,
    pub message: Message,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    Beat(Beat),
    /// From the leader: who leads, and what it polls.
    Status(Box<LeaderStatus>),
    /// From the leader, each time that it renews a lease.
    Holding(Epoch),
    Resign(Epoch, Departure),
    /// Asks the leader for its status. Carries the highest epoch that the sender has heard.
    #[serde(rename = "Nudge")]
    Probe(Epoch),
    Invalidate(InvalidationId, Vec<QueryKey>),
    /// The sender has written this to storage.
    Changed(Collection),
    /// An endpoint, the session that has ended, and the next.
    SignedOut(EndpointId, SessionId, SessionId),
    /// To the leader.
    Demand(Box<Demand>),
    /// From the leader: the outcome of one request.
    Result(Box<SharedResult>),
    /// From the leader to one tab: what its demand showed that it lacks.
    Backfill(Box<Backfill>),
    /// The sender's app has set a query's data by hand.
    SetData(CacheKey, Box<Record>),
    /// From the leader.
    Stream(Box<StreamUpdate>),
    /// To a leader that has asked for it: a log that is more recent than its own.
    StreamOffer(Box<(StreamHeader, Log)>),
}

/// What any tab may edit in storage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Collection {
    Outbox,
    Sessions,
    Notices,
    #[serde(rename = "records")]
    Documents,
}

/// A message as a driver carries it.
#[derive(Clone, Debug, Default)]
pub struct Encoded {
    /// JSON.
    pub text: String,
    /// What [`Query::detach`](crate::Query::detach) gave for each output in it. Mostly there are none.
    pub attachments: Vec<Vec<u8>>,
}

/// Why some text is no message.
#[derive(Debug, PartialEq)]
pub(crate) enum Unreadable {
    /// It is another version's own business.
    Foreign,
    Invalid,
}

impl Envelope {
    pub(crate) fn encode(mut self) -> Encoded {
        let mut attachments = Vec::from_iter(self.message.outputs().map(Data::detach));
        if attachments.iter().all(Vec::is_empty) {
            attachments.clear();
        }
        Encoded { text: serde_json::to_string(&self).unwrap_or_default(), attachments }
    }

    pub(crate) fn decode(encoded: Encoded, own_protocol: u32) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Head {
            protocol: u32,
        }
        let Encoded { text, attachments } = encoded;
        let envelope = serde_json::from_str(&text).ok().filter(Self::is_valid);
        let mut envelope = envelope.ok_or_else(|| match serde_json::from_str(&text) {
            Ok(Head { protocol }) if protocol != own_protocol => Unreadable::Foreign,
            _ => Unreadable::Invalid,
        })?;
        envelope.message.outputs().zip(attachments).for_each(|(data, bytes)| data.attach(bytes));
        Ok(envelope)
    }

    fn is_valid(&self) -> bool {
        let is_sound = match &self.message {
            Message::Status(status) => status.queries.iter().all(|query| query.schedule.is_valid()),
            Message::Demand(demand) => {
                demand.subscriptions.len() + demand.streams.len() <= MAX_SUBSCRIPTIONS
            }
            Message::Result(result) => result.record.is_within(result.epoch),
            Message::Backfill(backfill) => {
                backfill.records.iter().all(|(_, record)| record.is_within(backfill.epoch))
            }
            Message::SetData(_, record) => record.stamps().next().is_none(),
            _ => true,
        };
        is_sound
            && self.message.epoch().is_none_or(|epoch| epoch < EPOCH_LIMIT)
            && self.sent.is_some() == self.message.is_about_results()
    }
}

impl Message {
    fn epoch(&self) -> Option<Epoch> {
        match self {
            Self::Beat(_) | Self::Invalidate(..) | Self::Demand(_) => None,
            Self::Changed(_) | Self::SignedOut(..) | Self::SetData(..) | Self::StreamOffer(_) => {
                None
            }
            Self::Stream(update) => Some(update.stamp.epoch),
            Self::Holding(epoch) | Self::Resign(epoch, _) | Self::Probe(epoch) => Some(*epoch),
            Self::Status(status) => Some(status.epoch),
            Self::Result(result) => Some(result.epoch),
            Self::Backfill(backfill) => Some(backfill.epoch),
        }
    }

    fn outputs(&mut self) -> impl Iterator<Item = &mut Data> {
        let records = match self {
            Self::Result(result) => vec![&mut result.record],
            Self::Backfill(backfill) => backfill.records.iter_mut().map(|(_, it)| it).collect(),
            Self::SetData(_, record) => vec![&mut **record],
            _ => Vec::new(),
        };
        records.into_iter().filter_map(|record| Some(&mut record.reply.as_mut()?.data))
    }

    /// These hold times by the sender's clock.
    pub(crate) fn is_about_results(&self) -> bool {
        matches!(self, Self::Result(_) | Self::Backfill(_) | Self::SetData(..) | Self::Stream(_))
    }

    pub(crate) fn is_versioned(&self) -> bool {
        self.is_about_results() || matches!(self, Self::Demand(_) | Self::StreamOffer(_))
    }
}

//! The kinds of query, stream and mutation that the simulated app defines.

use serde::{Deserialize, Serialize};

use crate::{
    error::FetchError,
    http::{Endpoint, Identity, Request, Response},
    mutation::{Mutation, OptimisticUpdates},
    query::{DecodeContext, Json, Query, QueryKey},
    stream::{Gap, Stream, StreamEvent},
    time::Duration,
};

/// The server answers it with the number of the request.
pub(super) fn plain(path: &str) -> Json<usize> {
    Json::get(format!("api/{path}"))
}

/// The numbers of the latest requests for `b`. Each result is one of them, and tabs merge it.
#[derive(Serialize, Deserialize)]
pub(super) struct WithHistory;

impl Query for WithHistory {
    const KIND: &'static str = "history/1";
    type Output = Vec<usize>;

    fn key(&self) -> QueryKey {
        "api/b".into()
    }

    fn decode(&self, response: Response, _: &DecodeContext) -> Result<Vec<usize>, FetchError> {
        Ok(vec![response.json()?])
    }

    fn merge(newer: &Vec<usize>, older: &Vec<usize>) -> Option<Vec<usize>> {
        let earlier = older.iter().rev().filter(|it| Some(*it) < newer.first());
        let earlier: Vec<_> = earlier.take(10_usize.saturating_sub(newer.len())).collect();
        Some(earlier.into_iter().rev().chain(newer).copied().collect())
    }

    fn detach(history: &Vec<usize>) -> Option<(Vec<usize>, Vec<u8>)> {
        let (latest, earlier) = history.split_last()?;
        Some((earlier.into(), latest.to_le_bytes().into()))
    }

    fn attach(mut earlier: Vec<usize>, latest: &[u8]) -> Option<Vec<usize>> {
        earlier.push(usize::from_le_bytes(latest.try_into().ok()?));
        Some(earlier)
    }
}

/// The path at which the server says how many mutations it has taken.
pub(super) const EFFECTS: &str = "effects";

#[derive(Serialize, Deserialize)]
pub(super) struct Post {
    pub path: String,
    pub number: usize,
}

impl Mutation for Post {
    const KIND: &'static str = "post/1";

    fn endpoint(&self) -> &str {
        "api"
    }

    fn request(&self, endpoint: &Endpoint) -> Request {
        endpoint.post(&self.path).json(&self.number)
    }

    fn optimistic(&self, updates: &mut OptimisticUpdates) {
        updates.update(&plain(EFFECTS), |count| *count += 1);
    }

    fn timeout(&self, endpoint: &Endpoint) -> Duration {
        endpoint.timeout
    }
}

/// The server's events are numbered, and each names the user that it was sent to.
#[derive(Serialize, Deserialize)]
pub(super) struct Numbers;

/// What [`Numbers`] have come to, with the first fault of each kind among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub first: Option<usize>,
    pub last: Option<usize>,
    pub users: Vec<String>,
    pub gaps: usize,
    pub doubled: Option<usize>,
    pub skipped: Option<usize>,
    pub skipped_in_silence: Option<usize>,
    is_after_gap: bool,
}

impl Stream for Numbers {
    const KIND: &'static str = "numbers/1";
    type State = Tally;

    fn key(&self) -> QueryKey {
        "api/events".into()
    }

    fn reduce(&self, tally: &mut Tally, event: &StreamEvent) {
        let Some((Ok(number), user)) =
            event.data.split_once(' ').map(|(it, user)| (it.parse(), user))
        else {
            return;
        };
        let next = tally.last.map_or(number, |last| last.saturating_add(1));
        let is_excused = std::mem::take(&mut tally.is_after_gap);
        tally.doubled = tally.doubled.or((number < next).then_some(number));
        tally.skipped = tally.skipped.or((number > next).then_some(next));
        tally.skipped_in_silence =
            tally.skipped_in_silence.or((number > next && !is_excused).then_some(next));
        (tally.first, tally.last) = (tally.first.or(Some(number)), Some(number));
        if !tally.users.iter().any(|known| known == user) {
            tally.users.push(user.into());
        }
    }

    fn note_gap(&self, tally: &mut Tally, _: Gap) {
        (tally.gaps, tally.is_after_gap) = (tally.gaps.saturating_add(1), true);
    }

    fn invalidates(&self, event: &StreamEvent) -> Vec<QueryKey> {
        if event.name == "changed" { self.may_invalidate() } else { Vec::new() }
    }

    fn may_invalidate(&self) -> Vec<QueryKey> {
        vec![plain(PUSHED).key()]
    }
}

/// The path that [`Numbers`] invalidates.
pub(super) const PUSHED: &str = "pushed";

pub(super) struct WhoAmI;

impl Identity for WhoAmI {
    fn path(&self) -> &str {
        "me"
    }

    fn user(&self, response: &Response) -> Option<String> {
        response.json().ok()
    }
}

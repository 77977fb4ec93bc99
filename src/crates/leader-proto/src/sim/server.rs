//! The API that tabs poll, and its record of every request.

use super::page::{Millis, PageId};
use crate::{error::FetchError, http::Response, id::Ticket};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mood {
    #[default]
    Good,
    Slow(Millis),
    Failing,
    /// Answers 429, with a pause in seconds.
    Limiting(u32),
    /// Answers 403.
    Denying,
    Down,
}

#[derive(Debug)]
pub(super) struct LoggedRequest {
    pub page: PageId,
    pub ticket: Ticket,
    pub url: String,
    pub user: Option<&'static str>,
    pub at: Millis,
    pub answered_at: Millis,
    pub is_open: bool,
    /// Its reply reached the tab that asked, while that tab still wanted it.
    pub delivered: bool,
}

#[derive(Default)]
pub(super) struct ApiServer {
    pub mood: Mood,
    pub log: Vec<LoggedRequest>,
}

impl ApiServer {
    /// The answer to the latest request.
    pub(super) fn answer(&self) -> Result<Response, FetchError> {
        match self.mood {
            Mood::Good | Mood::Slow(_) => {
                Ok(Response::ok(self.log.len().saturating_sub(1).to_string()))
            }
            Mood::Failing => Ok(Response { status: 500, ..Response::default() }),
            Mood::Limiting(pause) => Ok(Response {
                status: 429,
                retry_after: Some(pause.to_string()),
                ..Response::default()
            }),
            Mood::Denying => Ok(Response { status: 403, ..Response::default() }),
            Mood::Down => Err(FetchError::Unreachable),
        }
    }

    pub(super) fn open(&mut self, page: PageId, ticket: Ticket) -> Option<&mut LoggedRequest> {
        let request =
            self.log.iter_mut().rfind(|request| (request.page, request.ticket) == (page, ticket));
        request.filter(|request| request.is_open)
    }

    pub(super) fn times(&self) -> Vec<Millis> {
        self.log.iter().map(|request| request.at).collect()
    }
}

//! A request that has not ended, and the record that its outcome makes.

use std::rc::Rc;

use super::connections::Speed;
use crate::{
    clock::Stopwatch,
    context::Context,
    demand::Job,
    error::{FetchError, MAX_PAGES, MAX_REPLY_BYTES},
    http::{Endpoint, Redirects, Request, Response},
    id::{InvalidationId, Stamp, Ticket},
    query::{Backoff, DecodeContext, LastFetch, Page, Recency, Record, Reply, TabCount},
    storage::CredentialVersion,
    time::{Duration, Instant, WallTime, millis},
};

pub(super) struct InFlight {
    pub ticket: Ticket,
    /// Without its credentials.
    pub request: Request,
    /// Unset for a query that needs no request.
    pub host: Option<Rc<str>>,
    pub speed: Speed,
    pub credentials: CredentialVersion,
    pub purged_at: WallTime,
    /// The offset of the server's clock that its times were worked out with.
    pub clock_offset: Duration,
    pub due_at: Instant,
    pub began: Stopwatch,
    /// Worked out from `began`, it could be a millisecond before the write that it follows.
    pub sent_at: WallTime,
    /// The timeout is for each page.
    pub page_began: Stopwatch,
    pub timeout: Duration,
    pub earlier_pages: Vec<Page>,
    pub has_more_pages: bool,
    /// The invalidations that came before it.
    pub settles: Vec<InvalidationId>,
}

/// How a request ended, and what the tab knows at that time.
pub(crate) struct Completion<'a> {
    pub outcome: Result<Response, FetchError>,
    pub before: &'a Record,
    /// Unset where the tab fetches for itself.
    pub stamp: Option<Stamp>,
    pub tabs: TabCount,
}

impl InFlight {
    /// Takes the outcome of a page, and returns it if it is the last. If not, `request` is the next.
    pub(super) fn turn_page(
        &mut self,
        job: &Job,
        endpoint: &Endpoint,
        outcome: Result<Response, FetchError>,
    ) -> Option<Result<Response, FetchError>> {
        let page = match outcome {
            Ok(response) if response.is_success() && response.denial().is_none() => {
                Page { request: self.request.clone(), response }
            }
            Ok(response)
                if response.status == Response::REDIRECTED && !self.earlier_pages.is_empty() =>
            {
                return Some(Err(FetchError::PageRedirects));
            }
            failure => return Some(failure),
        };
        let pages = || self.earlier_pages.iter().chain([&page]);
        let next = job.runnable.query.next_page(&page).and_then(|next| {
            let Some(next) = next else { return Ok(None) };
            endpoint.check(&next).map_err(|_| FetchError::PageElsewhere)?;
            if pages().any(|it| (&it.request.url, &it.request.body) == (&next.url, &next.body)) {
                return Err(FetchError::PagesLoop);
            }
            if pages().map(|it| it.response.body.len()).sum::<usize>() > MAX_REPLY_BYTES {
                return Err(FetchError::TooLarge);
            }
            Ok(Some(next))
        });
        match next {
            Ok(Some(next)) if pages().count() < MAX_PAGES => {
                let bypasses_caches = self.request.bypasses_caches;
                self.request = Request { bypasses_caches, redirects: Redirects::Never, ..next };
                self.earlier_pages.push(page);
                None
            }
            Ok(next) => {
                self.has_more_pages = next.is_some();
                Some(Ok(page.response))
            }
            Err(error) => Some(Err(error)),
        }
    }

    pub(super) fn complete(self, cx: &mut Context, job: &Job, end: Completion) -> Record {
        let (Completion { outcome, before, stamp, tabs }, now) = (end, cx.now());
        let response = outcome.as_ref().ok();
        let pause = response.and_then(|response| response.pause(cx.clock.wall()));
        let cache_age = response.map_or(Duration::ZERO, Response::cache_age);
        let clock_offset = response.and_then(Response::dated).map(|_| self.clock_offset);
        // The reply may have lain unread for as long as the tab slept.
        let (slept, took) = (cx.clock.slept(self.began), cx.clock.waited(self.began));
        let (came, received_at) = (now - slept, cx.clock.wall() - slept);
        let decoding = DecodeContext {
            request: &self.request,
            earlier_pages: &self.earlier_pages,
            has_more_pages: self.has_more_pages,
            took,
            received_at,
            interval: job.schedule.interval.max(took),
            is_resumed: before.backoff().is_some() || (stamp.is_some() && before.stamp().is_none()),
            tabs,
        };
        let query = &job.runnable.query;
        let decoded = match response.and_then(Response::denial).filter(|_| !query.reads_denials()) {
            Some(denial) => Err(denial),
            None => query.decode(outcome, &decoding),
        };
        // Later than what it follows, even within one millisecond.
        let earliest = before.last_fetch.as_ref().map_or(came, |last| last.recency.at + millis(1));
        let recency = Recency { stamp, at: came.max(earliest) };
        // A request after the last retry has retries of its own.
        let earlier = before.backoff().filter(|last| job.schedule.retry.allows(last.failures));
        let backoff = decoded.as_ref().err().map(|error| Backoff {
            error: error.clone(),
            failures: earlier.map_or(1, |last| last.failures.saturating_add(1)),
            jitter: cx.rng.u8(80..=120),
            not_before: now + pause.unwrap_or_default(),
        });
        let unsettled = before.invalidations.iter().filter(|id| !self.settles.contains(id));
        Record {
            last_fetch: Some(LastFetch {
                recency,
                due_at: self.due_at,
                backoff,
                session_id: self.credentials.session_id,
                purged_at: self.purged_at,
                took,
            }),
            reply: decoded.ok().map(|(data, is_final)| Reply {
                recency,
                fetched_at: received_at - cache_age,
                requested_at: self.sent_at.min(received_at) - cache_age,
                cache_age,
                clock_offset,
                is_final,
                data,
            }),
            invalidations: unsettled.copied().collect(),
            settled: self.settles,
        }
    }
}

//! Makes each request when it is due, one at a time for each key.

mod connections;
mod in_flight;

use connections::{Connections, Speed};
pub(crate) use in_flight::Completion;
use in_flight::InFlight;
use indexmap::IndexMap;

use crate::{
    context::Context,
    demand::{Job, Jobs},
    entries::Entries,
    error::FetchError,
    http::{EndpointId, Response},
    id::Ticket,
    io::Effect,
    query::{CacheKey, FetchContext, Record},
    registry::Registry,
    sessions::{Access, Sessions},
    storage::CredentialVersion,
    streams::Streams,
    time::{Duration, Instant, WallTime, millis, minutes, secs},
};

/// Older data is not offered to a request as `previous`.
const MAX_CONTINUED: Duration = minutes(60);
/// Focus does not bring forward a poll that is this close anyway.
const IMMINENT: Duration = millis(200);
/// Tabs that reconnect within this time of each other share one request, even if it fails.
const REVALIDATE_GAP: Duration = secs(1);

/// What the replies of an endpoint have shown.
#[derive(Clone, Copy, Default)]
pub(crate) struct EndpointState {
    /// How far its clock is ahead of the wall clock.
    pub clock_offset: Duration,
    /// When it last began to deny access. No data from before is kept.
    pub purged_at: WallTime,
}

#[derive(Default)]
pub(crate) struct Poller {
    /// Everyone's queries in a leader; in any other tab, those that it must fetch for itself.
    pub jobs: Jobs,
    in_flight: IndexMap<CacheKey, InFlight>,
    /// When focus or a reconnect last asked for a key, and whether that still needs a request.
    revalidations: IndexMap<CacheKey, (Instant, bool)>,
    /// The keys whose latest request was given up to make room.
    displaced: Vec<CacheKey>,
    /// The keys whose latest reply was discarded, since it was asked for by a wrong clock.
    retimed: Vec<CacheKey>,
    pub endpoints: IndexMap<EndpointId, EndpointState>,
}

impl Poller {
    pub(crate) fn set_jobs(&mut self, cx: &mut Context, jobs: Jobs) {
        self.abort(cx, &|key| !jobs.contains_key(key));
        self.revalidations.retain(|key, _| jobs.contains_key(key));
        self.displaced.retain(|key| jobs.contains_key(key));
        self.retimed.retain(|key| jobs.contains_key(key));
        self.jobs = jobs;
    }

    pub(crate) fn endpoint(&self, id: &EndpointId) -> EndpointState {
        self.endpoints.get(id).copied().unwrap_or_default()
    }

    pub(crate) fn endpoint_mut(&mut self, id: &EndpointId) -> &mut EndpointState {
        self.endpoints.entry(id.clone()).or_default()
    }

    pub(crate) fn abort(&mut self, cx: &mut Context, is_unwanted: &dyn Fn(&CacheKey) -> bool) {
        self.in_flight.retain(|key, request| {
            if is_unwanted(key) {
                cx.emit(Effect::Abort(request.ticket));
            }
            !is_unwanted(key)
        });
    }

    /// Forgets the key's request as if it had not been made, so that it is due again.
    pub(crate) fn repeat(&mut self, key: &CacheKey) {
        if let (Some(request), Some((at, pending))) =
            (self.in_flight.swap_remove(key), self.revalidations.get_mut(key))
        {
            *pending |= request.began.started - *at < REVALIDATE_GAP;
        }
    }

    /// Whether the key is waiting for the server, or for its turn at it.
    pub(crate) fn is_busy(&self, key: &CacheKey, record: &Record, now: Instant) -> bool {
        self.in_flight.contains_key(key)
            || self.jobs.get(key).is_some_and(|job| record.due(job.schedule) <= now)
    }

    /// Brings the next request forward if the data is older than `stale_time`.
    pub(crate) fn revalidate(
        &mut self,
        now: Instant,
        key: &CacheKey,
        record: &Record,
        stale_time: Duration,
    ) {
        let Some(job) = self.jobs.get(key) else { return };
        let is_coming = self.in_flight.contains_key(key)
            || record.last_fetch.is_none()
            || (millis(1)..=IMMINENT).contains(&(record.due(job.schedule) - now));
        let just_asked =
            self.revalidations.get(key).is_some_and(|(at, _)| now - *at < REVALIDATE_GAP);
        if !(record.is_recent(now, stale_time) || is_coming || just_asked) {
            self.revalidations.insert(key.clone(), (now, true));
        }
    }

    /// The keys that are due, each with since when. Those that somebody can see come first.
    fn due(
        &self,
        cx: &mut Context,
        entries: &Entries,
        streams: &Streams,
    ) -> Vec<(CacheKey, Instant)> {
        let mut ready = Vec::new();
        for (place, (key, job)) in self.jobs.iter().enumerate() {
            let Some(entry) = entries.get(key).filter(|_| !self.in_flight.contains_key(key)) else {
                continue;
            };
            let is_asked = self.revalidations.get(key).is_some_and(|(_, pending)| *pending);
            let due =
                if is_asked { entry.record.earliest() } else { entry.record.due(job.schedule) };
            let cache_wait = entry.cache_wait.filter(|_| entry.record.last_fetch.is_none());
            if cx.reached(due.max(cache_wait.unwrap_or(Instant::LONG_AGO)).max(streams.delays(key)))
            {
                ready.push(((!job.schedule.visible, job.is_low_priority, due, place), key));
            }
        }
        ready.sort_unstable_by_key(|(turn, _)| *turn);
        ready.into_iter().map(|((.., due, _), key)| (key.clone(), due)).collect()
    }

    /// Starts what is due. Returns the keys that need no request, with their outcomes.
    pub(crate) fn start_due(
        &mut self,
        cx: &mut Context,
        entries: &Entries,
        registry: &Registry,
        sessions: &Sessions,
        streams: &Streams,
    ) -> Vec<(CacheKey, Result<Response, FetchError>)> {
        self.make_room(cx);
        let (ready, mut ended) = (self.due(cx, entries, streams), Vec::new());
        let mut connections = Connections::default();
        streams.hosts().for_each(|host| _ = connections.admit(host, Speed::Quick));
        for InFlight { host, speed, .. } in self.in_flight.values().filter(|_| !ready.is_empty()) {
            host.iter().for_each(|host| _ = connections.admit(host, *speed));
        }
        for (key, due) in ready {
            let (Job { runnable, schedule, .. }, record) =
                (&self.jobs[&key], &entries[&key].record);
            let Some((id, endpoint)) = registry.endpoint_for(&key) else { continue };
            let Access::Open(credentials) = sessions.access(id) else { continue };
            let host = (!runnable.query.is_local()).then(|| endpoint.host().into());
            let speed = match self.displaced.contains(&key) {
                true => Speed::Slow,
                false => Speed::of(record.last_fetch.as_ref().map_or(Duration::ZERO, |it| it.took)),
            };
            if host.as_ref().is_some_and(|host| !connections.admit(host, speed)) {
                continue;
            }
            let (now, EndpointState { clock_offset, purged_at }) = (cx.now(), self.endpoint(id));
            let previous = record.reply.as_ref().filter(|it| now - it.recency.at < MAX_CONTINUED);
            let is_forced = !record.invalidations.is_empty();
            let mut request = runnable.query.request(FetchContext {
                endpoint,
                server_time: cx.clock.wall() + clock_offset,
                interval: schedule.interval,
                previous: previous.map(|reply| reply.data.clone().into()),
                is_forced,
            });
            request.bypasses_caches |= is_forced;
            let (ticket, began) = (cx.ticket(), cx.stopwatch());
            match endpoint.check(&request) {
                _ if host.is_none() => ended.push((key.clone(), Ok(Response::ok(String::new())))),
                Err(error) => ended.push((key.clone(), Err(error.into()))),
                Ok(()) => {
                    cx.emit(Effect::Fetch(ticket, sessions.authorize(endpoint, request.clone())))
                }
            }
            cx.has_waited(
                began,
                endpoint.timeout.min(speed.patience().unwrap_or(Duration::FOREVER)),
            );
            if let Some((_, pending)) = self.revalidations.get_mut(&key) {
                *pending = false;
            }
            // A timer's lateness must not add up, and a long delay must not be caught up on.
            let is_on_time =
                now - due <= schedule.interval / 10 && schedule.interval < Duration::FOREVER;
            let request = InFlight {
                ticket,
                request,
                host,
                speed,
                credentials,
                purged_at,
                clock_offset,
                due_at: if is_on_time { due } else { now },
                began,
                sent_at: cx.clock.wall(),
                page_began: began,
                timeout: endpoint.timeout,
                earlier_pages: Vec::new(),
                has_more_pages: false,
                settles: record.invalidations.clone(),
            };
            self.in_flight.insert(key, request);
        }
        ended
    }

    /// Where too many requests have turned out slow, the youngest start again when there is room.
    fn make_room(&mut self, cx: &mut Context) {
        let mut has_changed = false;
        for request in self.in_flight.values_mut() {
            if request.speed.patience().is_some_and(|long| cx.has_waited(request.began, long)) {
                (request.speed, has_changed) = (Speed::Slow, true);
            }
        }
        let mut open: Vec<_> = self.in_flight.iter().filter(|_| has_changed).collect();
        open.sort_unstable_by_key(|(_, request)| request.ticket);
        let mut connections = Connections::default();
        open.retain(|(_, request)| {
            request.host.as_ref().is_some_and(|host| !connections.admit(host, request.speed))
        });
        let surplus: Vec<_> = open.into_iter().map(|(key, it)| (key.clone(), it.ticket)).collect();
        for (key, ticket) in surplus {
            cx.emit(Effect::Abort(ticket));
            self.repeat(&key);
            self.displaced.push(key);
        }
    }

    /// Aborts the requests that have taken too long, and returns their errors.
    pub(crate) fn time_out(&self, cx: &mut Context) -> Vec<(CacheKey, FetchError)> {
        let mut failed = Vec::new();
        for (key, request) in &self.in_flight {
            if cx.has_waited(request.page_began, request.timeout) {
                cx.emit(Effect::Abort(request.ticket));
                failed.push((key.clone(), FetchError::TimedOut(request.timeout)));
            }
        }
        failed
    }

    pub(crate) fn request_of(&self, ticket: Ticket) -> Option<(CacheKey, CredentialVersion)> {
        let (key, request) = self.in_flight.iter().find(|(_, request)| request.ticket == ticket)?;
        Some((key.clone(), request.credentials))
    }

    /// Learns the server's time from a reply, and returns whether the reply stands. It does not if
    /// it was asked for before a purge, or by a clock that it shows to be wrong.
    pub(crate) fn review(&mut self, cx: &Context, key: &CacheKey, response: &Response) -> bool {
        let (Some(request), Some(job)) = (self.in_flight.get(key), self.jobs.get(key)) else {
            return true;
        };
        let endpoint = self.endpoints.entry(key.endpoint()).or_default();
        let sent_at = cx.clock.wall() - (cx.now() - request.page_began.started);
        let exchange = (sent_at, cx.clock.wall());
        if let Some(offset) = response.clock_offset(exchange, endpoint.clock_offset) {
            endpoint.clock_offset = offset;
        }
        // Only once in a row, or two servers with two clocks would keep any reply from showing.
        let is_mistimed = job.runnable.query.depends_on_time()
            && endpoint.clock_offset != request.clock_offset
            && !self.retimed.contains(key);
        self.retimed.extend(is_mistimed.then(|| key.clone()));
        !(is_mistimed || (response.is_success() && request.purged_at < endpoint.purged_at))
    }

    /// Asks for the next page, if the outcome names one. If not, returns the query's outcome.
    pub(crate) fn turn_page(
        &mut self,
        cx: &mut Context,
        key: &CacheKey,
        outcome: Result<Response, FetchError>,
        registry: &Registry,
        sessions: &Sessions,
    ) -> Option<Result<Response, FetchError>> {
        let (request, job) = (self.in_flight.get_mut(key)?, self.jobs.get(key)?);
        let (id, endpoint) = registry.endpoint_for(key)?;
        let last = request.turn_page(job, endpoint, outcome);
        match sessions.access(id) {
            _ if last.is_some() => {}
            // All pages are one user's.
            Access::Open(credentials)
                if credentials.session_id == request.credentials.session_id =>
            {
                (request.ticket, request.page_began) = (cx.ticket(), cx.stopwatch());
                request.credentials = credentials;
                let next = sessions.authorize(endpoint, request.request.clone());
                cx.emit(Effect::Fetch(request.ticket, next));
            }
            _ => self.repeat(key),
        }
        last
    }

    /// Ends the key's request, and returns what it adds to the record before it.
    pub(crate) fn complete(
        &mut self,
        cx: &mut Context,
        key: &CacheKey,
        end: Completion,
    ) -> Option<Record> {
        let (request, job) = (self.in_flight.swap_remove(key)?, self.jobs.get(key)?);
        self.displaced.retain(|other| other != key);
        self.retimed.retain(|other| other != key);
        let EndpointState { clock_offset, purged_at } = self.endpoint(&key.endpoint());
        Some(InFlight { clock_offset, purged_at, ..request }.complete(cx, job, end))
    }
}

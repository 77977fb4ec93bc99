//! Makes each request when it is due, one at a time for each key.

use super::{
    Effect, Stamp, Ticket,
    clock::LONG_AGO,
    connections::{Connections, Speed},
    context::Context,
    demand::{Job, Jobs},
    entry::{Attempt, Entries, Mark, Origin, Record, Reply, Setback},
    sessions::{Access, Pass, Sessions},
};
use crate::{
    model::{Map, Millis, Source, sort_by},
    source::{Data, Expected, Failure, Key, Occasion, Poll, Response},
};

/// Older data is not continued by a tail.
const MAX_CONTINUED: Millis = 3_600_000;
/// Focus does not bring forward a poll that is this close anyway.
const IMMINENT: Millis = 200;
/// Tabs that reconnect within this time of each other share one request, even if it fails.
const ASK_AGAIN: Millis = 1_000;

/// A request that has not ended.
pub(super) struct Flight {
    ticket: Ticket,
    /// Unset for a query that needs no request.
    host: Option<String>,
    speed: Speed,
    pass: Pass,
    purged_at: Millis,
    /// The offset of the server's clock that its times were worked out with.
    clock_offset: Millis,
    anchor: Millis,
    started: Millis,
    timeout: Millis,
    /// How long the tab was stalled meanwhile, and so how long the reply may have lain unread.
    slept: Millis,
    /// The invalidations that came before it.
    settles: Vec<Mark>,
    expected: Expected,
}

/// What the replies of a source have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct SourceState {
    /// How far its clock is ahead of the wall clock.
    pub clock_offset: Millis,
    /// When it last began to deny access, by the wall clock. No data from before is kept.
    pub purged_at: Millis,
}

#[derive(Default)]
pub(super) struct Poller {
    /// Everyone's queries in a leader; in any other tab, those that it must fetch for itself.
    pub jobs: Jobs,
    flights: Map<Key, Flight>,
    /// When focus or a reconnect last asked for a key, and whether that still needs a request.
    asked: Map<Key, (Millis, bool)>,
    /// The keys whose latest request was given up to make room.
    displaced: Vec<Key>,
    /// The keys whose latest reply was discarded, since it was asked for by a wrong clock.
    retimed: Vec<Key>,
    /// By the id and address of each source.
    pub sources: Map<(String, String), SourceState>,
}

impl Poller {
    pub fn set_jobs(&mut self, cx: &mut Context, jobs: Jobs) {
        self.abort(cx, |key| !jobs.contains_key(key));
        self.asked.retain(|key, _| jobs.contains_key(key));
        self.displaced.retain(|key| jobs.contains_key(key));
        self.retimed.retain(|key| jobs.contains_key(key));
        self.jobs = jobs;
    }

    pub fn source(&self, origin: &(String, String)) -> SourceState {
        self.sources.get(origin).copied().unwrap_or_default()
    }

    pub fn source_mut(&mut self, origin: &(String, String)) -> &mut SourceState {
        self.sources.get_or_insert_with(origin.clone(), SourceState::default)
    }

    pub fn abort(&mut self, cx: &mut Context, is_unwanted: impl Fn(&Key) -> bool) {
        self.flights.retain(|key, flight| {
            if is_unwanted(key) {
                cx.emit(Effect::Abort(flight.ticket));
            }
            !is_unwanted(key)
        });
    }

    /// Forgets the key's request as if it had not been made, so that it is due again.
    pub fn repeat(&mut self, key: &Key) {
        if let (Some(flight), Some((at, pending))) =
            (self.flights.remove(key), self.asked.get_mut(key))
        {
            *pending |= flight.started - *at < ASK_AGAIN;
        }
    }

    /// Whether the key is waiting for the server, or for its turn at it.
    pub fn is_busy(&self, key: &Key, record: &Record, now: Millis) -> bool {
        self.flights.contains_key(key)
            || self.jobs.get(key).is_some_and(|job| record.due(job.pace) <= now)
    }

    /// Brings the next request forward if the data is older than `stale_time`.
    pub fn revalidate(&mut self, now: Millis, key: &Key, record: &Record, stale_time: Millis) {
        let Some(job) = self.jobs.get(key) else { return };
        let is_fresh = record.setback().is_none()
            && record.reply.as_ref().is_some_and(|reply| match reply.is_final {
                true => now <= record.fresh_until(0),
                false => now - reply.origin.at <= stale_time,
            });
        let is_coming = self.flights.contains_key(key)
            || (1..=IMMINENT).contains(&(record.due(job.pace) - now));
        let just_asked = self.asked.get(key).is_some_and(|(at, _)| now - at < ASK_AGAIN);
        if !(is_fresh || is_coming || just_asked) {
            self.asked.insert(key.clone(), (now, true));
        }
    }

    /// Starts what is due, visible queries first. Returns the keys that need no request, which
    /// the caller answers on the spot.
    pub fn start_due(
        &mut self,
        cx: &mut Context,
        entries: &Entries,
        sources: &[Source],
        sessions: &Sessions,
    ) -> Vec<Key> {
        self.make_room(cx);
        let mut ready: Vec<(Millis, &Key, &Job, &Record)> = Vec::new();
        for (key, job) in self.jobs.iter().filter(|(key, _)| !self.flights.contains_key(key)) {
            let Some(entry) = entries.get(key) else { continue };
            let is_asked = self.asked.get(key).is_some_and(|(_, pending)| *pending);
            let due = if is_asked { entry.record.earliest() } else { entry.record.due(job.pace) };
            let cache_wait = entry.cache_wait.filter(|_| entry.record.attempt.is_none());
            if cx.reached(due.max(cache_wait.unwrap_or(LONG_AGO))) {
                ready.push((due, key, job, &entry.record));
            }
        }
        let turn = |due: Millis, job: &Job| (!job.pace.visible, job.want.off_screen, due);
        sort_by(&mut ready, |a, b| turn(a.0, a.2).cmp(&turn(b.0, b.2)));
        let (mut local, mut started, mut connections) =
            (Vec::new(), Vec::new(), Connections::default());
        for Flight { host, speed, .. } in self.flights.values().filter(|_| !ready.is_empty()) {
            host.iter().for_each(|host| _ = connections.admit(host, *speed));
        }
        for (due, key, Job { want, pace }, record) in ready {
            let Some(source) = want.query.source(sources) else { continue };
            let Access::Open(pass) = sessions.access(want.query.origin()) else { continue };
            let host = (!want.query.is_local(source)).then(|| source.host());
            let speed = match self.displaced.contains(key) {
                true => Speed::Slow,
                false => Speed::of(record.attempt.as_ref().map_or(0, |last| last.took)),
            };
            if host.is_some_and(|host| !connections.admit(host, speed)) {
                continue;
            }
            let SourceState { clock_offset, purged_at } = self.source(want.query.origin());
            let held =
                record.reply.as_ref().filter(|held| cx.now() - held.origin.at < MAX_CONTINUED);
            let occasion = Occasion {
                wall: cx.clock.wall() + clock_offset,
                interval: pace.interval,
                held: held.map(|reply| &*reply.data),
                is_forced: !record.marks.is_empty(),
            };
            let (mut request, expected) = want.query.prepare(source, &occasion);
            request.bypasses_caches = occasion.is_forced;
            let flight = Flight {
                ticket: cx.ticket(),
                host: host.map(Into::into),
                speed,
                pass,
                purged_at,
                clock_offset,
                // A timer's lateness must not add up, and a long delay must not be caught up on.
                anchor: if cx.now() - due <= pace.interval / 10 { due } else { cx.now() },
                started: cx.now(),
                timeout: source.timeout,
                slept: 0,
                settles: record.marks.clone(),
                expected,
            };
            match host {
                None => local.push(key.clone()),
                _ => cx.emit(Effect::Fetch(flight.ticket, sessions.authorize(source, request))),
            }
            cx.reached(
                flight.started + flight.timeout.min(speed.patience().unwrap_or(Millis::MAX)),
            );
            if let Some((_, pending)) = self.asked.get_mut(key) {
                *pending = false;
            }
            started.push((key.clone(), flight));
        }
        started.into_iter().for_each(|(key, flight)| self.flights.insert(key, flight));
        local
    }

    /// Where too many requests have turned out slow, the youngest start again when there is room.
    fn make_room(&mut self, cx: &mut Context) {
        let mut has_changed = false;
        for flight in self.flights.values_mut() {
            if flight.speed.patience().is_some_and(|long| cx.reached(flight.started + long)) {
                (flight.speed, has_changed) = (Speed::Slow, true);
            }
        }
        let mut open: Vec<_> = self.flights.iter().filter(|_| has_changed).collect();
        sort_by(&mut open, |(_, a), (_, b)| (a.started, a.ticket).cmp(&(b.started, b.ticket)));
        let mut connections = Connections::default();
        open.retain(|(_, flight)| {
            flight.host.as_ref().is_some_and(|host| !connections.admit(host, flight.speed))
        });
        let surplus: Vec<_> =
            open.into_iter().map(|(key, flight)| (key.clone(), flight.ticket)).collect();
        for (key, ticket) in surplus {
            cx.emit(Effect::Abort(ticket));
            self.repeat(&key);
            self.displaced.push(key);
        }
    }

    /// Aborts the requests that have taken too long, and returns their failures.
    pub fn time_out(&self, cx: &mut Context) -> Vec<(Key, Failure)> {
        let mut failed = Vec::new();
        for (key, flight) in self.flights.iter() {
            if cx.reached(flight.started + flight.timeout) {
                cx.emit(Effect::Abort(flight.ticket));
                failed.push((key.clone(), Failure::TimedOut(flight.timeout)));
            }
        }
        failed
    }

    /// Time that this tab slept through is not the server's.
    pub fn forgive(&mut self, overslept: Millis) {
        for flight in self.flights.values_mut() {
            flight.started += overslept;
            flight.slept += overslept;
        }
    }

    pub fn flight_of(&self, ticket: Ticket) -> Option<(Key, Pass)> {
        let (key, flight) = self.flights.iter().find(|(_, flight)| flight.ticket == ticket)?;
        Some((key.clone(), flight.pass))
    }

    /// Learns the server's time from a reply, and returns whether the reply stands. It does not if
    /// it was asked for before a purge, or by a clock that it shows to be wrong.
    pub fn review(&mut self, cx: &Context, key: &Key, response: &Response) -> bool {
        let (Some(flight), Some(job)) = (self.flights.get(key), self.jobs.get(key)) else {
            return true;
        };
        let (query, wall) = (&job.want.query, cx.clock.wall());
        let source = self.sources.get_or_insert_with(query.origin().clone(), SourceState::default);
        let sent = wall - (cx.now() - flight.started + flight.slept);
        if let Some(offset) = response.clock_offset((sent, wall), source.clock_offset) {
            source.clock_offset = offset;
        }
        // Only once in a row, or two servers with two clocks would keep any reply from showing.
        let is_mistimed = query.depends_on_time()
            && source.clock_offset != flight.clock_offset
            && !self.retimed.contains(key);
        self.retimed.extend(is_mistimed.then(|| key.clone()));
        !(is_mistimed || (response.is_success() && flight.purged_at < source.purged_at))
    }

    /// Ends the key's request, and returns what it adds to `before`.
    pub fn land(
        &mut self,
        cx: &mut Context,
        key: &Key,
        outcome: Result<Response, Failure>,
        before: &Record,
        stamp: Option<Stamp>,
    ) -> Option<Record> {
        let flight = self.flights.remove(key)?;
        let Job { want, pace } = self.jobs.get(key)?;
        self.displaced.retain(|other| other != key);
        self.retimed.retain(|other| other != key);
        let (now, source) = (cx.now(), self.source(want.query.origin()));
        let response = outcome.as_ref().ok();
        let pause = response.and_then(|response| response.pause(cx.clock.wall()));
        let cache_age = response.map_or(0, Response::cache_age);
        let clock_offset = response.and_then(Response::dated).map(|_| source.clock_offset);
        let (came, wall) = (now - flight.slept, cx.clock.wall() - flight.slept);
        let poll =
            Poll { wall, interval: pace.interval.max(now - flight.started), track: &want.track };
        let Expected { shape, is_final } = flight.expected;
        let decoded = outcome.and_then(|response| Data::decode(response, shape, &poll));
        // Later than what it follows, even within one millisecond.
        let at = before.attempt.as_ref().map_or(came, |last| came.max(last.origin.at + 1));
        let origin = Origin { stamp, at };
        let setback = decoded.as_ref().err().map(|failure| Setback {
            failure: failure.clone(),
            in_a_row: before.setback().map_or(1, |last| last.in_a_row.saturating_add(1)),
            stretch: cx.rng.u8(80..=120),
            not_before: now + pause.unwrap_or(0),
        });
        Some(Record {
            attempt: Some(Attempt {
                origin,
                anchor: flight.anchor,
                setback,
                era: flight.pass.era,
                purged_at: source.purged_at,
                took: now - flight.started,
            }),
            reply: decoded.ok().map(|data| Reply {
                origin,
                fetched_at: wall - cache_age,
                cache_age,
                clock_offset,
                is_final: is_final && !data.is_partial(),
                data: data.into(),
            }),
            marks: before
                .marks
                .iter()
                .copied()
                .filter(|mark| !flight.settles.contains(mark))
                .collect(),
            settled: flight.settles,
        })
    }
}

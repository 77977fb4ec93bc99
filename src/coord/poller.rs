//! Makes each request when it is due, one at a time for each key.

use super::{
    Effect, Stamp, Ticket,
    clock::LONG_AGO,
    context::Context,
    demand::{Job, Jobs},
    entry::{Attempt, Entries, Mark, Origin, Record, Reply, Setback},
    sessions::{Access, Pass, Sessions},
};
use crate::{
    model::{Map, Millis, Source, SourceKind, sort_by},
    source::{Data, Expected, Failure, Key, Occasion, Poll, Response},
};

/// A browser allows as many connections to a host; more would spend their timeout in its queue.
const MAX_FLIGHTS_PER_SOURCE: usize = 6;
/// Focus does not bring forward a poll that is this close anyway.
const IMMINENT: Millis = 200;
/// Tabs that reconnect within this time of each other share one request, even if it fails.
const ASK_AGAIN: Millis = 1_000;

/// A request that has not ended.
pub(super) struct Flight {
    ticket: Ticket,
    source: String,
    pass: Pass,
    anchor: Millis,
    started: Millis,
    timeout: Millis,
    /// How long the tab was stalled meanwhile, and so how long the reply may have lain unread.
    slept: Millis,
    /// The invalidations that came before it.
    settles: Vec<Mark>,
    expected: Expected,
}

#[derive(Default)]
pub(super) struct Poller {
    /// Everyone's queries in a leader; in any other tab, those that it must fetch for itself.
    pub jobs: Jobs,
    flights: Map<Key, Flight>,
    /// When focus or a reconnect last asked for a key, and whether that still needs a request.
    asked: Map<Key, (Millis, bool)>,
}

impl Poller {
    pub fn set_jobs(&mut self, cx: &mut Context, jobs: Jobs) {
        self.abort(cx, |key| !jobs.contains_key(key));
        self.asked.retain(|key, _| jobs.contains_key(key));
        self.jobs = jobs;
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
            && record
                .reply
                .as_ref()
                .is_some_and(|reply| reply.is_final || now - reply.origin.at <= stale_time);
        let is_coming = self.flights.contains_key(key)
            || (1..=IMMINENT).contains(&(record.due(job.pace) - now));
        let just_asked = self.asked.get(key).is_some_and(|(at, _)| now - at < ASK_AGAIN);
        if !(is_fresh || is_coming || just_asked) {
            self.asked.insert(key.clone(), (now, true));
        }
    }

    /// Starts what is due, visible queries first. Returns the keys that ask for the tab count,
    /// which the caller answers on the spot.
    pub fn start_due(
        &mut self,
        cx: &mut Context,
        entries: &Entries,
        sources: &[Source],
        sessions: &Sessions,
    ) -> Vec<Key> {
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
        let mut local = Vec::new();
        for (due, key, Job { want, pace }, record) in ready {
            let Some(source) = want.query.source(sources) else { continue };
            let Access::Open(pass) = sessions.access(want.query.origin()) else { continue };
            if self.flights.values().filter(|flight| flight.source == source.id).count()
                >= MAX_FLIGHTS_PER_SOURCE
            {
                continue;
            }
            let occasion = Occasion {
                wall: cx.clock.wall(),
                interval: pace.interval,
                held: record.reply.as_ref().map(|reply| &*reply.data),
                is_forced: !record.marks.is_empty(),
            };
            let (request, expected) = want.query.prepare(source, &occasion);
            let flight = Flight {
                ticket: cx.ticket(),
                source: source.id.clone(),
                pass,
                // A timer's lateness must not add up, and a long delay must not be caught up on.
                anchor: if cx.now() - due <= pace.interval / 10 { due } else { cx.now() },
                started: cx.now(),
                timeout: source.timeout,
                slept: 0,
                settles: record.marks.clone(),
                expected,
            };
            match source.kind {
                SourceKind::Tabs => local.push(key.clone()),
                _ => cx.emit(Effect::Fetch(flight.ticket, sessions.authorize(source, request))),
            }
            cx.reached(flight.started + flight.timeout);
            if let Some((_, pending)) = self.asked.get_mut(key) {
                *pending = false;
            }
            self.flights.insert(key.clone(), flight);
        }
        local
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
        let now = cx.now();
        let pause = outcome.as_ref().ok().and_then(|response| response.pause(cx.clock.wall()));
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
            attempt: Some(Attempt { origin, anchor: flight.anchor, setback, era: flight.pass.era }),
            reply: decoded.ok().map(|data| Reply {
                origin,
                fetched_at: wall,
                took: (came - flight.started + flight.slept).max(0),
                is_final,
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

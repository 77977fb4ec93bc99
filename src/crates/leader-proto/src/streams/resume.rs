//! Tells, after a reconnect, which events are repeats and whether any were skipped.
//!
//! No server says whether it has honoured a cursor. Some start from the present, some send all that
//! they keep, and some have begun to count anew. Only the ids that follow can show it.

use crate::{
    context::Context,
    stream::{Entry, Gap, Seen},
    time::{Duration, Instant, millis},
};

/// How long an event in doubt waits for a known one to follow, which would show it to be old.
const HOLD: Duration = millis(500);
/// A replay follows the connect at once. A known event after a longer pause may be a new one from a
/// server that has begun to count anew.
const REPLAY_PAUSE: Duration = millis(1_000);
const MAX_HELD_BYTES: usize = 2 << 20;

/// Filters the first events of a connection, until one is surely new.
pub(super) struct Resumption {
    seen: Seen,
    /// The time without a connection, unless that has been marked as a gap already.
    outage: Option<Gap>,
    held: Vec<Entry>,
    held_bytes: usize,
    held_until: Option<Instant>,
    replayed_at: Instant,
    pub is_over: bool,
}

impl Resumption {
    pub(super) fn new(now: Instant, seen: Seen, outage: Option<Gap>) -> Self {
        let is_over = seen.cursor.is_none();
        Self {
            seen,
            outage,
            held: Vec::new(),
            held_bytes: 0,
            held_until: None,
            replayed_at: now,
            is_over,
        }
    }

    /// Returns what is now known to be new.
    pub(super) fn take(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        let Some(id) = entry.id().filter(|_| !self.is_over) else {
            return match self.held.is_empty() {
                true => vec![entry],
                false => self.hold(now, entry),
            };
        };
        let is_cursor = self.seen.cursor.as_deref() == Some(id);
        if self.seen.contains(&entry) || (is_cursor && matches!(entry, Entry::Cursor(_))) {
            return self.take_known(now, entry);
        }
        let is_ahead = self.held.is_empty() && self.seen.step_to(id).is_some_and(|step| step > 0);
        let mut released = self.hold(now, entry);
        if is_ahead {
            released.extend(self.release());
        }
        released
    }

    fn take_known(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        let is_late = now - std::mem::replace(&mut self.replayed_at, now) > REPLAY_PAUSE;
        let doubt = match &entry {
            Entry::Event(event) if is_late => {
                Some(Gap { from: event.received_at, to: event.received_at })
            }
            _ => None,
        };
        let is_new = doubt.is_some() && self.seen.is_like_last(&entry);
        self.is_over = is_new || self.seen.ends_with(&entry);
        (self.held_until, self.held_bytes) = (None, 0);
        let without_ids = self.held.drain(..).filter(|entry| entry.id().is_none());
        without_ids.chain(doubt.map(Entry::Gap)).chain(is_new.then_some(entry)).collect()
    }

    fn hold(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        self.held_until.get_or_insert(now + HOLD);
        self.held_bytes += entry.size();
        self.held.push(entry);
        if self.held_bytes > MAX_HELD_BYTES { self.release() } else { Vec::new() }
    }

    pub(super) fn release_if_due(&mut self, cx: &mut Context) -> Vec<Entry> {
        if self.held_until.is_some_and(|until| cx.reached(until)) {
            self.release()
        } else {
            Vec::new()
        }
    }

    /// Takes what it holds for new, with a gap before it unless its first id may follow the cursor.
    pub(super) fn release(&mut self) -> Vec<Entry> {
        let Some(first) = self.held.first().and_then(Entry::id) else { return Vec::new() };
        let is_broken = |step| step < 1 || (step > 1 && !self.seen.skips_numbers);
        let gap = self.outage.filter(|_| self.seen.step_to(first).is_some_and(is_broken));
        (self.is_over, self.held_until) = (true, None);
        gap.map(Entry::Gap).into_iter().chain(self.held.drain(..)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{stream::StreamEvent, time::WallTime};

    /// `7` is an event with that id, `7'` another with the same id, and `-` one with none.
    fn events(text: &str) -> impl Iterator<Item = Entry> {
        text.split_whitespace().map(|word| {
            let id = Some(word.trim_end_matches('\'').to_owned()).filter(|id| id != "-");
            let received_at = WallTime::UNIX_EPOCH;
            Entry::Event(StreamEvent { name: "message".into(), data: word.into(), id, received_at })
        })
    }

    fn resumed(before: &str, after: &str) -> String {
        let mut seen = Seen::default();
        events(before).for_each(|entry| seen.note(&entry));
        let outage = Gap { from: WallTime::UNIX_EPOCH, to: WallTime::UNIX_EPOCH };
        let mut resumption = Resumption::new(Instant::START, seen, Some(outage));
        let mut taken =
            Vec::from_iter(events(after).flat_map(|it| resumption.take(Instant::START, it)));
        taken.extend(resumption.release());
        let word = |entry| if let Entry::Event(event) = entry { event.data } else { "gap".into() };
        Vec::from_iter(taken.into_iter().map(word)).join(" ")
    }

    #[test]
    fn a_known_event_that_comes_late_is_a_gap_and_is_taken_if_all_events_are_alike() {
        let blank = |entry| match entry {
            Entry::Event(event) => Entry::Event(StreamEvent { data: "{}".into(), ..event }),
            other => other,
        };
        for (edit, taken) in [(blank as fn(Entry) -> Entry, 2), (|entry| entry, 1)] {
            let mut seen = Seen::default();
            events("1 2 3").map(edit).for_each(|entry| seen.note(&entry));
            let mut resumption = Resumption::new(Instant::START, seen, None);
            let entries =
                resumption.take(Instant::from_millis(5_000), edit(events("1").next().unwrap()));
            assert!(matches!(entries[0], Entry::Gap(_)) && entries.len() == taken);
        }
    }

    #[test]
    fn repeats_are_dropped_and_a_break_is_a_gap() {
        for (server, before, after, taken) in [
            ("resumes", "1 2 3", "4 5", "4 5"),
            ("greets first", "1 2 3", "- 4 -", "- 4 -"),
            ("repeats the last", "1 2 3", "3 4", "4"),
            ("sends all that it keeps", "3 4", "1 2 3 4 5", "5"),
            ("does so with ids that are words", "c d", "a b c d e", "e"),
            ("resumes with ids that are words", "a b", "c d", "c d"),
            ("starts from the present", "1 2 3", "7 8", "gap 7 8"),
            ("skips numbers anyway", "10 20", "35", "35"),
            ("has restarted", "1 2 3", "1' 2' 3' 4'", "gap 1' 2' 3' 4'"),
            ("gives two events one id", "1 2 2'", "2 2' 3", "3"),
        ] {
            assert_eq!(resumed(before, after), taken, "a server that {server}");
        }
    }
}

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

/// Filters the first events of a connection, until they are surely new and live.
pub(super) struct Resumption {
    seen: Seen,
    /// The time without a connection, unless that has been marked as a gap already.
    outage: Option<Gap>,
    held: Vec<Entry>,
    held_bytes: usize,
    held_until: Option<Instant>,
    replayed_at: Instant,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// No id has come.
    Opening,
    /// Known events are coming, and not yet the last.
    Replaying,
    /// What comes is new. A server that keeps only so many may still skip to the present.
    CatchingUp,
    Over,
}

impl Resumption {
    pub(super) fn new(now: Instant, seen: Seen, outage: Option<Gap>) -> Self {
        let stage = if seen.cursor.is_none() { Stage::Over } else { Stage::Opening };
        Self {
            seen,
            outage,
            held: Vec::new(),
            held_bytes: 0,
            held_until: None,
            replayed_at: now,
            stage,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// Returns what is now known to be new.
    pub(super) fn take(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        let is_prompt = now - self.replayed_at <= REPLAY_PAUSE;
        let may_be_old = self.stage == Stage::Replaying || self.holds_id();
        match entry.id() {
            _ if self.is_over() => vec![entry],
            None if may_be_old => self.hold(now, entry),
            None => {
                let mut new = self.hold(now, entry);
                match self.seen.rest_of_trailing(&self.held).filter(|_| is_prompt) {
                    Some(0) => _ = self.release(),
                    Some(_) => return new,
                    None => new.extend(self.release()),
                }
                self.seen.forget_trailing();
                new
            }
            Some(_) => {
                let mut new = if may_be_old { Vec::new() } else { self.release() };
                new.extend(self.take_with_id(now, entry, is_prompt));
                new
            }
        }
    }

    fn holds_id(&self) -> bool {
        self.held.iter().any(|held| held.id().is_some())
    }

    fn take_with_id(&mut self, now: Instant, entry: Entry, is_prompt: bool) -> Vec<Entry> {
        if self.stage == Stage::CatchingUp {
            self.stage = if is_prompt { Stage::CatchingUp } else { Stage::Over };
            return self.with_gap_before_jump(entry);
        }
        let id = entry.id().unwrap_or_default();
        let is_cursor = self.seen.cursor.as_deref() == Some(id);
        if self.seen.contains(&entry) || (is_cursor && matches!(entry, Entry::Cursor(_))) {
            return self.take_known(now, entry);
        }
        let is_ahead = !self.holds_id() && self.seen.step_to(id).is_some_and(|step| step > 0);
        let mut released = self.hold(now, entry);
        if is_ahead {
            released.extend(self.release());
        }
        released
    }

    /// What it holds came before a known event, and so is old as well, unless it has no id and is unknown.
    fn take_known(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        let is_late = now - std::mem::replace(&mut self.replayed_at, now) > REPLAY_PAUSE;
        let doubt = match &entry {
            Entry::Event(event) if is_late => {
                Some(Gap { from: event.received_at, to: event.received_at })
            }
            _ => None,
        };
        let is_new = doubt.is_some() && self.seen.is_like_last(&entry);
        self.stage = match self.seen.ends_with(&entry) {
            _ if is_new => Stage::Over,
            true => Stage::CatchingUp,
            false => Stage::Replaying,
        };
        (self.held_until, self.held_bytes) = (None, 0);
        let others = self.held.drain(..).filter(|it| it.id().is_none() && !self.seen.contains(it));
        others.chain(doubt.map(Entry::Gap)).chain(is_new.then_some(entry)).collect()
    }

    fn hold(&mut self, now: Instant, entry: Entry) -> Vec<Entry> {
        self.held_until.get_or_insert(now + HOLD);
        self.held_bytes += entry.size();
        self.held.push(entry);
        if self.held_bytes > MAX_HELD_BYTES { self.release() } else { Vec::new() }
    }

    pub(super) fn release_if_due(&mut self, cx: &mut Context) -> Vec<Entry> {
        if self.held_until.is_some_and(|until| cx.reached(until)) {
            return self.release();
        }
        // A replay goes on to the cursor. One that stops short may have been a restarted server's news.
        let is_cut_short = |_: &mut Gap| {
            self.stage == Stage::Replaying && cx.reached(self.replayed_at + REPLAY_PAUSE)
        };
        Vec::from_iter(self.outage.take_if(is_cut_short).map(Entry::Gap))
    }

    /// Takes what it holds for new, with a gap before it unless its first id may follow the cursor.
    pub(super) fn release(&mut self) -> Vec<Entry> {
        let held = std::mem::take(&mut self.held);
        (self.held_until, self.held_bytes) = (None, 0);
        let Some((first, id)) = held.iter().find_map(|it| Some((it, it.id()?))) else {
            return held;
        };
        let is_restart = self.seen.step_to(id).map_or(self.seen.has_id_of(first), |step| step < 1);
        let gap = self.outage.take_if(|_| is_restart).map(Entry::Gap);
        self.stage = Stage::CatchingUp;
        gap.into_iter()
            .chain(held.into_iter().flat_map(|it| self.with_gap_before_jump(it)))
            .collect()
    }

    fn with_gap_before_jump(&mut self, entry: Entry) -> Vec<Entry> {
        let Some(id) = entry.id() else { return vec![entry] };
        let jumps = self.seen.step_to(id).is_some_and(|step| step > 1) && !self.seen.skips_numbers;
        self.seen.note(&entry);
        self.outage.take_if(|_| jumps).map(Entry::Gap).into_iter().chain([entry]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{stream::StreamEvent, time::WallTime};

    /// `7` is an event with that id, `7'` another with the same id, and `-` or `-'` one with none.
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
            ("repeats the last, and starts from the present", "1 2 3", "3 20", "gap 20"),
            ("sends only so many", "1 2", "3 4 20 21", "3 4 gap 20 21"),
            ("sends all again, some without an id", "1 - 2", "1 - 2 3", "3"),
            ("gives only some events an id", "1 -", "- -' 2 -", "-' 2 -"),
            ("has restarted, with ids that are words", "a b", "a' b' c'", "gap a' b' c'"),
            ("greets with a status that it has had before", "1 - -'", "- 2", "- 2"),
            ("does so, and says no more", "1 - -'", "-", "-"),
            ("has news amid what it sends again", "- 1 2", "1 -' 2", "-'"),
        ] {
            assert_eq!(resumed(before, after), taken, "a server that {server}");
        }
    }
}

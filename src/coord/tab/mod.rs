//! The state machine itself: it routes each input to the parts, then lets each do what is due.

mod follow;
mod lead;
mod queries;
mod view;

pub use view::{Leadership, Presence, QueryState, QuerySummary, Snapshot, TabSummary};

use super::{
    Departure, Effect, Envelope, Input, Lifecycle, Message, Now, Setup, Ticket,
    context::Context,
    demand::{self, Jobs},
    election::Election,
    persister::Persister,
    presence::{Heart, Roster},
    release::Releases,
    store::{Fault, Outcome, Slot, Transaction},
};
use crate::model::Millis;
use follow::Following;
use lead::Leading;
use queries::Queries;

/// Tabs bid for a vacant lease this far apart. Storage settles ties, so it only saves work.
const BID_STAGGER: Millis = 25;

pub struct Tab {
    cx: Context,
    heart: Heart,
    roster: Roster,
    releases: Releases,
    election: Election,
    queries: Queries,
    persister: Persister,
    /// Set exactly while the election gives this tab an office.
    leading: Option<Leading>,
    following: Following,
    online: bool,
}

impl Tab {
    pub fn new(setup: Setup, now: Now) -> Self {
        let mut cx = Context::new(&setup, now);
        let mut tab = Self {
            heart: Heart::new(&mut cx, &setup),
            roster: Roster::new(setup.timings),
            releases: Releases::new(setup.release),
            election: Election::new(setup.capabilities),
            queries: Queries::new(setup.sources),
            persister: Persister::default(),
            leading: None,
            following: Following::new(cx.now()),
            online: true,
            cx,
        };
        tab.join();
        tab.handle(now, Input::Timer);
        tab
    }

    pub fn handle(&mut self, now: Now, input: Input) {
        let overslept = self.cx.clock.advance(now, self.cx.deadline);
        self.cx.deadline = Millis::MAX;
        // A frozen tab can still be handed messages. An answer would pass for progress.
        if !self.is_running()
            && !matches!(input, Input::Lifecycle(_) | Input::Online(_) | Input::Want(_))
        {
            return;
        }
        if let Some(overslept) = overslept {
            self.recover_from_stall(overslept);
        }
        self.apply(input);
        if self.is_running() {
            self.advance();
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.cx.effects.pop_front()
    }

    /// How long after the last input the next [`Input::Timer`] is due. An early one does no harm.
    pub fn sleep_for(&self) -> Option<Millis> {
        (self.cx.deadline < Millis::MAX).then(|| self.cx.deadline - self.cx.now())
    }

    fn is_running(&self) -> bool {
        self.heart.lifecycle().is_running()
    }

    fn is_visible(&self) -> bool {
        self.heart.lifecycle().is_visible()
    }

    fn apply(&mut self, input: Input) {
        match input {
            Input::Timer => self.answer_nudges(),
            Input::Lifecycle(lifecycle) => self.set_lifecycle(lifecycle),
            Input::Online(online) => {
                if !std::mem::replace(&mut self.online, online) && online {
                    self.revalidate();
                }
            }
            Input::Want(wants) => {
                self.queries.wants = demand::by_key(wants);
                self.demand_changed();
            }
            Input::Invalidate(prefixes) => {
                let mark = self.cx.rng.u32(..);
                self.cx.broadcast(Message::Invalidate(mark, prefixes.clone()));
                self.invalidate(mark, prefixes);
            }
            Input::Deployed(release) => self.hear_release(&release),
            Input::StepDown => self.election.step_down(&mut self.cx, Departure::SteppedDown),
            Input::Message(envelope) => self.receive(envelope),
            Input::UnreadableMessage => self.cx.journal.counters.bad_messages += 1,
            Input::UnsentMessage => self.cx.journal.counters.unsent_messages += 1,
            Input::Lock(ticket, event) => self.election.lock_event(&mut self.cx, ticket, event),
            Input::Stored(ticket, answer) => self.stored(ticket, answer),
            Input::Fetched(ticket, outcome) => {
                if let Some(key) = self.queries.poller.key_of(ticket) {
                    self.finish(&key, outcome);
                }
            }
        }
    }

    fn advance(&mut self) {
        self.roster.advance(&mut self.cx);
        let (me, lifecycle, roster) = (self.cx.me, self.heart.lifecycle(), &self.roster);
        let leader = self.election.leader;
        let turn =
            || roster.rank(me, lifecycle, |tab, _| Some(tab) != leader) as Millis * BID_STAGGER;
        self.election.advance(&mut self.cx, turn);
        self.match_role();
        if self.leading.is_some() {
            self.lead()
        } else {
            self.follow()
        }
        self.heart.advance(&mut self.cx);
        self.persister.watch_for_block(&mut self.cx);
        self.queries.forget_unused(&mut self.cx, self.following.plan());
        if self.is_visible() {
            self.queries.wake_when_stale(&mut self.cx);
        }
    }

    fn join(&mut self) {
        self.election.join(&mut self.cx);
        self.cx.store(Transaction::Read(vec![Slot::Presence]));
    }

    fn set_lifecycle(&mut self, lifecycle: Lifecycle) {
        let before = self.heart.lifecycle();
        // A page that is put in the back/forward cache freezes after it has said goodbye.
        if lifecycle == before || (before == Lifecycle::Closing && !lifecycle.is_running()) {
            return;
        }
        self.cx.log(format!("this tab is {}", lifecycle.word()));
        if before.is_running() && !lifecycle.is_running() {
            let departure =
                if lifecycle == Lifecycle::Frozen { Departure::Frozen } else { Departure::Closed };
            self.election.leave(&mut self.cx, departure);
            self.match_role();
            self.queries.poller.set_jobs(&mut self.cx, Jobs::default());
            self.cx.awaited.clear();
        }
        self.heart.set_lifecycle(&mut self.cx, lifecycle);
        if !before.is_running() && lifecycle.is_running() {
            // What it remembers of other tabs is from before its sleep.
            self.roster.forget_all();
            self.following = Following::new(self.cx.now());
            self.join();
        }
        if lifecycle.is_visible() != before.is_visible() {
            self.demand_changed();
        }
        if lifecycle == Lifecycle::Active || (lifecycle.is_visible() && !before.is_visible()) {
            self.revalidate();
        }
    }

    fn recover_from_stall(&mut self, overslept: Millis) {
        self.roster.forgive(&self.cx, overslept);
        self.queries.poller.forgive(overslept);
        self.election.overslept(&mut self.cx);
        self.following.forgive(self.cx.now());
        self.cx.awaited.iter_mut().for_each(|(_, since)| *since += overslept);
    }

    fn demand_changed(&mut self) {
        match &mut self.leading {
            Some(leading) => leading.replan(),
            None => self.following.announce_demand(),
        }
    }

    fn revalidate(&mut self) {
        self.queries.revalidate_own();
        if self.leading.is_none() {
            self.following.ask_to_revalidate();
        }
    }

    fn receive(&mut self, envelope: Envelope) {
        let Envelope { protocol, from, sent, message } = envelope;
        if from == self.cx.me || (message.is_versioned() && protocol != self.cx.protocol) {
            return;
        }
        let shift = sent.map_or(0, |sent| self.cx.clock.shift_for_message(sent));
        match message {
            Message::Beat(beat) => {
                self.cx.journal.counters.beats_received += 1;
                if self.roster.hear(&mut self.cx, from, protocol, beat) {
                    self.greet();
                }
            }
            Message::Status(status) => self.hear_status(from, protocol, *status),
            Message::Holding(epoch) => self.hear_holding(from, epoch),
            Message::Resign(epoch, departure) => {
                self.cx.journal.reign_ended(from, epoch, departure);
                self.election.hear_resignation(&mut self.cx, from, epoch);
            }
            Message::Nudge(epoch) => {
                self.election.hear_epoch(&mut self.cx, epoch);
                self.hear_nudge();
            }
            Message::Invalidate(mark, prefixes) => self.invalidate(mark, prefixes),
            Message::Demand(demand) => self.hear_demand(from, *demand),
            Message::Result(share) => self.hear_result(from, *share, shift),
            Message::Fill(fill) => self.hear_fill(from, *fill, shift),
        }
    }

    fn stored(&mut self, ticket: Ticket, answer: Result<Outcome, Fault>) {
        let Some(place) = self.cx.awaited.iter().position(|(awaited, _)| *awaited == ticket) else {
            return;
        };
        self.cx.awaited.remove(place);
        self.persister.answered(&mut self.cx, ticket, &answer);
        self.election.stored(&mut self.cx, ticket, &answer);
        let Ok(Outcome::Read(found)) = answer else { return };
        for (slot, text) in found {
            match (slot, text) {
                (Slot::Cache(key), text) => {
                    let record = text.and_then(|text| Persister::record_from(&self.cx, &text));
                    if self.queries.restore(&key, record) {
                        self.share_restored(key);
                    }
                }
                (Slot::Presence, Some(text)) if self.following.is_joining() => {
                    Persister::recall_presence(&mut self.cx, &mut self.roster, &text);
                }
                _ => {}
            }
        }
    }
}

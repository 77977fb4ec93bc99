//! The state machine itself: it routes each input to the parts, then lets each do what is due.

mod accounts;
mod actions;
mod denial;
mod follow;
mod lead;
mod queries;
mod view;
mod work_view;

pub use view::{Leadership, Presence, QueryState, QuerySummary, Snapshot, TabSummary};
pub use work_view::{Denial, Hindrance, Listed, OutboxState, SignIn};

use super::{
    Departure, Effect, Envelope, Input, Lifecycle, Message, Mode, Now, Setup, Ticket, Want,
    context::Context,
    demand::{self, Jobs},
    election::Election,
    mirror::Document,
    notices::{Notices, ledger},
    outbox::{Courier, Outbox},
    persister::Persister,
    presence::{Heart, Roster},
    records::Records,
    release::Releases,
    sessions::Sessions,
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
    sessions: Sessions,
    outbox: Outbox,
    courier: Courier,
    notices: Notices,
    records: Records,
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
            sessions: Sessions::new(&setup.sources),
            outbox: Outbox::default(),
            courier: Courier::default(),
            notices: Notices::default(),
            records: Records::default(),
            queries: Queries::new(setup.sources),
            persister: Persister::default(),
            leading: None,
            following: Following::new(cx.now()),
            online: true,
            cx,
        };
        tab.want(Vec::new());
        tab.join();
        tab.handle(now, Input::Timer);
        tab
    }

    pub fn handle(&mut self, now: Now, input: Input) {
        let overslept = self.cx.clock.advance(now, self.cx.deadline);
        self.cx.deadline = Millis::MAX;
        // A frozen tab can still be handed messages. An answer would pass for progress.
        if !self.is_running() && !input.matters_asleep() {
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
        // Not a deadline: a leader whose timers are throttled would seem to oversleep at every input.
        if self.is_running() && self.leading.as_ref().is_some_and(|leading| leading.nudged) {
            return Some(0);
        }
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
                if !online {
                    self.courier.probes.forget_answers();
                }
                if !std::mem::replace(&mut self.online, online) && online {
                    self.revalidate();
                    self.hurry_outbox();
                    self.sessions.hurry_logouts();
                }
            }
            Input::Want(wants) => self.want(wants),
            Input::Invalidate(prefixes) => self.invalidate_everywhere(prefixes),
            Input::Outbox(command) => self.command_outbox(command),
            Input::Record(id, command) => self.records.command(&mut self.cx, id, command),
            Input::SignIn { source, secret, user } => {
                self.sessions.sign_in(&mut self.cx, &source, secret, user)
            }
            Input::SignOut(source) => self.sessions.sign_out(&mut self.cx, &source),
            Input::EnableNotices(enabled) => {
                self.notices.mirror.edit(ledger::Edit::Enable(enabled))
            }
            Input::Observe(observation) => {
                self.notices.mirror.edit(ledger::Edit::Observe(observation))
            }
            Input::Deployed(release) => self.hear_release(&release),
            Input::FileRead(file) => {
                self.releases.note_read(file);
                self.hear_release(&self.releases.own.clone());
                self.following.announce_demand();
            }
            Input::StepDown => self.election.step_down(&mut self.cx, Departure::SteppedDown),
            Input::Message(envelope) => self.receive(envelope),
            Input::UnreadableMessage => self.cx.journal.counters.bad_messages += 1,
            Input::UnsentMessage => self.cx.journal.counters.unsent_messages += 1,
            Input::Lock(ticket, event) => self.election.lock_event(&mut self.cx, ticket, event),
            Input::Committing(ticket) => self.outbox.committing(ticket),
            Input::Stored(ticket, answer) => self.stored(ticket, answer),
            Input::StorageClosed => {
                self.outbox.mirror.doubt();
                self.sessions.mirror.doubt();
                self.records.mirror.doubt();
            }
            Input::Probed(ticket, outcome) => self.courier.probes.probed(&self.cx, ticket, outcome),
            Input::ShortLock(ticket, event) => {
                self.courier.lock_event(&mut self.cx, ticket, &event, &mut self.outbox);
                self.sessions.lock_event(&mut self.cx, ticket, &event);
            }
            Input::Fetched(ticket, outcome) if self.courier.awaits(ticket) => {
                self.action_answered(ticket, outcome)
            }
            Input::Fetched(ticket, outcome) => {
                self.sessions.fetched(&mut self.cx, ticket, &outcome);
                self.poll_answered(ticket, outcome);
            }
        }
    }

    fn want(&mut self, mut wants: Vec<Want>) {
        wants.extend(self.sessions.accounts.iter().filter_map(|account| account.identity.clone()));
        self.queries.wants = demand::by_key(wants);
        self.demand_changed();
    }

    fn advance(&mut self) {
        self.roster.advance(&mut self.cx);
        let (me, lifecycle, roster) = (self.cx.me, self.heart.lifecycle(), &self.roster);
        let leader = self.election.leader;
        let turn =
            || roster.rank(me, lifecycle, |tab, _| Some(tab) != leader) as Millis * BID_STAGGER;
        self.election.advance(&mut self.cx, turn);
        self.match_role();
        self.sessions.has_locks = self.election.mode == Mode::Locks;
        self.follow_sessions();
        if self.leading.is_some() {
            self.lead()
        } else {
            self.follow()
        }
        self.work_outbox();
        let roster = &self.roster;
        self.notices.advance(&mut self.cx, || {
            !lifecycle.is_visible()
                && roster.listed().any(|(_, peer)| peer.beat.lifecycle.is_visible())
        });
        self.records.advance(&mut self.cx);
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
            self.courier.resign(&mut self.cx, &mut self.outbox);
            self.sessions.interrupt(&mut self.cx);
            self.outbox.mirror.interrupt();
            self.notices.mirror.interrupt();
            self.records.interrupt(&mut self.cx);
            self.cx.awaited.clear();
            self.queries.deaf_since.get_or_insert(self.cx.now());
        }
        self.heart.set_lifecycle(&mut self.cx, lifecycle);
        if !before.is_running() && lifecycle.is_running() {
            // What it remembers of other tabs is from before its sleep.
            self.roster.forget_all();
            self.distrust_memory();
            self.outbox.forgive(&self.cx);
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
        self.courier.forgive(overslept);
        self.outbox.forgive(&self.cx);
        self.sessions.forgive(overslept);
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
            Message::Changed(Document::Outbox) => self.outbox.mirror.doubt(),
            Message::Changed(Document::Sessions) => self.sessions.mirror.doubt(),
            Message::Changed(Document::Notices) => self.notices.mirror.doubt(),
            Message::Changed(Document::Records) => self.records.mirror.doubt(),
            Message::SignedOut(source, ended, next) => {
                self.sessions.end_era(&mut self.cx, &source, ended, next)
            }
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
        self.sessions.stored(&mut self.cx, ticket, &answer);
        self.outbox_stored(ticket, &answer);
        self.notices.stored(&mut self.cx, ticket, &answer);
        self.records.stored(&mut self.cx, ticket, &answer);
        let Ok(Outcome::Read(found)) = answer else { return };
        for (slot, text) in found {
            match (slot, text) {
                (Slot::Cache(key), text) => {
                    let account = self.sessions.account_for(&key);
                    let knows_user = account.is_some_and(|account| account.knows_user());
                    let record =
                        text.and_then(|text| Persister::record_from(&self.cx, &text, knows_user));
                    let record = record.filter(|record| self.sessions.admits(&key, record.era()));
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

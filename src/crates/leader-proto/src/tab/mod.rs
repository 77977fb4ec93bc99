//! The state machine itself: it routes each input to the parts, then lets each do what is due.

mod accounts;
mod denial;
mod follow;
mod hear;
mod lead;
mod mutations;
mod outbox_view;
mod polling;
mod query_view;
mod session_view;
mod streaming;
mod view;

pub use outbox_view::{Blocker, Listed, OutboxCounts, OutboxState};
pub use query_view::{QueryState, QuerySummary};
pub use session_view::SignInState;
pub use view::{Leadership, Presence, TabSummary};

use crate::{
    context::Context,
    demand::Jobs,
    documents::Documents,
    election::Election,
    error::StorageError,
    id::Ticket,
    io::{Effect, Input, Packet, Setup},
    notices::Notices,
    outbox::{Outbox, Sender},
    overlay::Overlay,
    persister::Persister,
    presence::{Heartbeat, Peers},
    queries::{Queries, stale_times},
    registry::Registry,
    release::Releases,
    roles::{Following, Leading},
    sessions::Sessions,
    storage::{NoticeEdit, Operation, Outcome, Slot, Store},
    streams::{Streams, WantedStreams},
    time::{Duration, Instant, Now, millis},
    wire::{
        Collection, Departure, Envelope, Lifecycle, Message, Mode, Trigger, Unreadable,
        protocol_for,
    },
};

/// Tabs bid for a vacant lease this far apart. Storage settles ties, so it only saves work.
const BID_STAGGER: Duration = millis(25);

/// One tab's part in the protocol. It does no I/O and reads no clock.
///
/// A driver gives it each [`Input`] with [`handle`](Self::handle), carries out every
/// [`next_effect`](Self::next_effect), and sets its timer by [`sleep_for`](Self::sleep_for). All
/// other methods only read.
pub struct Tab {
    cx: Context,
    registry: Registry,
    heartbeat: Heartbeat,
    peers: Peers,
    releases: Releases,
    election: Election,
    queries: Queries,
    streams: Streams,
    persister: Persister,
    sessions: Sessions,
    outbox: Outbox,
    sender: Sender,
    overlay: Overlay,
    notices: Notices,
    documents: Documents,
    /// Set exactly while the election gives this tab a term.
    leading: Option<Leading>,
    following: Following,
    online: bool,
}

impl Tab {
    /// A tab that has just stood for election. Its first effects are waiting.
    pub fn new(setup: Setup, now: Now) -> Self {
        let mut cx = Context::new(&setup, now);
        let mut tab = Self {
            heartbeat: Heartbeat::new(&mut cx, &setup),
            peers: Peers::new(setup.timings),
            releases: Releases::new(setup.release),
            election: Election::new(setup.capabilities),
            sessions: Sessions::new(&setup.registry),
            registry: setup.registry,
            outbox: Outbox::default(),
            sender: Sender::default(),
            overlay: Overlay::default(),
            notices: Notices::default(),
            documents: Documents::default(),
            queries: Queries::default(),
            streams: Streams::default(),
            persister: Persister::default(),
            leading: None,
            following: Following::new(cx.now()),
            online: true,
            cx,
        };
        tab.subscribe(Vec::new());
        tab.join();
        tab.handle(now, Input::Timer);
        tab
    }

    /// Takes one input, and then does whatever is due.
    pub fn handle(&mut self, now: Now, input: Input) {
        let deadline = std::mem::replace(&mut self.cx.deadline, Instant::NEVER);
        if !self.is_running() {
            self.cx.clock.advance_asleep(now);
            // A frozen tab can still be handed messages. An answer would pass for progress.
            if !input.matters_asleep() {
                return;
            }
        } else if self.cx.clock.advance(now, deadline) {
            self.sessions.replica.mark_dirty();
            self.election.overslept(&mut self.cx);
        }
        self.apply(input);
        if self.is_running() {
            self.advance();
        }
    }

    /// The next thing for the driver to do.
    pub fn next_effect(&mut self) -> Option<Effect> {
        self.cx.effects.pop_front()
    }

    /// How long after the last input the next [`Input::Timer`] is due. An early one does no harm.
    pub fn sleep_for(&self) -> Option<Duration> {
        // Not a deadline: a leader whose timers are throttled would seem to oversleep at every input.
        if self.is_running() && self.leading.as_ref().is_some_and(|leading| leading.is_probed) {
            return Some(Duration::ZERO);
        }
        (self.cx.deadline < Instant::NEVER).then(|| self.cx.deadline - self.cx.now())
    }

    fn is_running(&self) -> bool {
        self.heartbeat.lifecycle().is_running()
    }

    fn is_visible(&self) -> bool {
        self.heartbeat.lifecycle().is_visible()
    }

    fn apply(&mut self, input: Input) {
        match input {
            Input::Timer => self.answer_probes(),
            Input::Lifecycle(lifecycle) => self.set_lifecycle(lifecycle),
            Input::Online(online) => self.set_online(online),
            Input::Message(packet) => self.receive(packet),
            Input::UnsentMessage => self.cx.journal.counters.unsent_messages += 1,
            Input::Lock(ticket, event) => self.election.lock_event(&mut self.cx, ticket, event),
            Input::ShortLock(ticket, event) => {
                self.sender.lock_event(&mut self.cx, ticket, &event, &mut self.outbox);
                self.sessions.lock_event(&mut self.cx, ticket, &event);
            }
            Input::Stored(ticket, answer) => self.stored(ticket, answer.map(|decision| decision.0)),
            Input::StorageClosed => {
                self.reread_work();
                self.documents.replica.mark_dirty();
            }
            Input::HealthChecked(ticket, outcome) => {
                self.sender.health.checked(&self.cx, ticket, outcome)
            }
            Input::Fetched(ticket, outcome) if self.sender.awaits(ticket) => {
                self.mutation_answered(ticket, outcome)
            }
            Input::Fetched(ticket, outcome) => {
                self.sessions.fetched(&mut self.cx, ticket, &outcome);
                self.poll_answered(ticket, outcome);
            }
            Input::Connection(ticket, event) => self.connection_event(ticket, event),
            Input::Subscribe(subscriptions) => self.subscribe(subscriptions),
            Input::Invalidate(prefixes) => self.invalidate_everywhere(prefixes),
            Input::SetData(key, data) => self.set_data(key, data),
            Input::Submit(ticket, mutation) => {
                if let Err(error) = self.submit(ticket, *mutation) {
                    self.cx.emit(Effect::Submitted(ticket, Err(error)));
                }
            }
            Input::Outbox(command) => self.command_outbox(command),
            Input::Document(ticket, command) => {
                self.documents.command(&mut self.cx, ticket, command)
            }
            Input::SignIn { endpoint, secret, user } => {
                self.sessions.sign_in(&mut self.cx, &endpoint, secret, user)
            }
            Input::SignOut(endpoint) => self.sessions.sign_out(&mut self.cx, &endpoint),
            Input::EnableNotices(enabled) => self.notices.replica.edit(NoticeEdit::Enable(enabled)),
            Input::Observe(observation) => {
                self.notices.replica.edit(NoticeEdit::Observe(observation))
            }
            Input::Deployed(release) => self.hear_release(&release),
            Input::FileRead(file) => {
                self.releases.note_read(file);
                self.hear_release(&self.releases.own.clone());
                self.following.announce_demand();
            }
            Input::StepDown => self.election.step_down(&mut self.cx, Departure::SteppedDown),
            Input::Share(shares) => self.share(shares),
        }
    }

    fn advance(&mut self) {
        self.peers.advance(&mut self.cx);
        let (me, lifecycle, peers) = (self.cx.me, self.heartbeat.lifecycle(), &self.peers);
        let leader = self.election.leader;
        let turn = || BID_STAGGER * peers.rank(me, lifecycle, |tab, _| Some(tab) != leader);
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
        let peers = &self.peers;
        self.notices.advance(&mut self.cx, || {
            !lifecycle.is_visible() && peers.listed().any(|(_, it)| it.beat.lifecycle.is_visible())
        });
        self.documents.advance(&mut self.cx);
        self.heartbeat.advance(&mut self.cx);
        self.persister.watch_for_block(&mut self.cx);
        self.queries.forget_unused(&mut self.cx, self.following.plan());
        self.streams.forget_unused(&mut self.cx);
        if self.is_visible() {
            self.queries.wake_when_stale(&mut self.cx);
        }
    }

    fn join(&mut self) {
        self.election.join(&mut self.cx);
        self.cx.store(Operation::Read(vec![Slot::PRESENCE]));
    }

    /// Another tab may have changed the outbox or a session without this one hearing of it.
    fn reread_work(&mut self) {
        self.outbox.replica.mark_dirty();
        self.sessions.replica.mark_dirty();
    }

    /// A tab with a protocol of its own can read no other's results, and so fetches for itself.
    fn share(&mut self, shares: bool) {
        let own = protocol_for(&self.cx.me.to_string());
        let protocol = if shares { self.cx.shared_protocol } else { own };
        if std::mem::replace(&mut self.cx.protocol, protocol) == protocol {
            return;
        }
        if let Some(leading) = self.leading.as_mut().filter(|_| !shares) {
            leading.followers.clear();
        }
        self.streams.await_leader(&self.cx);
        self.greet();
        self.demand_changed();
    }

    fn set_online(&mut self, online: bool) {
        if !online {
            self.sender.health.forget_answers();
        }
        if !std::mem::replace(&mut self.online, online) && online {
            self.revalidate(Trigger::Reconnect);
            self.streams.feeds.values_mut().for_each(|feed| feed.connection.hurry());
            self.hurry_outbox();
            self.sessions.hurry_logouts();
        }
    }

    fn set_lifecycle(&mut self, lifecycle: Lifecycle) {
        let before = self.heartbeat.lifecycle();
        // A page that is put in the back/forward cache freezes after it has said goodbye.
        if lifecycle == before || (before == Lifecycle::Closing && !lifecycle.is_running()) {
            return;
        }
        self.cx.log(format!("this tab is {lifecycle}"));
        if before.is_running() && !lifecycle.is_running() {
            self.stop(if lifecycle == Lifecycle::Frozen {
                Departure::Frozen
            } else {
                Departure::Closed
            });
        }
        self.heartbeat.set_lifecycle(&mut self.cx, lifecycle);
        if !before.is_running() && lifecycle.is_running() {
            // What it remembers of other tabs is from before its sleep.
            self.peers.forget_all();
            self.distrust_memory();
            self.following = Following::new(self.cx.now());
            self.streams.await_leader(&self.cx);
            self.join();
        }
        if lifecycle.is_visible() != before.is_visible() {
            self.demand_changed();
        }
        if lifecycle == Lifecycle::Active || (lifecycle.is_visible() && !before.is_visible()) {
            self.revalidate(Trigger::Focus);
        }
    }

    /// Lets go of all that another tab may need.
    fn stop(&mut self, departure: Departure) {
        self.election.leave(&mut self.cx, departure);
        self.match_role();
        self.drop_work();
        self.sender.resign(&mut self.cx, &mut self.outbox);
        self.sessions.interrupt(&mut self.cx);
        self.outbox.interrupt();
        self.notices.replica.interrupt();
        self.documents.interrupt(&mut self.cx);
        self.cx.awaited.clear();
        self.queries.deaf_since.get_or_insert(self.cx.now());
    }

    /// Ends this tab's requests and connections.
    fn drop_work(&mut self) {
        self.queries.poller.set_jobs(&mut self.cx, Jobs::default());
        self.streams.hold(&mut self.cx, WantedStreams::new(), Instant::LONG_AGO);
    }

    fn demand_changed(&mut self) {
        match &mut self.leading {
            Some(leading) => leading.replan(),
            None => self.following.announce_demand(),
        }
    }

    fn revalidate(&mut self, trigger: Trigger) {
        let Queries { subscriptions, to_revalidate, .. } = &mut self.queries;
        to_revalidate.extend(stale_times(subscriptions, trigger));
        if self.leading.is_none() {
            self.following.ask_to_revalidate(trigger);
        }
    }

    fn receive(&mut self, Packet(packet): Packet) {
        let Envelope { protocol, from, sent, message } =
            match packet.or_else(|encoded| Envelope::decode(encoded, self.cx.protocol)) {
                Ok(envelope) => envelope,
                Err(Unreadable::Invalid) => return self.cx.journal.counters.bad_messages += 1,
                Err(Unreadable::Foreign) => return,
            };
        if from == self.cx.me || (message.is_versioned() && protocol != self.cx.protocol) {
            return;
        }
        let shift = sent.map_or(Duration::ZERO, |sent| self.cx.clock.shift_for_message(sent));
        match message {
            Message::Beat(beat) => {
                self.cx.journal.counters.beats_received += 1;
                if self.peers.hear(&mut self.cx, from, protocol, beat) {
                    self.greet();
                }
            }
            Message::Status(status) => self.hear_status(from, protocol, *status),
            Message::Holding(epoch) => self.hear_holding(from, epoch),
            Message::Resign(epoch, departure) => {
                self.cx.journal.term_ended(from, epoch, departure);
                self.election.hear_resignation(&mut self.cx, from, epoch);
            }
            Message::Probe(epoch) => {
                self.election.hear_epoch(&mut self.cx, epoch);
                self.following.watchdog.note_probe(self.cx.now());
                self.hear_probe();
            }
            Message::Invalidate(id, prefixes) => self.invalidate(id, prefixes),
            Message::Changed(Collection::Outbox) => self.outbox.replica.mark_dirty(),
            Message::Changed(Collection::Sessions) => self.sessions.replica.mark_dirty(),
            Message::Changed(Collection::Notices) => self.notices.replica.mark_dirty(),
            Message::Changed(Collection::Documents) => self.documents.replica.mark_dirty(),
            Message::SignedOut(endpoint, ended, next) => {
                self.sessions.end_session(&mut self.cx, &endpoint, ended, next)
            }
            Message::Demand(demand) => self.hear_demand(from, *demand),
            Message::Result(result) => self.hear_result(from, *result, shift),
            Message::Backfill(backfill) => self.hear_backfill(from, *backfill, shift),
            Message::SetData(key, record) => self.hear_set_data(&key, *record, shift),
            Message::Stream(update) => {
                let sent_at = sent.map_or(Instant::LONG_AGO, |sent| sent.steady + shift);
                self.hear_stream(from, *update, sent_at)
            }
            Message::StreamOffer(offer) => self.hear_offer(offer.0, offer.1),
        }
    }

    fn stored(&mut self, ticket: Ticket, answer: Result<Outcome, StorageError>) {
        let Some(place) = self.cx.awaited.iter().position(|(awaited, _)| *awaited == ticket) else {
            return;
        };
        self.cx.awaited.remove(place);
        self.persister.answered(&mut self.cx, ticket, &answer);
        self.election.stored(&mut self.cx, ticket, &answer);
        self.sessions.stored(&mut self.cx, ticket, &answer);
        let answered = self.outbox.stored(&mut self.cx, ticket, &answer);
        self.sender.claimed(&self.cx, &answered, &self.outbox.queue);
        self.notices.stored(&mut self.cx, ticket, &answer);
        self.documents.stored(&mut self.cx, ticket, &answer);
        let Ok(Outcome::Read(found)) = answer else { return };
        for (slot, text) in found {
            match text {
                text if slot.store == Store::Cache => {
                    self.restore(slot.key.into_owned().into(), text)
                }
                Some(text) if slot == Slot::PRESENCE && self.following.is_joining() => {
                    Persister::recall_presence(&mut self.cx, &mut self.peers, &text);
                }
                _ => {}
            }
        }
    }
}

//! The browser and the machine: time passes, and every effect of every tab is carried out.

use std::collections::BTreeMap;

use super::{
    backend::{Backend, SECRET, status},
    locks::Locks,
    page::{Condition, Millis, Page, PageId, Profile},
    promises::Promises,
    server::{ApiServer, LoggedRequest, Mood},
    storage::{Health, Queued, STALL_LIMIT, Storage},
    stream_server::StreamServer,
    work::Asked,
};
use crate::{
    error::{FetchError, StorageError},
    http::{Request, Scheme},
    id::{TabId, Ticket},
    io::{Effect, Event, Input, LockEvent, LockRequest, Packet, Setup},
    query::Subscription,
    storage::{Operation, Store},
    tab::Tab,
    time::{Instant, Now, WallTime},
    timings::PresenceTimings,
    wire::{Encoded, Envelope, Release},
};

/// A hidden page without a Worker gets its timers this seldom.
const THROTTLED_TIMERS: Millis = 60_000;
/// The longest that a message is delayed while the channel is unreliable.
pub(super) const LONGEST_DELAY: Millis = 2_000;

/// A path that starts with `slow` takes this long, whatever the server's mood.
const SLOW_PATH: Millis = 20_000;
const SLOWISH_PATH: Millis = 1_100;

/// A safeguard that is taken away, to show that the promises notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sabotage {
    Fencing,
    Watchdog,
    ReleaseOnFreeze,
    /// Storage says that it has a mutation, and has not.
    Durability,
    /// Every tab that asks for a short lock gets it.
    ShortLocks,
    /// Tabs repeat a mutation of unknown outcome, although the server honours no key.
    Repeats,
    /// A tab resumes a stream from one event too far.
    Resume,
}

pub(super) enum Occurrence {
    Input(PageId, Box<Input>),
    Timer(PageId),
    Storage,
    /// The stream's server has its next event.
    Event,
}

impl Occurrence {
    pub(super) fn input(page: PageId, input: Input) -> Self {
        Self::Input(page, input.into())
    }
}

#[derive(Default)]
pub(super) struct World {
    /// True time, which also passes while the machine sleeps.
    pub time: Millis,
    pub slept: Millis,
    pub wall_offset: Millis,
    pub pages: Vec<Page>,
    pub locks: Locks,
    pub short_locks: BTreeMap<String, Locks>,
    pub storage: Storage,
    pub server: ApiServer,
    pub backend: Backend,
    pub stream_server: StreamServer,
    /// People act, and sign in if the endpoint asks for that.
    pub is_workday: bool,
    pub auth: Option<Scheme>,
    pub asked: Vec<Asked>,
    pub events: Vec<(PageId, Event)>,
    /// Messages are delayed, dropped and repeated.
    pub unreliable: bool,
    pub messages_posted: usize,
    /// Messages go through their JSON form, which is slower.
    pub encodes: bool,
    pub sabotage: Option<Sabotage>,
    pub promises: Promises,
    pub trace: Option<Vec<String>>,
    pub rng: Rng,
    /// By their time on the monotonic clock, then by the order that they were made in.
    agenda: BTreeMap<(Millis, u64), Occurrence>,
    made: u64,
}

pub(super) struct Rng(pub fastrand::Rng);

impl Default for Rng {
    fn default() -> Self {
        Self(fastrand::Rng::with_seed(0))
    }
}

impl World {
    pub(super) fn now(&self) -> Now {
        Now {
            wall: WallTime::from_millis(1_767_225_600_000 + self.time + self.wall_offset),
            monotonic: Instant::from_millis(self.monotonic()),
        }
    }

    fn monotonic(&self) -> Millis {
        self.time - self.slept
    }

    pub(super) fn note(&mut self, line: impl FnOnce() -> String) {
        if let Some(trace) = &mut self.trace {
            trace.push(format!("{:>8.3}s  {}", self.time as f64 / 1e3, line()));
        }
    }

    pub(super) fn open(&mut self, profile: Profile) -> PageId {
        let (page, now) = (self.pages.len(), self.now());
        self.note(|| format!("open tab {page}: {profile:?}"));
        let setup = Setup {
            // Short ids read as the page's number, and the order of tabs is not that of opening.
            id: TabId(self.rng.0.u64(..0x100) << 56 | (page as u64 & 0xff) << 48 | page as u64),
            seed: self.rng.0.u64(..),
            run: page as u64,
            cache_buster: profile.cache_buster.into(),
            release: Release {
                fetched_at: now.wall,
                version: profile.version.into(),
                files: vec![],
            },
            capabilities: profile.capabilities,
            lifecycle: profile.lifecycle(),
            timings: PresenceTimings::default(),
            registry: profile.registry(),
        };
        let tab = Tab::new(setup, now);
        self.pages.push(Page {
            tab,
            profile,
            keys: Vec::new(),
            condition: Condition::Running,
            backlog: Vec::new(),
            timer_at: None,
        });
        self.announce(page);
        page
    }

    pub(super) fn announce(&mut self, page: PageId) {
        let mut subscriptions = self.pages[page].profile.subscriptions();
        let key_of = |it: &Subscription| self.pages[page].tab.registry().key_of(&it.query).unwrap();
        self.pages[page].keys = subscriptions.iter().map(key_of).collect();
        subscriptions.push(self.pages[page].profile.stream());
        self.deliver(page, Input::Subscribe(subscriptions));
    }

    pub(super) fn run_for(&mut self, duration: Millis) {
        let until = self.monotonic() + duration;
        while let Some(next) = self.agenda.first_entry().filter(|next| next.key().0 <= until) {
            let ((at, _), event) = next.remove_entry();
            self.time = at + self.slept;
            match event {
                Occurrence::Input(page, input) => self.deliver(page, *input),
                Occurrence::Timer(page) if self.pages[page].timer_at == Some(at) => {
                    self.pages[page].timer_at = None;
                    self.deliver(page, Input::Timer);
                }
                Occurrence::Timer(_) => {}
                Occurrence::Storage => self.run_transaction(),
                Occurrence::Event => self.emit_event(),
            }
        }
        self.time = until + self.slept;
    }

    pub(super) fn deliver(&mut self, page: PageId, input: Input) {
        match self.pages[page].condition {
            Condition::Running => self.handle(page, input),
            Condition::Hung => self.pages[page].backlog.push(input),
            Condition::Suspended | Condition::Gone => {}
        }
    }

    fn handle(&mut self, page: PageId, input: Input) {
        if let Input::Fetched(ticket, _) = &input
            && let Some(request) = self.server.open(page, *ticket)
        {
            (request.is_open, request.delivered) = (false, true);
        }
        if self.trace.is_some() && !matches!(input, Input::Timer | Input::Message(_)) {
            self.note(|| format!("  tab {page} < {:.150}", format!("{input:?}")));
        }
        let (before, now) = (self.before_step(page, &input), self.now());
        self.pages[page].tab.handle(now, input);
        while let Some(effect) = self.pages[page].tab.next_effect() {
            self.carry_out(page, effect);
        }
        self.check_step(page, before);
        self.set_timer(page);
    }

    fn set_timer(&mut self, page: PageId) {
        let now = self.monotonic();
        let Page { tab, profile, timer_at, .. } = &mut self.pages[page];
        let Some(delay) = tab.sleep_for() else { return };
        let grain =
            if profile.visible || profile.capabilities.worker { 1 } else { THROTTLED_TIMERS };
        let at = ((now + delay.as_millis()) / grain + 1) * grain;
        if timer_at.is_none_or(|set| at < set) {
            *timer_at = Some(at);
            self.schedule(at - now, Occurrence::Timer(page));
        }
    }

    pub(super) fn schedule(&mut self, delay: Millis, event: Occurrence) {
        self.made += 1;
        self.agenda.insert((self.monotonic() + delay, self.made), event);
    }

    fn carry_out(&mut self, page: PageId, effect: Effect) {
        self.note(|| match &effect {
            Effect::Send(to, Packet(Ok(envelope))) => {
                format!("  tab {page} > {to:.0?} {:.150}", format!("{:?}", envelope.message))
            }
            other => format!("  tab {page} > {:.150}", format!("{other:?}")),
        });
        match effect {
            Effect::Send(to, packet) => self.post(page, to, packet),
            Effect::Lock(ticket, request) => {
                let is_defanged =
                    self.sabotage == Some(Sabotage::Watchdog) && request == LockRequest::Steal;
                let events = self.locks.request(
                    (page, ticket),
                    if is_defanged { LockRequest::Queue } else { request },
                );
                self.tell(events, Input::Lock);
            }
            Effect::ShortLock(ticket, name, request) => {
                let own = (self.sabotage == Some(Sabotage::ShortLocks)).then_some(page);
                let lock = self.short_locks.entry(format!("{name} {own:?}")).or_default();
                let events = lock.request((page, ticket), request);
                self.tell(events, Input::ShortLock);
            }
            Effect::Submitted(number, answer) => {
                if let Some(asked) = self.asked.get_mut(number as usize) {
                    asked.answer.get_or_insert(answer);
                }
            }
            Effect::Tell(event) => self.events.push((page, event)),
            Effect::DocumentDone(..) | Effect::Erase => {}
            Effect::Store(ticket, transaction) => {
                self.storage.queue.push_back(Queued {
                    page,
                    ticket,
                    transaction,
                    begun: self.time,
                });
                if self.storage.queue.len() == 1 {
                    self.schedule_storage();
                }
            }
            Effect::Fetch(ticket, request) => self.fetch(page, ticket, request),
            Effect::CheckHealth(ticket, _) => {
                let is_down = self.server.mood == Mood::Down;
                let outcome = if is_down { Err(FetchError::Unreachable) } else { Ok(()) };
                self.schedule(5, Occurrence::input(page, Input::HealthChecked(ticket, outcome)));
            }
            Effect::Connect(ticket, request, _) => self.connect(page, ticket, &request),
            Effect::Abort(ticket) => {
                self.stream_server.connections.retain(|it| (it.page, it.ticket) != (page, ticket));
                _ = self.server.open(page, ticket).map(|request| request.is_open = false)
            }
        }
    }

    /// The lock manager's answers reach a page in order, though not in step with its messages.
    pub(super) fn tell(
        &mut self,
        events: Vec<((PageId, Ticket), LockEvent)>,
        input: fn(Ticket, LockEvent) -> Input,
    ) {
        for ((page, ticket), event) in events {
            self.schedule(
                if self.unreliable { 40 } else { 4 },
                Occurrence::input(page, input(ticket, event)),
            );
        }
    }

    fn post(&mut self, from: PageId, to: Option<TabId>, packet: Packet) {
        if !self.pages[from].profile.capabilities.channel {
            return;
        }
        self.messages_posted += 1;
        self.check_addressee(from, to);
        let has_leaked = self.pages[from].profile.auth.is_some() && {
            let Encoded { text, attachments } = packet.clone().encode();
            text.contains(SECRET) || String::from_utf8_lossy(&attachments.concat()).contains(SECRET)
        };
        self.require(!has_leaked, || format!("no secrets: tab {from} posts a token"));
        let input = Input::Message(match self.encodes {
            true => {
                let encoded = packet.encode();
                let Ok(decoded) = Envelope::decode(encoded.clone(), 0) else {
                    return self.require(false, || format!("no tab can read {}", encoded.text));
                };
                Packet(Ok(decoded))
            }
            false => packet,
        });
        for page in (0..self.pages.len()).filter(|page| *page != from) {
            let listens =
                matches!(self.pages[page].condition, Condition::Running | Condition::Hung);
            if !listens
                || !self.pages[page].profile.capabilities.channel
                || to.is_some_and(|to| to.0 as u32 != page as u32)
            {
                continue;
            }
            let copies = if self.unreliable { [0, 1, 1, 1, 2][self.rng.0.usize(..5)] } else { 1 };
            for _ in 0..copies {
                let is_held = self.unreliable && self.rng.0.u8(..4) == 0;
                let delay = if is_held { self.rng.0.i64(0..LONGEST_DELAY) } else { 2 };
                self.schedule(delay, Occurrence::input(page, input.clone()));
            }
        }
    }

    fn fetch(&mut self, page: PageId, ticket: Ticket, request: Request) {
        let latency = if request.url.contains("/slow") {
            if request.url.ends_with("slowish") { SLOWISH_PATH } else { SLOW_PATH }
        } else if let Mood::Slow(latency) = self.server.mood {
            latency
        } else {
            self.rng.0.i64(5..40)
        };
        let (at, answered_at) = (self.time, self.time + latency);
        if let Some(answer) = self.serve(page, &request, answered_at) {
            return self.schedule(latency, Occurrence::input(page, Input::Fetched(ticket, answer)));
        }
        let user = self.backend.user_of(&request, at);
        let request = LoggedRequest {
            page,
            ticket,
            url: request.url,
            user,
            at,
            answered_at,
            is_open: true,
            delivered: false,
        };
        self.check_request(&request);
        self.server.log.push(request);
        let is_refused = user.is_none() && self.pages[page].profile.auth.is_some();
        let answer = if is_refused { Ok(status(401)) } else { self.server.answer() };
        self.schedule(latency, Occurrence::input(page, Input::Fetched(ticket, answer)));
    }

    fn schedule_storage(&mut self) {
        let delay = if self.storage.health == Health::Slow {
            self.rng.0.i64(100..2_000)
        } else {
            self.rng.0.i64(1..4)
        };
        self.schedule(delay, Occurrence::Storage);
    }

    fn run_transaction(&mut self) {
        let Some(Queued { page, ticket, transaction, begun }) = self.storage.queue.pop_front()
        else {
            return;
        };
        let Page { condition, profile, .. } = &self.pages[page];
        let needs_no_page =
            transaction.only_reads() || matches!(transaction.0, Operation::Vacate(_));
        let is_awaited = transaction.is_irreplaceable();
        let answer = match (condition, needs_no_page) {
            _ if !profile.capabilities.storage => {
                Err(StorageError::Unavailable("SecurityError".into()))
            }
            (Condition::Running, _) | (_, true) => {
                let writer = match &transaction.0 {
                    Operation::Write(batch) => Some(batch.term),
                    Operation::Outbox(outbox) => outbox.writer(),
                    _ => None,
                };
                let answer = self.storage.run(
                    transaction,
                    self.now().wall,
                    self.sabotage != Some(Sabotage::Fencing),
                );
                self.check_write(writer, &answer);
                if self.sabotage == Some(Sabotage::Durability) {
                    self.storage.slots.retain(|slot, _| slot.store != Store::Outbox);
                }
                answer
            }
            (Condition::Hung, _) if self.time - begun < STALL_LIMIT => {
                self.storage.queue.push_front(Queued { page, ticket, transaction, begun });
                return self.schedule(200, Occurrence::Storage);
            }
            _ => Err(StorageError::Unavailable("AbortError".into())),
        };
        let commit = if is_awaited { self.storage.commit_takes.max(1) } else { 1 };
        self.schedule(commit, Occurrence::input(page, Input::Stored(ticket, answer)));
        if !self.storage.queue.is_empty() {
            self.schedule_storage();
        }
    }
}

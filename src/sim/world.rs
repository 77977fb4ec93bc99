//! The browser and the machine: time passes, and every effect of every tab is carried out.

use std::collections::BTreeMap;

use super::{
    backend::{Backend, SECRET, status},
    locks::Locks,
    page::{Condition, Page, PageId, Profile},
    promises::Promises,
    server::{Logged, Mood, Server},
    storage::{Health, Pending, STALL_LIMIT, Storage},
    work::Asked,
};
use crate::{
    coord::{
        Effect, Envelope, Input, LockEvent, LockRequest, News, Now, Release, Setup, Tab, TabId,
        Ticket,
        store::{Fault, Slot, Transaction},
    },
    model::{Millis, PresenceTimings, Scheme},
    source::{Failure, Request},
};

/// A hidden page without a Worker gets its timers this seldom.
const THROTTLED_TIMERS: Millis = 60_000;
/// The longest that a message is delayed while the channel is unreliable.
pub const LONGEST_DELAY: Millis = 2_000;

/// A path that starts with `slow` takes this long, whatever the server's mood.
const SLOW_PATH: Millis = 20_000;
const SLOWISH_PATH: Millis = 1_100;

/// A safeguard that is taken away, to show that the promises notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sabotage {
    Fencing,
    Watchdog,
    ReleaseOnFreeze,
    /// Storage says that it has an action, and has not.
    Durability,
    /// Every tab that asks for a short lock gets it.
    ShortLocks,
    /// Tabs repeat an action of unknown outcome, although the server honours no key.
    Repeats,
}

enum Event {
    Input(PageId, Input),
    Timer(PageId),
    Storage,
}

#[derive(Default)]
pub struct World {
    /// True time, which also passes while the machine sleeps.
    pub time: Millis,
    pub slept: Millis,
    pub wall_offset: Millis,
    pub pages: Vec<Page>,
    pub locks: Locks,
    pub short_locks: BTreeMap<String, Locks>,
    pub storage: Storage,
    pub server: Server,
    pub backend: Backend,
    /// People act, and sign in if the source asks for that.
    pub is_workday: bool,
    pub auth: Option<Scheme>,
    pub asked: Vec<Asked>,
    pub news: Vec<(PageId, News)>,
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
    events: BTreeMap<(Millis, u64), Event>,
    made: u64,
}

pub struct Rng(pub fastrand::Rng);

impl Default for Rng {
    fn default() -> Self {
        Self(fastrand::Rng::with_seed(0))
    }
}

impl World {
    pub fn now(&self) -> Now {
        Now {
            wall: 1_767_225_600_000 + self.time + self.wall_offset,
            monotonic: self.time - self.slept,
        }
    }

    pub fn note(&mut self, line: impl FnOnce() -> String) {
        if let Some(trace) = &mut self.trace {
            trace.push(format!("{:>8.3}s  {}", self.time as f64 / 1e3, line()));
        }
    }

    pub fn open(&mut self, profile: Profile) -> PageId {
        let (page, now) = (self.pages.len(), self.now());
        self.note(|| format!("open tab {page}: {profile:?}"));
        let setup = Setup {
            // Short ids read as the page's number, and the order of tabs is not that of opening.
            id: TabId(self.rng.0.u64(..0x100) << 56 | (page as u64 & 0xff) << 48 | page as u64),
            seed: self.rng.0.u64(..),
            run: page as u64,
            protocol: profile.protocol,
            release: Release {
                fetched_at: now.wall,
                version: profile.version.into(),
                files: vec![],
            },
            capabilities: profile.capabilities,
            lifecycle: profile.lifecycle(),
            timings: PresenceTimings::default(),
            sources: vec![profile.source()],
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

    pub fn announce(&mut self, page: PageId) {
        let wants = self.pages[page].profile.wants();
        self.pages[page].keys = wants.iter().map(|want| want.query.key()).collect();
        self.deliver(page, Input::Want(wants));
    }

    pub fn run_for(&mut self, duration: Millis) {
        let until = self.now().monotonic + duration;
        while let Some(next) = self.events.first_entry().filter(|next| next.key().0 <= until) {
            let ((at, _), event) = next.remove_entry();
            self.time = at + self.slept;
            match event {
                Event::Input(page, input) => self.deliver(page, input),
                Event::Timer(page) if self.pages[page].timer_at == Some(at) => {
                    self.pages[page].timer_at = None;
                    self.deliver(page, Input::Timer);
                }
                Event::Timer(_) => {}
                Event::Storage => self.run_transaction(),
            }
        }
        self.time = until + self.slept;
    }

    pub fn deliver(&mut self, page: PageId, input: Input) {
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
        let now = self.now().monotonic;
        let Page { tab, profile, timer_at, .. } = &mut self.pages[page];
        let Some(delay) = tab.sleep_for() else { return };
        let grain =
            if profile.visible || profile.capabilities.worker { 1 } else { THROTTLED_TIMERS };
        let at = ((now + delay) / grain + 1) * grain;
        if timer_at.is_none_or(|set| at < set) {
            *timer_at = Some(at);
            self.schedule(at - now, Event::Timer(page));
        }
    }

    fn schedule(&mut self, delay: Millis, event: Event) {
        self.made += 1;
        self.events.insert((self.now().monotonic + delay, self.made), event);
    }

    fn carry_out(&mut self, page: PageId, effect: Effect) {
        self.note(|| match &effect {
            Effect::Send(to, envelope) => {
                format!("  tab {page} > {to:.0?} {:.150}", format!("{:?}", envelope.message))
            }
            other => format!("  tab {page} > {:.150}", format!("{other:?}")),
        });
        match effect {
            Effect::Send(to, envelope) => self.post(page, to, envelope),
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
            Effect::Answer(number, answer) => {
                if let Some(asked) = self.asked.get_mut(number as usize) {
                    asked.answer.get_or_insert(answer);
                }
            }
            Effect::Tell(news) => self.news.push((page, news)),
            Effect::Erase => {}
            Effect::Store(ticket, transaction) => {
                self.storage.queue.push_back(Pending {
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
            Effect::Probe(ticket, _) => {
                let is_down = self.server.mood == Mood::Down;
                let outcome = if is_down { Err(Failure::Unreachable) } else { Ok(()) };
                self.schedule(5, Event::Input(page, Input::Probed(ticket, outcome)));
            }
            Effect::Abort(ticket) => {
                _ = self.server.open(page, ticket).map(|request| request.is_open = false)
            }
        }
    }

    /// The lock manager's answers reach a page in order, though not in step with its messages.
    pub fn tell(
        &mut self,
        events: Vec<((PageId, Ticket), LockEvent)>,
        input: fn(Ticket, LockEvent) -> Input,
    ) {
        for ((page, ticket), event) in events {
            self.schedule(
                if self.unreliable { 40 } else { 4 },
                Event::Input(page, input(ticket, event)),
            );
        }
    }

    fn post(&mut self, from: PageId, to: Option<TabId>, envelope: Envelope) {
        if !self.pages[from].profile.capabilities.channel {
            return;
        }
        self.messages_posted += 1;
        self.check_addressee(from, to);
        let has_leaked =
            self.pages[from].profile.auth.is_some() && envelope.encode().contains(SECRET);
        self.require(!has_leaked, || format!("no secrets: tab {from} posts a token"));
        let input = match self.encodes {
            true => Envelope::decode(&envelope.encode()).expect("a tab's own message is readable"),
            false => Input::Message(envelope),
        };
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
                self.schedule(delay, Event::Input(page, input.clone()));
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
            return self.schedule(latency, Event::Input(page, Input::Fetched(ticket, answer)));
        }
        let user = self.backend.user_of(&request, at);
        let request = Logged {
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
        self.schedule(latency, Event::Input(page, Input::Fetched(ticket, answer)));
    }

    fn schedule_storage(&mut self) {
        let delay = if self.storage.health == Health::Slow {
            self.rng.0.i64(100..2_000)
        } else {
            self.rng.0.i64(1..4)
        };
        self.schedule(delay, Event::Storage);
    }

    fn run_transaction(&mut self) {
        let Some(Pending { page, ticket, transaction, begun }) = self.storage.queue.pop_front()
        else {
            return;
        };
        let Page { condition, profile, .. } = &self.pages[page];
        let needs_no_page =
            transaction.only_reads() || matches!(transaction, Transaction::Vacate(_));
        let is_awaited = transaction.is_irreplaceable();
        let answer = match (condition, needs_no_page) {
            _ if !profile.capabilities.storage => Err(Fault::Unavailable("SecurityError".into())),
            (Condition::Running, _) | (_, true) => {
                let writer = match &transaction {
                    Transaction::Write(batch) => Some(batch.term),
                    Transaction::Outbox(term, edits)
                        if edits.iter().any(|edit| edit.is_fenced()) =>
                    {
                        *term
                    }
                    _ => None,
                };
                let answer = self.storage.run(
                    transaction,
                    self.now().wall,
                    self.sabotage != Some(Sabotage::Fencing),
                );
                self.check_write(writer, &answer);
                if self.sabotage == Some(Sabotage::Durability) {
                    self.storage.slots.remove(&Slot::Outbox);
                }
                answer
            }
            (Condition::Hung, _) if self.time - begun < STALL_LIMIT => {
                self.storage.queue.push_front(Pending { page, ticket, transaction, begun });
                return self.schedule(200, Event::Storage);
            }
            _ => Err(Fault::Unavailable("AbortError".into())),
        };
        if is_awaited && answer.is_ok() {
            self.schedule(0, Event::Input(page, Input::Committing(ticket)));
        }
        let commit = if is_awaited { self.storage.commit_takes.max(1) } else { 1 };
        self.schedule(commit, Event::Input(page, Input::Stored(ticket, answer)));
        if !self.storage.queue.is_empty() {
            self.schedule_storage();
        }
    }
}

//! What must hold. Safety is checked after every step, whatever the weather. [`World::steadiness`]
//! is what must hold as well whenever nothing has gone wrong for a while.

use std::collections::BTreeMap;

use super::{
    page::{Millis, Page, PageId},
    server::LoggedRequest,
    world::{LONGEST_DELAY, World},
};
use crate::{
    election::Role,
    error::StorageError,
    id::{Stamp, TabId, Term},
    io::{Input, LockEvent, Packet},
    query::CacheKey,
    storage::{Decision, Outcome},
    wire::Message,
};

/// A tab cannot tell how long the channel held a message, and data may take a few to reach it.
const UNKNOWABLE_AGE: Millis = 3 * LONGEST_DELAY;

#[derive(Default)]
pub(super) struct Promises {
    /// The first promise that was broken.
    pub broken: Option<String>,
    /// The age of cached data is then unknowable.
    pub clock_was_set_back: bool,
    /// For each key that a page invalidated, the first request that came after.
    invalidations: BTreeMap<(PageId, CacheKey), usize>,
}

impl Promises {
    pub(super) fn invalidated(&mut self, page: PageId, keys: &[CacheKey], next_request: usize) {
        self.invalidations.extend(keys.iter().map(|key| ((page, key.clone()), next_request)));
    }
}

/// What a step is compared with.
pub(super) struct Before {
    led: bool,
    may_be_elected: bool,
    is_from_former_leader: bool,
    stamps: Vec<Option<Stamp>>,
}

fn stamps(page: &Page) -> Vec<Option<Stamp>> {
    page.keys.iter().map(|key| page.tab.query(key, &page.profile.options).stamp).collect()
}

impl World {
    pub(super) fn require(&mut self, holds: bool, promise: impl FnOnce() -> String) {
        if !holds && self.promises.broken.is_none() {
            let promise = promise();
            self.note(|| format!("BROKEN: {promise}"));
            self.promises.broken = Some(promise);
        }
    }

    pub(super) fn before_step(&self, page: PageId, input: &Input) -> Before {
        let leadership = self.pages[page].tab.leadership();
        Before {
            led: leadership.role == Role::Leader,
            may_be_elected: matches!(
                input,
                Input::Lock(_, LockEvent::Granted)
                    | Input::Stored(_, Ok(Decision(Outcome::Claimed(_))))
            ),
            is_from_former_leader: matches!(input, Input::Message(Packet(Ok(envelope)))
                if matches!(&envelope.message, Message::Result(result) if result.epoch < leadership.epoch)),
            stamps: stamps(&self.pages[page]),
        }
    }

    pub(super) fn check_step(&mut self, id: PageId, before: Before) {
        self.check_privacy(id);
        self.check_stream(id);
        let page = &self.pages[id];
        let after = stamps(page);
        let was_elected = !before.led && page.leads();
        let went_back = before
            .stamps
            .iter()
            .zip(&after)
            .any(|(before, after)| after.is_some() && after < before);
        let took_stale = before.is_from_former_leader && !before.led && before.stamps != after;
        let lie = page.keys.iter().find_map(|key| self.why_not_live(id, key));
        self.require(!was_elected || before.may_be_elected, || {
            format!("presence is a guess: tab {id} leads without a lock or lease")
        });
        self.require(!went_back, || {
            format!("one writer: tab {id} replaced a result with an older one")
        });
        self.require(!took_stale, || format!("one writer: tab {id} took a former leader's result"));
        self.require(lie.is_none(), || {
            format!("old data says so: tab {id} shows as live {}", lie.unwrap_or_default())
        });
    }

    fn why_not_live(&self, id: PageId, key: &CacheKey) -> Option<String> {
        let page = &self.pages[id];
        let state = page.tab.query(key, &page.profile.options);
        let shown = page.request_shown(key).filter(|_| page.is_watched() && !state.is_stale)?;
        let age = self.time - self.server.log[shown].answered_at;
        let is_knowable = !self.promises.clock_was_set_back;
        if is_knowable && age > 2 * page.profile.interval() + UNKNOWABLE_AGE {
            return Some(format!("{key:?}, which is {age} ms old"));
        }
        let invalidated = self.promises.invalidations.get(&(id, key.clone()))?;
        (shown < *invalidated)
            .then(|| format!("{key:?}, which was requested before it invalidated it"))
    }

    pub(super) fn check_write(
        &mut self,
        writer: Option<Term>,
        answer: &Result<Decision, StorageError>,
    ) {
        let is_taken =
            matches!(answer, Ok(Decision(Outcome::Written | Outcome::Outbox { fenced: None, .. })));
        let is_rightful = writer.is_none() || writer == self.storage.rightful || !is_taken;
        self.require(!self.storage.has_leaked, || {
            "no secrets: a token is stored outside its store".into()
        });
        self.require(is_rightful, || format!("one writer: storage took a write from {writer:?}"));
    }

    pub(super) fn check_request(&mut self, new: &LoggedRequest) {
        let mut recent = self.server.log.iter().rev().take(200);
        let overlaps = recent.any(|old| old.is_open && old.page == new.page && old.url == new.url);
        let is_configured =
            new.url.starts_with(&format!("{}/", self.pages[new.page].profile.address));
        self.require(!overlaps, || {
            format!("one poller: tab {} has two requests for {}", new.page, new.url)
        });
        self.require(is_configured, || {
            format!("tab {} asks {}, which is not in its config", new.page, new.url)
        });
    }

    pub(super) fn check_addressee(&mut self, from: PageId, to: Option<TabId>) {
        let is_ready = |to| {
            self.pages[from].tab.presence().tabs.iter().any(|tab| tab.tab_id == to && tab.ready)
        };
        self.require(to.is_none_or(is_ready), || {
            format!("tab {from} writes to a tab that it does not think ready")
        });
    }

    /// One leader, every visible tab fresh, and no request since `first_request` that was not needed.
    pub(super) fn steadiness(&self, first_request: usize) -> Result<(), String> {
        let running = || self.pages.iter().enumerate().filter(|(_, page)| page.is_running());
        let leaders: Vec<&Page> =
            running().map(|(_, page)| page).filter(|page| page.leads()).collect();
        let can_lead = |page: &Page| {
            let can = page.profile.capabilities;
            // A page whose timers are throttled may take minutes to find out that it must.
            can.channel && (can.locks || can.storage) && (can.worker || page.profile.visible)
        };
        let needs_leader =
            running().any(|(_, page)| can_lead(page) && page.is_watched() && !page.keys.is_empty());
        if leaders.len() > 1 || (leaders.is_empty() && needs_leader) {
            return Err(format!("never none, one poller: {} tabs lead", leaders.len()));
        }
        for (id, page) in running().filter(|(_, page)| page.is_watched()) {
            let state = |key| page.tab.query(key, &page.profile.options);
            if let Some(key) =
                page.keys.iter().find(|key| state(key).is_stale || state(key).data.is_none())
            {
                return Err(format!(
                    "no follower is second class: tab {id} is not fresh for {key:?}"
                ));
            }
        }
        let log = &self.server.log;
        for (index, request) in log.iter().enumerate().skip(first_request) {
            let page = &self.pages[request.page];
            let previous =
                log[..index].iter().rfind(|old| old.url == request.url && old.page == request.page);
            let shortest = running().map(|(_, page)| page.profile.interval()).min().unwrap_or(0);
            if !(page.leads() || self.is_on_its_own(page))
                || previous.is_some_and(|old| request.at - old.at < shortest * 89 / 100)
            {
                return Err(format!(
                    "one poller: tab {} need not have asked for {}",
                    request.page, request.url
                ));
            }
        }
        self.stream_steadiness()
    }
}

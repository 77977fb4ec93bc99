//! What a tab's outbox and sign-ins look like from outside. Reading them changes nothing.

use std::rc::Rc;

use super::Tab;
use crate::{
    coord::{Item, Queue, Receipt, Standing, entry::Record, sessions::Access},
    model::{Auth, Scheme, Source},
    source::{Failure, Query},
};

/// After this many refreshes without an answer, a sign-in is offered beside the next.
const OFFER_AFTER: u32 = 5;

/// The actions of all tabs.
#[derive(Clone, Debug, PartialEq)]
pub struct OutboxState {
    queue: Rc<Queue>,
    /// A newer build keeps the outbox, so this tab cannot show it.
    pub is_newer: bool,
    /// One for each item of the queue: what hinders it, and whether it is hidden.
    statuses: Vec<(Option<Hindrance>, bool)>,
    /// Whether each receipt, and then each discarded action, may be shown.
    history: Vec<bool>,
}

#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub item: &'a Item,
    pub hindrance: Option<Hindrance>,
    /// It is of a user who has signed out, so nothing may show but that it is there.
    pub is_hidden: bool,
}

/// What keeps an action back, apart from its own state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    SignIn,
    /// It was asked for under another sign-in, and is not sent under this one.
    OtherUser,
    /// This tab's config has no source of that id and address.
    NoSource,
}

impl Listed<'_> {
    pub fn needs_decision(&self) -> bool {
        self.item.needs_user() || self.hindrance == Some(Hindrance::OtherUser)
    }
}

impl OutboxState {
    pub fn items(&self) -> impl Iterator<Item = Listed<'_>> {
        let items = self.queue.items.iter().zip(&self.statuses).filter(|(item, _)| !item.is_sequel);
        items.map(|(item, &(hindrance, is_hidden))| Listed { item, hindrance, is_hidden })
    }

    /// The latest deliveries, newest first.
    pub fn sent(&self) -> impl Iterator<Item = &Receipt> {
        self.queue.sent.iter().zip(&self.history).filter(|(_, shows)| **shows).map(|(sent, _)| sent)
    }

    /// The latest actions that were discarded, newest first.
    pub fn discarded(&self) -> impl Iterator<Item = &Item> {
        let discarded = self.queue.discarded.iter().zip(&self.history[self.queue.sent.len()..]);
        discarded.filter(|(_, shows)| **shows).map(|(item, _)| item)
    }

    /// What was once found in place of a queue.
    pub fn unreadable(&self) -> Option<&str> {
        self.queue.unreadable.as_deref()
    }

    /// How many will be sent without more ado, and how many wait for a person to decide.
    pub fn counts(&self) -> (usize, usize) {
        let stuck = self.items().filter(Listed::needs_decision).count();
        (self.items().count() - stuck, stuck)
    }
}

/// The sign-in of one source.
#[derive(Clone, Debug, PartialEq)]
pub struct SignIn {
    pub source: String,
    pub auth: Auth,
    pub standing: Standing,
    pub user: Option<String>,
}

/// A source at which a sign-in is wanted, or may help.
#[derive(Clone, Debug, PartialEq)]
pub struct Denial {
    pub source: Source,
    pub standing: Standing,
    /// Who was last signed in.
    pub user: Option<String>,
    /// Its server has yet to hear of the last sign-out.
    pub is_signing_out: bool,
}

impl Tab {
    pub fn outbox(&self) -> OutboxState {
        let (queue, sessions) = (self.outbox.queue.clone(), &self.sessions);
        let sources: Vec<_> = self.queries.sources.iter().map(Query::origin_of).collect();
        let shows = |item: &Item| sessions.may_show(&item.draft.source.0, item.owner.as_ref());
        let hindrance = |Item { draft, owner, .. }: &Item| match sessions.access(&draft.source) {
            _ if !sources.contains(&draft.source) => Some(Hindrance::NoSource),
            Access::Paused => Some(Hindrance::SignIn),
            Access::Open(_) if !sessions.is_current(&draft.source, owner.as_ref()) => {
                Some(Hindrance::OtherUser)
            }
            _ => None,
        };
        let sent =
            queue.sent.iter().map(|sent| sessions.may_show(&sent.source, sent.owner.as_ref()));
        OutboxState {
            statuses: queue.items.iter().map(|item| (hindrance(item), !shows(item))).collect(),
            history: sent.chain(queue.discarded.iter().map(shows)).collect(),
            is_newer: self.outbox.is_newer,
            queue,
        }
    }

    /// Empty until storage has been read, so that nobody is asked to sign in who already is.
    pub fn sign_ins(&self) -> Vec<SignIn> {
        let accounts = self.sessions.accounts.iter().filter(|_| self.sessions.is_read());
        let sign_ins = accounts.map(|account| SignIn {
            source: account.source.id.clone(),
            auth: account.auth.clone(),
            standing: account.standing(),
            user: account.session.user.clone(),
        });
        sign_ins.collect()
    }

    /// The sources that nobody is signed in to, and those that deny a query of this tab's.
    pub fn denials(&self) -> Vec<Denial> {
        let failed: Vec<_> = (self.queries.wants.iter())
            .filter_map(|(key, want)| {
                Some((want.query.origin(), self.queries.record(key).and_then(Record::setback)?))
            })
            .collect();
        let denial = |source: &Source| {
            let account =
                self.sessions.accounts.iter().find(|account| account.source.id == source.id);
            let account = account.filter(|_| self.sessions.is_read());
            let standing = account.map_or(Standing::SignedIn, |account| account.standing());
            // From another origin, a redirect to a sign-in page looks like a refusal by CORS.
            let has_cookie = account.is_some_and(|account| account.auth.scheme == Scheme::Cookie);
            let is_denial = |failure: &Failure| {
                failure.is_denial()
                    || (has_cookie && matches!(failure, Failure::Cors | Failure::WebPage))
            };
            let is_denied =
                failed.iter().any(|((id, _), last)| *id == source.id && is_denial(&last.failure));
            let is_unrenewed =
                account.is_some_and(|account| account.session.stumbles >= OFFER_AFTER);
            (standing != Standing::SignedIn || is_denied || is_unrenewed).then(|| Denial {
                source: source.clone(),
                standing,
                user: account.and_then(|account| account.session.user.clone()),
                is_signing_out: account.is_some_and(|account| account.session.logout.is_some()),
            })
        };
        self.queries.sources.iter().filter_map(denial).collect()
    }
}

//! What people do besides looking: they act and they sign in. And what is promised them.

use super::{
    backend::{Arrival, SECRET, status},
    page::{Page, PageId},
    server::Mood,
    world::{Sabotage, World},
};
use crate::{
    coord::{
        Draft, Input, Item, Listed, OutboxCommand, Standing, State,
        store::{Outcome, Slot, Transaction},
    },
    model::{Action, Method, Millis, Scheme, Source},
    source::{Errand, Failure, Query, Request, Response},
};

/// The server refuses this action for good.
pub const FORBIDDEN: &str = "forbidden";

/// An action that somebody has asked for. Its place in the list is its body.
pub struct Asked {
    /// The user whom the tab named at the time.
    pub by: Option<String>,
    pub answer: Option<Result<String, String>>,
    /// How often a person has asked for it, the first time included.
    pub times: usize,
    /// Storage was cleared since, so that it lives only as long as the tabs that know it.
    pub was_cleared: bool,
}

impl Page {
    pub fn standing(&self) -> Option<Standing> {
        self.tab.sign_ins().first().map(|sign_in| sign_in.standing)
    }

    pub fn user(&self) -> Option<String> {
        self.tab.sign_ins().pop()?.user
    }
}

impl World {
    pub fn submit(&mut self, page: PageId, path: &str) {
        let number = self.asked.len();
        self.note(|| format!("action {number} is asked for in tab {page}"));
        self.asked.push(Asked {
            by: self.pages[page].user(),
            answer: None,
            times: 1,
            was_cleared: false,
        });
        let draft = Draft {
            title: path.into(),
            source: Query::origin_of(&self.pages[page].profile.source()),
            errand: Errand::Request {
                method: Method::Post,
                path: path.into(),
                body: Some(number.to_string()),
            },
            invalidates: vec!["api".into()],
            max_age: Action::DEFAULT_MAX_AGE,
            timeout: Some(Source::DEFAULT_TIMEOUT),
        };
        self.deliver(page, Input::Outbox(OutboxCommand::Submit(number as u32, draft.into())));
    }

    pub fn claims_idempotency(&self) -> bool {
        !self.backend.ignores_keys || self.sabotage == Some(Sabotage::Repeats)
    }

    pub fn retry(&mut self, page: PageId, action: usize) {
        self.note(|| format!("action {action} is asked for again in tab {page}"));
        self.asked[action].times += 1;
        let key = self.asked[action].answer.clone().unwrap().unwrap();
        self.deliver(page, Input::Outbox(OutboxCommand::Retry(key)));
    }

    /// Presses Send again on the first action that `page` shows as of unknown outcome.
    pub fn send_again(&mut self, page: PageId) {
        let outbox = self.pages[page].tab.outbox();
        let unknown =
            outbox.items().find(|listed| listed.item.state == State::Unknown && !listed.is_hidden);
        let key = unknown.map(|listed| Ok(listed.item.key.clone()));
        if let Some(action) =
            self.asked.iter().position(|asked| key.is_some() && asked.answer == key)
        {
            self.retry(page, action);
        }
    }

    pub fn sign_in(&mut self, page: PageId, user: &'static str) {
        self.note(|| format!("{user} signs in, in tab {page}"));
        let secret = self.backend.log_in(user, self.time);
        let secret = secret.filter(|_| self.pages[page].profile.auth == Some(Scheme::Bearer));
        self.deliver(page, Input::SignIn { source: "api".into(), secret, user: None });
    }

    pub fn sign_out(&mut self, page: PageId) {
        self.note(|| format!("the user signs out in tab {page}"));
        self.deliver(page, Input::SignOut("api".into()));
    }

    /// The answer to anything but a poll.
    pub fn serve(
        &mut self,
        page: PageId,
        request: &Request,
        answered_at: Millis,
    ) -> Option<Result<Response, Failure>> {
        self.require(!request.url.contains(SECRET), || {
            "no secrets: an address holds a token".into()
        });
        let key = request.headers.iter().find(|(name, _)| name == "Idempotency-Key");
        let (path, user) =
            (request.url.rsplit('/').next()?, self.backend.user_of(request, self.time));
        let response = match (key, path) {
            (None, "a" | "b" | "c") => return None,
            (None, path) if path.starts_with("slow") => return None,
            _ if !matches!(self.server.mood, Mood::Good | Mood::Slow(_)) => {
                return Some(self.server.answer());
            }
            (None, "refresh") => self.backend.refresh(request, self.time, answered_at),
            (None, "logout") => {
                self.backend.logouts += 1;
                status(204)
            }
            _ if user.is_none() && self.pages[page].profile.auth.is_some() => status(401),
            (None, _) => Response::ok(format!("{:?}", user?)),
            (Some((_, key)), _) => {
                let arrival = Arrival { key: key.clone(), body: request.body.clone()?, user };
                self.check_arrival(&arrival);
                self.backend.arrivals.push(arrival);
                status(if path == FORBIDDEN { 422 } else { 204 })
            }
        };
        let is_lost = self.backend.is_lossy && self.rng.0.bool();
        let losses =
            [Err(Failure::CutOff), Err(Failure::Unreachable), Ok(status(502)), Ok(status(504))];
        Some(if is_lost { self.pick(&losses) } else { Ok(response) })
    }

    fn stored_items(&self) -> Vec<Item> {
        let found = vec![self.storage.slots.get(&Slot::Outbox).cloned()];
        match Transaction::Outbox(None, Vec::new()).decide(found, 0).1 {
            Outcome::Outbox { queue: Some(queue), .. } => queue.items.clone(),
            _ => Vec::new(),
        }
    }

    fn check_arrival(&mut self, Arrival { key, body, user }: &Arrival) {
        let mut earlier = self.backend.arrivals.iter();
        let has_one_key = earlier.all(|old| (old.key == *key) == (old.body == *body));
        self.require(has_one_key, || {
            format!("no write is lost: action {body} has no key of its own")
        });

        let Asked { by, answer, times, .. } = &self.asked[body.parse::<usize>().unwrap()];
        let (by, was_refused, times) = (by.clone(), matches!(answer, Some(Err(_))), *times);
        let effects = 1 + self.backend.arrivals.iter().filter(|old| old.key == *key).count();
        self.require(!self.backend.ignores_keys || effects <= times, || {
            format!("a write happens once: action {body} has {effects} effects")
        });
        self.require(!was_refused, || {
            format!("a write happens once: action {body} was said not to be sent")
        });
        self.require(by.is_none() || by.as_deref() == *user, || {
            format!("one user's actions: action {body} of {by:?} is sent as {user:?}")
        });

        let items = self.stored_items();
        let Some(place) = items.iter().position(|item| item.key == *key) else { return };
        // One that a person has asked for again was rightly passed while it waited for them.
        let was_passed = |key: &String| {
            self.asked.iter().any(|asked| asked.times > 1 && asked.answer == Some(Ok(key.clone())))
        };
        let is_overtaken = |ahead: &Item| {
            (&ahead.draft.source, &ahead.owner) == (&items[place].draft.source, &items[place].owner)
                && !ahead.needs_user()
                && !was_passed(&ahead.key)
                && !self.backend.has_seen(&ahead.key)
        };
        let is_in_order = !items[..place].iter().any(is_overtaken);
        self.require(is_in_order, || format!("in order: action {body} overtakes another"));
    }

    /// What a tab shows is that of the user whom it names, and nobody's after a sign-out.
    pub fn check_privacy(&mut self, id: PageId) {
        let page = &self.pages[id];
        if page.profile.auth.is_none() || !page.is_running() {
            return;
        }
        let (is_signed_out, named) = (page.standing() == Some(Standing::SignedOut), page.user());
        let mut shown = page.keys.iter().filter_map(|key| page.request_shown(key));
        let foreign = shown.find(|request| {
            is_signed_out || (named.is_some() && self.server.log[*request].user != named.as_deref())
        });
        self.require(foreign.is_none(), || {
            format!("one user's data: tab {id} of {named:?} shows reply {foreign:?}")
        });
    }

    /// Every accepted action has reached the server, or `page` shows that it waits for a person.
    pub fn delivery(&self, page: PageId) -> Result<(), String> {
        let outbox = self.pages[page].tab.outbox();
        let source = Query::origin_of(&self.pages[page].profile.source());
        for (number, Asked { answer, was_cleared, .. }) in self.asked.iter().enumerate() {
            let (Some(Ok(key)), false) = (answer, was_cleared) else { continue };
            let is_settled = match outbox.items().find(|listed| listed.item.key == *key) {
                // Whether it waits for a sign-in is known only to tabs whose config has its source.
                Some(Listed { item, .. }) if item.draft.source != source => true,
                Some(Listed { item, hindrance, .. }) => item.needs_user() || hindrance.is_some(),
                None => self.backend.has_seen(key),
            };
            if !is_settled {
                return Err(format!(
                    "no write is lost: action {number} is neither delivered nor shown as failed in tab {page}"
                ));
            }
        }
        Ok(())
    }

    pub fn clear_site_data(&mut self) {
        self.note(|| "site data is cleared".into());
        self.storage.clear();
        self.asked.iter_mut().for_each(|asked| asked.was_cleared = true);
    }
}

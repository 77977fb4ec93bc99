//! What people do besides looking: they act and they sign in. And what is promised them.

use super::{
    app::{EFFECTS, Post},
    backend::{Arrival, SECRET, status},
    page::{Millis, Page, PageId},
    server::Mood,
    world::{Sabotage, World},
};
use crate::{
    error::{FetchError, SubmitError},
    http::{Request, Response, Scheme},
    io::{Input, OutboxCommand},
    mutation::AnyMutation,
    storage::{MutationState, OutboxItem, Row, SessionStatus},
    tab::Listed,
};

/// The server refuses this mutation for good.
pub(super) const REFUSED: &str = "forbidden";

/// A mutation that somebody has asked for. Its place in the list is its body.
pub(super) struct Asked {
    /// The user whom the tab named at the time.
    pub by: Option<String>,
    pub answer: Option<Result<String, SubmitError>>,
    /// How often a person has asked for it, the first time included.
    pub times: usize,
    /// Storage was cleared since, so that it lives only as long as the tabs that know it.
    pub was_cleared: bool,
}

impl Page {
    pub(super) fn status(&self) -> Option<SessionStatus> {
        self.tab.sign_ins().first().map(|sign_in| sign_in.status)
    }

    pub(super) fn user(&self) -> Option<String> {
        self.tab.sign_ins().pop()?.user
    }
}

impl World {
    pub(super) fn submit(&mut self, page: PageId, path: &str) {
        let number = self.asked.len();
        self.note(|| format!("mutation {number} is asked for in tab {page}"));
        self.asked.push(Asked {
            by: self.pages[page].user(),
            answer: None,
            times: 1,
            was_cleared: false,
        });
        let mutation = AnyMutation::new(&Post { path: path.into(), number }, <_>::default());
        self.deliver(page, Input::Submit(number as u32, mutation.into()));
    }

    pub(super) fn claims_idempotency(&self) -> bool {
        !self.backend.ignores_keys || self.sabotage == Some(Sabotage::Repeats)
    }

    pub(super) fn retry(&mut self, page: PageId, mutation: usize) {
        self.note(|| format!("mutation {mutation} is asked for again in tab {page}"));
        self.asked[mutation].times += 1;
        let key = self.asked[mutation].answer.clone().unwrap().unwrap();
        self.deliver(page, Input::Outbox(OutboxCommand::Retry(key)));
    }

    /// Presses Send again on the first mutation that `page` shows as of unknown outcome.
    pub(super) fn send_again(&mut self, page: PageId) {
        let outbox = self.pages[page].tab.outbox();
        let unknown = outbox
            .items
            .iter()
            .find(|listed| listed.item.state == MutationState::Unknown && !listed.is_hidden);
        let key = unknown.map(|listed| Ok(listed.item.key.clone()));
        if let Some(mutation) =
            self.asked.iter().position(|asked| key.is_some() && asked.answer == key)
        {
            self.retry(page, mutation);
        }
    }

    pub(super) fn sign_in(&mut self, page: PageId, user: &'static str) {
        self.note(|| format!("{user} signs in, in tab {page}"));
        let secret = self.backend.log_in(user, self.time);
        let secret = secret.filter(|_| self.pages[page].profile.auth == Some(Scheme::Bearer));
        self.deliver(page, Input::SignIn { endpoint: "api".into(), secret, user: None });
    }

    pub(super) fn sign_out(&mut self, page: PageId) {
        self.note(|| format!("the user signs out in tab {page}"));
        self.deliver(page, Input::SignOut("api".into()));
    }

    /// The answer to anything but a poll.
    pub(super) fn serve(
        &mut self,
        page: PageId,
        request: &Request,
        answered_at: Millis,
    ) -> Option<Result<Response, FetchError>> {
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
            (None, EFFECTS) => {
                let taken = self.backend.arrivals.iter().filter(|it| it.is_taken);
                Response::ok(taken.count().to_string())
            }
            (None, "refresh") => self.backend.refresh(request, self.time, answered_at),
            (None, "logout") => {
                self.backend.logouts += 1;
                status(204)
            }
            _ if user.is_none() && self.pages[page].profile.auth.is_some() => status(401),
            (None, _) => Response::ok(format!("{:?}", user?)),
            (Some((_, key)), _) => {
                let arrival = Arrival {
                    key: key.clone(),
                    body: request.body.clone()?,
                    user,
                    is_taken: path != REFUSED,
                };
                self.check_arrival(&arrival);
                self.backend.arrivals.push(arrival);
                status(if path == REFUSED { 422 } else { 204 })
            }
        };
        let is_lost = self.backend.is_lossy && self.rng.0.bool();
        let losses = [
            Err(FetchError::CutOff),
            Err(FetchError::Unreachable),
            Ok(status(502)),
            Ok(status(504)),
        ];
        Some(if is_lost { self.pick(&losses) } else { Ok(response) })
    }

    fn stored_items(&self) -> Vec<OutboxItem> {
        let rows = self.storage.slots.iter().filter(|(slot, _)| slot.row_key().is_some());
        let rows = rows.filter_map(|(_, text)| serde_json::from_str::<Row>(text).ok());
        let mut items: Vec<_> = rows.filter_map(|row| row.queued().cloned()).collect();
        items.sort_by_key(|item| item.position);
        items
    }

    fn check_arrival(&mut self, Arrival { key, body, user, .. }: &Arrival) {
        let mut earlier = self.backend.arrivals.iter();
        let has_one_key = earlier.all(|old| (old.key == *key) == (old.body == *body));
        self.require(has_one_key, || {
            format!("no write is lost: mutation {body} has no key of its own")
        });

        let Asked { by, answer, times, .. } = &self.asked[body.parse::<usize>().unwrap()];
        let (by, was_refused, times) = (by.clone(), matches!(answer, Some(Err(_))), *times);
        let effects = 1 + self.backend.arrivals.iter().filter(|old| old.key == *key).count();
        self.require(!self.backend.ignores_keys || effects <= times, || {
            format!("a write happens once: mutation {body} has {effects} effects")
        });
        self.require(!was_refused, || {
            format!("a write happens once: mutation {body} was said not to be sent")
        });
        self.require(by.is_none() || by.as_deref() == *user, || {
            format!("one user's actions: mutation {body} of {by:?} is sent as {user:?}")
        });

        let items = self.stored_items();
        let Some(place) = items.iter().position(|item| item.key == *key) else { return };
        // One that a person has asked for again was rightly passed while it waited for them.
        let was_passed = |key: &String| {
            self.asked.iter().any(|asked| asked.times > 1 && asked.answer == Some(Ok(key.clone())))
        };
        let is_overtaken = |ahead: &OutboxItem| {
            (&ahead.mutation.endpoint, &ahead.owner)
                == (&items[place].mutation.endpoint, &items[place].owner)
                && !ahead.needs_user()
                && !was_passed(&ahead.key)
                && !self.backend.has_seen(&ahead.key)
        };
        let is_in_order = !items[..place].iter().any(is_overtaken);
        self.require(is_in_order, || format!("in order: mutation {body} overtakes another"));
    }

    /// What a tab shows is that of the user whom it names, and nobody's after a sign-out.
    pub(super) fn check_privacy(&mut self, id: PageId) {
        let page = &self.pages[id];
        if page.profile.auth.is_none() || !page.is_running() {
            return;
        }
        let (is_signed_out, named) = (page.status() == Some(SessionStatus::SignedOut), page.user());
        let mut shown = page.keys.iter().filter_map(|key| page.request_shown(key));
        let foreign = shown.find(|request| {
            is_signed_out || (named.is_some() && self.server.log[*request].user != named.as_deref())
        });
        self.require(foreign.is_none(), || {
            format!("one user's data: tab {id} of {named:?} shows reply {foreign:?}")
        });
    }

    /// Every accepted mutation has reached the server, or `page` shows that it waits for a person.
    pub(super) fn delivery(&self, page: PageId) -> Result<(), String> {
        let outbox = self.pages[page].tab.outbox();
        let endpoint = self.pages[page].tab.registry().id_of("api").unwrap();
        for (number, Asked { answer, was_cleared, .. }) in self.asked.iter().enumerate() {
            let (Some(Ok(key)), false) = (answer, was_cleared) else { continue };
            let is_settled = match outbox.items.iter().find(|listed| listed.item.key == *key) {
                // Whether it waits for a sign-in is known only to tabs whose config has its endpoint.
                Some(Listed { item, .. }) if item.mutation.endpoint != *endpoint => true,
                Some(Listed { item, blocker, .. }) => item.needs_user() || blocker.is_some(),
                None => self.backend.has_seen(key),
            };
            if !is_settled {
                return Err(format!(
                    "no write is lost: mutation {number} is neither delivered nor shown as failed in tab {page}"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn clear_site_data(&mut self) {
        self.note(|| "site data is cleared".into());
        self.storage.clear();
        self.asked.iter_mut().for_each(|asked| asked.was_cleared = true);
    }
}

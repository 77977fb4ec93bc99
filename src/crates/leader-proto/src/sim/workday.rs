//! Runs in which people act and sign in, on top of all that tabs do.
//!
//! On a calm day tokens expire and nothing breaks, so every mutation is accepted and nobody is asked
//! to sign in again. In a storm anything fails, and every accepted mutation must be accounted for.

use super::{
    page::{ALL_CAPABILITIES, Condition, PageId, Profile},
    scenario::{LOOK_EVERY, RECOVERY_LIMIT},
    work::REFUSED,
    world::World,
};
use crate::{http::Scheme, io::Input, storage::SessionStatus, wire::Capabilities};

impl World {
    pub(super) fn workday(&mut self, tabs: usize) {
        (self.is_workday, self.backend.ignores_keys) = (true, self.rng.0.bool());
        self.auth =
            self.pick(&[None, Some(Scheme::Bearer), Some(Scheme::Bearer), Some(Scheme::Cookie)]);
        let browser = if self.one_in(3) { self.calm_day(tabs) } else { self.storm(tabs) };
        if !browser.storage {
            return;
        }
        let watched = self.pages.iter().position(|page| page.is_watched());
        let profile = Profile {
            capabilities: browser,
            auth: self.auth,
            is_idempotent: self.claims_idempotency(),
            ..Profile::default()
        };
        let (page, since) = (watched.unwrap_or_else(|| self.open(profile)), self.time);
        while let (Err(cause), None) = (self.delivery(page), &self.promises.broken) {
            self.require(self.time - since < RECOVERY_LIMIT, || cause);
            self.sign_in_where_asked();
            self.run_for(LOOK_EVERY);
        }
    }

    fn calm_day(&mut self, tabs: usize) -> Capabilities {
        let browser =
            Capabilities { locks: !self.one_in(3), channel: !self.one_in(4), ..ALL_CAPABILITIES };
        // Tabs that cannot read their leader's results fetch for themselves, and meet their own 401.
        let is_mixed = self.one_in(2);
        for _ in 0..tabs {
            let cache_buster = if is_mixed && self.one_in(2) { "next" } else { "" };
            self.open(Profile {
                capabilities: browser,
                cache_buster,
                shows_stream: self.has_stream(),
                auth: self.auth,
                is_idempotent: self.claims_idempotency(),
                ..Profile::default()
            });
        }
        self.run_for(2_000);
        self.sign_in(0, "ada");
        self.run_for(3_000);
        for _ in 0..6 {
            self.backend.expire_tokens();
            let refreshes = self.backend.refreshes;
            for _ in 0..4 {
                let (page, pause) = (self.rng.0.usize(..tabs), self.pick(&[0, 10, 40, 500]));
                match self.rng.0.u8(..4) {
                    0 => self.deliver(page, Input::StepDown),
                    _ => self.submit(page, "act"),
                }
                self.run_for(pause);
            }
            self.run_for(5_000);
            let count = self.backend.refreshes - refreshes;
            let is_signed_in = self
                .pages
                .iter()
                .all(|page| page.status().is_none_or(|is| is == SessionStatus::SignedIn));
            self.require(count == usize::from(self.auth.is_some()), || {
                format!("one refresh: there were {count}")
            });
            self.require(is_signed_in, || "one refresh: a tab asks for a sign-in".into());
        }
        let is_accepted = self.asked.iter().all(|asked| matches!(asked.answer, Some(Ok(_))));
        self.require(is_accepted, || "a mutation is not accepted, though nothing failed".into());
        browser
    }

    /// One thing that a user or the server does, ahead of a fault.
    pub(super) fn strike_work(&mut self) {
        let running = self.pages_in(&[Condition::Running]);
        if !self.is_workday || running.is_empty() {
            return;
        }
        let page = self.pick(&running);
        match self.rng.0.u8(..16) {
            0 => self.submit(page, REFUSED),
            1 => self.backend.is_lossy = !self.backend.is_lossy,
            2 | 3 => self.backend.expire_tokens(),
            4 => self.backend.revoke_tokens(),
            5 => self.sign_out(page),
            // A cookie can change hands between any two requests, which no page can rule out.
            6 if self.auth == Some(Scheme::Bearer) => self.sign_in(page, "bob"),
            6..9 => self.sign_in_where_asked(),
            9 | 10 => self.send_again(page),
            _ => (0..self.rng.0.u8(1..4)).for_each(|_| self.submit(page, "act")),
        }
        let pause = self.pick(&[0, 2, 8, 20, 60]);
        self.run_for(pause);
    }

    pub(super) fn sign_in_where_asked(&mut self) {
        let asks = |page: &PageId| {
            let page = &self.pages[*page];
            page.is_watched() && page.status().is_some_and(|is| is != SessionStatus::SignedIn)
        };
        if let Some(page) = (0..self.pages.len()).find(asks) {
            self.sign_in(page, "ada");
        }
    }
}

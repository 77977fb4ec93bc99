//! Which build and config are the deployed ones: those that a tab fetched last.

use serde::{Deserialize, Serialize};

use super::context::Context;
use crate::model::Millis;

/// A tab younger than this knows that it was loaded after the tabs that it finds.
const NEWCOMER: Millis = 3_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Release {
    /// When the network confirmed it, by the wall clock; 0 if it did not.
    pub fetched_at: Millis,
    /// Names the build and the config together.
    pub version: String,
}

pub(super) struct Releases {
    pub own: Release,
    pub deployed: Release,
}

impl Releases {
    pub fn new(own: Release) -> Self {
        Self { deployed: own.clone(), own }
    }

    pub fn is_outdated(&self) -> bool {
        self.own.version != self.deployed.version
    }

    /// Returns whether that changed which version counts as deployed.
    pub fn hear(&mut self, cx: &mut Context, other: &Release) -> bool {
        let clock_was_set_back = other.fetched_at > cx.clock.wall().max(self.own.fetched_at);
        if clock_was_set_back && cx.now() < NEWCOMER && self.own.fetched_at > 0 {
            self.own.fetched_at = other.fetched_at.saturating_add(1);
        }
        let newest = other.max(&self.own).max(&self.deployed).clone();
        let changed = newest.version != self.deployed.version;
        if changed {
            cx.log(format!("version {} is deployed", newest.version));
        }
        self.deployed = newest;
        changed
    }
}

//! What a seed makes happen.
//!
//! In fair weather tabs only come, go and freeze, and the schedule must be kept to the letter. In
//! a storm anything fails, and the tabs must be steady again soon after it ends.

use super::{
    page::{ALL_CAPABILITIES, Condition, Millis, PageId, Profile},
    server::Mood,
    storage::Health,
    world::{Rng, Sabotage, World},
};
use crate::{
    io::Input,
    query::QueryOptions,
    time::millis,
    wire::{Capabilities, Lifecycle},
};

const MAX_TABS: usize = 50;
const TRACE_LINES: u64 = 120;
/// Longer than a stalled transaction, a backoff and a tab's expiry, which may follow each other.
pub(super) const RECOVERY_LIMIT: Millis = 150_000;
const STEADY_FOR: Millis = 6_000;
pub(super) const LOOK_EVERY: Millis = 250;

#[derive(Clone, Copy)]
enum Day {
    Looking,
    Working,
    Streaming,
}

pub(super) fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.replace('_', "").parse().expect("a whole number"))
}

/// Every seed makes a run in which people only look. An even one also makes a workday, and an odd
/// one a run with a stream.
pub(super) fn run(seed: u64, sabotage: Option<Sabotage>) -> Result<(), String> {
    run_as(Day::Looking, seed, sabotage)?;
    run_as(if seed.is_multiple_of(2) { Day::Working } else { Day::Streaming }, seed, sabotage)
}

/// A failure runs the seed again, to say what led up to it.
fn run_as(day: Day, seed: u64, sabotage: Option<Sabotage>) -> Result<(), String> {
    let Some(broken) = play(day, seed, sabotage, None).promises.broken else {
        return Ok(());
    };
    let trace = play(day, seed, sabotage, Some(Vec::new())).trace.unwrap_or_default();
    let end =
        trace.iter().position(|line| line.contains("BROKEN")).map_or(trace.len(), |at| at + 1);
    let (earlier, latest) = trace[..end]
        .split_at(end.saturating_sub(setting("TRACE_LINES").unwrap_or(TRACE_LINES) as usize));
    let faults = earlier.iter().filter(|line| !line.contains("s    tab"));
    let lines: Vec<&str> = faults.chain(latest).map(String::as_str).collect();
    Err(format!(
        "{}\nseed {seed}: {broken}\nReplay it with ./dev simulate 1 {seed}",
        lines.join("\n")
    ))
}

fn play(day: Day, seed: u64, sabotage: Option<Sabotage>, trace: Option<Vec<String>>) -> World {
    let mut world = World::default();
    (world.rng, world.sabotage, world.trace) =
        (Rng(fastrand::Rng::with_seed(seed)), sabotage, trace);
    world.encodes = world.one_in(20);
    let most = if world.one_in(50) { MAX_TABS } else { 6 };
    let tabs = world.rng.0.usize(most / 3..=most);
    match day {
        Day::Working => world.workday(tabs),
        Day::Streaming => world.streaming_day(tabs),
        Day::Looking if world.one_in(4) => world.fair_weather(tabs),
        Day::Looking => _ = world.storm(tabs),
    }
    world
}

impl World {
    pub(super) fn one_in(&mut self, odds: u32) -> bool {
        self.rng.0.u32(..odds) == 0
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.0.usize(..choices.len())].clone()
    }

    pub(super) fn pages_in(&self, conditions: &[Condition]) -> Vec<PageId> {
        (0..self.pages.len())
            .filter(|page| conditions.contains(&self.pages[*page].condition))
            .collect()
    }

    /// The leader as often as not, since that is where faults matter.
    fn victim(&mut self) -> Option<PageId> {
        let leader = self.pages.iter().position(|page| page.leads()).filter(|_| self.rng.0.bool());
        let running = self.pages_in(&[Condition::Running]);
        leader.or_else(|| (!running.is_empty()).then(|| self.pick(&running)))
    }

    fn wake_one(&mut self) {
        let asleep = self.pages_in(&[Condition::Hung, Condition::Suspended]);
        if !asleep.is_empty() {
            let page = self.pick(&asleep);
            self.wake(page);
        }
    }

    pub(super) fn fair_weather(&mut self, tabs: usize) {
        let locks = !self.one_in(3);
        let profile = Profile {
            capabilities: Capabilities { locks, ..ALL_CAPABILITIES },
            shows_stream: self.has_stream(),
            ..Profile::default()
        };
        (0..tabs).for_each(|_| _ = self.open(profile.clone()));
        self.run_for(2_000);
        for _ in 0..8 {
            let (first, fault) = (self.server.log.len(), self.rng.0.u8(..8));
            match self
                .victim()
                .filter(|_| self.pages_in(&[Condition::Running]).len() > 1)
                .map(|page| (page, fault))
            {
                Some((page, 0)) => self.close(page),
                Some((page, 1)) => self.crash(page),
                Some((page, 2)) => self.suspend(page, Lifecycle::Frozen),
                Some((page, 3)) => self.suspend(page, Lifecycle::Closing),
                Some((page, 4)) => self.deliver(page, Input::StepDown),
                Some((page, 5)) => self.set_visible(page, !self.pages[page].profile.visible),
                Some((_, 6)) => self.wake_one(),
                _ => _ = self.open(profile.clone()),
            }
            let pause = self.rng.0.i64(4_500..5_500);
            self.run_for(pause);
            // A lease must run out after a crash; and a crashed tab may be next in line for a while.
            self.check_schedule(
                first,
                if locks {
                    1_100
                } else if fault == 1 {
                    4_000
                } else {
                    1_300
                },
            );
            self.check_stream_is_whole();
        }
    }

    fn check_schedule(&mut self, first: usize, longest_gap: Millis) {
        let log = &self.server.log[first.saturating_sub(1)..];
        let gaps = log.windows(2).map(|pair| (pair[1].at - pair[0].at, pair[0].delivered));
        let gaps: Vec<_> =
            gaps.chain([(self.time - log.last().map_or(0, |last| last.at), false)]).collect();
        for (gap, was_shared) in gaps {
            self.require(gap <= longest_gap, || {
                format!("never none: {gap} ms passed without a poll")
            });
            self.require(gap >= 890 || !was_shared, || {
                format!("one poller: a poll came after {gap} ms")
            });
        }
    }

    fn any_profile(&mut self, browser: Capabilities, is_mixed: bool) -> Profile {
        let (version, cache_buster, address) = match if is_mixed { self.rng.0.u8(..4) } else { 0 } {
            1 => ("2", "", "http://api"),
            2 => ("3", "", "http://moved"),
            3 => ("4", "next", "http://api"),
            _ => ("1", "", "http://api"),
        };
        let (refresh, background) =
            (self.pick(&[1_000, 1_000, 5_000]), self.pick(&[None, Some(5_000), Some(60_000)]));
        Profile {
            capabilities: Capabilities {
                worker: !self.one_in(8),
                locks: browser.locks && !(is_mixed && self.one_in(8)),
                ..browser
            },
            cache_buster,
            has_kinds: true,
            address,
            version,
            auth: self.auth,
            is_idempotent: self.claims_idempotency(),
            visible: self.rng.0.bool(),
            paths: self.any_paths(),
            shows_stream: self.has_stream() && !self.one_in(4),
            options: QueryOptions {
                background_interval: background.map(millis),
                ..QueryOptions::every(millis(refresh))
            },
        }
    }

    fn any_paths(&mut self) -> Vec<&'static str> {
        self.pick(&[&["a"][..], &["a"], &["a", "b"], &["c"], &[]]).to_vec()
    }

    /// Returns what the browser can do.
    pub(super) fn storm(&mut self, tabs: usize) -> Capabilities {
        let browser = Capabilities {
            locks: !self.one_in(3),
            channel: !self.one_in(20),
            storage: !self.one_in(10),
            worker: true,
        };
        let is_mixed = self.one_in(4);
        for _ in 0..tabs {
            let profile = self.any_profile(browser, is_mixed);
            self.open(profile);
        }
        for _ in 0..self.rng.0.u8(5..25) {
            let pause = self.pick(&[0, 3, 30, 300, 1_000, 3_000]);
            let pause = self.rng.0.i64(pause..=pause * 2);
            self.run_for(pause);
            self.strike_work();
            self.strike_stream();
            let has_room =
                self.pages_in(&[Condition::Running, Condition::Hung, Condition::Suspended]).len()
                    < MAX_TABS;
            match (self.victim(), self.rng.0.u8(..10)) {
                (Some(page), 0..5) => self.strike_tab(page),
                (_, 5..7) => self.wake_one(),
                (_, 7) if has_room => {
                    let profile = self.any_profile(browser, is_mixed);
                    self.open(profile);
                }
                _ => self.strike_world(),
            }
        }
        self.note(|| "the faults stop; tabs that are hung or frozen stay so".into());
        (self.unreliable, self.storage.health, self.server.mood) =
            (false, Health::Good, Mood::Good);
        self.backend.is_lossy = false;
        self.await_steadiness();
        browser
    }

    fn strike_tab(&mut self, page: PageId) {
        match self.rng.0.u8(..11) {
            0 => self.close(page),
            1 => self.crash(page),
            2 => self.suspend(page, Lifecycle::Frozen),
            3 => self.suspend(page, Lifecycle::Closing),
            4..7 => self.hang(page),
            7 => self.set_visible(page, !self.pages[page].profile.visible),
            8 => self.invalidate(page),
            9 => self.deliver(page, Input::StepDown),
            _ => {
                let paths = self.any_paths();
                self.pages[page].profile.shows_stream = self.has_stream() && self.rng.0.bool();
                self.show(page, paths);
            }
        }
    }

    fn strike_world(&mut self) {
        let length = self.pick(&[1_500, 20_000, 3_600_000]);
        match self.rng.0.u8(..8) {
            0 | 1 => self.unreliable = !self.unreliable,
            2 => {
                self.storage.health =
                    self.pick(&[Health::Good, Health::Slow, Health::Full, Health::Failing])
            }
            3 => {
                self.server.mood = self.pick(&[
                    Mood::Good,
                    Mood::Slow(3_000),
                    Mood::Slow(40_000),
                    Mood::Failing,
                    Mood::Limiting(4),
                    Mood::Denying,
                    Mood::Down,
                ])
            }
            4 => self.clear_site_data(),
            5 => self.sleep(length),
            6 => self.set_clock(length),
            _ => self.set_clock(-length),
        }
        let (unreliable, storage, server) =
            (self.unreliable, self.storage.health, self.server.mood);
        self.note(|| {
            format!("channel unreliable: {unreliable}, storage: {storage:?}, server: {server:?}")
        });
    }

    fn await_steadiness(&mut self) {
        let (calm_since, mut steady_since) = (self.time, self.time);
        while self.time - steady_since < STEADY_FOR && self.promises.broken.is_none() {
            self.sign_in_where_asked();
            let first_request = self.server.log.len();
            self.run_for(LOOK_EVERY);
            if let Err(cause) = self.steadiness(first_request) {
                steady_since = self.time;
                self.require(self.time - calm_since < RECOVERY_LIMIT, || cause);
            }
        }
    }
}

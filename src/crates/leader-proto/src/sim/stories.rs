//! Single cases, each told from start to end. The promises are checked throughout.

use super::{
    page::{ALL_CAPABILITIES, Millis, PageId, Profile},
    server::Mood,
    storage::Health,
    world::World,
};
use crate::{
    presence::Liveness,
    query::QueryOptions,
    time::millis,
    wire::{Capabilities, Lifecycle},
};

pub(super) const MINUTE: Millis = 60_000;

/// Tab 0 leads.
pub(super) fn with_tabs(count: usize, profile: Profile) -> World {
    let mut world = World::default();
    for _ in 0..count {
        world.open(profile.clone());
        world.run_for(200);
    }
    world.run_for(2_000);
    assert!(world.pages[0].leads());
    world
}

pub(super) fn in_each_mode(story: impl Fn(Profile)) {
    for locks in [true, false] {
        story(Profile {
            capabilities: Capabilities { locks, ..ALL_CAPABILITIES },
            ..Profile::default()
        });
    }
}

fn slow(refresh: Millis) -> Profile {
    Profile { options: QueryOptions::every(millis(refresh)), ..Profile::default() }
}

impl World {
    fn epoch(&self) -> u64 {
        assert_eq!(self.promises.broken, None);
        self.pages.iter().map(|page| page.tab.leadership().epoch).max().unwrap_or(0)
    }

    fn gaps(&self) -> Vec<Millis> {
        assert_eq!(self.promises.broken, None);
        self.server.times().windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    fn is_stale(&self, page: PageId) -> bool {
        let page = &self.pages[page];
        page.tab.query(&page.keys[0], &page.profile.options).is_stale
    }
}

#[test]
fn a_hung_leader_is_replaced_by_one_tab_and_then_follows() {
    in_each_mode(|profile| {
        let longest = if profile.capabilities.locks { 2_000 } else { 4_000 };
        let mut world = with_tabs(20, profile);
        let epoch = world.epoch();
        world.hang(0);
        world.run_for(10_000);
        world.wake(0);
        world.run_for(5_000);
        assert_eq!(world.epoch(), epoch + 1);
        assert!(!world.pages[0].leads());
        assert!(world.gaps().iter().all(|gap| (890..=longest).contains(gap)), "{:?}", world.gaps());
    });
}

#[test]
fn a_leader_that_has_been_late_or_that_haste_would_not_help_may_block_for_longer() {
    let block = |world: &mut World, duration| {
        world.hang(0);
        world.run_for(duration);
        world.wake(0);
        world.run_for(2_000);
    };
    for late_by in [450, 600, 850] {
        let mut world = with_tabs(5, Profile::default());
        let epoch = world.epoch();
        for duration in [late_by, 1_600] {
            let next_poll = world.server.times().last().unwrap() + 1_000;
            world.run_for(next_poll - world.time - 20);
            block(&mut world, duration + 20);
        }
        assert_eq!(world.epoch(), epoch, "after a poll that was {late_by} ms late");
    }

    for (interval, phase) in
        [400, 2_000].into_iter().flat_map(|it| (0..8).map(move |n| (it, it * n / 8)))
    {
        let mut world = with_tabs(3, slow(interval));
        let epoch = world.epoch();
        world.run_for(phase);
        block(&mut world, 1_600);
        assert_eq!(world.epoch(), epoch, "{phase} ms into {interval}");
    }
}

#[test]
fn a_slow_server_and_a_night_of_sleep_cause_no_takeover() {
    in_each_mode(|profile| {
        let mut world = with_tabs(12, profile);
        let epoch = world.epoch();
        world.server.mood = Mood::Slow(12_000);
        world.run_for(MINUTE);
        world.server.mood = Mood::Good;
        world.sleep(480 * MINUTE);
        world.run_for(MINUTE);
        assert_eq!(world.epoch(), epoch);
        assert!(world.server.log.iter().all(|request| request.page == 0));
        assert!(world.pages.iter().all(|page| page.tab.journal().counters.false_suspicions == 0));
    });
}

#[test]
fn takeovers_back_off_when_every_leader_blocks() {
    let mut world = with_tabs(4, Profile::default());
    let epoch = world.epoch();
    for _ in 0..12 {
        let leader = world.pages.iter().position(|page| page.leads()).unwrap();
        world.hang(leader);
        world.run_for(2_900);
        world.wake(leader);
        world.run_for(1_100);
    }
    assert!((1..=3).contains(&(world.epoch() - epoch)), "{} takeovers", world.epoch() - epoch);
}

#[test]
fn a_tab_with_one_timer_a_minute_neither_flaps_nor_loses_its_queries() {
    let mut world = with_tabs(1, Profile { paths: vec![], ..Profile::default() });
    let capabilities = Capabilities { worker: false, ..ALL_CAPABILITIES };
    world.open(Profile { capabilities, visible: false, ..slow(1_000) });
    for _ in 0..600 {
        world.run_for(1_000);
        assert_eq!(world.pages[0].tab.presence().tabs[1].liveness, Liveness::Alive);
    }
    assert!(
        world.gaps().len() >= 9 && world.gaps().iter().all(|gap| gap.abs_diff(MINUTE) < 50),
        "{:?}",
        world.gaps()
    );
}

#[test]
fn a_leader_that_only_probes_wake_still_finds_a_hung_tab_silent() {
    let capabilities = Capabilities { worker: false, ..ALL_CAPABILITIES };
    let mut world = with_tabs(1, Profile { capabilities, ..Profile::default() });
    world.open(Profile { visible: false, ..Profile::default() });
    let hung = world.open(Profile::default());
    world.run_for(2_000);
    world.set_visible(0, false);
    world.hang(hung);
    world.run_for(50_000);
    let tabs = world.pages[0].tab.presence().tabs;
    assert_eq!(tabs.iter().filter(|tab| tab.liveness != Liveness::Alive).count(), 1);
}

#[test]
fn a_silent_tab_is_suspect_then_expired_then_removed_and_its_query_stops() {
    let mut world = with_tabs(2, Profile::default());
    world.show(0, vec![]);
    world.crash(1);
    let mut after = |duration| {
        world.run_for(duration);
        (
            world.pages[0].tab.presence().tabs.get(1).map(|tab| tab.liveness),
            world.pages[0].tab.polled().len(),
        )
    };
    assert_eq!(after(10_000), (Some(Liveness::Alive), 1));
    assert_eq!(after(10_000), (Some(Liveness::Suspect), 1));
    assert_eq!(after(40_000), (Some(Liveness::Expired), 0));
    assert_eq!(after(4 * MINUTE), (None, 0));
}

#[test]
fn restoring_fifty_tabs_costs_a_few_messages_each() {
    let mut world = with_tabs(50, Profile::default());
    (1..50).for_each(|page| world.suspend(page, Lifecycle::Frozen));
    world.run_for(MINUTE);
    let before = world.messages_posted;
    for page in 1..50 {
        world.wake(page);
        [false, true, false].into_iter().for_each(|visible| world.set_visible(page, visible));
    }
    world.run_for(1_000);
    assert!(world.messages_posted - before < 5 * 50, "{} messages", world.messages_posted - before);
    assert!(world.pages.iter().all(|page| page.tab.presence().open() == 50));
}

#[test]
fn a_reply_requested_before_an_invalidation_leaves_the_data_stale() {
    let mut world = with_tabs(3, slow(10 * MINUTE));
    world.server.mood = Mood::Slow(1_000);
    world.invalidate(1);
    world.run_for(500);
    world.invalidate(2);
    world.run_for(700);
    assert_eq!(world.pages[1].request_shown(&world.pages[1].keys[0]), Some(1));
    assert!((0..3).all(|page| world.is_stale(page)));
    world.run_for(MINUTE);
    assert!((0..3).all(|page| !world.is_stale(page)));
    assert_eq!(world.server.log.len(), 3);
}

#[test]
fn failures_back_off_across_a_handover() {
    let mut world = with_tabs(2, Profile::default());
    world.server.mood = Mood::Failing;
    let healthy = world.server.log.len();
    world.run_for(10_000);
    world.crash(0);
    world.run_for(2 * MINUTE);
    for (gap, expected) in world.gaps()[healthy..][..7].iter().zip([1, 2, 4, 8, 16, 30, 30]) {
        assert!((expected * 800..expected * 1_200 + 50).contains(gap), "{:?}", world.gaps());
    }
}

#[test]
fn a_query_that_comes_into_view_does_not_sit_out_a_background_backoff() {
    let options = QueryOptions {
        background_interval: Some(millis(10 * MINUTE)),
        ..QueryOptions::every(millis(1_000))
    };
    let mut world = with_tabs(1, Profile { visible: false, options, ..Profile::default() });
    world.server.mood = Mood::Down;
    world.run_for(30 * MINUTE);
    world.server.mood = Mood::Good;
    let visible = world.open(Profile::default());
    world.run_for(36_500);
    assert!(!world.is_stale(visible));
}

#[test]
fn a_follower_learns_that_storage_works_again() {
    let mut world = with_tabs(1, Profile::default());
    world.storage.health = Health::Failing;
    let follower = world.open(Profile::default());
    world.run_for(1_000);
    assert!(world.pages[follower].tab.leadership().storage_error.is_some());
    world.storage.health = Health::Good;
    world.run_for(MINUTE);
    assert_eq!(world.pages[follower].tab.leadership().storage_error, None);
}

#[test]
fn neither_a_new_leader_nor_the_refresh_button_goes_before_retry_after() {
    let mut world = with_tabs(2, Profile::default());
    world.server.mood = Mood::Limiting(20);
    world.run_for(1_000);
    world.server.mood = Mood::Good;
    world.close(0);
    world.invalidate(1);
    world.run_for(20_100);
    assert!(world.gaps().iter().any(|gap| (20_000..20_100).contains(gap)), "{:?}", world.gaps());
    assert!(!world.is_stale(1));
}

#[test]
fn the_last_version_loaded_leads_even_after_the_clock_is_set_back() {
    in_each_mode(|profile| {
        let mut world = with_tabs(2, profile.clone());
        let outdated = |world: &World| -> Vec<bool> {
            world.pages.iter().map(|page| page.tab.leadership().outdated).collect()
        };
        let deployed = world.open(Profile { version: "2", ..profile.clone() });
        world.run_for(5_000);
        assert!(world.pages[deployed].leads());
        assert_eq!(outdated(&world), [true, true, false]);
        world.set_clock(-60 * MINUTE);
        world.open(profile);
        world.run_for(5_000);
        assert!(!world.pages[deployed].leads());
        assert_eq!(outdated(&world), [false, false, true, false]);
        assert_eq!(world.steadiness(world.server.log.len()), Ok(()));
    });
}

#[test]
fn slow_queries_leave_room_for_one_that_takes_a_second() {
    let paths = vec!["slow1", "slow2", "slow3", "slow4", "slow5", "slow6", "slowish"];
    let mut world = with_tabs(1, Profile { paths, ..Profile::default() });
    world.run_for(MINUTE);
    let polls = world.server.log.iter().filter(|request| request.url.ends_with("slowish")).count();
    assert!(polls >= 45, "{polls} polls");
}

#[test]
fn slow_queries_leave_room_for_a_quick_one() {
    let slow = ["slow1", "slow2", "slow3", "slow4", "slow5", "slow6", "slow7"];
    let mut world = with_tabs(1, Profile { paths: slow.into(), ..Profile::default() });
    world.show(0, [&slow[..], &["a"]].concat());
    world.run_for(MINUTE);
    let polls =
        |path| world.server.log.iter().filter(|request| request.url.ends_with(path)).count();
    assert!(polls("/a") >= 55, "{} polls", polls("/a"));
    assert!(slow.into_iter().all(|path| polls(path) >= 2));
    assert!(world.server.log.iter().filter(|request| request.is_open).count() <= 5);
    assert_eq!(world.promises.broken, None);
}

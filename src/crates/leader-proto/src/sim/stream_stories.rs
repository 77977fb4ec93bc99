//! Single cases of streams, and of the invalidations that they push.

use super::{
    app::PUSHED,
    page::{PageId, Profile},
    server::Mood,
    stories::{MINUTE, in_each_mode, with_tabs},
    stream_server::Resuming,
    world::World,
};
use crate::{
    error::FetchError,
    io::Input,
    query::QueryOptions,
    time::{minutes, secs},
    wire::{Capabilities, Lifecycle},
};

/// Shows the stream, beside its queries.
pub(super) fn streaming() -> Profile {
    Profile { shows_stream: true, ..Profile::default() }
}

fn only_streaming(count: usize, profile: Profile, resuming: Resuming) -> World {
    let mut world = with_tabs(count, Profile { paths: vec![], shows_stream: true, ..profile });
    world.start_events(resuming);
    world.run_for(1_000);
    world
}

fn awaiting_pushes(count: usize) -> World {
    let options = QueryOptions::every(minutes(60));
    with_tabs(count, Profile { paths: vec![PUSHED], options, ..Profile::default() })
}

impl World {
    /// Whether it is live with every event from the first, and how many gaps it has.
    fn has_all(&self, page: PageId) -> (bool, usize) {
        assert_eq!(self.promises.broken, None);
        let tally = self.pages[page].tally().unwrap();
        let is_whole = tally.first == Some(0) && tally.skipped.is_none();
        (is_whole && self.stream_steadiness().is_ok(), tally.gaps)
    }

    fn holders(&self) -> Vec<PageId> {
        self.stream_server.connections.iter().map(|connection| connection.page).collect()
    }
}

#[test]
fn a_stream_goes_on_from_its_last_event_whatever_befalls_the_leader() {
    let faults: [fn(&mut World); 5] = [
        |world| world.close(0),
        |world| world.crash(0),
        |world| world.hang(0),
        |world| world.suspend(0, Lifecycle::Frozen),
        World::drop_streams,
    ];
    for fault in faults {
        in_each_mode(|profile| {
            let mut world = only_streaming(3, profile, Resuming::ByOpaqueIds);
            fault(&mut world);
            world.run_for(6_000);
            assert_eq!(world.has_all(2), (true, 0));
            assert_eq!(world.stream_server.cursors, [None, Some("e3".into())]);
        });
    }
}

#[test]
fn a_tab_that_joins_late_has_the_state_at_once_and_opens_nothing() {
    let mut world = only_streaming(1, Profile::default(), Resuming::Exactly);
    let late = world.open(streaming());
    world.run_for(100);
    assert_eq!((world.has_all(late), world.stream_server.cursors.len()), ((true, 0), 1));
}

#[test]
fn a_new_leader_that_shows_no_stream_goes_on_from_a_follower_that_does() {
    let mut world = with_tabs(2, Profile::default());
    let watcher = world.open(streaming());
    world.run_for(1_000);
    world.start_events(Resuming::Exactly);
    world.run_for(1_000);
    world.crash(0);
    world.run_for(1_000);
    assert_eq!((world.has_all(watcher), world.holders()), ((true, 0), vec![1]));
}

#[test]
fn a_server_that_cannot_resume_leaves_one_gap_in_every_tab() {
    for resuming in [Resuming::Never, Resuming::WithoutIds] {
        let mut world = only_streaming(3, Profile::default(), resuming);
        world.hang(0);
        world.run_for(10_000);
        assert_eq!([1, 2].map(|page| world.has_all(page)), [(false, 1); 2]);
        assert!(world.pages[2].stream().gap.is_some_and(|gap| gap.to - gap.from > secs(1)));
    }
}

#[test]
fn a_stream_that_is_down_says_so_and_is_tried_ever_more_seldom() {
    let mut world = only_streaming(2, Profile::default(), Resuming::Exactly);
    world.server.mood = Mood::Failing;
    world.drop_streams();
    world.run_for(2 * MINUTE);
    let state = world.pages[1].stream();
    assert_eq!((state.is_stale, state.error), (true, Some(FetchError::Status(500))));
    assert!((8..=12).contains(&world.stream_server.cursors.len()));
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!(world.has_all(1), (true, 0));
}

#[test]
fn a_connection_that_has_gone_silent_is_opened_again() {
    let mut world = only_streaming(2, Profile::default(), Resuming::Exactly);
    world.silence_streams();
    world.run_for(47_000);
    assert_eq!((world.has_all(1), world.stream_server.cursors.len()), ((true, 0), 2));
}

#[test]
fn the_connection_closes_when_no_tab_wants_it() {
    let mut world = only_streaming(2, Profile::default(), Resuming::Exactly);
    for (page, holders) in [(0, vec![0]), (1, vec![])] {
        world.pages[page].profile.shows_stream = false;
        world.announce(page);
        world.run_for(100);
        assert_eq!(world.holders(), holders);
    }
}

#[test]
fn a_flood_costs_followers_a_few_messages_a_second() {
    let mut world = only_streaming(2, Profile::default(), Resuming::Exactly);
    let before = world.messages_posted;
    for _ in 0..100 {
        world.push("message", 300);
        world.run_for(20);
    }
    world.run_for(500);
    assert_eq!(world.has_all(1), (true, 0));
    assert!(world.messages_posted - before < 20, "{}", world.messages_posted - before);
}

#[test]
fn a_burst_of_pushed_invalidations_makes_one_request_for_all_tabs() {
    let mut world = awaiting_pushes(3);
    assert_eq!((world.server.log.len(), world.holders()), (1, vec![0]));
    world.push("message", 5);
    world.push("changed", 50);
    world.run_for(100);
    assert_eq!((world.server.log.len(), world.steadiness(2)), (2, Ok(())));
    assert!(world.pages.iter().all(|page| page.request_shown(&page.keys[0]) == Some(1)));
}

#[test]
fn a_reconnect_invalidates_what_it_may_have_missed() {
    let mut world = awaiting_pushes(2);
    world.drop_streams();
    world.run_for(1_000);
    assert_eq!((world.server.log.len(), world.steadiness(2)), (2, Ok(())));
}

#[test]
fn every_tab_knows_when_invalidations_cannot_be_pushed() {
    let mut world = awaiting_pushes(2);
    for (mood, failing) in [(Mood::Failing, 1), (Mood::Good, 0)] {
        world.server.mood = mood;
        world.drop_streams();
        world.run_for(MINUTE);
        assert!(world.pages.iter().all(|page| page.tab.failing_invalidators().len() == failing));
    }
}

#[test]
fn tabs_that_do_not_share_each_poll_and_connect_until_they_share_again() {
    let mut world = with_tabs(3, streaming());
    world.start_events(Resuming::Exactly);
    for (shares, clients) in [(false, 3), (true, 1)] {
        (0..3).for_each(|page| world.deliver(page, Input::Share(shares)));
        world.run_for(2_000);
        let before = world.server.log.len();
        world.run_for(10_000);
        assert_eq!(
            (world.server.log.len() - before, world.holders().len()),
            (10 * clients, clients)
        );
    }
    assert_eq!(world.has_all(2), (true, 0));
}

#[test]
fn a_throttled_tab_of_the_deployed_version_leaves_a_stream_alone_until_it_is_shown() {
    in_each_mode(|profile| {
        let mut world = only_streaming(1, profile.clone(), Resuming::Exactly);
        let capabilities = Capabilities { worker: false, ..profile.capabilities };
        let newer = world.open(Profile { version: "2", visible: false, capabilities, ..profile });
        world.run_for(3 * MINUTE);
        assert_eq!((world.has_all(0), world.stream_server.cursors.len()), ((true, 0), 1));
        world.set_visible(newer, true);
        world.run_for(2_000);
        assert!(world.pages[newer].leads());
    });
}

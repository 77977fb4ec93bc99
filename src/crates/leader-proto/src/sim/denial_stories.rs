//! Single cases of data that must not pass from one person to the next.

use super::{
    page::{ALL_CAPABILITIES, Profile},
    server::Mood,
    stories::{MINUTE, in_each_mode, with_tabs},
    work_stories::signed_in,
    world::World,
};
use crate::{
    http::Scheme,
    io::Input,
    query::QueryOptions,
    storage::{SessionStatus, Slot, Store},
    time::millis,
    wire::{Capabilities, Lifecycle},
};

impl World {
    fn has_cache(&self) -> bool {
        self.storage.slots.keys().any(|slot| matches!(slot, Slot { store: Store::Cache, .. }))
    }

    fn hidden_actions(&self, page: usize) -> Vec<bool> {
        self.pages[page].tab.outbox().items.into_iter().map(|listed| listed.is_hidden).collect()
    }
}

#[test]
fn what_another_run_stored_is_stale_until_the_endpoint_answers() {
    let hourly =
        Profile { options: QueryOptions::every(millis(60 * MINUTE)), ..Profile::default() };
    let mut world = with_tabs(1, hourly.clone());
    world.close(0);
    world.server.mood = Mood::Slow(5_000);
    let page = world.open(hourly.clone());
    let state =
        |world: &World| world.pages[page].tab.query(&world.pages[page].keys[0], &hourly.options);
    world.run_for(2_000);
    assert!(state(&world).data.is_some() && state(&world).is_stale);
    world.run_for(5_000);
    assert!(!state(&world).is_stale && world.server.log.len() == 2);
}

#[test]
fn a_denial_drops_all_of_an_endpoints_data_also_from_a_tab_that_was_frozen() {
    in_each_mode(|profile| {
        let mut world = with_tabs(2, profile.clone());
        let rarely = Profile {
            paths: vec!["b"],
            options: QueryOptions::every(millis(60 * MINUTE)),
            ..profile
        };
        let [awake, frozen] = [(); 2].map(|()| world.open(rarely.clone()));
        world.run_for(5_000);
        let before = world.pages[frozen].request_shown(&world.pages[frozen].keys[0]).unwrap();
        world.suspend(frozen, Lifecycle::Frozen);
        world.server.mood = Mood::Denying;
        world.run_for(1_500);
        assert!(![0, 1, awake].iter().any(|page| world.shows_data(*page)) && !world.has_cache());
        assert_eq!(world.pages[awake].tab.denials().len(), 1);

        world.server.mood = Mood::Good;
        world.run_for(MINUTE);
        world.wake(frozen);
        world.run_for(1_000);
        assert!(world.pages[frozen].request_shown(&world.pages[frozen].keys[0]) > Some(before));
        assert_eq!(world.steadiness(world.server.log.len()), Ok(()));
    });
}

#[test]
fn a_token_endpoint_that_fails_costs_no_token() {
    let mut world = signed_in(2, Scheme::Bearer, Profile::default());
    world.backend.expire_tokens();
    world.server.mood = Mood::Failing;
    world.run_for(5 * MINUTE);
    assert!(world.pages.iter().all(|page| page.status() == Some(SessionStatus::SignedIn)));
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!((world.backend.refreshes, world.steadiness(world.server.log.len())), (1, Ok(())));
}

#[test]
fn a_tab_without_storage_is_fresh_once_another_has_renewed_the_cookie() {
    let capabilities = Capabilities { storage: false, ..ALL_CAPABILITIES };
    let mut world = signed_in(2, Scheme::Cookie, Profile { capabilities, ..Profile::default() });
    world.backend.expire_tokens();
    world.server.mood = Mood::Failing;
    world.run_for(10_000);
    world.deliver(0, Input::StepDown);
    world.run_for(10_000);
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!(world.steadiness(world.server.log.len()), Ok(()));
}

#[test]
fn a_sign_out_hides_its_mutations_and_reaches_the_server_once_that_is_back() {
    let mut world = signed_in(2, Scheme::Bearer, Profile::default());
    world.server.mood = Mood::Down;
    world.submit(1, "act");
    world.run_for(1_000);
    assert_eq!(world.hidden_actions(0), [false]);
    world.sign_out(1);
    world.run_for(1_000);
    assert_eq!(world.hidden_actions(0), [true]);
    world.close(1);
    world.run_for(MINUTE);
    world.server.mood = Mood::Good;
    [false, true].into_iter().for_each(|online| world.deliver(0, Input::Online(online)));
    world.run_for(100);
    assert_eq!(world.backend.logouts, 1);
    world.run_for(MINUTE);
    assert_eq!(
        (world.backend.logouts, world.storage.slots.get(&Slot::TRANSIENT_SECRETS)),
        (1, None)
    );
}

#[test]
fn a_sign_out_outlasts_a_server_that_fails() {
    let mut world = signed_in(1, Scheme::Cookie, Profile::default());
    world.server.mood = Mood::Failing;
    world.sign_out(0);
    world.run_for(10 * MINUTE);
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!(world.backend.logouts, 1);
}

#[test]
fn a_401_whose_request_was_never_repeated_is_not_held_against_a_later_one() {
    let mut world = signed_in(1, Scheme::Bearer, Profile::default());
    world.server.mood = Mood::Slow(1_000);
    world.backend.expire_tokens();
    while world.backend.refreshes == 0 {
        world.run_for(100);
    }
    world.show(0, vec![]);
    world.run_for(2_000);
    world.backend.expire_tokens();
    world.show(0, vec!["a"]);
    world.run_for(5_000);
    assert_eq!(
        (world.backend.refreshes, world.pages[0].status()),
        (2, Some(SessionStatus::SignedIn))
    );
}

//! Single cases of a query's options, of kinds that tabs do not share, and of data set by hand.

use std::collections::BTreeSet;

use super::{
    app::plain,
    page::{Millis, Page, PageId, Profile},
    promises::Promises,
    server::Mood,
    stories::{MINUTE, in_each_mode, with_tabs},
    world::World,
};
use crate::{
    error::FetchError,
    io::Input,
    query::{AnyQuery, Data, Json, QueryOptions, Retry},
    storage::Slot,
    tab::QueryState,
    time::{millis, secs},
};

fn with_options(options: QueryOptions) -> Profile {
    Profile { options, ..Profile::default() }
}

impl World {
    fn state(&self, page: PageId) -> QueryState {
        assert_eq!(self.promises.broken, None);
        let Page { tab, profile, .. } = &self.pages[page];
        let key = tab.registry().key_of(&AnyQuery::new(&plain("a"))).unwrap();
        tab.query(&key, &profile.options)
    }

    fn show_again_after(&mut self, page: PageId, pause: Millis) {
        self.show(page, vec![]);
        self.run_for(pause);
        self.show(page, vec!["a"]);
    }

    fn pauses(&self) -> Vec<Millis> {
        self.server.times().windows(2).map(|pair| (pair[1] - pair[0] + 500) / 1_000).collect()
    }
}

#[test]
fn a_query_without_an_interval_is_fetched_once_for_all_tabs_and_across_a_handover() {
    in_each_mode(|profile| {
        let mut world = with_tabs(4, Profile { options: QueryOptions::default(), ..profile });
        assert!((0..4).all(|page| world.shows_data(page) && !world.state(page).is_stale));
        world.crash(0);
        world.run_for(30 * MINUTE);
        assert!((1..4).all(|page| world.shows_data(page) && world.state(page).is_stale));
        assert_eq!(world.server.log.len(), 1);
    });
}

#[test]
fn stale_data_is_fetched_again_when_a_tab_begins_to_show_it() {
    for page in [0, 1] {
        let mut world = with_tabs(2, with_options(QueryOptions::default()));
        world.show_again_after(page, 1_000);
        world.run_for(1_000);
        assert_eq!(world.server.log.len(), 1);
        world.show_again_after(page, 20_000);
        assert!(world.shows_data(page) && world.state(page).is_stale);
        world.run_for(1_000);
        assert_eq!(world.server.log.len(), 2);
        assert!((0..2).all(|page| !world.state(page).is_stale));
    }
}

#[test]
fn focus_and_reconnect_fetch_stale_data_unless_switched_off() {
    for (refetch_on_focus, refetch_on_reconnect) in [(true, false), (false, true)] {
        let options = QueryOptions { refetch_on_focus, refetch_on_reconnect, ..<_>::default() };
        let mut world = with_tabs(2, with_options(options));
        world.run_for(MINUTE);
        [false, true].into_iter().for_each(|visible| world.set_visible(1, visible));
        world.run_for(MINUTE);
        assert_eq!(world.server.log.len(), 1 + usize::from(refetch_on_focus));
        [false, true].into_iter().for_each(|online| world.deliver(1, Input::Online(online)));
        world.run_for(MINUTE);
        assert_eq!(world.server.log.len(), 2);
    }
}

#[test]
fn a_query_that_is_not_enabled_causes_no_request() {
    let mut world = with_tabs(2, with_options(QueryOptions::every(secs(1)).enabled(false)));
    world.run_for(MINUTE);
    assert_eq!(world.server.log.len(), 0);
}

#[test]
fn retries_end_at_their_limit_whoever_leads() {
    let retry = Retry::times(3).after(millis(500));
    let mut world = World::default();
    world.server.mood = Mood::Failing;
    (0..2).for_each(|_| _ = world.open(with_options(QueryOptions { retry, ..<_>::default() })));
    world.run_for(1_000);
    assert!(world.state(1).is_retrying);
    world.close(0);
    world.run_for(10 * MINUTE);
    assert_eq!((world.server.log.len(), world.pauses().last()), (4, Some(&2)));
    let QueryState { error, is_retrying, .. } = world.state(1);
    assert_eq!((error, is_retrying), (Some(FetchError::Status(500)), false));
}

#[test]
fn a_polled_query_without_retries_keeps_its_interval() {
    let options = QueryOptions { retry: Retry::NEVER, ..QueryOptions::every(secs(2)) };
    let mut world = with_tabs(1, with_options(options));
    world.server.mood = Mood::Failing;
    world.run_for(MINUTE);
    assert!(world.pauses().iter().all(|pause| *pause == 2), "{:?}", world.pauses());
}

#[test]
fn data_is_gone_from_every_tab_and_from_storage_after_its_cache_time() {
    let options = QueryOptions { cache_time: Some(secs(20)), ..QueryOptions::default() };
    let mut world = with_tabs(1, Profile { paths: vec![], ..with_options(options) });
    let page = world.open(with_options(options));
    world.run_for(MINUTE);
    world.show(page, vec![]);
    world.run_for(19_000);
    assert!([0, page].iter().all(|page| world.state(*page).data.is_some()));
    world.run_for(2_000);
    world.server.mood = Mood::Slow(5_000);
    world.show(page, vec!["a"]);
    world.run_for(2_000);
    assert!([0, page].iter().all(|page| world.state(*page).data.is_none()));
}

#[test]
fn another_cache_buster_takes_nothing_from_storage() {
    for (cache_buster, is_kept) in [("", true), ("next", false)] {
        let mut world = with_tabs(1, Profile::default());
        world.close(0);
        world.server.mood = Mood::Slow(5_000);
        let page = world.open(Profile { cache_buster, ..Profile::default() });
        world.run_for(2_000);
        assert_eq!(world.shows_data(page), is_kept);
    }
}

#[test]
fn data_set_by_hand_shows_in_every_tab_also_after_a_handover() {
    for setter in [0, 1] {
        let mut world = with_tabs(3, with_options(QueryOptions::default()));
        world.server.mood = Mood::Slow(1_000);
        world.invalidate(2);
        world.run_for(1_500);
        // The promises look up the request that the data names.
        let (key, data) = (world.pages[0].keys[0].clone(), Data::new::<Json<usize>>(0));
        world.promises = Promises::default();
        world.deliver(setter, Input::SetData(key.clone(), data));
        assert_eq!(world.pages[setter].request_shown(&key), Some(0));
        world.run_for(3_000);
        world.close(0);
        let late = world.open(with_options(QueryOptions::default()));
        world.run_for(1_000);
        assert!([1, 2, late].iter().all(|page| world.pages[*page].request_shown(&key) == Some(0)));
        assert_eq!(world.server.log.len(), 2);
    }
}

#[test]
fn a_follower_fetches_for_itself_only_the_kinds_that_the_leader_lacks() {
    let mut world = with_tabs(1, Profile { has_kinds: false, ..Profile::default() });
    let page = world.open(Profile { paths: vec!["a", "b"], ..Profile::default() });
    world.run_for(10_000);
    let asks = |path: &str| {
        let requests = world.server.log.iter().filter(|request| request.url.ends_with(path));
        BTreeSet::from_iter(requests.map(|request| request.page))
    };
    assert_eq!((asks("/a"), asks("/b")), ([0].into(), [page].into()));
    let Page { tab, keys, profile, .. } = &world.pages[page];
    assert!(keys.iter().all(|key| !tab.query(key, &profile.options).is_stale));
}

#[test]
fn a_tab_that_lacks_the_kind_never_stores_the_json_without_its_attachment() {
    let mut world = with_tabs(1, Profile { paths: vec!["b"], ..Profile::default() });
    world.encodes = true;
    let heir = world.open(Profile { has_kinds: false, ..Profile::default() });
    world.run_for(3_500);
    world.crash(0);
    world.run_for(3_000);
    let slot = Slot::cache(&world.pages[0].keys[0]);
    let stored = world.storage.slots[&slot].clone();

    world.deliver(heir, Input::Invalidate(vec!["api/b".into()]));
    world.run_for(3_000);

    assert!(world.pages[heir].leads());
    assert_eq!(world.storage.slots[&slot], stored);
}

#[test]
fn every_tab_merges_the_same_history() {
    let mut world = with_tabs(3, Profile { paths: vec!["b"], ..Profile::default() });
    world.encodes = true;
    world.crash(0);
    let late = world.open(Profile { paths: vec!["b"], ..Profile::default() });
    world.run_for(3_500);
    for Page { tab, keys, profile, .. } in [1, 2, late].map(|page| &world.pages[page]) {
        let data = tab.query(&keys[0], &profile.options).data.unwrap();
        assert_eq!(data.downcast_ref(), Some(&Vec::from_iter(0..world.server.log.len())));
    }
}

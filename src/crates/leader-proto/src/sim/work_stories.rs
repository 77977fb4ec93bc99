//! Single cases of the outbox, of sign-in and of notices.

use super::{
    page::{ALL_CAPABILITIES, PageId, Profile},
    server::Mood,
    storage::Health,
    stories::{MINUTE, in_each_mode, with_tabs},
    work::REFUSED,
    world::World,
};
use crate::{
    http::Scheme,
    io::{Event, Input, Progress},
    storage::{DocumentCommand, MutationState, Notice, Observation, SessionStatus, Slot, Store},
    tab::Blocker,
    time::Duration,
    wire::{Capabilities, Lifecycle},
};

pub(super) const DELIVERED: Progress = Progress::Delivered(String::new());

pub(super) fn signed_in(count: usize, scheme: Scheme, profile: Profile) -> World {
    let mut world = with_tabs(count, Profile { auth: Some(scheme), ..profile });
    world.sign_in(0, "ada");
    world.run_for(3_000);
    world
}

impl World {
    /// The number of each mutation that the server was sent, in order.
    pub(super) fn arrived(&self) -> Vec<usize> {
        assert_eq!(self.promises.broken, None);
        self.backend.arrivals.iter().map(|arrival| arrival.body.parse().unwrap()).collect()
    }

    pub(super) fn queued(&self, page: PageId) -> Vec<(MutationState, Option<Blocker>)> {
        self.pages[page]
            .tab
            .outbox()
            .items
            .iter()
            .map(|listed| (listed.item.state, listed.blocker))
            .collect()
    }

    pub(super) fn shows_data(&self, page: PageId) -> bool {
        self.pages[page].request_shown(&self.pages[page].keys[0]).is_some()
    }

    /// All that `page` has told its user of mutations, less the causes.
    pub(super) fn told(&self, page: PageId) -> Vec<Progress> {
        let own = self.events.iter().filter(|(teller, _)| *teller == page);
        let told = own.filter_map(|(_, event)| match event {
            Event::Mutation { progress, .. } => Some(match progress.clone() {
                Progress::Delivered(_) => DELIVERED,
                Progress::Failed(_) => Progress::Failed(String::new()),
                Progress::Unknown(_) => Progress::Unknown(String::new()),
                Progress::Overdue(_) => Progress::Overdue(Duration::ZERO),
                progress => progress,
            }),
            _ => None,
        });
        told.collect()
    }

    fn observe(&mut self, page: PageId, ids: &[&str]) {
        let notice =
            |id: &&str| Notice { id: id.to_string(), title: id.to_string(), ..Notice::default() };
        let (as_of, notices) = (self.now().wall, ids.iter().map(notice).collect());
        self.deliver(page, Input::Observe(Observation { topic: "alerts".into(), as_of, notices }));
        self.run_for(100);
    }

    /// Each notice that was shown, with its tab.
    fn raised(&self) -> Vec<(PageId, &str)> {
        let notices = self.events.iter().flat_map(|(page, event)| match event {
            Event::Notices(notices) => {
                notices.iter().map(|notice| (*page, notice.id.as_str())).collect()
            }
            _ => Vec::new(),
        });
        notices.collect()
    }
}

#[test]
fn with_no_fault_each_mutation_is_one_request_even_without_a_channel() {
    for (locks, channel) in [(true, true), (false, true), (true, false)] {
        let mut world = World::default();
        let capabilities = Capabilities { locks, channel, ..ALL_CAPABILITIES };
        (0..6).for_each(|_| _ = world.open(Profile { capabilities, ..Profile::default() }));
        for mutation in 0..120 {
            world.submit(mutation % 6, "act");
            world.run_for(15);
        }
        world.run_for(MINUTE);
        let mut arrived = world.arrived();
        arrived.sort_unstable();
        assert_eq!(arrived, Vec::from_iter(0..120));
    }
}

#[test]
fn a_leader_that_hangs_in_mid_send_is_replaced_though_nothing_is_polled() {
    in_each_mode(|profile| {
        let mut world = with_tabs(3, Profile { paths: vec![], ..profile });
        world.server.mood = Mood::Slow(500);
        world.submit(1, "act");
        world.submit(1, "act");
        world.run_for(300);
        world.hang(0);
        world.run_for(5_000);
        assert_eq!(world.arrived(), [0, 0, 1]);
        world.wake(0);
        world.run_for(MINUTE);
        assert_eq!(world.arrived(), [0, 0, 1]);
        let told = [Progress::Accepted, Progress::Accepted, DELIVERED, DELIVERED];
        assert_eq!([0, 1, 2].map(|page| world.told(page)), [&[][..], &told, &[]]);
    });
}

#[test]
fn a_slow_mutation_causes_no_takeover() {
    let mut world = with_tabs(3, Profile { paths: vec![], ..Profile::default() });
    world.server.mood = Mood::Slow(12_000);
    world.submit(1, "act");
    world.run_for(MINUTE);
    assert!(world.pages[0].leads());
    assert_eq!(world.arrived(), [0]);
}

#[test]
fn a_refusal_blocks_nothing_and_can_be_retried() {
    let mut world = with_tabs(2, Profile::default());
    world.submit(1, REFUSED);
    world.submit(1, "act");
    world.run_for(MINUTE);
    assert_eq!(
        (world.arrived(), world.queued(0)),
        (vec![0, 1], vec![(MutationState::Failed, None)])
    );
    world.retry(0, 0);
    world.run_for(1_000);
    assert_eq!(world.arrived(), [0, 1, 0]);
}

#[test]
fn nothing_cuts_retry_after_short() {
    let mut world = with_tabs(2, Profile::default());
    world.server.mood = Mood::Limiting(20);
    world.submit(1, "act");
    world.run_for(500);
    world.server.mood = Mood::Good;
    world.close(0);
    world.retry(1, 0);
    [false, true].into_iter().for_each(|online| world.deliver(1, Input::Online(online)));
    world.run_for(19_000);
    assert_eq!(world.queued(1), [(MutationState::Limited, None)]);
    world.run_for(1_000);
    assert_eq!(world.arrived(), [0]);
}

#[test]
fn a_mutation_past_its_age_asks_before_it_is_sent() {
    let mut world = with_tabs(1, Profile::default());
    world.server.mood = Mood::Down;
    world.submit(0, "act");
    world.run_for(1_000);
    world.crash(0);
    world.sleep(60 * MINUTE);
    world.server.mood = Mood::Good;
    let page = world.open(Profile::default());
    world.run_for(MINUTE);
    assert_eq!(
        (world.arrived(), world.queued(page)),
        (vec![], vec![(MutationState::Overdue, None)])
    );
    assert_eq!(world.told(page), [Progress::Overdue(Duration::ZERO)]);
    world.retry(page, 0);
    world.run_for(1_000);
    assert_eq!(world.arrived(), [0]);
}

#[test]
fn a_mutation_that_cannot_be_stored_is_refused_and_never_sent() {
    let mut world = with_tabs(3, Profile::default());
    world.storage.health = Health::Failing;
    world.submit(1, "act");
    world.run_for(1_000);
    world.storage.health = Health::Good;
    // Its open transaction blocks storage for a minute.
    world.submit(2, "act");
    world.hang(2);
    world.submit(1, "act");
    world.run_for(10_000);
    assert!([0, 2].iter().all(|mutation| matches!(world.asked[*mutation].answer, Some(Err(_)))));
    world.run_for(2 * MINUTE);
    assert_eq!(world.arrived(), [0; 0]);
}

#[test]
fn a_failed_refresh_pauses_the_endpoint_and_keeps_the_outbox() {
    in_each_mode(|profile| {
        let mut world = signed_in(3, Scheme::Bearer, profile);
        world.backend.revoke_tokens();
        world.submit(2, "act");
        world.run_for(2_000);
        let polls = world.server.log.len();
        world.run_for(MINUTE);
        assert_eq!((world.backend.refreshes, world.server.log.len()), (1, polls));
        assert!(world.pages.iter().all(|page| page.status() == Some(SessionStatus::Expired)));
        assert_eq!(world.queued(1)[0].1, Some(Blocker::SignIn));
        world.sign_in(1, "ada");
        world.run_for(2_000);
        assert_eq!(world.arrived(), [0]);
    });
}

#[test]
fn a_tab_that_hangs_in_a_transaction_does_not_hold_up_a_refresh() {
    for scheme in [Scheme::Bearer, Scheme::Cookie] {
        let mut world = signed_in(3, scheme, Profile::default());
        world.submit(2, "act");
        world.hang(2);
        world.backend.refreshes = 0;
        world.backend.expire_tokens();
        world.run_for(5_000);
        assert_eq!(world.backend.refreshes, 1);
        world.run_for(2 * MINUTE);
        assert_eq!((world.backend.refreshes, &world.promises.broken), (1, &None));
        assert_eq!(world.pages[1].status(), Some(SessionStatus::SignedIn));
    }
}

#[test]
fn a_sign_out_reaches_a_frozen_tab_and_a_late_reply_brings_nothing_back() {
    let mut world = signed_in(3, Scheme::Bearer, Profile::default());
    assert!((0..3).all(|page| world.shows_data(page)));
    world.suspend(2, Lifecycle::Frozen);
    world.server.mood = Mood::Slow(3_000);
    world.run_for(1_500);
    world.sign_out(1);
    world.run_for(10_000);
    world.wake(2);
    assert!(!world.shows_data(2));
    world.run_for(MINUTE);
    assert!((0..3).all(|page| !world.shows_data(page)));
    assert!(
        !world.storage.slots.keys().any(|slot| matches!(slot, Slot { store: Store::Cache, .. }))
    );
    assert!(!world.storage.slots[&Slot::SESSIONS].contains("secret-"));
}

#[test]
fn a_mutation_waits_for_its_own_user_when_the_cookie_changes_hands() {
    let mut world = signed_in(2, Scheme::Cookie, Profile { paths: vec![], ..Profile::default() });
    world.backend.log_in("bob", world.time);
    world.submit(1, "act");
    world.run_for(1_000);
    world.retry(1, 0);
    world.run_for(MINUTE);
    assert_eq!((world.arrived(), world.queued(1)[0].1), (vec![], Some(Blocker::OtherUser)));
    world.backend.log_in("ada", world.time);
    world.run_for(MINUTE);
    assert_eq!(world.arrived(), [0]);
}

#[test]
fn a_mutation_keeps_its_user_when_a_tab_that_knows_no_sign_in_asks_for_it_again() {
    let idle = Profile { paths: vec![], ..Profile::default() };
    let mut world = signed_in(1, Scheme::Cookie, idle.clone());
    let other = world.open(Profile { address: "http://moved", visible: false, ..idle });
    world.backend.log_in("bob", world.time);
    world.submit(0, "act");
    world.run_for(2_000);
    world.retry(other, 0);
    world.run_for(MINUTE);
    assert_eq!((world.arrived(), world.queued(0)[0].1), (vec![], Some(Blocker::OtherUser)));
}

#[test]
fn a_notice_is_raised_once_in_the_visible_tab_and_not_again_after_a_handover() {
    let mut world = with_tabs(3, Profile { visible: false, ..Profile::default() });
    world.set_visible(2, true);
    world.deliver(0, Input::EnableNotices(true));
    world.run_for(1_000);
    world.observe(0, &["old"]);
    (0..3).for_each(|page| world.observe(page, &["old", "new"]));
    world.crash(0);
    world.run_for(5_000);
    world.observe(1, &["old", "new"]);
    world.run_for(MINUTE);
    assert_eq!(world.raised(), [(2, "new")]);
}

#[test]
fn a_visible_tab_that_is_dead_only_delays_a_notice() {
    let mut world = with_tabs(3, Profile { visible: false, ..Profile::default() });
    world.set_visible(2, true);
    world.deliver(0, Input::EnableNotices(true));
    world.run_for(1_000);
    world.observe(0, &[]);
    world.crash(2);
    world.observe(0, &["new"]);
    world.run_for(2_000);
    assert_eq!(world.raised().len(), 1);
}

#[test]
fn a_tab_that_hangs_in_a_transaction_only_delays_a_notice() {
    let mut world = with_tabs(2, Profile { visible: false, ..Profile::default() });
    world.set_visible(1, true);
    world.deliver(0, Input::EnableNotices(true));
    world.run_for(1_000);
    world.observe(0, &[]);
    world.deliver(1, Input::EnableNotices(true));
    world.hang(1);
    world.observe(0, &["new"]);
    world.run_for(5_000);
    assert_eq!(world.raised(), [(0, "new")]);
}

#[test]
fn a_document_shows_in_every_tab_also_one_that_was_frozen() {
    let mut world = with_tabs(3, Profile::default());
    world.suspend(2, Lifecycle::Frozen);
    let put = |name: &str, label: &str, body| DocumentCommand::Put {
        name: name.into(),
        label: label.into(),
        body,
    };
    for command in [
        put("kept", "First", Some("body".into())),
        put("gone", "Second", Some("body".into())),
        put("kept", "Renamed", None),
        DocumentCommand::Delete("gone".into()),
        put("gone", "Renamed too late", None),
    ] {
        world.deliver(1, Input::Document(0, command));
    }
    world.run_for(500);
    world.wake(2);
    world.run_for(500);
    for page in &world.pages {
        let labels: Vec<_> =
            page.tab.documents().unwrap().iter().map(|entry| entry.label.clone()).collect();
        assert_eq!(labels, ["Renamed"]);
    }
    let bodies = world.storage.slots.iter().filter(|(slot, _)| slot.store == Store::Documents);
    assert_eq!(Vec::from_iter(bodies), [(&Slot::document("kept"), &"body".to_owned())]);
}

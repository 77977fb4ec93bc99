//! Single cases of mutations at a server that honours no key.

use super::{
    page::{ALL_CAPABILITIES, PageId, Profile},
    server::Mood,
    storage::Health,
    stories::{MINUTE, in_each_mode, with_tabs},
    work::REFUSED,
    work_stories::DELIVERED,
    world::World,
};
use crate::{
    io::{Input, OutboxCommand, Progress},
    storage::MutationState,
    wire::{Capabilities, Lifecycle},
};

const UNKNOWN: Progress = Progress::Unknown(String::new());

fn keyless(count: usize, profile: Profile) -> World {
    let mut world = with_tabs(count, Profile { is_idempotent: false, paths: vec![], ..profile });
    world.backend.ignores_keys = true;
    world
}

impl World {
    pub(super) fn command(
        &mut self,
        page: PageId,
        command: fn(String) -> OutboxCommand,
        mutation: usize,
    ) {
        let key = self.asked[mutation].answer.clone().unwrap().unwrap();
        self.deliver(page, Input::Outbox(command(key)));
        self.run_for(500);
    }
}

#[test]
fn a_mutation_whose_sender_dies_waits_for_a_person_in_every_tab_and_the_next_goes_on() {
    in_each_mode(|profile| {
        let mut world = keyless(3, profile);
        world.server.mood = Mood::Slow(2_000);
        (0..2).for_each(|_| world.submit(1, "act"));
        world.run_for(300);
        world.crash(0);
        world.run_for(MINUTE);
        assert_eq!(
            (world.arrived(), world.queued(2)),
            (vec![0, 1], vec![(MutationState::Unknown, None)])
        );
        assert_eq!(world.told(2), [UNKNOWN]);
        [1, 2].into_iter().for_each(|page| world.send_again(page));
        world.run_for(MINUTE);
        assert_eq!(world.arrived(), [0, 1, 0], "two people who press at once ask once");
        assert_eq!(world.told(2).last(), Some(&DELIVERED));
    });
}

#[test]
fn a_sender_that_has_lost_the_lead_still_says_what_happened() {
    let faults: [fn(&mut World); 2] =
        [|world| world.deliver(0, Input::StepDown), |world| world.hang(0)];
    for fault in faults {
        let mut world = keyless(2, Profile::default());
        world.server.mood = Mood::Slow(8_000);
        world.submit(1, "act");
        world.run_for(300);
        fault(&mut world);
        world.run_for(5_000);
        world.wake(0);
        world.run_for(MINUTE);
        assert_eq!((world.arrived(), world.queued(1)), (vec![0], vec![]));
        assert_eq!(world.told(1), [Progress::Accepted, UNKNOWN, DELIVERED]);
    }
}

#[test]
fn a_mutation_for_a_server_that_is_down_goes_by_itself_whoever_dies_meanwhile() {
    let mut world = keyless(3, Profile::default());
    world.server.mood = Mood::Down;
    world.submit(2, "act");
    world.run_for(5_000);
    world.crash(0);
    world.run_for(5_000);
    world.suspend(1, Lifecycle::Frozen);
    world.server.mood = Mood::Limiting(2);
    world.run_for(20_000);
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!((world.arrived(), world.told(2)), (vec![0], vec![Progress::Accepted, DELIVERED]));
}

#[test]
fn a_timeout_is_not_repeated_even_by_tabs_that_cannot_hear_each_other() {
    let mut world = World::default();
    let capabilities = Capabilities { channel: false, ..ALL_CAPABILITIES };
    (0..2).for_each(|_| {
        _ = world.open(Profile { capabilities, is_idempotent: false, ..Profile::default() })
    });
    (world.backend.ignores_keys, world.server.mood) = (true, Mood::Slow(40_000));
    world.submit(0, "act");
    world.run_for(2 * MINUTE);
    assert_eq!((world.arrived(), world.queued(1)), (vec![0], vec![(MutationState::Unknown, None)]));
}

#[test]
fn a_slow_commit_is_waited_for_and_never_called_a_refusal() {
    let mut world = keyless(2, Profile::default());
    world.storage.commit_takes = 10_000;
    world.submit(1, "act");
    world.run_for(MINUTE);
    assert_eq!(world.arrived(), [0]);
    assert!(matches!(world.asked[0].answer, Some(Ok(_))));
    assert_eq!(world.told(1), [Progress::Saving, Progress::Accepted, DELIVERED]);
}

#[test]
fn storage_that_fails_after_a_freeze_does_not_deny_what_it_stored_before() {
    let mut world = keyless(2, Profile::default());
    world.storage.commit_takes = 2_000;
    world.submit(1, "act");
    world.run_for(500);
    world.suspend(1, Lifecycle::Frozen);
    world.run_for(MINUTE);
    assert_eq!(world.arrived(), [0]);
    world.storage.health = Health::Failing;
    world.wake(1);
    world.run_for(20_000);
    assert_eq!(world.asked[0].answer, None);
    world.storage.health = Health::Good;
    world.run_for(MINUTE);
    assert!(matches!(world.asked[0].answer, Some(Ok(_))));
    assert_eq!((world.arrived(), world.queued(1)), (vec![0], vec![]));
}

#[test]
fn mutations_outlive_cleared_storage_and_a_tab_that_slept_through_it_brings_none_back() {
    let mut world = keyless(3, Profile::default());
    world.server.mood = Mood::Down;
    (0..2).for_each(|_| world.submit(1, "act"));
    world.run_for(2_000);
    world.suspend(2, Lifecycle::Frozen);
    world.clear_site_data();
    world.server.mood = Mood::Good;
    world.run_for(MINUTE);
    assert_eq!(world.queued(1), [(MutationState::Unknown, None); 2]);
    world.send_again(1);
    world.command(1, OutboxCommand::Discard, 1);
    world.wake(2);
    world.run_for(MINUTE);
    assert_eq!((world.arrived(), world.queued(2)), (vec![0], vec![]));
}

#[test]
fn a_discard_can_be_undone_and_takes_its_toast_with_it() {
    let mut world = keyless(2, Profile::default());
    world.submit(1, REFUSED);
    world.run_for(1_000);
    world.command(0, OutboxCommand::Discard, 0);
    assert_eq!((world.queued(1), world.told(1).pop()), (vec![], Some(Progress::Gone)));
    world.command(1, OutboxCommand::UndoDiscard, 0);
    assert_eq!((world.queued(0), world.arrived()), (vec![(MutationState::Failed, None)], vec![0]));
}

#[test]
fn an_outdated_tab_accepts_no_mutation() {
    let mut world = keyless(1, Profile::default());
    world.open(Profile { version: "2", ..Profile::default() });
    world.run_for(5_000);
    world.submit(0, "act");
    world.run_for(5_000);
    assert!(world.arrived().is_empty() && matches!(world.asked[0].answer, Some(Err(_))));
}

//! Single cases of optimistic updates, of kinds that tabs do not share, and of the stored rows.

use serde_json::Value;

use super::{
    app::{EFFECTS, plain},
    page::{Page, Profile},
    server::Mood,
    stories::{MINUTE, in_each_mode, with_tabs},
    work::REFUSED,
    world::World,
};
use crate::{
    error::SetupError,
    id::TabId,
    io::{Input, OutboxCommand, Packet},
    query::{AnyQuery, QueryOptions, Subscription},
    storage::{
        Decision, MAX_WAITING, MutationState, Operation, OutboxChanges, OutboxEdit,
        OutboxTransaction, Outcome, Row, Slot, Store, Transaction,
    },
    tab::Blocker,
    time::millis,
    wire::{Envelope, Lifecycle, Message},
};

/// As each format was written. Never edit one.
const FORMAT_2: &str = include_str!("../storage/outbox/formats/2.json");
const FORMAT_3: &str = include_str!("../storage/outbox/formats/3.json");

fn counting(count: usize, options: QueryOptions) -> World {
    let mut world = with_tabs(count, Profile { paths: vec![], ..Profile::default() });
    for page in 0..count {
        world.deliver(page, Input::Subscribe(vec![Subscription::new(&plain(EFFECTS), options)]));
    }
    world.run_for(1_000);
    world
}

impl World {
    /// The count of effects that each tab shows, and whether that is optimistic.
    fn counts(&self) -> Vec<(usize, bool)> {
        let count = |Page { tab, .. }: &Page| {
            let key = tab.registry().key_of(&AnyQuery::new(&plain(EFFECTS))).unwrap();
            let state = tab.query(&key, &QueryOptions::default());
            (*state.data.unwrap().get().unwrap(), state.is_optimistic)
        };
        self.pages.iter().map(count).collect()
    }

    /// One transaction with these edits, by a tab that has read nothing yet.
    fn edit_outbox(&mut self, edits: Vec<OutboxEdit>) -> Option<OutboxChanges> {
        let outbox = OutboxTransaction { term: None, edits, copy: <_>::default() };
        match self.storage.run(Transaction(Operation::Outbox(outbox)), self.now().wall, true) {
            Ok(Decision(Outcome::Outbox { changes, .. })) => changes,
            other => panic!("{other:?}"),
        }
    }

    /// With each mutation's arguments as JSON, whose keys may be in any order.
    fn stored_outbox(&self) -> Value {
        let read = |text: &str| {
            let mut json: Value = text.parse().unwrap();
            if let Some(args) = json.pointer_mut("/queued/mutation/args") {
                *args = args.as_str().unwrap().parse().unwrap();
            }
            json
        };
        let slots = self.storage.slots.iter().filter(|(slot, _)| slot.store == Store::Outbox);
        slots.map(|(slot, text)| (slot.key.clone(), read(text))).collect()
    }
}

fn holding(header: &str) -> World {
    let mut world = World::default();
    world.storage.slots.insert(Slot::OUTBOX, header.into());
    world
}

#[test]
fn an_optimistic_update_shows_in_every_tab_and_is_never_counted_twice() {
    for options in [QueryOptions::default(), QueryOptions::every(millis(250))] {
        let mut world = counting(3, options);
        world.server.mood = Mood::Slow(1_000);
        (1..3).for_each(|page| world.submit(page, "act"));
        world.run_for(200);
        assert_eq!(world.counts(), [(2, true); 3]);
        for _ in 0..2_000 {
            world.run_for(3);
            assert!(world.counts().iter().all(|(count, _)| *count == 2), "{:?}", world.counts());
        }
        assert_eq!(world.counts(), [(2, false); 3]);
    }
}

#[test]
fn an_optimistic_update_ends_even_if_the_two_clocks_round_apart() {
    let mut world = counting(2, QueryOptions::default());
    world.server.mood = Mood::Slow(1_000);
    world.submit(1, "act");
    world.run_for(1_500);
    world.wall_offset -= 1;
    world.run_for(3_000);
    assert_eq!(world.counts(), [(1, false); 2]);
}

#[test]
fn an_optimistic_update_rolls_back_in_every_tab_when_it_is_refused_or_discarded() {
    let mut world = counting(3, QueryOptions::default());
    world.server.mood = Mood::Slow(1_000);
    world.submit(1, REFUSED);
    world.run_for(200);
    assert_eq!(world.counts(), [(1, true); 3]);
    world.run_for(1_000);
    assert_eq!(world.counts(), [(0, false); 3]);

    world.server.mood = Mood::Limiting(60);
    world.submit(2, "act");
    world.run_for(1_000);
    assert_eq!(world.counts(), [(1, true); 3]);
    world.command(0, OutboxCommand::Discard, 1);
    assert_eq!(world.counts(), [(0, false); 3]);
}

#[test]
fn a_delivery_that_storage_refuses_is_never_repeated_after_the_next_mutation() {
    for probed_after in 60..140 {
        let mut world = with_tabs(2, Profile { paths: vec![], ..Profile::default() });
        world.server.mood = Mood::Slow(100);
        (0..2).for_each(|_| world.submit(1, "act"));
        world.run_for(probed_after);
        let message = Message::Probe(world.pages[0].tab.leadership().epoch + 5);
        let probe = Envelope { protocol: 0, from: TabId(7), sent: None, message };
        world.deliver(0, Input::Message(Packet(Ok(probe))));
        world.run_for(MINUTE);
        let mut arrived = world.arrived();
        arrived.dedup();
        assert_eq!(arrived, [0, 1], "after {probed_after} ms");
    }
}

#[test]
fn a_tab_that_knows_a_mutations_kind_takes_over_from_one_that_does_not() {
    in_each_mode(|profile| {
        let mut world = with_tabs(1, Profile { has_kinds: false, ..profile.clone() });
        let page = world.open(profile);
        world.run_for(5_000);
        assert!(world.pages[0].leads());
        world.submit(page, "act");
        world.run_for(5_000);
        assert_eq!(world.arrived(), [0]);
    });
}

#[test]
fn the_outbox_keeps_a_mutation_whose_kind_no_open_tab_knows() {
    let mut world = with_tabs(1, Profile::default());
    world.server.mood = Mood::Limiting(5);
    world.submit(0, "act");
    world.run_for(1_000);
    world.close(0);
    world.server.mood = Mood::Good;
    let unaware = world.open(Profile { has_kinds: false, ..Profile::default() });
    world.run_for(MINUTE);
    assert_eq!(world.queued(unaware), [(MutationState::Limited, Some(Blocker::UnknownKind))]);
    world.submit(unaware, "act");
    let refusal = SetupError::UnknownKind("post/1".into()).into();
    assert_eq!(world.asked[1].answer, Some(Err(refusal)));
    world.open(Profile::default());
    world.run_for(5_000);
    assert_eq!(world.arrived(), [0]);
}

#[test]
fn a_mutation_moves_as_few_bytes_with_two_thousand_waiting_as_with_two_hundred() {
    let bytes_for_one = |waiting: usize| {
        let mut world = with_tabs(2, Profile { paths: vec![], ..Profile::default() });
        world.server.mood = Mood::Limiting(600);
        for _ in 0..waiting {
            world.submit(1, "act");
            world.run_for(10);
        }
        world.run_for(1_000);
        world.storage.bytes_moved.take();
        world.submit(1, "act");
        world.run_for(100);
        assert_eq!(world.pages[0].tab.outbox_counts().pending, waiting + 1);
        world.storage.bytes_moved.get()
    };
    let (few, many) = (bytes_for_one(200), bytes_for_one(MAX_WAITING - 1));
    assert!(many <= few + few / 20, "{many} bytes against {few}");
}

#[test]
fn a_tab_that_missed_more_changes_than_the_header_lists_reads_them_all() {
    let mut world = with_tabs(2, Profile { paths: vec![], ..Profile::default() });
    world.server.mood = Mood::Limiting(5);
    world.submit(0, "act");
    world.run_for(1_000);
    world.suspend(1, Lifecycle::Frozen);
    world.server.mood = Mood::Good;
    (0..150).for_each(|_| world.submit(0, "act"));
    world.submit(0, REFUSED);
    world.run_for(MINUTE);
    world.wake(1);
    world.run_for(500);
    assert_eq!(world.queued(1), [(MutationState::Failed, None)]);
    assert_eq!(world.pages[1].tab.outbox(), world.pages[0].tab.outbox());
}

#[test]
fn format_2_is_migrated_by_the_first_write_and_by_no_other() {
    let mut world = holding(FORMAT_2);
    let before = world.edit_outbox(vec![]).unwrap();
    assert_eq!((before.rows.len(), &world.storage.slots[&Slot::OUTBOX][..]), (7, FORMAT_2));
    world.edit_outbox(vec![OutboxEdit::Repair]);
    let mut expected = World::default();
    for (key, value) in FORMAT_3.parse::<Value>().unwrap().as_object().unwrap() {
        let slot = Slot { store: Store::Outbox, key: key.clone().into() };
        expected.storage.slots.insert(slot, value.to_string());
    }
    assert_eq!(world.stored_outbox(), expected.stored_outbox());
    let after = world.edit_outbox(vec![OutboxEdit::Repair]).unwrap();
    assert!(after.rows.len() == 7 && before.rows.iter().all(|row| after.rows.contains(row)));
}

#[test]
fn a_mutation_that_format_2_was_about_to_repeat_is_in_doubt() {
    let is_in_doubt = |cause: &str| {
        let sample = FORMAT_2.replace("Cannot reach the server: this browser is offline.", cause);
        let rows = holding(&sample).edit_outbox(vec![]).unwrap().rows;
        rows.iter()
            .any(|(_, row)| row.as_ref().and_then(Row::queued).is_some_and(|it| it.is_in_doubt))
    };
    assert!(is_in_doubt("No reply within 15s.") && is_in_doubt("The server failed (HTTP 502)."));
    assert!(is_in_doubt("The server failed (HTTP 500). replica offline, upstream gave HTTP 503"));
    assert!(!is_in_doubt("The server failed (HTTP 503)."));
}

#[test]
fn a_newer_format_is_left_alone() {
    let newer = r#"{"format": 4, "queue": "unknown"}"#;
    let mut world = holding(newer);
    assert!(world.edit_outbox(vec![OutboxEdit::Repair]).is_none());
    assert_eq!(world.storage.slots[&Slot::OUTBOX], newer);
}

#[test]
fn what_cannot_be_read_is_kept() {
    let damaged = ["", "[1, 2", r#"{"format": 0}"#, r#"{"format": 2, "queue": {"items": 7}}"#];
    for rubbish in damaged.into_iter().chain([r#"{"format": 2, "queue": 7}"#, r#"{"format": 3}"#]) {
        for slot in [Slot::OUTBOX, Slot::row("damaged")] {
            let mut world = holding(FORMAT_2);
            world.edit_outbox(vec![OutboxEdit::Repair]);
            world.storage.slots.insert(slot, rubbish.into());
            world.edit_outbox(vec![OutboxEdit::Repair]);
            let OutboxChanges { header, rows, .. } = world.edit_outbox(vec![]).unwrap();
            assert_eq!((header.unreadable.as_deref(), rows.len()), (Some(rubbish), 7));
        }
    }
}

//! Real messages and stored records, each with some part of it damaged.

use proptest::{prelude::*, sample::select};
use serde_json::Value;

use super::{
    damage::{damaged, seeded},
    page::{ALL_CAPABILITIES, Profile},
    server::Mood,
    stories::with_tabs,
    stream_stories::streaming,
    work::REFUSED,
    world::World,
};
use crate::{
    http::Scheme,
    io::{Effect, Input, Packet},
    storage::{DocumentCommand, Slot},
    wire::{Capabilities, Encoded},
};

/// One message of each kind that a leader and a follower send as they meet.
fn real_messages() -> Vec<String> {
    let mut world = with_tabs(1, Profile { paths: vec!["b"], ..streaming() });
    world.push("message", 2);
    let follower = world.open(streaming());
    world.hang(follower);
    world.run_for(1_500);
    let mut inputs = std::mem::take(&mut world.pages[follower].backlog);
    let (now, mut texts) = (world.now(), Vec::new());
    for page in [follower, 0] {
        let tab = &mut world.pages[page].tab;
        inputs.drain(..).for_each(|input| tab.handle(now, input));
        while let Some(effect) = tab.next_effect() {
            if let Effect::Send(_, packet) = effect {
                texts.push(packet.clone().encode().text);
                inputs.push(Input::Message(packet));
            }
        }
    }
    texts
}

/// What storage holds after some use of every kind.
fn real_slots() -> Vec<(Slot, String)> {
    let profile = Profile { auth: Some(Scheme::Bearer), paths: vec!["b"], ..Profile::default() };
    let mut world = with_tabs(2, profile);
    world.sign_in(0, "ada");
    world.run_for(6_000);
    world.submit(1, REFUSED);
    let record =
        DocumentCommand::Put { name: "a".into(), label: "A".into(), body: Some("1".into()) };
    world.deliver(1, Input::Document(0, record));
    world.run_for(6_000);
    world.storage.slots.into_iter().filter(|(_, text)| text.parse::<Value>().is_ok()).collect()
}

fn polling_outlasts(message: &str) -> bool {
    let mut world = with_tabs(2, streaming());
    for page in [0, 1] {
        let encoded = Encoded { text: message.into(), ..Encoded::default() };
        world.deliver(page, Input::Message(Packet::received(encoded)));
    }
    let polls = world.server.log.len();
    world.run_for(10_000);
    world.server.log.len() > polls
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_number_in_a_message_causes_a_panic(
        message in any::<prop::sample::Index>(),
        place in any::<prop::sample::Index>(),
        number in "-?(0|1|4294967295|9223372036854775807|18446744073709551615|1e308)",
    ) {
        let text = message.get(&real_messages()).clone();
        let starts: Vec<usize> = (1..text.len())
            .filter(|at| text.as_bytes()[*at].is_ascii_digit() && b":[,".contains(&text.as_bytes()[at - 1]))
            .collect();
        let (before, after) = text.split_at(*place.get(&starts));
        let edited = format!("{before}{number}{}", after.trim_start_matches(|c: char| c.is_ascii_digit()));
        prop_assert!(polling_outlasts(&edited));
    }

    #[test]
    fn polling_outlasts_a_message_with_any_value_in_any_place(
        message in select(real_messages()).prop_flat_map(|text| damaged(text.parse().unwrap())),
    ) {
        prop_assert!(polling_outlasts(&message.to_string()));
    }

    #[test]
    fn a_tab_leads_and_polls_whatever_storage_holds(
        (slot, json) in select(real_slots())
            .prop_flat_map(|(slot, text)| (Just(slot), damaged(text.parse().unwrap()))),
        locks: bool,
    ) {
        let mut world = World::default();
        // The simulated server would object to a mutation that nobody asked for.
        world.server.mood = Mood::Failing;
        world.storage.slots.extend(real_slots().into_iter().chain([(slot, json.to_string())]));
        let capabilities = Capabilities { locks, ..ALL_CAPABILITIES };
        let page = world.open(Profile { capabilities, paths: vec!["b"], ..Profile::default() });
        world.run_for(15_000);
        prop_assert!(world.pages[page].leads());
        prop_assert!(!world.server.log.is_empty());
    }
}

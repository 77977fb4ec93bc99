use std::thread;

use super::{
    scenario::{run, setting},
    world::Sabotage,
};

const DEFAULT_SEEDS: u64 = 2_000;

/// `SEEDS` and `FIRST_SEED` choose the runs, and `TRACE_LINES` how much of a failure is shown.
#[test]
fn promises_hold() {
    let first = setting("FIRST_SEED").unwrap_or(0);
    let seeds = first..first + setting("SEEDS").unwrap_or(DEFAULT_SEEDS);
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let failures: Vec<String> = thread::scope(|scope| {
        let share = |thread| {
            seeds.clone().skip(thread).step_by(threads).find_map(|seed| run(seed, None).err())
        };
        let workers: Vec<_> =
            (0..threads).map(|thread| scope.spawn(move || share(thread))).collect();
        workers.into_iter().filter_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
    println!("The promises held for seeds {seeds:?}.");
}

/// A sabotage may break other promises too, on other seeds.
#[track_caller]
fn assert_caught(sabotage: Sabotage, promise: &str) {
    let mut failures = (0..DEFAULT_SEEDS).filter_map(|seed| run(seed, Some(sabotage)).err());
    let broken = format!("BROKEN: {promise}");
    assert!(failures.any(|failure| failure.contains(&broken)), "no seed broke \"{promise}\"");
}

#[test]
fn without_fencing_a_former_leader_writes() {
    assert_caught(Sabotage::Fencing, "one writer");
}

#[test]
fn without_the_watchdog_a_hung_leader_is_never_replaced() {
    assert_caught(Sabotage::Watchdog, "never none");
}

#[test]
fn without_the_release_on_freeze_the_schedule_breaks() {
    assert_caught(Sabotage::ReleaseOnFreeze, "never none");
}

#[test]
fn without_durable_storage_a_mutation_is_lost() {
    assert_caught(Sabotage::Durability, "no write is lost");
}

#[test]
fn without_its_lock_a_refresh_token_is_used_twice() {
    assert_caught(Sabotage::ShortLocks, "one refresh");
}

#[test]
fn with_repeats_a_mutation_has_two_effects() {
    assert_caught(Sabotage::Repeats, "a write happens once");
}

#[test]
fn with_a_broken_resume_an_event_is_lost() {
    assert_caught(Sabotage::Resume, "an event counts once");
}

//! Seeds that once broke a promise, each named after its story.

use super::scenario::run;

#[track_caller]
fn assert_holds(seed: u64) {
    run(seed, None).unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn a_tab_that_froze_as_it_stored_a_mutation_does_not_queue_it_again_once_its_receipt_is_gone() {
    assert_holds(38_652);
}

#[test]
fn a_hung_leader_whose_heartbeat_was_never_heard_is_replaced() {
    assert_holds(35_889);
}

#[test]
fn a_mutation_stored_by_a_transaction_from_before_a_freeze_is_not_said_to_be_unsent() {
    assert_holds(59_846);
}

#[test]
fn a_message_from_before_a_sleep_is_old_to_a_tab_that_was_frozen_through_it() {
    assert_holds(110_179);
}

#[test]
fn an_invalidation_outlasts_a_change_of_user() {
    assert_holds(113_184);
}

#[test]
fn a_slow_reply_from_before_an_invalidation_is_stale_after_a_quick_one_has_answered_that() {
    [249_934, 285_314, 285_957, 699_968, 796_198].into_iter().for_each(assert_holds);
}

#[test]
fn dozens_of_tabs_that_cannot_share_a_sign_in_do_not_wait_for_a_busy_leader() {
    [308_297, 318_865, 771_825, 977_137].into_iter().for_each(assert_holds);
}

#[test]
fn a_late_demand_is_not_answered_at_the_moment_that_its_tab_becomes_suspect() {
    assert_holds(423_469);
}

#[test]
fn a_tab_that_wakes_to_an_old_lease_passes_on_no_result_of_a_later_leader() {
    assert_holds(577_228);
}

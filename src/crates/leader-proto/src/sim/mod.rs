//! A seeded world of tabs, clocks, locks, storage and faults, which runs the real state machine.
//!
//! `world` plays the browser, `faults` are the things that go wrong in it, `promises` is what must
//! hold regardless, and `scenario` makes a run of a seed. `work` and `workday` add mutations and
//! sign-ins to such a run, and `streaming` adds a stream. The files named `stories` hold single cases, scripted, and `garbled`
//! feeds tabs damaged messages and records.

mod app;
mod backend;
#[expect(unreachable_pub, reason = "other crates include the file, and export its functions")]
pub(crate) mod damage;
mod denial_stories;
mod faults;
mod found_seeds;
mod garbled;
mod locks;
mod once_stories;
mod outbox_stories;
mod page;
mod promises;
mod query_stories;
mod scenario;
mod server;
mod storage;
mod stories;
mod stream_server;
mod stream_stories;
mod streaming;
mod tests;
mod work;
mod work_stories;
mod workday;
mod world;

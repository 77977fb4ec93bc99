//! A seeded world of tabs, clocks, locks, storage and faults, which runs the real `coord` code.
//!
//! `world` plays the browser, `faults` are the things that go wrong in it, `promises` is what must
//! hold regardless, and `scenario` makes a run of a seed. `stories` are single cases, scripted.
//! `work`, `workday` and `work_stories` do the same for the outbox and for sign-in.
//! `once_stories` are about servers that honour no key, and `denial_stories` about whose data shows.
//! `garbled` feeds tabs damaged messages and records.

mod backend;
mod denial_stories;
mod faults;
mod garbled;
mod locks;
mod once_stories;
mod page;
mod promises;
mod scenario;
mod server;
mod storage;
mod stories;
mod tests;
mod work;
mod work_stories;
mod workday;
mod world;

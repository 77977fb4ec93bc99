//! A live operations dashboard in which one elected tab polls for all the others.
//!
//! Imports run one way: `ui → browser → coord → source → config → model`. Everything but
//! `browser` and `ui` is plain Rust that does no I/O and is tested natively.

pub mod config;
pub mod coord;
pub mod model;
pub mod source;

#[cfg(target_arch = "wasm32")]
pub mod browser;
#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod layers;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod sim;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;

//! Turns a Grafana export into a dashboard in Lookout's own format, and says what was lost on the
//! way. Nothing outside this crate knows what an export looks like.

mod alerts;
mod annotation;
mod audit;
mod color;
mod convert;
mod date_format;
mod field;
mod import;
mod json;
mod known;
mod layout;
mod legacy;
mod mapping;
mod options;
mod origins;
mod panel;
mod prose;
mod query;
mod reducer;
mod rule;
mod text;
mod transform;
mod v2;
mod variable;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use import::Import;

//! Prometheus, and whatever speaks its HTTP API.

mod call;
mod exemplars;
mod expression;
mod frame;
mod matrix;
mod native_histogram;
mod options;
mod query;
mod reply;
mod samples;
mod source;
mod step;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use call::{ApiCall, List, MAX_GET_LENGTH};
pub use expression::built_in;
pub use matrix::Matrix;
pub use native_histogram::LOWER;
pub use options::OptionsCall;
pub use query::{PrometheusQuery, sample_reader};
pub use reply::{Reply, texts};
pub use samples::{Handover, SampleReader, Sifted};
pub use source::PrometheusSource;
pub use step::nearest_step;

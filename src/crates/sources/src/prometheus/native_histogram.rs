//! Reads native histograms as one series for each bucket, so that they are shared, stored and
//! continued as any other series is.

use std::collections::BTreeMap;

use lookout_data::{Labels, Millis};
use serde_json::Value as Json;

use super::samples::number_text;

/// The labels that hold a bucket's bounds. A server gives no label such a name.
pub const LOWER: &str = "__lower__";
pub const UPPER: &str = "__upper__";

/// Each bucket's labels, and its count at each time at which it has one. A sample is
/// `[time, { "buckets": [[rule, lower, upper, count]] }]`.
pub fn buckets(metric: &Labels, samples: &[Json]) -> Vec<(Labels, Vec<(Millis, f64)>)> {
    let mut buckets = BTreeMap::<_, Vec<_>>::new();
    for sample in samples {
        let Some(time) = sample[0].as_f64().map(|time| (time * 1e3).round() as Millis) else {
            continue;
        };
        for bucket in sample[1]["buckets"].as_array().into_iter().flatten() {
            if let [Some(lower), Some(upper), Some(count)] =
                [1, 2, 3].map(|at| number_text(&bucket[at]))
            {
                buckets
                    .entry((lower, upper))
                    .or_default()
                    .push((time, super::samples::sample(count)));
            }
        }
    }
    let labelled = |((lower, upper), counts)| {
        let labels = metric.iter().chain([(LOWER, lower), (UPPER, upper)]);
        (labels.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(), counts)
    };
    buckets.into_iter().map(labelled).collect()
}

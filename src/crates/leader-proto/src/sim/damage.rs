//! Seeded property tests, and JSON with some part of it damaged.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::Value;

/// The same cases on every run, and few enough to be quick.
pub fn seeded() -> Config {
    Config {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Values at the edges of every type that JSON is read into.
const AWKWARD: &str = r#"[
    null, true, 0, -1, 0.5, 255, 65535, 4294967295, 9223372036854775807, -9223372036854775808,
    18446744073709551615, 1e308, -1e308, 5e-324, "", " ", "é東京", "$", "${", "{{", "/(/", "off",
    "0s", "100y", "now-100y", "NaN", "+Inf", [], [[]], [null], ["", ""], {}, {"": {}}
]"#;

/// `json` with a few of its parts replaced by awkward values, or by other parts of itself.
pub fn damaged(json: Value) -> impl Strategy<Value = Value> {
    let places = pointers(&json, "");
    let mut awkward: Vec<Value> = serde_json::from_str(AWKWARD).unwrap();
    // Only serde_json's `arbitrary_precision` can hold this one.
    awkward.extend("1e999".parse().ok());
    let edit = (any::<Index>(), any::<Index>(), prop::option::weighted(0.8, select(awkward)));
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut damaged = json.clone();
        for (to, from, value) in edits {
            if let Some(part) = damaged.pointer_mut(to.get::<String>(&places)) {
                *part = value
                    .unwrap_or_else(|| json.pointer(from.get::<String>(&places)).unwrap().clone());
            }
        }
        damaged
    })
}

fn pointers(json: &Value, at: &str) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match json {
        Value::Array(items) => (0..).map(|index: usize| index.to_string()).zip(items).collect(),
        Value::Object(entries) => {
            let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
            entries.iter().map(|(key, part)| (escaped(key), part)).collect()
        }
        _ => Vec::new(),
    };
    let below = parts.into_iter().flat_map(|(key, part)| pointers(part, &format!("{at}/{key}")));
    below.chain([at.into()]).collect()
}

//! What the property tests share.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::Value as Json;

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
    18446744073709551615, 1e308, -1e308, 1e999, 5e-324, "", " ", "é東京", "$", "${", "{{", "/(/", "off",
    "0s", "100y", "now-100y", "NaN", "+Inf", [], [[]], [null], ["", ""], {}, {"": {}}
]"#;

/// `json` with a few of its parts replaced by awkward values, or by other parts of itself.
pub fn damaged(json: Json) -> impl Strategy<Value = Json> {
    let places = pointers(&json, "");
    let awkward: Vec<Json> = serde_json::from_str(AWKWARD).unwrap();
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

fn pointers(json: &Json, at: &str) -> Vec<String> {
    let parts: Vec<(String, &Json)> = match json {
        Json::Array(items) => (0..).map(|index: usize| index.to_string()).zip(items).collect(),
        Json::Object(entries) => {
            let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
            entries.iter().map(|(key, part)| (escaped(key), part)).collect()
        }
        _ => Vec::new(),
    };
    let below = parts.into_iter().flat_map(|(key, part)| pointers(part, &format!("{at}/{key}")));
    below.chain([at.into()]).collect()
}

/// Any float, with the edges of the type and round numbers of every size well represented.
pub fn awkward_number() -> impl Strategy<Value = f64> {
    let edges = [0.0, 5e-324, 1e-24, 0.095, 1.0, 1.0 + f64::EPSILON, 9e15, f64::MAX, f64::INFINITY];
    let round = (1..100, -325..308).prop_map(|(a, b)| format!("{a}e{b}").parse().unwrap());
    let size = prop_oneof![select(edges.to_vec()), round, 0.0..1e3, prop::num::f64::ANY];
    (size, prop::bool::weighted(0.3))
        .prop_map(|(size, is_negative)| if is_negative { -size } else { size })
}

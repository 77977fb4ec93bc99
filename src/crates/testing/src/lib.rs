//! What the property tests share.
#![cfg(not(target_arch = "wasm32"))]

// The library depends on nothing else here, so it has the original.
#[path = "../../leader-proto/src/sim/damage.rs"]
mod damage;

pub use damage::{damaged, seeded};
use proptest::{prelude::*, sample::select};

/// Any float, with the edges of the type and round numbers of every size well represented.
pub fn awkward_number() -> impl Strategy<Value = f64> {
    let edges = [0.0, 5e-324, 1e-24, 0.095, 1.0, 1.0 + f64::EPSILON, 9e15, f64::MAX, f64::INFINITY];
    let round = (1..100, -325..308).prop_map(|(a, b)| format!("{a}e{b}").parse().unwrap());
    let size = prop_oneof![select(edges.to_vec()), round, 0.0..1e3, prop::num::f64::ANY];
    (size, prop::bool::weighted(0.3))
        .prop_map(|(size, is_negative)| if is_negative { -size } else { size })
}

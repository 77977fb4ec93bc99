//! The distance between the points of a range. It comes from a fixed ladder, so that every window
//! of every browser asks the same.

use lookout_data::Millis;

/// Prometheus refuses a range with more.
pub const MAX_STEPS: Millis = 11_000;

const SECONDS: [Millis; 23] = [
    1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1_200, 1_800, 3_600, 7_200, 10_800, 21_600,
    43_200, 86_400, 604_800, 2_592_000, 31_536_000,
];

fn ladder() -> impl DoubleEndedIterator<Item = Millis> {
    SECONDS.into_iter().map(|seconds| seconds * 1_000)
}

/// The rung nearest to `length` divided into `points`.
pub fn nearest_step(length: Millis, points: u32) -> Millis {
    let exact = length / Millis::from(points.max(1));
    ladder().rev().min_by_key(|rung| (rung - exact).abs()).unwrap_or(exact)
}

/// `step`, or the first rung at which the server accepts a range of `length`.
pub fn accepted_step(length: Millis, step: Millis) -> Millis {
    // Aligning both ends may add one.
    let is_accepted = |step: &Millis| length / step < MAX_STEPS - 1;
    let seconds = (step + 999).max(1_000) / 1_000 * 1_000;
    Some(seconds).into_iter().chain(ladder()).find(is_accepted).unwrap_or(seconds)
}

/// The longest rung that fits into `length`.
pub(super) fn rung_within(length: Millis) -> Millis {
    ladder().rfind(|rung| *rung <= length).unwrap_or(1_000)
}

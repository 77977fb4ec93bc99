//! Round numbers, for the ticks of an axis and the edges of buckets.

/// The first step of at least `least`, as one of the two-digit `choices` and a power of ten.
pub fn round_step(least: f64, choices: &[f64]) -> (f64, i32) {
    let exponent = power_of(least) - 1;
    let digits = choices.iter().copied().find(|digits| decimal(*digits, exponent) >= least);
    (digits.unwrap_or(100.0), exponent)
}

/// The float nearest to that decimal number. Multiplying would give 0.30000000000000004.
pub fn decimal(digits: f64, exponent: i32) -> f64 {
    format!("{}e{exponent}", digits + 0.0).parse().unwrap_or(f64::NAN)
}

pub fn power_of(size: f64) -> i32 {
    size.log10().floor().clamp(-324.0, 308.0) as i32
}

//! Numbers with their units.

/// Each step is a suffix and how many of the step before make one of it.
type Ladder = &'static [(&'static str, f64)];

const fn thousands<const N: usize>(
    names: [&'static str; N],
    base: f64,
) -> [(&'static str, f64); N] {
    let mut ladder = [("", base); N];
    let mut index = 0;
    while index < N {
        ladder[index].0 = names[index];
        index += 1;
    }
    ladder
}

const COUNT: Ladder = &thousands(["", "K", "M", "B", "T"], 1e3);
const SI: Ladder = &thousands(["", "k", "M", "G", "T", "P", "E"], 1e3);
const BINARY: Ladder = &thousands(["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"], 1024.0);
const TIME: Ladder = &[
    ("ns", 1.0),
    ("µs", 1e3),
    ("ms", 1e3),
    ("s", 1e3),
    ("min", 60.0),
    ("h", 60.0),
    ("d", 24.0),
    ("y", 365.0),
];
const FLAT: Ladder = &[("", 1.0)];

/// The name in a config, the ladder, the step that values arrive in, and what follows the step.
const KNOWN: &[(&str, Ladder, usize, &str)] = &[
    ("none", FLAT, 0, ""),
    ("short", COUNT, 0, ""),
    ("percent", FLAT, 0, "%"),
    ("percentunit", FLAT, 0, "%"),
    ("bytes", BINARY, 0, "B"),
    ("kbytes", BINARY, 1, "B"),
    ("mbytes", BINARY, 2, "B"),
    ("gbytes", BINARY, 3, "B"),
    ("decbytes", SI, 0, "B"),
    ("bits", BINARY, 0, "b"),
    ("binBps", BINARY, 0, "B/s"),
    ("Bps", SI, 0, "B/s"),
    ("bps", SI, 0, "b/s"),
    ("ns", TIME, 0, ""),
    ("us", TIME, 1, ""),
    ("µs", TIME, 1, ""),
    ("ms", TIME, 2, ""),
    ("s", TIME, 3, ""),
    ("m", TIME, 4, ""),
    ("h", TIME, 5, ""),
    ("d", TIME, 6, ""),
    ("reqps", COUNT, 0, " req/s"),
    ("ops", COUNT, 0, " ops/s"),
    ("iops", COUNT, 0, " io/s"),
    ("pps", COUNT, 0, " p/s"),
    ("hertz", SI, 0, "Hz"),
    ("watt", SI, 0, "W"),
    ("celsius", FLAT, 0, "°C"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    ladder: Ladder,
    step: usize,
    factor: f64,
    prefix: String,
    suffix: String,
}

impl Default for Unit {
    fn default() -> Self {
        Self::named("none")
    }
}

impl Unit {
    /// A known unit, `prefix:$`, or any other text as a suffix.
    pub fn named(name: &str) -> Self {
        // `Bps` and `bps` differ, and `MS` is `ms`, but a lone `M` is nobody's minutes.
        let exact = KNOWN.iter().find(|known| known.0 == name);
        let any_case =
            || KNOWN.iter().find(|known| name.len() > 1 && known.0.eq_ignore_ascii_case(name));
        let known = exact.or_else(any_case);
        let (prefix, suffix) = match (known, name.strip_prefix("prefix:")) {
            (Some(known), _) => ("", known.3),
            (None, Some(prefix)) => (prefix, ""),
            (None, None) => ("", name.strip_prefix("suffix:").unwrap_or(name)),
        };
        let &(name, ladder, step, _) = known.unwrap_or(&KNOWN[0]);
        Self {
            ladder,
            step,
            factor: if name == "percentunit" { 100.0 } else { 1.0 },
            prefix: prefix.into(),
            suffix: suffix.into(),
        }
    }

    /// The value that is all of it, for units that have one.
    pub fn full_scale(&self) -> Option<f64> {
        (self.suffix == "%").then_some(100.0 / self.factor)
    }

    pub fn is_binary(&self) -> bool {
        self.ladder == BINARY
    }

    /// The number and what follows it, apart, so that a panel can set them in two sizes.
    pub fn format(&self, value: f64, decimals: Option<u8>) -> (String, String) {
        if !value.is_finite() {
            return (super::Value::from(value).to_string(), String::new());
        }
        let (mut size, mut step) = ((value * self.factor).abs(), self.step);
        while step > 0 && size > 0.0 && size < 1.0 {
            size *= self.ladder[step].1;
            step -= 1;
        }
        // Round first: 1023.99 KiB at one decimal is 1.0 MiB, not 1024.0 KiB.
        let mut digits = self.digits(size, decimals);
        while let Some((_, next)) = self.ladder.get(step + 1)
            && digits.parse().is_ok_and(|rounded: f64| rounded >= *next)
        {
            size /= next;
            step += 1;
            digits = self.digits(size, decimals);
        }
        let is_zero = digits.chars().all(|c| matches!(c, '0' | '.'));
        let sign = if value < 0.0 && !is_zero { "-" } else { "" };
        let unit = format!("{}{}", self.ladder[step].0, self.suffix);
        let unit = match unit.trim_start() {
            tight @ ("" | "%") => tight.to_owned(),
            spaced => format!(" {spaced}"),
        };
        (format!("{sign}{}{digits}", self.prefix), unit)
    }

    /// Labels for an axis, with as many decimals as it takes to tell them apart.
    pub fn format_ticks(&self, ticks: &[f64], decimals: Option<u8>) -> Vec<String> {
        let label = |decimals| -> Vec<String> {
            let parts = ticks.iter().map(|tick| self.format(*tick, decimals));
            parts.map(|(number, unit)| number + &unit).collect()
        };
        let finer = (decimals.unwrap_or(0) + 1..=12).map(Some);
        let mut attempts = std::iter::once(decimals).chain(finer).map(label);
        let distinct = attempts.find(|labels| labels.windows(2).all(|pair| pair[0] != pair[1]));
        distinct.unwrap_or_else(|| label(decimals))
    }

    fn digits(&self, size: f64, decimals: Option<u8>) -> String {
        if size >= 1e21 || (decimals.is_none() && size > 0.0 && size < 1e-9) {
            return format!("{size:.2e}");
        }
        // Rust rounds ties to even, and people expect 2.5 to become 3.
        let fixed = |places: usize| {
            let scale = 10_f64.powi(places as i32);
            let is_tie = (size * scale).fract() == 0.5;
            format!("{:.places$}", if is_tie { (size * scale).ceil() / scale } else { size })
        };
        if let Some(decimals) = decimals {
            return fixed(decimals.into());
        }
        let three_figures = (2.0 - size.log10().floor()).clamp(0.0, 12.0) as usize;
        let is_plain = self.ladder == FLAT && self.suffix != "%";
        match if is_plain { three_figures.max(2) } else { three_figures } {
            0 => fixed(0),
            places => fixed(places).trim_end_matches('0').trim_end_matches('.').to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_each_kind_of_unit() {
        for (unit, value, decimals, expected) in [
            ("bytes", 1_048_570.0, Some(1), "1.0 MiB"),
            ("short", 999_960.0, Some(1), "1.0 M"),
            ("s", 59.96, Some(1), "1.0 min"),
            ("none", 1_800_000_000.0, None, "1800000000"),
            ("none", 1234.567, None, "1234.57"),
            ("none", 0.000_123_4, None, "0.000123"),
            ("none", 0.0, None, "0"),
            ("none", 2.5, Some(0), "3"),
            ("none", -0.001, Some(1), "0.0"),
            ("none", f64::NEG_INFINITY, None, "-Inf"),
            ("Bytes", -1536.0, None, "-1.5 KiB"),
            ("mbytes", 0.5, None, "512 KiB"),
            ("Bps", 1500.0, None, "1.5 kB/s"),
            ("bps", 1500.0, None, "1.5 kb/s"),
            ("percentunit", 0.123_4, None, "12.3%"),
            ("s", 0.025, None, "25 ms"),
            ("ms", 0.0, None, "0 ms"),
            ("reqps", 12.0, None, "12 req/s"),
            ("reqps", 1200.0, None, "1.2 K req/s"),
            ("orders", 7.0, None, "7 orders"),
            ("prefix:$", -7.5, Some(2), "-$7.50"),
        ] {
            let (number, suffix) = Unit::named(unit).format(value, decimals);
            assert_eq!(number + &suffix, expected);
        }
    }

    #[test]
    fn neighbouring_ticks_get_different_labels() {
        let labels = Unit::named("s").format_ticks(&[95.0, 115.0, 135.0], Some(0));
        assert_eq!(labels, ["1.6 min", "1.9 min", "2.3 min"]);
    }
}

//! Numbers with their units.

mod known;
mod notation;

use known::{BINARY, COUNT, FINE, FLAT, Ladder};
use notation::Notation;

use crate::time::format_time;

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    ladder: Ladder,
    step: usize,
    factor: f64,
    prefix: String,
    suffix: String,
    notation: Option<Notation>,
    /// For zero, and for any other number.
    words: Option<[String; 2]>,
    date_pattern: Option<String>,
}

impl Default for Unit {
    fn default() -> Self {
        Self::named("none")
    }
}

/// The scale of `F`, or of `mF`, whose values arrive in thousandths.
fn metric(symbol: &str) -> (Ladder, usize, &str) {
    let prefixed = FINE.iter().enumerate().find_map(|(step, (prefix, _))| {
        let rest = symbol.strip_prefix(prefix)?;
        (!prefix.is_empty() && !rest.is_empty()).then_some((FINE, step, rest))
    });
    prefixed.unwrap_or((FINE, known::UNPREFIXED, symbol))
}

impl Unit {
    /// A known unit, one such as `prefix:$` or `si:V`, or any other text as a suffix.
    pub fn named(name: &str) -> Self {
        // `Bps` and `bps` differ, and `MS` is `ms`, but `M` is no minutes and `RPM` no reads.
        let is_own =
            name.len() == 1 || name.len() == 3 && name.bytes().all(|c| c.is_ascii_uppercase());
        let known = known::scale(&|known| known == name)
            .or_else(|| known::scale(&|known| !is_own && known.eq_ignore_ascii_case(name)));
        let currency = name.strip_prefix("currency").map(|code| code.trim_start_matches(':'));
        let counted;
        let (prefix, (ladder, step, suffix)) = match (known, currency, name.split_once(':')) {
            (Some(known), ..) => ("", known),
            (_, Some(code), _) => (known::currency(code), (COUNT, 0, "")),
            (.., Some(("prefix", prefix))) => (prefix, (FLAT, 0, "")),
            (.., Some(("suffix", suffix))) => ("", (FLAT, 0, suffix)),
            (.., Some(("si", suffix))) => ("", metric(suffix)),
            (.., Some(("count", things))) => {
                counted = format!(" {things}");
                ("", (COUNT, 0, counted.trim_end()))
            }
            _ => ("", (FLAT, 0, name)),
        };
        let words =
            name.strip_prefix("bool:").map(|both| both.split_once('/').unwrap_or((both, "-")));
        Self {
            words: words.map(|(other, zero)| [zero.into(), other.into()]),
            date_pattern: name.strip_prefix("datetime:").map(String::from),
            ladder,
            step,
            factor: if name.eq_ignore_ascii_case("percentunit") { 100.0 } else { 1.0 },
            prefix: prefix.into(),
            suffix: suffix.into(),
            notation: known::notation(&|known| known.eq_ignore_ascii_case(name)),
        }
    }

    /// Whether a unit has just this name, letter case included.
    pub fn is_known(name: &str) -> bool {
        let is_named = |known: &str| known == name;
        known::scale(&is_named).is_some() || known::notation(&is_named).is_some()
    }

    pub fn is_age(&self) -> bool {
        matches!(self.notation, Some(Notation::Age(_)))
    }

    /// Gives an age its present.
    pub fn count_from(&mut self, now: super::Millis) {
        if self.is_age() {
            self.notation = Some(Notation::Age(now));
        }
    }

    /// Whether text that spells a number is shown as it is.
    pub fn is_verbatim(&self) -> bool {
        self.notation == Some(Notation::Verbatim)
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
        if let Some(words) = &self.words {
            return (words[usize::from(value != 0.0)].clone(), String::new());
        }
        if let Some(pattern) = &self.date_pattern {
            return (format_time(value as super::Millis, pattern) + " UTC", String::new());
        }
        if let Some(notation) = self.notation {
            return (notation.write(value, decimals), String::new());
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
    fn an_acronym_is_a_suffix_and_a_word_in_capitals_is_a_unit() {
        assert_eq!(Unit::named("RPM"), Unit::named("suffix:RPM"));
        assert_eq!(Unit::named("BYTES"), Unit::named("bytes"));
    }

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
            ("currencyEUR", 1500.0, None, "€1.5 K"),
            ("decmbytes", 2500.0, None, "2.5 GB"),
            ("KiBs", 2048.0, None, "2 MiB/s"),
            ("Mbits", 0.5, None, "500 kb/s"),
            ("volt", 0.012, None, "12 mV"),
            ("kwatth", 1200.0, None, "1.2 MWh"),
            ("count:jobs", 1200.0, None, "1.2 K jobs"),
            ("count:jobs", 12.0, None, "12 jobs"),
            ("si:F", 4700.0, None, "4.7 kF"),
            ("si:mF", 4700.0, None, "4.7 F"),
            ("s", 1_814_400.0, None, "3 wk"),
            ("ms", 1_814_400_000.0, None, "21 d"),
            ("d", 730.0, None, "2 y"),
            ("locale", -1_234_500.0, None, "-1,234,500"),
            ("locale", 123_456.5, Some(2), "123,456.50"),
            ("age", -10_800_000.0, None, "3 h ago"),
            ("age", 259_200_000.0, None, "in 3 days"),
            ("eps", 3.0, None, "3 evt/s"),
            ("rotrpm", 1200.0, None, "1200 rpm"),
            ("bool_yes_no", 2.0, None, "Yes"),
            ("dtdurations", 93_784.0, None, "1 d 2 h"),
            ("dtdurations", 0.25, None, "250 ms"),
            ("dthms", 93_784.0, None, "1 d 02:03:04"),
            ("datetime", 86_461_000.0, None, "1970-01-02 00:01:01 UTC"),
            ("datetime:%-d %b %Y", 86_461_000.0, None, "2 Jan 1970 UTC"),
            ("datetime:%!", 5.0, None, "5 UTC"),
            ("hex", 255.0, None, "0xFF"),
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

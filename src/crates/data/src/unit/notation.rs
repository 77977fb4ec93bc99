//! Numbers that are written as something other than digits and a suffix.

use crate::time::{Duration, Millis, date_time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// Text stays text, even if it spells a number.
    Verbatim,
    /// For zero, and for any other number.
    Words(&'static str, &'static str),
    /// In its two largest units, from a value that counts this many milliseconds.
    Duration(f64),
    /// Seconds as `2 d 03:04:05`.
    Clock,
    /// Milliseconds since 1970.
    Date,
    /// The same, as the time from then to this instant.
    Age(Millis),
    /// With commas between the thousands.
    Grouped,
    Hex,
    Scientific,
}

const LENGTHS: [(&str, u64); 6] = [
    ("y", 31_536_000_000),
    ("d", 86_400_000),
    ("h", 3_600_000),
    ("min", 60_000),
    ("s", 1_000),
    ("ms", 1),
];

impl Notation {
    pub fn write(self, value: f64, decimals: Option<u8>) -> String {
        let sign = if value < 0.0 { "-" } else { "" };
        match self {
            Self::Verbatim => value.to_string(),
            Self::Words(zero, other) => if value == 0.0 { zero } else { other }.into(),
            Self::Duration(millis) => {
                format!("{sign}{}", duration((value.abs() * millis).round() as u64))
            }
            Self::Clock => match value.abs() as u64 {
                seconds @ ..86_400 => format!("{sign}{}", clock(seconds)),
                seconds => format!("{sign}{} d {}", seconds / 86_400, clock(seconds)),
            },
            Self::Date if (0.0..8e15).contains(&value) => date_time(value as Millis) + " UTC",
            Self::Date => value.to_string(),
            // The instant is known to the minute only.
            Self::Age(now) => match now.saturating_sub(value as Millis) {
                -120_000..120_000 => "now".into(),
                ahead @ ..0 => format!("in {}", Duration(ahead.saturating_neg()).roughly()),
                past => format!("{} ago", Duration(past).roughly()),
            },
            Self::Grouped => {
                let places = decimals.map_or(3, usize::from);
                let mut text = format!("{:.places$}", value.abs());
                let point = text.find('.').unwrap_or(text.len());
                if decimals.is_none() {
                    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
                }
                (1..point.div_ceil(3)).for_each(|group| text.insert(point - 3 * group, ','));
                format!("{sign}{text}")
            }
            Self::Hex => format!("{sign}0x{:X}", value.abs() as u64),
            Self::Scientific => format!("{value:.*e}", decimals.unwrap_or(2).into()),
        }
    }
}

fn clock(seconds: u64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60)
}

fn duration(millis: u64) -> String {
    let largest = LENGTHS.iter().position(|(_, length)| millis >= *length);
    match LENGTHS[largest.unwrap_or(LENGTHS.len() - 1)..] {
        [(unit, length), (next, part), ..] if millis % length >= part => {
            format!("{} {unit} {} {next}", millis / length, millis % length / part)
        }
        [(unit, length), ..] => format!("{} {unit}", millis / length),
        [] => String::new(),
    }
}

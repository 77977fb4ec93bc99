//! Hints for a name that is not known.

/// The known word that `typed` most likely meant, unless all are far from it.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Bounded, since the distance costs the product of both lengths.
    let plain = |word: &str| {
        word.to_ascii_lowercase()
            .chars()
            .filter(|c| !"_- ".contains(*c))
            .take(64)
            .collect::<String>()
    };
    let typed = plain(typed);
    let rank = |word: &str| {
        let word = plain(word);
        let slips = strsim::osa_distance(&typed, &word);
        let is_slip = slips <= (typed.len().max(word.len()) / 3).max(1);
        let is_part = typed.len().min(word.len()) >= 4
            && (word.starts_with(&typed) || typed.starts_with(&word));
        (is_slip || is_part).then_some((!is_slip, slips))
    };
    let ranked = known.into_iter().filter_map(|word| Some((rank(word)?, word)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, word)| word)
}

/// Whether `typed` is as near to `known` as a slip of the hand.
pub fn is_misspelling(typed: &str, known: &str) -> bool {
    let slips = if typed.len() > 5 { 2 } else { usize::from(typed.len() > 2) };
    typed.len().max(known.len()) <= 64
        && strsim::osa_distance(&typed.to_ascii_lowercase(), &known.to_ascii_lowercase()) <= slips
}

/// The note on a `key` of the config that names a field that is not there.
pub fn no_such_field(key: &str, name: &str, known: &[&str]) -> String {
    const MOST_NAMED: usize = 20;
    let more = if known.len() > MOST_NAMED { ", …" } else { "" };
    match known[..known.len().min(MOST_NAMED)].join(", ") {
        fields if fields.is_empty() => {
            format!("{key} names the field \"{name}\", and there are no fields.")
        }
        fields => format!(
            "{key} names the field \"{name}\", and there is none. The fields are: {fields}{more}."
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_a_near_word_or_none() {
        let known = ["id", "min", "unit", "description", "refresh", "display_name", "thresholds"];
        for (typed, meant) in [
            ("desc", Some("description")),
            ("refreshInterval", Some("refresh")),
            ("displayName", Some("display_name")),
            ("treshold", Some("thresholds")),
            ("units", Some("unit")),
            ("owner", None),
            ("tags", None),
        ] {
            assert_eq!(nearest(typed, known), meant, "{typed}");
        }
    }
}

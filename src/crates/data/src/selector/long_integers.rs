//! The JSONPath crate compares numbers as floats, which cannot tell long ids apart. So a filter that
//! could meet one runs on a copy, where each has given way to a float of the same rank.

use std::ops::Range;

use serde_json::Value as Json;
use serde_json_path::JsonPath;

use super::{budget::children, outline::structure};
use crate::{
    sort::sort_by,
    value::{SortKey, Value},
};

/// From here on, floats are 2 apart.
const FIRST_INEXACT: i64 = 1 << f64::MANTISSA_DIGITS;

/// The path and the reply to use in their place, if they are needed.
pub(super) fn ranked(selector: &str, json: &Json) -> Option<(JsonPath, Json)> {
    let literals = long_literals(selector);
    let compares_places = structure(selector).any(|(_, c, depth)| c == '$' && depth > 0);
    if literals.is_empty() && !compares_places {
        return None;
    }
    let mut sizes: Vec<SortKey> = literals.iter().map(|(_, number)| key(number)).collect();
    collect(json, &mut sizes);
    sort_by(&mut sizes, |a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    sizes.first()?;
    let stand_in = |number: &Json| {
        let rank = sizes.partition_point(|size| *size < key(number)) as i64;
        match Value::from(number).sample() < 0.0 {
            true => -FIRST_INEXACT - 2 * (sizes.len() as i64 - rank),
            false => FIRST_INEXACT + 2 * rank,
        }
    };
    let mut text = selector.to_owned();
    for (place, number) in literals.iter().rev() {
        text.replace_range(place.clone(), &stand_in(number).to_string());
    }
    let mut copy = json.clone();
    replace(&mut copy, &stand_in);
    Some((JsonPath::parse(text.trim()).ok()?, copy))
}

fn is_long(json: &Json) -> bool {
    json.is_number() && matches!(Value::from(json), Value::Digits(_))
}

fn key(number: &Json) -> SortKey {
    Value::from(number).sort_key()
}

fn long_literals(selector: &str) -> Vec<(Range<usize>, Json)> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
    let places: Vec<(usize, char)> = structure(selector).map(|(at, c, _)| (at, c)).collect();
    let words =
        places.chunk_by(|a, b| is_in_word(a.1) && is_in_word(b.1) && a.0 + a.1.len_utf8() == b.0);
    let literal = |word: &[(usize, char)]| {
        let place = word[0].0..word[word.len() - 1].0 + 1;
        let number = serde_json::from_str(selector.get(place.clone())?).ok().filter(is_long)?;
        Some((place, number))
    };
    words.filter_map(literal).collect()
}

fn collect(json: &Json, sizes: &mut Vec<SortKey>) {
    sizes.extend(is_long(json).then(|| key(json)));
    children(json).for_each(|child| collect(child, sizes));
}

fn replace(json: &mut Json, stand_in: &dyn Fn(&Json) -> i64) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| replace(item, stand_in)),
        Json::Object(record) => record.values_mut().for_each(|field| replace(field, stand_in)),
        number if is_long(number) => *number = stand_in(number).into(),
        _ => {}
    }
}

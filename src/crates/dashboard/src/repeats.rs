//! Finds keys that an object has twice. Parsing keeps the last and hides that there was another.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::problem::Problem;

const MAX_WARNINGS: usize = 50;

pub fn repeated_keys(text: &str) -> Vec<Problem> {
    let mut places = Vec::new();
    // Bad syntax has a message of its own.
    let _ = Search(&mut places).deserialize(&mut serde_json::Deserializer::from_str(text));
    let cause = "this key is repeated; the last one counts";
    places.iter().map(|place| Problem::warning(place.trim_start_matches('.'), cause)).collect()
}

/// Collects places. Each level puts its own step before those that were found below it.
struct Search<'a>(&'a mut Vec<String>);

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($visit:ident($($scalar:ty)?)),+) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    pass_over!(visit_unit(), visit_bool(bool), visit_str(&str));
    pass_over!(visit_u64(u64), visit_i64(i64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for index in 0_usize.. {
            let earlier = self.0.len();
            let Some(()) = items.next_element_seed(Search(self.0))? else { break };
            self.0[earlier..].iter_mut().for_each(|place| *place = format!("[{index}]{place}"));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = serde_json::Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            let earlier = self.0.len();
            if seen.insert(key.clone(), ().into()).is_some() && earlier < MAX_WARNINGS {
                self.0.push(String::new());
            }
            entries.next_value_seed(Search(self.0))?;
            self.0[earlier..].iter_mut().for_each(|place| *place = format!(".{key}{place}"));
        }
        Ok(())
    }
}

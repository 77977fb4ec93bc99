//! Time zones by their IANA names, from the browser's `Intl`.

use std::{cell::RefCell, collections::BTreeMap};

use js_sys::{Array, JSON, Reflect};
use lookout_data::Millis;
use wasm_bindgen::prelude::*;

const DAY: Millis = 86_400_000;
/// The ends of what a JavaScript date can hold.
const LIMIT: Millis = 99_000_000 * DAY;
const MAX_KNOWN_DAYS: usize = 10_000;

// js-sys has a constructor that cannot report an unknown zone.
#[wasm_bindgen(js_namespace = Intl)]
extern "C" {
    type DateTimeFormat;
    #[wasm_bindgen(constructor, catch)]
    fn new(locale: &str, options: &JsValue) -> Result<DateTimeFormat, JsValue>;
    #[wasm_bindgen(method)]
    fn format(this: &DateTimeFormat, time: f64) -> String;

    #[wasm_bindgen(js_name = supportedValuesOf)]
    fn supported_values_of(key: &str) -> Array;
}

struct NamedZone {
    name: String,
    format: DateTimeFormat,
    /// The offset at the start of each day that was asked about. `Intl` is too slow for every row.
    days: BTreeMap<Millis, Millis>,
}

impl NamedZone {
    fn new(name: &str) -> Option<Self> {
        let options = JSON::parse(r#"{"timeZoneName":"longOffset"}"#).ok()?;
        Reflect::set(&options, &"timeZone".into(), &name.into()).ok()?;
        Some(Self {
            name: name.into(),
            format: DateTimeFormat::new("en-US", &options).ok()?,
            days: BTreeMap::new(),
        })
    }

    /// The text ends in such as `GMT+05:30`.
    fn ask(&self, time: Millis) -> Millis {
        let text = self.format.format(time as f64);
        let written = text.rsplit("GMT").next().unwrap_or_default();
        let parts = written
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|part| part.parse::<Millis>().ok());
        let size: Millis =
            parts.zip([3_600_000, 60_000, 1_000]).map(|(count, unit)| count * unit).sum();
        if written.starts_with('+') { size } else { -size }
    }

    fn offset(&mut self, time: Millis) -> Millis {
        if self.days.len() > MAX_KNOWN_DAYS {
            self.days.clear();
        }
        let [start, end] = [0, 1].map(|later| {
            let day = time.div_euclid(DAY) + later;
            let offset = self.days.get(&day).copied().unwrap_or_else(|| self.ask(day * DAY));
            self.days.insert(day, offset);
            offset
        });
        if start == end { start } else { self.ask(time) }
    }
}

/// Nothing, if the browser knows no such zone.
pub fn offset_in(name: &str, time: Millis) -> Option<Millis> {
    thread_local!(static LAST: RefCell<Option<NamedZone>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        *last = last.take().filter(|zone| zone.name == name).or_else(|| NamedZone::new(name));
        Some(last.as_mut()?.offset(time.clamp(-LIMIT, LIMIT)))
    })
}

pub fn is_known(name: &str) -> bool {
    offset_in(name, 0).is_some()
}

pub fn names() -> Vec<String> {
    supported_values_of("timeZone").iter().filter_map(|name| name.as_string()).collect()
}

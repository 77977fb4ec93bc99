//! A track as text, for other tabs and the cache: `[of, period, period, …]`, where a period is
//! `[from, to, interval, interval, is_resumed, has_gap, names, cells]`. Names that are those of the
//! period before are `null`, and the cell of a single poll is only its value.

use std::rc::Rc;

use lookout_data::Value;
use serde_json::{Value as Json, json};

use super::{
    Track,
    period::{Cell, Period},
};

impl From<Track> for String {
    fn from(Track { of, periods }: Track) -> Self {
        let mut text = format!("[{}", Json::from(of));
        let mut names_before = None;
        for period in &periods {
            let Period { from, to, intervals, is_resumed, has_gap, names, cells } = period;
            let names = (names_before.replace(names) != Some(names)).then_some(names);
            let cell = |Cell { extremes: [first, second], sum, count }: &Cell| {
                let [first, second] = [first, second].map(|value| Json::from(value.clone()));
                if period.is_thinned() { json!([first, second, sum, *count as u64]) } else { first }
            };
            let cells: Json = cells.iter().map(cell).collect();
            text += &format!(
                ",{}",
                json!([from, to, intervals.0, intervals.1, is_resumed, has_gap, names, cells])
            );
        }
        text + "]"
    }
}

impl TryFrom<String> for Track {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = || {
            let json: Json = serde_json::from_str(&text).ok()?;
            let (of, written) = json.as_array()?.split_first()?;
            let mut periods = Vec::<Period>::new();
            for period in written {
                periods.push(read_period(period, periods.last())?);
            }
            Some(Self { of: of.as_str()?.into(), periods })
        };
        read().ok_or("this is no history")
    }
}

fn read_period(written: &Json, before: Option<&Period>) -> Option<Period> {
    let (from, to) = (written[0].as_i64()?, written[1].as_i64()?);
    let names: Rc<[Rc<str>]> = match written[6].as_array() {
        Some(names) => {
            names.iter().map(|name| name.as_str().map(Rc::from)).collect::<Option<_>>()?
        }
        None => before?.names.clone(),
    };
    let value = |json: &Json| Value::from(json).as_amount();
    let cell = |json: &Json| match from < to {
        false => value(json).into(),
        true => Cell {
            extremes: [value(&json[0]), value(&json[1])],
            sum: json[2].as_f64().unwrap_or(f64::NAN),
            count: json[3].as_f64().unwrap_or_default(),
        },
    };
    let cells: Rc<[Cell]> = written[7].as_array()?.iter().map(cell).collect();
    let is_sound =
        from <= to && cells.len() == names.len() && before.is_none_or(|before| before.to < from);
    is_sound.then_some(Period {
        from,
        to,
        intervals: (written[2].as_i64()?, written[3].as_i64()?),
        is_resumed: written[4].as_bool()?,
        has_gap: written[5].as_bool()?,
        names,
        cells,
    })
}

//! Grafana's calculations as Lookout's reducers.

use serde_json::Value as Json;

use crate::{
    json::{self, Paths},
    rule::{Findings, Read},
};

/// The ids of one calculation, then its reducer, then the heading that Grafana gives it.
const CALCULATIONS: &str = "lastNotNull current,last_value,Last *;last,last_sample,Last;\
    firstNotNull,first,First *;first,first_sample,First;min,min,Min;max,max,Max;\
    mean avg,mean,Mean;sum total,sum,Total;count,samples,Count;countAll,rows,Count all;\
    median,median,Median;range,range,Range;diff,difference,Difference;\
    diffperc,difference_percent,Difference percent;delta,delta,Delta;step,step,Step;\
    changeCount,changes,Change Count;distinctCount,distinct,Distinct Count;\
    logmin,min_positive,Min (above zero);variance,variance,Variance;stdDev,deviation,StdDev;\
    allIsZero,all_zero,All Zeros;allValues,values,All values;\
    uniqueValues,unique_values,All unique values";

pub const REDUCER: Read = Read::With(|id, findings| json::text(&reducer(id.text(""), findings)));
pub const REDUCERS: Read = Read::With(|ids, findings| {
    let mut reducers = Json::Array(Vec::new());
    for id in ids.list("") {
        reducers.push("", json::text(&reducer(id.text(""), findings)));
    }
    reducers
});

/// The reducer and the heading of a calculation, by its id or its heading.
pub fn look_up(name: &str) -> Option<(String, String)> {
    let named = CALCULATIONS.split(';').find_map(|entry| {
        let (ids, rest) = entry.split_once(',')?;
        let (reducer, heading) = rest.split_once(',')?;
        (heading == name || ids.split(' ').any(|id| id == name))
            .then(|| (reducer.into(), heading.into()))
    });
    named.or_else(|| {
        let mut percentiles =
            (1..100).map(|percent| (format!("p{percent}"), format!("{} %", ordinal(percent))));
        percentiles.find(|(id, heading)| id == name || heading == name)
    })
}

fn ordinal(number: u32) -> String {
    match (number / 10, number % 10) {
        (0 | 2.., last @ 1..=3) => format!("{number}{}", ["st", "nd", "rd"][last as usize - 1]),
        _ => format!("{number}th"),
    }
}

/// Empty, with a warning, if there is none for it.
pub fn reducer(id: &str, findings: &mut Findings) -> String {
    let found = look_up(id);
    if found.is_none() {
        findings.skip("calculation", id);
    }
    found.unwrap_or_default().0
}

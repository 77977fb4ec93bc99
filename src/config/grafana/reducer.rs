//! Grafana's calculations as Lookout's reducers.

use serde_json::Value as Json;

use super::{
    json::{self, Paths},
    rule::{Findings, Read},
};

/// The ids of one calculation, then its reducer, then the heading that Grafana gives it.
const CALCULATIONS: &str = "lastNotNull current,last_value,Last *;last,last_sample,Last;\
    firstNotNull,first,First *;first,first,First;min,min,Min;max,max,Max;mean avg,mean,Mean;\
    sum total,sum,Total;count,count,Count;median,median,Median;p50,median,50th %;\
    p75,p75,75th %;p90,p90,90th %;p95,p95,95th %;p99,p99,99th %;range,range,Range;\
    diff,difference,Difference;diffperc,difference_percent,Difference percent;\
    delta,increase,Delta;changeCount,changes,Change Count;distinctCount,distinct,Distinct Count;\
    logmin,min_positive,Min (above zero);variance,variance,Variance;stdDev,deviation,StdDev;\
    allIsZero,all_zero,All Zeros";

pub const REDUCER: Read = Read::With(|id, findings| json::text(reducer(id.text(""), findings)));
pub const REDUCERS: Read = Read::With(|ids, findings| {
    let mut reducers = Json::Array(Vec::new());
    for id in ids.list("") {
        reducers.push("", json::text(reducer(id.text(""), findings)));
    }
    reducers
});

/// The reducer and the heading of a calculation, by its id or its heading.
pub fn look_up(name: &str) -> Option<(&'static str, &'static str)> {
    CALCULATIONS.split(';').find_map(|entry| {
        let (ids, rest) = entry.split_once(',')?;
        let found = rest.split_once(',')?;
        (found.1 == name || ids.split(' ').any(|id| id == name)).then_some(found)
    })
}

/// Empty, with a warning, if there is none for it.
pub fn reducer(id: &str, findings: &mut Findings) -> &'static str {
    let found = look_up(id);
    if found.is_none() {
        findings.skip("calculation", id);
    }
    found.unwrap_or_default().0
}

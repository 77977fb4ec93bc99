//! Reads a reply of `query_exemplars`.

use lookout_data::{Exemplar, Labels, PanelData, sort_by};
use serde_json::json;

use super::{
    reply::{Reply, texts},
    samples::{number_text, sample},
};

/// More would hide the chart.
const MAX_EXEMPLARS: usize = 500;

/// Stands for the reply of a server that has not answered with exemplars.
pub fn refused(status: u16) -> String {
    let cause =
        format!("Exemplars are left out: the server answers with status {status}, and none.");
    json!({ "status": "success", "data": [], "infos": [cause] }).to_string()
}

pub fn add(reply: &Reply, data: &mut PanelData) {
    let Some(reply) = reply.document().map(|document| document.json()) else { return };
    data.notes.extend(texts(&reply["infos"]));
    let series = reply["data"].as_array().into_iter().flatten();
    let found = series.flat_map(|series| series["exemplars"].as_array().into_iter().flatten());
    let mut found = Vec::from_iter(found.filter_map(|exemplar| {
        let value = sample(number_text(&exemplar["value"])?);
        let time = exemplar["timestamp"].as_f64()? * 1e3;
        let labels = Labels::from(&exemplar["labels"]);
        value.is_finite().then_some(Exemplar { time, value, labels })
    }));
    sort_by(&mut found, |a, b| a.time.total_cmp(&b.time));
    // They are samples already, so fewer of them say the same.
    let stride = found.len().div_ceil(MAX_EXEMPLARS).max(1);
    data.exemplars.extend(found.into_iter().step_by(stride));
}

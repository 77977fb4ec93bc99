//! Reads the replies of Prometheus's HTTP API.

use serde::Deserialize;
use serde_json::{Value as Json, value::RawValue};

use super::matrix::{Matrix, Samples, Slice, Trace};
use crate::{
    model::{ABSENT, Labels, MAX_SERIES, sort_by},
    source::{Failure, Response},
};

const MAX_MESSAGE: usize = 1_000;
pub(super) const NATIVE_HISTOGRAMS: &str =
    "Native histograms are left out; wrap them in histogram_quantile or histogram_count.";
const PARTIAL: &str = "The server says that this result is partial.";
/// Stands for the answer to a range that lies wholly in the future.
pub(in crate::source) const FUTURE: &str =
    r#"{"status":"success","data":{"result":[]},"infos":["This range has not begun yet."]}"#;

/// Borrows the samples as text: a tree of them would cost more than drawing them does.
#[derive(Deserialize)]
struct RangeReply<'a> {
    #[serde(borrow)]
    data: RangeData<'a>,
    #[serde(default)]
    warnings: Json,
    #[serde(default)]
    infos: Json,
    #[serde(default, rename = "isPartial")]
    is_partial: Json,
}

#[derive(Deserialize)]
struct RangeData<'a> {
    #[serde(borrow)]
    result: Vec<RangeSeries<'a>>,
}

#[derive(Deserialize)]
struct RangeSeries<'a> {
    metric: Json,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    histograms: Option<&'a RawValue>,
}

/// Why the server did not answer, in its own words if it gave any.
pub(in crate::source) fn refusal(response: &Response) -> Failure {
    let json: Json = serde_json::from_str(&response.body).unwrap_or_default();
    match json["error"].as_str() {
        Some(message) if json["status"] == "error" => {
            Failure::Refused(message.chars().take(MAX_MESSAGE).collect())
        }
        _ if response.is_success() => Failure::NotPrometheus,
        _ => Failure::Status(response.status),
    }
}

pub fn texts(list: &Json) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str).map(String::from)
}

/// Prometheus and Thanos warn of a partial result in words, and VictoriaMetrics by a flag.
fn warnings(words: &Json, is_partial: &Json) -> Vec<String> {
    texts(words).chain((*is_partial == true).then(|| PARTIAL.into())).collect()
}

pub(in crate::source) fn warnings_in(answer: &Json) -> Vec<String> {
    warnings(&answer["warnings"], &answer["isPartial"])
}

/// Rust reads `NaN`, `+Inf` and `-Inf` as Prometheus writes them.
pub(super) fn sample(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}

impl Matrix {
    pub(in crate::source) fn decode(response: &Response, slice: Slice) -> Result<Self, Failure> {
        let reply: RangeReply = serde_json::from_str(&response.body).map_err(|error| {
            if error.is_data() {
                refusal(response)
            } else {
                Failure::of_json(&response.body, &error)
            }
        })?;
        let warnings = warnings(&reply.warnings, &reply.is_partial);
        let mut infos: Vec<String> = texts(&reply.infos).collect();
        if reply.data.result.iter().any(|series| series.histograms.is_some()) {
            infos.push(NATIVE_HISTOGRAMS.into());
        }
        let result = reply.data.result.iter();
        let mut series: Vec<_> = result
            .filter_map(|series| Some((Labels::from(&series.metric), series.values?)))
            .collect();
        sort_by(&mut series, |a, b| a.0.cmp(&b.0));
        let left_out = series.len().saturating_sub(MAX_SERIES);
        let traces = (series.into_iter().take(MAX_SERIES))
            .map(|(labels, values)| Trace { labels, samples: on_grid(values.get(), &slice) });
        Ok(Self { slice, traces: traces.collect(), left_out, warnings, infos })
    }
}

/// `values` is valid JSON of the form `[[time, "value"], …]`.
fn on_grid(values: &str, slice: &Slice) -> Samples {
    let mut samples = vec![ABSENT; slice.len()];
    let (bytes, mut at) = (values.as_bytes(), 0);
    let mut up_to = |end: u8| {
        let start = at;
        while *bytes.get(at)? != end {
            at += 1;
        }
        at += 1;
        values.get(start..at - 1)
    };
    let mut next_pair = || {
        let (_, time, _, value) = (up_to(b'[')?, up_to(b',')?, up_to(b'"')?, up_to(b'"')?);
        Some((sample(time.trim_matches(['[', ' ', '\n', '\r', '\t'])), sample(value)))
    };
    while let Some((time, value)) = next_pair() {
        let index = (time * 1e3 / slice.step as f64).round() - slice.first as f64;
        if (0.0..samples.len() as f64).contains(&index) {
            samples[index as usize] = value;
        }
    }
    Samples(samples.into())
}

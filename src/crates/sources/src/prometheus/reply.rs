//! Reads the replies of Prometheus's HTTP API.

use std::rc::Rc;

use leader_proto::{FetchError, Response};
use lookout_data::{ABSENT, Labels, MAX_SERIES, Millis, sort_by};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, value::RawValue};

use super::{
    matrix::{Matrix, Samples, Slice, Trace},
    native_histogram,
    samples::{index_in, on_grid},
};
use crate::json::{Document, PARTIAL, json_error};

const MAX_MESSAGE: usize = 1_000;
pub(super) const NATIVE_HISTOGRAMS: &str = "Native histograms are left out; show them in a heatmap or a histogram, or wrap them in histogram_quantile.";
pub(super) const NOT_PROMETHEUS: &str =
    "The reply is not one of Prometheus's or Loki's. Check the source's url.";
/// Stands for the answer to a range that lies wholly in the future.
pub(crate) const FUTURE: &str =
    r#"{"status":"success","data":{"result":[]},"infos":["This range has not begun yet."]}"#;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// That of any call but a range.
    Document(Document),
    Matrix(Matrix),
}

impl Reply {
    pub fn document(&self) -> Option<&Document> {
        if let Self::Document(document) = self { Some(document) } else { None }
    }

    pub fn matrix(&self) -> Option<&Matrix> {
        if let Self::Matrix(matrix) = self { Some(matrix) } else { None }
    }

    /// The server's words on what it may lack.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Document(document) => warnings_in(document.json()),
            Self::Matrix(matrix) => matrix.warnings.clone(),
        }
    }
}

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
    #[serde(default)]
    histograms: Vec<Json>,
}

/// Why the server did not answer, in its own words if it gave any.
pub(crate) fn refusal(response: &Response) -> FetchError {
    let json: Json = serde_json::from_str(&response.body).unwrap_or_default();
    match json["error"].as_str() {
        Some(message) if json["status"] == "error" => {
            FetchError::Refused(message.chars().take(MAX_MESSAGE).collect())
        }
        _ if response.is_success() => FetchError::Refused(NOT_PROMETHEUS.into()),
        _ => FetchError::Status(response.status),
    }
}

/// Loki gives its cause as plain text.
pub(super) fn refusal_in_text(response: &Response) -> FetchError {
    let text = response.body.trim();
    match response.status {
        400 | 422 if !text.is_empty() && !text.starts_with(['{', '<']) => {
            FetchError::Refused(text.chars().take(MAX_MESSAGE).collect())
        }
        _ => refusal(response),
    }
}

pub fn texts(list: &Json) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str).map(String::from)
}

/// Prometheus and Thanos warn of a partial result in words, and VictoriaMetrics by a flag.
fn warnings(words: &Json, is_partial: &Json) -> Vec<String> {
    texts(words).chain((*is_partial == true).then(|| PARTIAL.into())).collect()
}

pub(crate) fn warnings_in(answer: &Json) -> Vec<String> {
    warnings(&answer["warnings"], &answer["isPartial"])
}

impl Matrix {
    pub(crate) fn decode(response: &Response, slice: Slice) -> Result<Self, FetchError> {
        let reply: RangeReply = serde_json::from_str(&response.body).map_err(|error| {
            if error.is_data() { refusal(response) } else { json_error(&response.body, &error) }
        })?;
        let mut lists = reply.data.result.iter().filter_map(|series| series.values);
        // Lua writes an empty list as an object.
        let is_list =
            |text: &str| text.starts_with('[') || text.trim_matches(['{', '}']).trim().is_empty();
        if !lists.all(|values| is_list(values.get())) {
            return Err(refusal(response));
        }
        let warnings = warnings(&reply.warnings, &reply.is_partial);
        let infos = texts(&reply.infos).collect();
        let result = reply.data.result.iter();
        let mut series: Vec<_> = result
            .filter_map(|series| Some((Labels::from(&series.metric), Sent::Floats(series.values?))))
            .collect();
        for native in reply.data.result.iter().filter(|series| !series.histograms.is_empty()) {
            let buckets =
                native_histogram::buckets(&Labels::from(&native.metric), &native.histograms);
            series
                .extend(buckets.into_iter().map(|(labels, counts)| (labels, Sent::Bucket(counts))));
        }
        sort_by(&mut series, |a, b| a.0.cmp(&b.0));
        let left_out = series.len().saturating_sub(MAX_SERIES);
        let traces = (series.into_iter().take(MAX_SERIES)).map(|(labels, sent)| Trace {
            labels,
            samples: Samples(sent.on_grid(response, slice)),
        });
        Ok(Self { slice, traces: traces.collect(), left_out, warnings, infos })
    }
}

/// The samples of one series.
enum Sent<'a> {
    /// As text, or as an index into those that were taken out while the reply arrived.
    Floats(&'a RawValue),
    Bucket(Vec<(Millis, f64)>),
}

impl Sent<'_> {
    fn on_grid(&self, response: &Response, slice: Slice) -> Rc<[f64]> {
        match self {
            Self::Floats(values) => {
                let taken = index_in(values.get())
                    .and_then(|index| response.extension.get::<Vec<Rc<[f64]>>>()?.get(index));
                taken.cloned().unwrap_or_else(|| on_grid(values.get(), &slice.grid()))
            }
            Self::Bucket(counts) => {
                let mut samples = vec![ABSENT; slice.len()];
                for (time, count) in counts {
                    let index =
                        usize::try_from((time / slice.step).saturating_sub(slice.first)).ok();
                    index
                        .and_then(|index| samples.get_mut(index))
                        .into_iter()
                        .for_each(|it| *it = *count);
                }
                samples.into()
            }
        }
    }
}

//! The query that makes one call, and the request that this comes to at a given time.

use leader_proto::{
    DecodeContext, Extension, FetchContext, FetchError, Query, QueryKey, Request, Response,
};
use lookout_dashboard::{Source, SourceKind};
use lookout_data::{Duration, Millis, Window};
use serde::{Deserialize, Serialize};

use super::{
    call::{ApiCall, List, MAX_GET_LENGTH},
    exemplars,
    expression::with_elapsed,
    matrix::{Matrix, SETTLES_AFTER, Slice},
    reply::{FUTURE, Reply, refusal, refusal_in_text},
    samples::SampleReader,
    step::{MAX_STEPS, rung_within},
};
use crate::json::Document;

/// Lists of labels are asked for whole minutes.
const MINUTE: Millis = 60_000;
/// A smaller range, such as a tail, gains little from travelling as bytes.
const DETACHED_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrometheusQuery {
    source: String,
    kind: SourceKind,
    scrape_interval: Millis,
    overlap: Millis,
    pub call: ApiCall,
}

/// What a request's reply will be.
pub(super) struct Expected {
    shape: Shape,
    /// It is about a past that has settled.
    pub is_final: bool,
}

enum Shape {
    /// Any but a range.
    Document,
    Range(Slice),
    /// Any, of which only the date counts: the range has yet to begin.
    Future,
}

impl PrometheusQuery {
    pub fn new(source: &Source, call: ApiCall) -> Self {
        let Source { kind, scrape_interval, overlap, .. } = *source;
        Self { source: source.id.clone(), kind, scrape_interval, overlap, call }
    }
}

impl Query for PrometheusQuery {
    const KIND: &'static str = "prometheus/1";
    type Output = Reply;

    fn key(&self) -> QueryKey {
        format!("{}/{}", self.source, self.call).into()
    }

    fn request(&self, cx: &FetchContext<Reply>) -> Request {
        let (now, interval) = (cx.server_time.as_millis(), cx.interval.as_millis());
        let floored = |time: Millis, unit: Millis| seconds(time / unit * unit);
        let is_loki = self.kind == SourceKind::Loki;
        let (endpoint, fields, shape, end) = match &self.call {
            ApiCall::Instant { at: to, since: Some(from), .. }
            | ApiCall::Range { window: Window { from, to }, .. }
            | ApiCall::Lines { window: Window { from, to }, .. }
                if from.at(now) > now =>
            {
                // It is asked all the same, as its reply may show that the clock is behind.
                (
                    "query".into(),
                    vec![("query", if is_loki { "vector(0)" } else { "0" }.into())],
                    Shape::Future,
                    to,
                )
            }
            ApiCall::Instant { expr, at, since } => {
                // No sample comes sooner than a scrape, but the refresh button means now.
                let shortest = interval.min(self.scrape_interval);
                let unit = if cx.is_forced || at.is_past(now) { 0 } else { shortest };
                let (unit, from) = (rung_within(unit), since.map(|from| from.at(now)));
                let time = (at.at(now).min(now) / unit * unit).max(from.unwrap_or(0));
                let expr =
                    from.map_or_else(|| expr.clone(), |from| with_elapsed(expr, time - from));
                (
                    "query".into(),
                    vec![("query", expr), ("time", seconds(time))],
                    Shape::Document,
                    at,
                )
            }
            ApiCall::Range { expr, window, step, whole } => {
                let step = (*step).clamp(1, Duration::MAX.0);
                let (from, to) = window.at(now);
                // A point of Loki's counts the lines before it, so the newest are in the step that has begun.
                let last = (to.min(now).max(from) + if is_loki { step - 1 } else { 0 }) / step;
                let slice = Slice::whole(step, (from / step).max(last - MAX_STEPS + 1), last, now);
                let slice = match cx.previous.as_deref() {
                    Some(Reply::Matrix(held)) if !whole && !cx.is_forced => {
                        held.tail_of(slice, self.overlap, interval).unwrap_or(slice)
                    }
                    _ => slice,
                };
                let fields = vec![
                    ("query", with_elapsed(expr, (last * step).min(to.min(now)) - from)),
                    ("start", seconds(slice.first * step)),
                    ("end", seconds(last * step)),
                    ("step", seconds(step)),
                ];
                ("query_range".into(), fields, Shape::Range(slice), &window.to)
            }
            ApiCall::Exemplars { expr, window } => {
                let (from, to) = window.at(now);
                let fields = vec![
                    ("query", with_elapsed(expr, to.min(now) - from)),
                    ("start", floored(from, MINUTE)),
                    ("end", floored(to + MINUTE, MINUTE)),
                ];
                ("query_exemplars".into(), fields, Shape::Document, &window.to)
            }
            ApiCall::Lines { expr, window, limit } => {
                let (from, to) = window.at(now);
                let fields = vec![
                    ("query", with_elapsed(expr, to.min(now) - from)),
                    ("start", seconds(from)),
                    ("end", seconds(to)),
                    ("limit", limit.to_string()),
                    ("direction", "backward".into()),
                ];
                ("query_range".into(), fields, Shape::Document, &window.to)
            }
            ApiCall::List { list, selector, window } => {
                let (from, to) = window.at(now);
                let key = if is_loki && *list != List::Series { "query" } else { "match[]" };
                let mut fields = Vec::from_iter(selector.clone().map(|text| (key, text)));
                fields.push(("start", floored(from, MINUTE)));
                fields.push(("end", floored(to + MINUTE, MINUTE)));
                (list.endpoint(), fields, Shape::Document, &window.to)
            }
        };
        let path = format!("{}api/v1/{endpoint}", if is_loki { "loki/" } else { "" });
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(&fields).finish();
        let takes_only_get = matches!(self.call, ApiCall::List { list: List::Values(_), .. });
        let request = match form.len() <= MAX_GET_LENGTH || takes_only_get {
            true => cx.endpoint.get(&format!("{path}?{form}")),
            false => cx.endpoint.post(&path).form(&fields),
        };
        let is_final = end.is_past(now - SETTLES_AFTER.max(self.overlap));
        Request { extension: Extension::new(Expected { shape, is_final }), ..request }
    }

    fn decode(&self, response: Response, cx: &DecodeContext) -> Result<Reply, FetchError> {
        let document = |body: &str| Document::decode(body, &cx.into(), &[]);
        match cx.request.extension.get().map(|expected: &Expected| &expected.shape) {
            // Many servers and proxies have none, which must not cost the chart. A 401 renews a sign-in.
            _ if matches!(self.call, ApiCall::Exemplars { .. }) && response.status != 401 => {
                let found =
                    document(&response.body).ok().filter(|it| it.json()["status"] == "success");
                found
                    .map_or_else(|| document(&exemplars::refused(response.status)), Ok)
                    .map(Reply::Document)
            }
            _ if !response.is_success() && self.kind == SourceKind::Loki => {
                Err(refusal_in_text(&response))
            }
            _ if !response.is_success() => Err(refusal(&response)),
            Some(Shape::Range(slice)) => Matrix::decode(&response, *slice).map(Reply::Matrix),
            Some(Shape::Future) => document(FUTURE).map(Reply::Document),
            _ => match document(&response.body)? {
                reply if reply.json()["status"] == "success" => Ok(Reply::Document(reply)),
                _ => Err(refusal(&response)),
            },
        }
    }

    fn depends_on_time(&self) -> bool {
        true
    }

    fn is_final(&self, _: &Reply, cx: &DecodeContext) -> bool {
        cx.request.extension.get().is_some_and(|expected: &Expected| expected.is_final)
    }

    fn merge(newer: &Reply, older: &Reply) -> Option<Reply> {
        Some(Reply::Matrix(newer.matrix()?.merge(older.matrix()?)))
    }

    fn is_whole(reply: &Reply) -> bool {
        reply.matrix().is_none_or(Matrix::is_whole)
    }

    fn size(reply: &Reply) -> Option<usize> {
        reply.matrix().map(Matrix::bytes).or(reply.document().map(Document::bytes))
    }

    fn detach(reply: &Reply) -> Option<(Reply, Vec<u8>)> {
        let matrix = reply.matrix().filter(|matrix| matrix.bytes() > DETACHED_BYTES)?;
        let (labels, samples) = matrix.detach_samples();
        Some((Reply::Matrix(labels), samples))
    }

    fn attach(reply: Reply, samples: &[u8]) -> Option<Reply> {
        let Reply::Matrix(labels) = reply else { return None };
        labels.attach_samples(samples).map(Reply::Matrix)
    }
}

/// Nothing, unless the request is for a range.
pub fn sample_reader(request: &Request) -> Option<SampleReader> {
    let Shape::Range(slice) = request.extension.get::<Expected>()?.shape else { return None };
    Some(SampleReader::new(slice.grid()))
}

fn seconds(time: Millis) -> String {
    (time as f64 / 1e3).to_string()
}

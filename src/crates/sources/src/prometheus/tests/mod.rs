mod reading;
mod requests;
mod tails;

use leader_proto::{AnyQuery, Data, FetchError, Request, Response};
use lookout_dashboard::{Params, Scope, Source, SourceKind, parse_dashboard};
use lookout_data::{Millis, Window};
use serde_json::{Value as Json, json};

use super::{call::ApiCall, query::PrometheusQuery};
use crate::{
    plan::Plan,
    tests::{Occasion, at, decode, prepare},
};

const MINUTE: Millis = 60_000;
const HOUR: Millis = 60 * MINUTE;
/// 2026-01-01T00:00Z
const NOW: Millis = 1_767_225_600_000;

fn source() -> Source {
    Source::new(SourceKind::Prometheus, "prom", "http://prom")
}

/// A panel with one query; `keys` are the panel's, and `query` the query's.
fn plan(kind: &str, mut keys: Json, mut query: Json, window: Window) -> Plan {
    query["source"] = json!("prom");
    (keys["id"], keys["type"], keys["query"]) = (json!("p"), json!(kind), query);
    let (dashboard, _) =
        parse_dashboard(&json!({"id": "d", "panels": [keys]}), &[source()]).unwrap();
    Plan::new(dashboard.contents().next().unwrap(), &Scope::new(NOW, window), &|_| 0).unwrap()
}

fn chart(expr: &str, window: Window) -> AnyQuery {
    plan("timeseries", json!({}), json!({"expr": expr}), window).queries.remove(0)
}

fn fields(request: &Request) -> Params {
    Params::parse(request.body.as_deref().or(request.url.split('?').nth(1)).unwrap())
}

fn seconds(request: &Request, field: &str) -> i64 {
    fields(request).get(field).unwrap().parse().unwrap()
}

fn success(kind: &str, result: Json) -> String {
    json!({"status": "success", "data": {"resultType": kind, "result": result}}).to_string()
}

fn call_of(query: &AnyQuery) -> ApiCall {
    query.downcast::<PrometheusQuery>().unwrap().call
}

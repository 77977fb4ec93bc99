//! Replies as real servers send them, each with some part of it damaged.

use leader_proto::Response;
use lookout_dashboard::{Scope, Source, SourceKind, parse_dashboard};
use lookout_data::{Edge, Window};
use lookout_testing::damaged;
use proptest::{prelude::*, sample::select};
use serde_json::{Value as Json, json};

use super::leader::{at, decode, prepare};
use crate::{
    alertmanager::{Alert, Silence},
    plan::Plan,
};

fn prometheus_reply() -> impl Strategy<Value = Json> {
    let (metric, sample) = (json!({"__name__": "up", "le": "0.5"}), json!([60, "1"]));
    let results = [
        ("matrix", json!([{"metric": metric, "values": [sample, [120, "NaN"]]}])),
        ("vector", json!([{"metric": metric, "value": sample}])),
        ("vector", json!([{"metric": metric, "histogram": [60, {"count": "2"}]}])),
        ("scalar", sample.clone()),
        ("string", sample),
    ];
    let success = |(kind, result)| json!({"status": "success", "warnings": ["Slow"], "data": {"resultType": kind, "result": result}});
    select(results.map(success).to_vec()).prop_flat_map(damaged)
}

fn alerts() -> Json {
    json!([{
        "fingerprint": "9f",
        "labels": {"alertname": "DiskFull", "severity": "page"},
        "annotations": {"summary": "Full", "runbook_url": "https://wiki.example/disk"},
        "startsAt": "2026-01-01T00:00:00.000Z",
        "status": {"silencedBy": ["1"], "inhibitedBy": []},
    }])
}

fn silences() -> Json {
    json!([{
        "id": "1",
        "matchers": [{"name": "job", "value": "api.*", "isRegex": true, "isEqual": true}],
        "startsAt": "2026-01-01T00:00:00.000Z",
        "endsAt": "2026-01-01T02:00:00.000Z",
        "createdBy": "ada",
        "comment": "Resizing [lookout:k1]",
        "status": {"state": "active"},
    }])
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn a_prometheus_reply_gives_a_well_formed_frame_or_a_cause(reply in prometheus_reply()) {
        let source = Source::new(SourceKind::Prometheus, "prom", "http://prom");
        let scope = Scope::new(300_000, Window { from: Edge::At(0), to: Edge::At(300_000) });
        for kind in ["stat", "timeseries", "table", "heatmap"] {
            let panel = json!({"id": "p", "type": kind, "query": {"source": "prom", "expr": "up"}});
            let (dashboard, _) = parse_dashboard(&json!({"id": "d", "panels": [panel]}), std::slice::from_ref(&source)).unwrap();
            let plan = Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0).unwrap();
            match decode(Response::ok(reply.to_string()), prepare(&plan.queries[0], at(300_000)).1) {
                Ok(data) => {
                    for frame in plan.read(&[Some(&data)], &|_| 0).data.frames {
                        prop_assert!(frame.columns.iter().all(|column| column.len() == frame.rows()));
                    }
                }
                Err(failure) => prop_assert!(!failure.to_string().is_empty()),
            }
        }
    }

    #[test]
    fn a_list_of_alerts_is_read_whole_or_refused(reply in damaged(alerts())) {
        if let Some(alerts) = Alert::list(&reply) {
            prop_assert_eq!(Some(alerts.len()), reply.as_array().map(Vec::len));
            prop_assert!(alerts.iter().filter_map(Alert::runbook).all(|url| url.starts_with("http")));
        }
    }

    #[test]
    fn a_list_of_silences_is_read_whole_or_refused(reply in damaged(silences())) {
        if let Some(silences) = Silence::list(&reply) {
            prop_assert_eq!(Some(silences.len()), reply.as_array().map(Vec::len));
            prop_assert!(silences.iter().all(|silence| !silence.reason().contains("[lookout:k1]")));
        }
    }
}

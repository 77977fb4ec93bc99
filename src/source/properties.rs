//! Replies as real servers send them, each with some part of it damaged.

use proptest::{prelude::*, sample::select};
use serde_json::{Value as Json, json};

use super::{
    alertmanager::{Alert, Silence},
    *,
};
use crate::{
    config::parse_dashboard,
    model::{Edge, Scope, Selection, Source, SourceKind, Window},
    testing::damaged,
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
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_prometheus_reply_gives_a_well_formed_frame_or_a_cause(reply in prometheus_reply()) {
        let source = Source::new(SourceKind::Prometheus, "prom", "http://prom");
        let scope = Scope::new(300_000, Window { from: Edge::At(0), to: Edge::At(300_000) });
        for kind in ["stat", "timeseries", "table", "heatmap"] {
            let panel = json!({"id": "p", "type": kind, "query": {"source": "prom", "expr": "up"}});
            let (dashboard, _) = parse_dashboard(&json!({"id": "d", "panels": [panel]}), std::slice::from_ref(&source)).unwrap();
            let plan = Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0).unwrap();
            let occasion = Occasion { wall: 300_000, interval: 1_000, held: None, is_forced: false };
            let shape = plan.queries[0].prepare(&source, &occasion).1.shape;
            let poll = Poll { wall: 300_000, interval: 1_000, track: &[] };
            match Data::decode(Response::ok(reply.to_string()), shape, &poll) {
                Ok(data) => {
                    let frame = plan.read(&[Some(&data)]).frame;
                    prop_assert!(frame.series.iter().all(|series| series.times.len() == series.values.len()));
                    for table in &frame.tables {
                        prop_assert!(table.columns.iter().all(|column| column.cells.len() == table.rows()));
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

    #[test]
    fn a_token_from_any_reply_fits_in_a_header(
        reply in damaged(json!({"access_token": "a.b", "refresh_token": "c\r\nd", "expires_in": 60})),
    ) {
        let secret = Response::ok(reply.to_string()).tokens(None);
        let request = Request::get("http://api".into()).authorized(&Source::json("api", "http://api"), secret.as_ref());
        prop_assert!(request.headers.iter().all(|(_, value)| value.is_ascii() && !value.contains(['\r', '\n'])));
    }

    #[test]
    fn a_user_from_any_reply_has_a_name(reply in damaged(json!("ada"))) {
        let user = Response::ok(reply.to_string()).user(&Selection::default().select);
        prop_assert!(user.is_none_or(|name| !name.is_empty()));
    }

    #[test]
    fn no_retry_after_pauses_for_more_than_an_hour(
        text in "-?[0-9.e]{0,22}|NaN|inf|Thu, [0-9]{1,2} (Jan|é) [0-9]{1,6} [0-9:]{5,8} (GMT|[-+é0-9]{1,5})",
    ) {
        let response = Response { retry_after: Some(text), ..Response::default() };
        prop_assert!(response.pause(1_767_225_600_000).is_none_or(|pause| (0..=3_600_000).contains(&pause)));
    }
}

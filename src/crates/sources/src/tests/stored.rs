//! Mutations outlast a deploy, so the arguments that a release stored must stay readable.

use leader_proto::Mutation;
use serde_json::Value as Json;

use crate::{action::ActionRequest, alertmanager::SilenceMutation};

#[test]
fn every_stored_mutation_is_read_as_its_kind() {
    let sample = include_str!("../../../leader-proto/src/storage/outbox/formats/3.json");
    let rows: serde_json::Map<_, Json> = serde_json::from_str(sample).unwrap();
    let mutations = rows.values().filter_map(|row| Some(&row.get("queued")?["mutation"]));
    let summaries = mutations.map(|mutation| {
        let args = mutation["args"].as_str().unwrap();
        match mutation["kind"].as_str().unwrap() {
            ActionRequest::KIND => {
                serde_json::from_str::<ActionRequest>(args).unwrap().summary("api")
            }
            SilenceMutation::KIND => {
                serde_json::from_str::<SilenceMutation>(args).unwrap().summary("alerts")
            }
            other => panic!("no kind is called {other}"),
        }
    });
    let expected = [
        r#"POST api/orders/retry {"limit":50}"#,
        "DELETE api/orders/7",
        r#"alerts alertname="DiskFull""#,
        "alerts",
        "alerts",
        "alerts",
    ];
    assert_eq!(summaries.collect::<Vec<_>>(), expected);
}

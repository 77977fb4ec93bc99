//! The time range, `time_shift`, and a stat's change.

use leader_proto::{Endpoint, FetchContext, Query, WallTime, secs};

use super::*;

fn picked(keys: Json, length: Millis) -> Panel {
    panel_in(keys, Scope { is_range_picked: true, ..Scope::new(NOW, Window::last(length)) })
}

#[test]
fn the_range_cuts_the_history() {
    let max = |length| picked(json!({"reduce": "max"}), length).figures(&["9", "3", "1"]);
    assert_eq!([max(MINUTE), max(SECOND)], ["value=9", "value=3"]);
}

#[test]
fn only_a_range_that_was_picked_cuts_records_with_times() {
    let body = r#"[{"date": "2020-01-01", "n": 1}, {"date": "2025-12-31T23:30Z", "n": 2}]"#;
    assert_eq!(panel(json!({"reduce": "sum"})).figures(&[body]), "n=3");
    assert_eq!(picked(json!({"reduce": "sum"}), HOUR).figures(&[body]), "n=2");
    assert_eq!(
        picked(json!({}), HOUR).figures(&[r#"[["2025-12-30", 1], ["2025-12-31", 2]]"#]),
        "value=2"
    );
    assert_eq!(picked(json!({"reduce": "count"}), HOUR).figures(&[body]), "count=1");
    assert!(
        picked(json!({"type": "timeseries"}), MINUTE)
            .notes(body)
            .starts_with("No record lies in this time range.")
    );
}

#[test]
fn a_figure_over_records_that_no_range_cuts_says_so() {
    let body = r#"[{"date": "2020-01-01", "n": 1}, {"date": "2025-12-31T23:30Z", "n": 2}]"#;
    let coverage = |panel: Panel, body| panel.data(&panel.polls(&[body])).coverage;
    let filter = json!([{"type": "sort", "by": "n"}]);
    for keys in [
        json!({"reduce": "sum"}),
        json!({"reduce": "count"}),
        json!({"reduce": "max", "transformations": filter}),
    ] {
        assert_eq!(coverage(panel(keys.clone()), body), Some(Coverage::AllRecords), "{keys}");
        assert_eq!(coverage(picked(keys, HOUR), body), None);
    }
    assert_eq!(coverage(panel(json!({})), body), None);
    assert_eq!(coverage(panel(json!({"reduce": "sum"})), "[1, 2]"), None);
    let without_times = picked(json!({"select": "$[*].n", "reduce": "sum"}), HOUR);
    assert_eq!(coverage(without_times, body), Some(Coverage::AllRecords));
}

#[test]
fn time_shift_looks_back_in_the_history_or_in_the_records() {
    assert_eq!(panel(json!({"time_shift": "2s"})).figures(&["9", "3", "1"]), "value=9");
    let body = timed("[[@3, 9], [@4, 3], [@5, 1]]");
    assert_eq!(panel(json!({"time_shift": "1m"})).figures(&[&body]), "value=3");
}

#[test]
fn a_stat_is_given_its_earlier_figure() {
    let earlier = |keys: Json, bodies: &[&str]| {
        let panel = panel(keys);
        panel.figures_in(&panel.data(&panel.polls(bodies)).earlier)
    };
    assert_eq!(earlier(json!({"change": "1s"}), &["9", "3", "1"]), "value=3");
    assert_eq!(earlier(json!({"change": "1h"}), &["9", "3", "1"]), "");
    assert_eq!(earlier(json!({"change": "1s", "reduce": "sum"}), &["[1, 2]", "[7]"]), "value=3");
    assert_eq!(
        earlier(json!({"change": "1d"}), &[r#"[["2025-12-20", 4], ["2025-12-21", 6]]"#]),
        "value=4"
    );
}

#[test]
fn the_range_goes_into_the_path_when_the_request_is_made() {
    let keys = json!({"path": "n?from=$__from&to=${__to:date}", "time_shift": "1m"});
    let [now, later] = [NOW, NOW + HOUR]
        .map(|now| panel_in(keys.clone(), Scope::new(now, Window::last(HOUR))).0.queries);
    assert_eq!(now, later);
    assert!(now[0].key().starts_with(&"api/n".into()));
    let cx = FetchContext {
        endpoint: &Endpoint::new("api", "http://h/"),
        server_time: WallTime::from_millis(NOW + MINUTE),
        interval: secs(1),
        previous: None,
        is_forced: false,
    };
    let url = now[0].downcast::<JsonQuery>().unwrap().request(&cx).url;
    assert_eq!(url, format!("http://h/n?from={}&to=2026-01-01T00%3A00%3A00.000Z", NOW - HOUR));
}

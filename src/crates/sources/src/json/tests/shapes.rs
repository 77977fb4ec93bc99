//! The shapes in which APIs answer. Those named after a service follow its public documentation.

use lookout_data::Selection;

use super::*;

#[test]
fn common_shapes_become_named_values() {
    for (body, select, expected) in [
        (r#"{"bytes": 1800000000}"#, "$.bytes", "bytes=1800000000"),
        (r#"{"id": 9007199254740993}"#, "$.id", "id=9007199254740993"),
        ("7", "$", "value=7"),
        (r#"{"host": "a", "in": 1, "out": null, "ts": 1767225600}"#, "$", "in=1 out="),
        (r#"{"status": "ok"}"#, "$", "status=ok"),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$.*.up", "eu=1 us=0"),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$", "eu=1 us=0"),
        (r#"{"us": {"up": 0}}"#, "$.*.up", "us=0"),
        (r#"{"a": 1, "b": 2, "c": 3}"#, "$['a','b']", "a=1 b=2"),
        (r#"[{"name": "a", "n": "1"}, {"name": "a", "n": 2}]"#, "$", "a=1 a (2)=2"),
        (r#"[{"name": "a", "n": 1, "m": 2}]"#, "$[*]", "a n=1 a m=2"),
        (r#"[{"id": 7, "n": 1}, {"id": 8, "n": 2}]"#, "$", "7=1 8=2"),
        (r#"[{"status": "ok", "name": "a", "n": 1}]"#, "$[*].n", "a=1"),
        (r#"[{"state": "open", "n": 1}, {"state": "paid", "n": 2}]"#, "$", "open=1 paid=2"),
        (r#"[["a", 1], ["b", 2]]"#, "$", "a=1 b=2"),
        (r#"{"labels": ["a", "b"], "values": [1, 2]}"#, "$", "a=1 b=2"),
        (r#"{"2026-01-01": 1, "2026-01-02": 2}"#, "$", "2026-01-01=1 2026-01-02=2"),
        (r#"[{"name": "build", "time": 120}]"#, "$", "build=120"),
        (r#"[{"region": "eu", "name": "a", "n": 1}]"#, "$", "a=1"),
        (r#"[["api", "down"], ["web", 12]]"#, "$", "api=down web=12"),
        (r#"[["Name", "Req/s"], ["a", "5"], ["b", ""]]"#, "$", "a=5 b="),
        // Kubernetes, and an instant vector of Prometheus.
        (
            r#"[{"metadata": {"name": "a"}, "status": {"restarts": 2}}]"#,
            "$[*].status.restarts",
            "a=2",
        ),
        (r#"[{"job": "a", "value": [1767225600, "1"]}]"#, "$", "a=1"),
        // Spring Boot's health, and Statuspage's components.
        (r#"{"db": {"status": "UP"}, "disk": {"status": "DOWN"}}"#, "$", "db=UP disk=DOWN"),
        (r#"[{"id": "k3", "name": "API", "status": "operational"}]"#, "$", "k3=operational"),
    ] {
        assert_eq!(panel(json!({"select": select})).figures(&[body]), expected, "{body}");
    }
}

#[test]
fn common_shapes_become_series_on_their_own_times() {
    for (service, body, keys, expected) in [
        ("records", r#"[{"Time": @5, "v": "6"}, {"Time": @4, "v": 4}]"#, json!({}), "v:4,6"),
        (
            "records",
            r#"[{"ts": @4, "v": 4}, {"ts": @5, "v": 6}]"#,
            json!({"select": "$[*]"}),
            "v:4,6",
        ),
        (
            "fields",
            r#"[{"when": @4, "v": 4}, {"when": @5, "v": 6}]"#,
            json!({"select": "$[*].v", "time": "when"}),
            "v:4,6",
        ),
        ("columns", r#"{"time": [@4, @5], "load": [4, 6]}"#, json!({}), "load:4,6"),
        ("Open-Meteo", r#"{"hourly": {"time": [@4, @5], "rain": [4, 6]}}"#, json!({}), "rain:4,6"),
        (
            "Finnhub",
            r#"{"s": "ok", "t": [@4, @5], "c": [4, 6], "o": [1, 2]}"#,
            json!({"value": "c"}),
            "c:4,6",
        ),
        (
            "Chart.js",
            r#"{"labels": ["2025-12-31T23:59Z", "2026-01-01T00:00Z"], "data": [4, 6]}"#,
            json!({}),
            "data:4,6",
        ),
        (
            "CoinGecko",
            r#"{"prices": [[@4000, 4], [@5000, 6]], "caps": [[@4000, 1], [@5000, 2]]}"#,
            json!({}),
            "prices:4,6 caps:1,2",
        ),
        (
            "Binance",
            r#"[[@4000, "1", "4"], [@5000, "2", "6"]]"#,
            json!({"value": "3"}),
            "value:4,6",
        ),
        (
            "Graphite",
            r#"[{"target": "cpu", "datapoints": [[4, @4], [6, @5]]}]"#,
            json!({}),
            "cpu:4,6",
        ),
        (
            "Prometheus",
            r#"[{"metric": {"job": "a"}, "values": [[@4, "4"], [@5, "6"]]}]"#,
            json!({"label": "metric.job"}),
            "a:4,6",
        ),
        (
            "InfluxDB",
            r#"[{"name": "cpu", "columns": ["time", "idle"], "values": [[@4, 4], [@5, 6]]}]"#,
            json!({"select": "$[0]"}),
            "idle:4,6",
        ),
        (
            "InfluxDB",
            r#"[{"name": "cpu", "columns": ["time", "idle"], "values": [[@4, 4], [@5, 6]]}]"#,
            json!({}),
            "idle:4,6",
        ),
        (
            "CloudWatch",
            r#"[{"Label": "CPU", "Timestamps": [@5, @4], "Values": [6, 4]}]"#,
            json!({"label": "Label"}),
            "CPU:4,6",
        ),
        (
            "Netdata",
            r#"{"labels": ["time", "user"], "data": [[@5, 6], [@4, 4]]}"#,
            json!({}),
            "user:4,6",
        ),
        (
            "ClickHouse",
            r#"{"meta": [{"name": "t"}, {"name": "n"}], "data": [[@4, "4"], [@5, "6"]]}"#,
            json!({}),
            "n:4,6",
        ),
        (
            "Sheets",
            r#"[["date", "n"], ["2025-12-31 23:59", "4"], ["2026-01-01 00:00", "6"]]"#,
            json!({}),
            "n:4,6",
        ),
        ("OpenTSDB", r#"[{"metric": "cpu", "dps": {"@4": 4, "@5": 6}}]"#, json!({}), "cpu:4,6"),
        (
            "Frankfurter",
            r#"{"2025-12-31 23:59": {"USD": 4}, "2026-01-01 00:00": {"USD": 6}}"#,
            json!({}),
            "USD:4,6",
        ),
        (
            "Elasticsearch",
            r#"[{"key": @4000, "doc_count": 4}, {"key": @5000, "doc_count": 6}]"#,
            json!({"time": "key"}),
            "doc_count:4,6",
        ),
        (
            "nested",
            r#"[{"t": @4, "use": {"cpu": 4}}, {"t": @5, "use": {"cpu": 6}}]"#,
            json!({}),
            "use.cpu:4,6",
        ),
        (
            "long",
            r#"[{"t": @4, "host": "a", "value": 4}, {"t": @4, "host": "b", "value": 1}, {"t": @5, "host": "a", "value": 6}, {"t": @5, "host": "b", "value": 2}]"#,
            json!({}),
            "a:4,6 b:1,2",
        ),
        (
            "twins",
            r#"{"a": [{"t": @4, "v": 4}, {"t": @5, "v": 6}], "b": [{"t": @4, "v": 1}, {"t": @5, "v": 2}]}"#,
            json!({}),
            "a v:4,6 b v:1,2",
        ),
        (
            "money",
            r#"[{"t": @4, "v": "$1,250.50"}, {"t": @5, "v": "($5.00)"}]"#,
            json!({}),
            "v:$1,250.50,($5.00)",
        ),
    ] {
        let mut keys = keys;
        keys["type"] = "timeseries".into();
        let (panel, body) = (panel(keys), timed(body));
        let data = panel.data(&panel.polls(&[&body, &body, &body]));
        let values: Vec<Frame> =
            data.frames.iter().map(|series| vec![series.values().clone()].into()).collect();
        assert_eq!(
            (written(&values).replace(" |", "").as_str(), data.notes),
            (expected, vec![]),
            "{service}"
        );
        assert!(
            data.frames.iter().all(|series| series.times() == [(NOW - MINUTE) as f64, NOW as f64]),
            "{service}"
        );
    }
}

#[test]
fn label_and_value_name_the_fields_to_use() {
    let panel = panel(json!({"label": "id", "value": "used"}));
    assert_eq!(panel.figures(&[r#"[{"id": 7, "size": 9, "used": 3}]"#]), "7=3");
    let points = r#"[{"t": @1, "id": "a", "used": 1}, {"t": @1, "id": "b", "used": 2}, {"t": @2, "id": "a", "used": 3}]"#;
    assert_eq!(panel.figures(&[&timed(points)]), "a=3 b=2");
}

#[test]
fn points_are_sorted_by_time_however_it_is_spelled() {
    let records = r#"[{"Time": "2026-01-01T00:02:00Z", "v": "6"}, {"Time": 1767225600, "v": "4"}, {"Time": 1767225660000, "v": "NaN"}]"#;
    for body in [records, "[[1767225600, 4], [1767225660, null], [1767225720, 6]]"] {
        let series = &chart(body, json!({})).frames[0];
        assert_eq!(series.times(), [1_767_225_600_000.0, 1_767_225_660_000.0, 1_767_225_720_000.0]);
        assert_eq!(drawn(series), [Some(4.0), None, Some(6.0)]);
    }
}

fn chart(body: &str, mut keys: Json) -> PanelData {
    keys["type"] = "timeseries".into();
    let panel = panel(keys);
    panel.data(&panel.polls(&[body]))
}

#[test]
fn missing_points_make_a_gap_unless_the_series_keeps_no_pace() {
    let line = |body| drawn(&chart(body, json!({"time_format": "s"})).frames[0]);
    assert_eq!(line("[[0, 1], [60, 2], [300, 3]]"), [Some(1.0), Some(2.0), None, Some(3.0)]);
    assert_eq!(line("[[0, 1], [5, 1], [25, 1], [90, 1], [400, 1]]"), [Some(1.0); 5]);
}

#[test]
fn a_series_that_has_ended_has_no_current_value() {
    let point = |id, t| format!(r#"{{"id": "{id}", "t": @{t}, "value": 7}}"#);
    let points = [point("a", 0), point("a", 1), point("b", 4), point("b", 5)];
    assert_eq!(
        panel(json!({"label": "id"})).figures(&[&timed(&format!("[{}]", points.join(",")))]),
        "a= b=7"
    );
}

#[test]
fn many_series_at_times_of_their_own_are_cut_to_what_a_chart_can_hold() {
    let point = |t| format!(r#"{{"id": "host {}", "t": {t}, "value": 1}}"#, t % 100);
    let body = format!("[{}]", (0..12_000).map(point).collect::<Vec<_>>().join(","));
    let data = chart(&body, json!({"label": "id", "time_format": "s"}));
    assert!(data.notes[0].starts_with("The oldest 2000 times"), "{:?}", data.notes);
    assert_eq!(data.frames[0].times()[0], 2_000_000.0);
}

#[test]
fn a_state_timeline_keeps_booleans_and_words() {
    let states = |keys: Json, bodies: &[&str]| {
        let mut keys = keys;
        keys["type"] = "state-timeline".into();
        let panel = panel(keys);
        let frames = panel.data(&panel.polls(bodies)).frames;
        written(
            &frames.iter().map(|series| vec![series.values().clone()].into()).collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        states(json!({"select": "$.up"}), &[r#"{"up": true}"#, r#"{"up": false}"#]),
        "up:true,false"
    );
    assert_eq!(states(json!({}), &[r#"{"api": true, "lag": 5}"#]), "api:true | lag:5");
    assert_eq!(
        states(
            json!({}),
            &[r#"[{"unit": "db", "state": "active"}]"#, r#"[{"unit": "db", "state": "failed"}]"#]
        ),
        "db:active,failed"
    );
    assert_eq!(
        states(json!({}), &[&timed(r#"[{"t": @4, "mode": "on"}, {"t": @5, "mode": "off"}]"#)]),
        "mode:on,off"
    );
}

#[test]
fn common_shapes_become_tables() {
    for (body, select, expected) in [
        (r#"[{"v": "2.0", "a": 1}, {"v": "007", "b": null}]"#, "$", "v:2.0,007 a:1, b:,"),
        (r#"{"z": 1, "a": true}"#, "$", "name:z,a value:1,true"),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$.*", "name:eu,us up:1,0"),
        (r#"[{"n": 1}, {"n": 5}]"#, "$[?@.n > 2]", "n:5"),
        (r#"[[1, 2], [3, 4]]"#, "$", "1:1,3 2:2,4"),
        (r#"{"time": [1, 2], "n": [3, 4]}"#, "$", "time:1,2 n:3,4"),
        (r#"{"columns": ["a", "b"], "rows": [[1, 2]]}"#, "$", "a:1 b:2"),
        (r#"[{"tags": ["a"], "owner": {"id": 1}}]"#, "$", r#"tags:["a"] owner:{"id":1}"#),
        (r#"[{"jobs": [{"n": 1}]}, {"jobs": [{"n": 2}]}]"#, "$[*].jobs", "n:1,2"),
        ("[]", "$", ""),
    ] {
        assert_eq!(
            panel(json!({"type": "table", "select": select})).cells(body),
            expected,
            "{body}"
        );
    }
    let sorted =
        panel(json!({"type": "table", "transformations": [{"type": "sort", "by": "owner.id"}]}));
    assert!(
        sorted.cells(r#"[{"owner": {"id": 2}}, {"owner": {"id": 1}}]"#).ends_with("owner.id:1,2")
    );
}

#[test]
fn common_shapes_become_options() {
    for (body, select, expected) in [
        (r#"["a", 7, null]"#, "$", "a:a 7:7"),
        (r#"[{"id": 7, "name": "Oslo"}]"#, "$", "Oslo:7"),
        (r#"[{"host": "a", "cpu": 1}]"#, "$[*]", "a:a"),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$", "eu:eu us:us"),
        (r#"{"eu": {"zone": "a"}}"#, "$.*.zone", "a:a"),
    ] {
        let selection =
            Selection { select: select.to_owned().try_into().unwrap(), ..Selection::default() };
        let options =
            Document::decode(body, &Poll::default(), &[]).unwrap().options(&selection).unwrap();
        let options: Vec<_> =
            options.iter().map(|choice| format!("{}:{}", choice.text, choice.value)).collect();
        assert_eq!(options.join(" "), expected, "{body}");
    }
}

//! What a reducer runs over.

use lookout_data::csv;

use super::*;

#[test]
fn a_reducer_runs_over_the_selected_rows_at_every_poll() {
    let filter = json!([{"type": "filter", "conditions": [{"column": "state", "value": "open"}]}]);
    let none = json!([{"type": "filter", "conditions": [{"column": "state", "value": "failed"}]}]);
    for (keys, expected) in [
        (json!({"select": "$.orders[*]", "reduce": "count"}), "count=3"),
        (json!({"select": "$.orders", "reduce": "count", "sparkline": true}), "count=3"),
        (json!({"select": "$.orders[?@.state=='open']", "reduce": "count"}), "count=2"),
        (json!({"select": "$.orders[?@.state=='open'].id", "reduce": "count"}), "id=2"),
        (json!({"select": "$.orders[?@.state=='failed']", "reduce": "count"}), "value=0"),
        (json!({"select": "$.orders[?@.state=='failed'].amount", "reduce": "sum"}), "value=0"),
        (json!({"select": "$.orders[*].state", "reduce": "distinct"}), "state=2"),
        (json!({"select": "$.orders", "value": "state", "reduce": "distinct"}), "state=2"),
        (json!({"select": "$.orders", "value": "amount", "reduce": "sum"}), "amount=130.5"),
        (json!({"select": "$.orders", "reduce": "max"}), "amount=100"),
        (json!({"select": "$..amount", "reduce": "sum"}), "amount=130.5"),
        (json!({"select": "$..orders", "reduce": "count"}), "count=3"),
        (json!({"value": "amount", "reduce": "sum"}), "orders amount=130.5"),
        (json!({"select": "$.orders[0].amount", "reduce": "sum"}), "amount=10.5"),
        (
            json!({"select": "$.orders", "label": "state", "value": "amount", "reduce": "sum"}),
            "open=30.5 paid=100",
        ),
        (
            json!({"select": "$.orders[*].amount", "label": "state", "reduce": "mean"}),
            "open=15.25 paid=100",
        ),
        (json!({"select": "$.orders", "label": "state", "reduce": "count"}), "open=2 paid=1"),
        (json!({"select": "$.orders", "reduce": "count", "transformations": filter}), "count=2"),
        (json!({"select": "$.orders", "reduce": "count", "transformations": none}), "count=0"),
        (json!({"select": "$.orders", "reduce": "sum", "transformations": filter}), "amount=30.5"),
        (json!({"select": "$.orders", "transformations": filter}), "A-1=10.5 A-2=20"),
    ] {
        let panel = panel(keys.clone());
        for polls in [1, 4] {
            assert_eq!(panel.figures(&vec![ORDERS; polls]), expected, "{keys}");
        }
        assert_eq!(panel.notes(ORDERS), "", "{keys}");
    }
}

#[test]
fn groups_of_records_are_the_slices_of_a_pie() {
    let group = json!([{"type": "group", "columns": "state", "values": [{"reduce": "sum", "column": "amount"}]}]);
    let pie = panel(json!({"type": "piechart", "select": "$.orders", "transformations": group}));
    assert_eq!(pie.figures(&[ORDERS, ORDERS]), "open=30.5 paid=100");
}

#[test]
fn a_single_value_or_a_labelled_record_is_reduced_over_its_polls() {
    let polls = [
        r#"{"n": 9, "hosts": [{"name": "a", "cpu": 7}]}"#,
        r#"{"n": 1, "hosts": [{"name": "a", "cpu": 2}]}"#,
    ];
    assert_eq!(panel(json!({"select": "$.n", "reduce": "max"})).figures(&polls), "n=9");
    assert_eq!(
        panel(json!({"select": "$.hosts", "label": "name", "reduce": "max"})).figures(&polls),
        "a=7"
    );
    assert_eq!(panel(json!({"select": "$.hosts", "reduce": "difference"})).figures(&polls), "a=-5");
    let mean = panel(json!({"select": "$.n", "reduce": "mean"}));
    assert_eq!(mean.data(&mean.polls(&polls)).coverage, Some(Coverage::Polls(SECOND)));
}

#[test]
fn a_plain_list_is_reduced_as_a_whole() {
    for (body, select) in
        [(r#"[8, "", null, 0]"#, "$"), (r#"[{"n": 8}, {"n": null}, {"n": 0}]"#, "$[*].n")]
    {
        assert!(
            panel(json!({"select": select, "reduce": "mean"})).figures(&[body]).ends_with("=4")
        );
    }
}

#[test]
fn an_object_is_counted_and_summed_by_its_entries() {
    let regions = r#"{"eu": {"up": 3, "id": 70}, "us": {"up": 4, "id": 71}}"#;
    for (keys, body, expected) in [
        (json!({"reduce": "sum"}), r#"{"eu": 3, "us": 4, "ts": 1767225600}"#, "value=7"),
        (json!({"reduce": "sum"}), regions, "up=7"),
        (json!({"reduce": "sum", "select": "$.*.up"}), regions, "up=7"),
        (json!({"reduce": "count"}), regions, "count=2"),
        (
            json!({"reduce": "sum", "select": "$[*].ok"}),
            r#"[{"ok": true}, {"ok": false}, {"ok": true}]"#,
            "ok=2",
        ),
        (json!({"reduce": "sum"}), r#"[{"use": {"cpu": 1}}, {"use": {"cpu": 2}}]"#, "use.cpu=3"),
        (
            json!({"reduce": "sum", "value": "use.cpu"}),
            r#"[{"use": {"cpu": 1}, "n": 5}]"#,
            "use.cpu=1",
        ),
    ] {
        assert_eq!(panel(keys.clone()).figures(&[body, body]), expected, "{keys}");
    }
}

#[test]
fn a_reducer_reaches_past_the_rows_of_a_table() {
    let body = format!("{:?}", vec![1; 60_000]);
    assert_eq!(panel(json!({"reduce": "sum"})).figures(&[&body]), "value=60000");
}

#[test]
fn records_with_times_stay_records() {
    let body = timed(
        r#"[{"time": @4, "amount": 10}, {"time": @4, "amount": 25}, {"time": @5, "amount": 5}]"#,
    );
    for (reduce, expected) in
        [("sum", "amount=40"), ("max", "amount=25"), ("count", "count=3"), ("last", "amount=5")]
    {
        let panel = panel(json!({"reduce": reduce}));
        assert_eq!(
            (panel.figures(&[&body, &body]).as_str(), panel.notes(&body).as_str()),
            (expected, "")
        );
    }
    let chart = panel(json!({"type": "timeseries"}));
    assert_eq!(drawn(&chart.data(&chart.polls(&[&body])).frames[0]), [10.0, 25.0, 5.0].map(Some));
    let undated = r#"[{"date": "01/02/2026", "n": 1}, {"date": null, "n": 2}]"#;
    assert_eq!(panel(json!({"reduce": "sum"})).figures(&[undated]), "n=3");
}

#[test]
fn nulls_among_points_are_neither_zero_nor_a_last_value() {
    assert_eq!(
        panel(json!({"reduce": "mean"})).figures(&[r#"[[1, 8], [2, ""], [3, null], [4, 0]]"#]),
        "value=4"
    );
    assert_eq!(panel(json!({})).figures(&["[[1, null], [2, null]]"]), "value=");
}

#[test]
fn the_end_of_a_scale_may_come_from_a_record_or_a_list() {
    let queries = json!([{"source": "api", "path": "a"}, {"source": "api", "path": "b"}]);
    let bounds = json!([{"type": "bounds", "by": "B", "names": {"limit": "max"}}]);
    let gauge = panel(json!({"type": "gauge", "queries": queries, "transformations": bounds}));
    let hosts = gauge.polls(&[r#"[{"host": "a", "x": 30}, {"host": "b", "x": 80}]"#]);
    for limits in [r#"{"limit": 50}"#, r#"[{"limit": 50}]"#] {
        let data = gauge.reading(&[&hosts, &gauge.polls(&[limits])]).data;
        assert_eq!(gauge.figures_in(&data.frames), "a=30 b=80", "{limits}");
        assert!(data.frames.iter().all(|it| it.values().max == Some(50.0)), "{limits}");
    }
}

#[test]
fn two_endpoints_are_calculated_together_though_they_answer_apart() {
    let queries = json!([{"source": "api", "path": "a", "select": "$.n"}, {"source": "api", "path": "b", "select": "$.n"}]);
    let sum = json!([{"type": "calculate", "name": "All", "reduce": "sum", "replace": true}]);
    let read = |kind: &str, a: &[Millis], b: &[Millis]| {
        let panel = panel(json!({"type": kind, "queries": queries, "transformations": sum}));
        let [a, b] = [(r#"{"n": 10}"#, a), (r#"{"n": 5}"#, b)].map(|(body, times)| {
            let polls = times.iter().map(|at| panel.poll(body, NOW + at, SECOND));
            polls.reduce(|older, newer| newer.merge(&older)).unwrap()
        });
        drawn(&panel.reading(&[&a, &b]).data.frames[0])
    };
    for kind in ["stat", "table"] {
        assert_eq!(read(kind, &[0], &[7]), [Some(15.0)], "{kind}");
    }
    let with_outage = read("timeseries", &[0, 1_000, 2_000, 3_000, 4_000], &[7, 4_007]);
    assert_eq!(with_outage, [Some(15.0), Some(15.0), None, None, None, None, Some(15.0)]);
}

#[test]
fn a_filter_on_a_long_id_matches_exactly() {
    let body = r#"{"me": 1234567890123456789, "all": [{"id": 1234567890123456788, "n": 1},
        {"id": 1234567890123456789, "n": 2}, {"id": -1234567890123456789, "n": 4}, {"id": 5, "n": 8}]}"#;
    for (filter, sum) in [
        ("==1234567890123456789", 2),
        (" == $.me", 2),
        ("<1234567890123456789", 13),
        (">-1234567890123456790", 15),
        ("==1234567890123456790", 0),
    ] {
        let figures = panel(json!({"select": format!("$.all[?@.id{filter}].n"), "reduce": "sum"}))
            .figures(&[body]);
        assert!(figures.ends_with(&format!("={sum}")), "{filter}: {figures}");
    }
    let filter = json!([{"type": "filter", "conditions": [{"column": "id", "value": "1234567890123456789"}]}]);
    let table = panel(json!({"type": "table", "select": "$.all", "transformations": filter}));
    assert_eq!(table.cells(body), "id:1234567890123456789 n:2");
}

#[test]
fn a_list_that_becomes_empty_clears_its_panel() {
    for (kind, select) in [
        ("stat", "$.jobs"),
        ("stat", "$.jobs[0].n"),
        ("stat", "$.jobs[*].n"),
        ("table", "$.jobs"),
        ("piechart", "$.jobs[*]"),
    ] {
        let panel = panel(json!({"type": kind, "select": select, "sparkline": true}));
        let Reading { data, lost, .. } =
            panel.reading(&[&panel.polls(&[r#"{"jobs": [{"n": 1}]}"#, r#"{"jobs": []}"#])]);
        assert!(data.is_empty() && lost.is_empty(), "{kind} {select}");
    }
    assert_eq!(
        panel(json!({"select": "$.jobs[*]", "reduce": "count"})).figures(&[r#"{"jobs": null}"#]),
        "value=0"
    );
}

#[test]
fn a_text_or_a_long_integer_is_whole_in_a_stat_and_a_download() {
    for (body, cell) in
        [(r#"{"n": "healthy"}"#, "healthy"), (r#"{"n": 9007199254740993}"#, "9007199254740993")]
    {
        let panel = panel(json!({"select": "$.n", "sparkline": true}));
        assert_eq!(panel.figures(&[body]), format!("n={cell}"));
        assert!(
            csv(&panel.data(&panel.polls(&[body])).frames, true, &|_| 0)
                .ends_with(&format!(",{cell}\r\n"))
        );
    }
}

#[test]
fn a_record_that_a_filter_picks_by_its_name_is_reduced_over_its_polls() {
    let polls = [90, 10]
        .map(|cpu| json!([{"unit": "a", "cpu": cpu}, {"unit": "b", "cpu": 50}]).to_string());
    for (select, reduce, expected) in [
        ("$[?@.unit=='a']", "max", "a=90"),
        ("$[?@.unit == 'a'].cpu", "difference", "a=-80"),
        ("$[?@.cpu != 50].cpu", "max", "cpu=10"),
    ] {
        assert_eq!(
            panel(json!({"select": select, "reduce": reduce})).figures(&[&polls[0], &polls[1]]),
            expected
        );
    }
}

#[test]
fn the_parts_of_a_pie_stay_apart() {
    for (keys, body, expected) in [
        (json!({"reduce": "sum"}), r#"{"ok": 7, "failed": 3}"#, "ok=7 failed=3"),
        (json!({"reduce": "mean", "select": "$.*"}), r#"{"in": 1, "out": 2}"#, "in=1 out=2"),
        (json!({}), r#"{"PAID": 5, "ID": 7, "AT": 1}"#, "PAID=5 ID=7 AT=1"),
        (json!({}), "[[200, 90], [404, 7]]", "200=90 404=7"),
    ] {
        let mut keys = keys;
        keys["type"] = "piechart".into();
        assert_eq!(panel(keys).figures(&[body, body]), expected);
    }
}

#[test]
fn a_limit_holds_for_a_count_of_records_with_times() {
    let panel =
        panel(json!({"reduce": "count", "transformations": [{"type": "limit", "rows": 2}]}));
    assert_eq!(panel.figures(&[&timed("[[@1, 1], [@2, 1], [@3, 1]]")]), "count=2");
}

#[test]
fn a_bar_chart_reduces_the_records_of_each_label() {
    let bars = |reduce| {
        panel(json!({"type": "barchart", "select": "$.orders", "label": "state", "reduce": reduce}))
            .cells(ORDERS)
    };
    assert_eq!(
        [bars("sum"), bars("count")],
        ["state:open,paid amount:30.5,100", "state:open,paid count:2,1"]
    );
}

#[test]
fn a_sum_of_frames_that_are_put_together_does_not_grow_with_the_polls() {
    let queries = json!([{"source": "api", "path": "a", "select": "$.a"}, {"source": "api", "path": "b", "select": "$.b"}]);
    for step in ["concatenate", "join", "merge"] {
        let steps = json!([{"type": step}]);
        let panel = panel(
            json!({"reduce": "sum", "sparkline": true, "queries": queries, "transformations": steps}),
        );
        assert_eq!(panel.figures(&[r#"{"a": 10, "b": 5}"#; 3]), "a=10 b=5", "{step}");
    }
}

//! A figure that cannot be right says why not.

use lookout_data::Selector;

use super::*;

#[test]
fn a_misspelt_field_is_named_with_those_that_exist() {
    let step = |step: Json| json!({"type": "table", "transformations": [step]});
    for mut keys in [
        json!({"value": "amont"}),
        json!({"value": "amont", "reduce": "count"}),
        json!({"label": "amont"}),
        json!({"type": "timeseries", "time": "amont"}),
        json!({"type": "barchart", "category": "amont"}),
        json!({"type": "barchart", "value": "amont"}),
        json!({"type": "table", "sort": {"by": "amont"}}),
        json!({"type": "table", "row_links": [{"url": "/{{amont}}"}]}),
        json!({"type": "table", "row_actions": [{"id": "a", "source": "api", "path": "{{amont}}"}]}),
        step(json!({"type": "sort", "by": "amont"})),
        step(json!({"type": "calculate", "name": "x", "operator": "*", "columns": ["amont", "2"]})),
        json!({"reduce": "sum", "transformations": [{"type": "filter", "conditions": [{"column": "amont", "value": 1}]}]}),
        json!({"select": "$.orders[*].amont", "reduce": "sum"}),
        json!({"select": "$.orders[?@.amont > 1]", "reduce": "count"}),
        json!({"select": "$..amont", "reduce": "sum"}),
    ] {
        keys.as_object_mut().unwrap().entry("select").or_insert("$.orders".into());
        let notes = panel(keys.clone()).notes(ORDERS);
        assert!(
            notes.contains("\"amont\"")
                && ["id", "amount", "state"].iter().all(|field| notes.contains(field)),
            "{keys}: {notes}"
        );
    }
}

#[test]
fn a_misspelt_field_gives_no_figure_not_even_zero() {
    for keys in [
        json!({"select": "$.ordrs[*]", "reduce": "count"}),
        json!({"select": "$.orders[?@.stat=='open']", "reduce": "count"}),
        json!({"select": "$.orders[*].amont", "reduce": "sum"}),
        json!({"select": "$.orders", "value": "amont", "reduce": "sum"}),
        json!({"select": "$.orders", "value": "amont", "reduce": "count"}),
        json!({"select": "$.orders", "time": "amont", "type": "timeseries"}),
    ] {
        assert_eq!(panel(keys.clone()).figures(&[ORDERS]), "", "{keys}");
    }
    let nested = r#"[{"amount": 1, "tags": ["a"]}, {"amount": 2, "tags": []}]"#;
    assert_eq!(panel(json!({"value": "amont", "reduce": "sum"})).figures(&[nested]), "");
    let optional = panel(json!({"select": "$.orders[?@.error=='timeout']", "reduce": "count"}));
    assert_eq!(
        (optional.figures(&[ORDERS]), optional.notes(ORDERS)),
        ("value=0".into(), String::new())
    );
}

#[test]
fn whatever_is_left_out_or_in_doubt_is_said() {
    let chart = json!({"type": "timeseries"});
    for (keys, body, note) in [
        (&chart, r#"[{"date": "01/02/2026", "n": 1}]"#, "\"01/02/2026\" is not a time"),
        (&chart, r#"[{"date": 46035, "n": 1}]"#, "Set \"time_format\" to spreadsheet"),
        (&chart, r#"[{"t": @1, "n": 1}, {"t": @1, "n": 2}]"#, "share a time"),
        (&chart, r#"{"time": [@1, @2], "n": [1]}"#, "may not pair up"),
        (&chart, r#"[{"t": @1, "n": "$1"}, {"t": @2, "n": "€2"}]"#, "some in €"),
        (&chart, r#"{"status": "ok"}"#, "\"ok\" is not a number"),
        (
            &chart,
            r#"[{"day": "2025-12-30", "n": 1}, {"day": "2025-12-31", "n": 2}]"#,
            "set \"time\" to day",
        ),
        (&chart, r#"[{"n": 1}, {"n": 2}]"#, "only by their order"),
        (&chart, r#"[{"t": @4, "n": "1.250,50"}, {"t": @5, "n": "1.000"}]"#, "decimal comma"),
        (
            &json!({}),
            r#"[{"t": @4, "name": "a", "n": 1}, {"t": @5, "name": "b", "n": 2}]"#,
            "set \"label\" to name",
        ),
        (&json!({}), r#"[["2026-01-01T03:00Z", 1]]"#, "lies 3 h ahead"),
        (
            &json!({"label": "id"}),
            r#"[{"t": "2025-12-28T00:00Z", "id": "a", "n": 1}, {"t": @5, "id": "b", "n": 2}]"#,
            "of a n is 4 days old",
        ),
        (&json!({"fields": "x"}), r#"{"a": 1}"#, "matches none of these: a."),
        (&json!({"type": "barchart"}), r#"[{"a": [1]}]"#, "No field holds numbers"),
        (&json!({}), &format!("{:?}", [1; 130]), "30 more series"),
        (&json!({}), r#"[{"date": "2025-12-20", "n": 1}]"#, "The last point is 12 days old."),
        (&json!({}), r#"{"time": "2025-12-31T21:00Z", "n": 1}"#, "3 h old"),
        (&json!({"reduce": "count"}), ORDERS, "To count a list, select it"),
        (&json!({"select": "$.orders.id"}), ORDERS, "write [*].id"),
        (&json!({"select": "$.orders[?@.id=='x']"}), ORDERS, "matches nothing"),
        (&json!({"type": "table", "time_shift": "1h"}), "[1]", "time_shift cannot look back"),
        (&json!({"time_shift": "1h"}), "1", "Nothing was polled in this time range."),
    ] {
        let notes = panel(keys.clone()).notes(&timed(body));
        assert!(notes.contains(note), "{body}: {notes}");
    }
}

#[test]
fn a_number_in_a_local_spelling_is_named_and_not_passed_over() {
    let note = r#"Some values are left out: "1,000" is not a number such as 1000.5."#;
    for (keys, body) in [
        (
            json!({"type": "timeseries"}),
            r#"[{"time": @1, "v": "999"}, {"time": @2, "v": "1,000"}]"#,
        ),
        (json!({"type": "timeseries"}), r#"[[@1, 999], [@2, "1,000"]]"#),
        (json!({"type": "piechart"}), r#"[{"name": "a", "v": 999}, {"name": "b", "v": "1,000"}]"#),
        (json!({"type": "barchart"}), r#"[{"name": "a", "v": 999}, {"name": "b", "v": "1,000"}]"#),
        (json!({"reduce": "sum"}), r#"["999", "1,000"]"#),
    ] {
        assert_eq!(panel(keys).notes(&timed(body)), note, "{body}");
    }
    assert_eq!(panel(json!({})).notes(r#"{"version": "4.12.0", "day": "2026-01-31", "v": 1}"#), "");
}

#[test]
fn a_selector_that_is_none_says_what_to_write() {
    for (written, advice) in [
        ("$.read-ops", "$['read-ops']"),
        ("$..2xx", "$..['2xx']"),
        ("$.disks[?@.read-ops > 1].name", "$.disks[?@['read-ops'] > 1].name"),
        ("$[?@.state=‘open’]", "curly quotes"),
        ("$[?@.state='open']", "=="),
        ("$[?@.id==$host]", "between quotes"),
    ] {
        let cause = Selector::try_from(written.to_owned()).unwrap_err();
        assert!(cause.contains(advice), "{cause}");
    }
}

#[test]
fn a_calculation_over_points_of_different_times_says_so() {
    let queries = json!([{"source": "api", "path": "a"}, {"source": "api", "path": "b"}]);
    let panel = panel(
        json!({"queries": queries, "transformations": [{"type": "calculate", "name": "All", "reduce": "sum"}]}),
    );
    let [a, b] = ["[[@4, 10]]", "[[@5, 5]]"].map(|body| panel.polls(&[&timed(body)]));
    assert!(panel.reading(&[&a, &b]).data.notes[0].contains("differ in their times"));
    assert_eq!(panel.reading(&[&a, &a]).data.notes, [""; 0]);
}

#[test]
fn a_pie_chart_says_that_it_leaves_negative_values_out() {
    let pie = panel(json!({"type": "piechart"}));
    assert_eq!(pie.notes(r#"{"in": 10, "out": -5}"#), "Negative values have no share of the pie.");
    assert_eq!(pie.notes(r#"{"in": 10, "out": 0}"#), "");
}

#[test]
fn a_filter_that_cannot_match_says_why() {
    let body = r#"[{"amount": "200.00", "code": 500, "status": {"phase": "Running"}}]"#;
    let notes = |select| panel(json!({"select": select, "reduce": "count"})).notes(body);
    for (select, cause) in [
        ("$[?@.amount > 100]", "has amount as a text"),
        ("$[?@.amount == 200]", "has amount as a text"),
        ("$[?@.amount > 5 && @.status.phase > 'A']", "has amount as a text"),
        ("$[?@.code == '500']", "has code as a number"),
        ("$[?@.code >= '$__from']", "has code as a number"),
        ("$[?@.status.phaes == 'Running']", "phase"),
    ] {
        assert!(notes(select).contains(cause), "{select}: {}", notes(select));
    }
    for select in [
        "$[?@.code == 404]",
        "$[?@.amount == 7]",
        "$[?@.code == '7' || @.code == 7]",
        "$[?@.code == 'n/a']",
    ] {
        assert_eq!(notes(select), "", "{select}");
    }
}

#[test]
fn the_key_of_a_bucket_is_no_amount() {
    let body = r#"[{"key": 200, "doc_count": 5}, {"key": 404, "doc_count": 7}]"#;
    assert_eq!(panel(json!({"type": "piechart"})).figures(&[body]), "200=5 404=7");
    let named = r#"[{"key": "K1", "name": "a", "n": 1}, {"key": "K2", "name": "b", "n": 2}]"#;
    assert_eq!(panel(json!({})).figures(&[named]), "a=1 b=2");
}

#[test]
fn a_sum_of_endpoints_says_which_has_no_value() {
    let query = |path| json!({"source": "api", "path": path, "select": "$.v"});
    let sum = json!({"type": "calculate", "name": "Total", "reduce": "sum", "replace": true});
    let panel = panel(json!({"queries": [query("a"), query("b")], "transformations": [sum]}));
    let notes = |first| {
        let documents = [first, r#"{"v": 1}"#].map(|body| panel.polls(&[body]));
        panel.reading(&[&documents[0], &documents[1]]).data.notes.concat()
    };
    assert_eq!(notes(r#"{"v": null}"#), "Total leaves out query A, which has no value now.");
    assert_eq!(notes(r#"{"v": 2}"#), "");
}

#[test]
fn a_transformation_says_which_records_it_leaves_out() {
    let query = |path| json!({"source": "api", "path": path});
    let notes = |steps: Json, second| {
        let queries = [query("a"), query("b")];
        let panel = panel(json!({"type": "table", "queries": queries, "transformations": steps}));
        let documents =
            [r#"[{"at": 1767225600000, "id": 1}]"#, second].map(|body| panel.polls(&[body]));
        panel.reading(&[&documents[0], &documents[1]]).data.notes.join(" ")
    };
    let timed = r#"[{"at": 1767225600000, "v": 2}]"#;
    for kind in ["series_to_rows", "split", "join"] {
        let said = notes(json!([{"type": kind}]), timed);
        assert!(said.contains("query B. It has no column of times"), "{kind}: {said}");
        let steps = json!([{"type": "to_time", "columns": ["at"]}, {"type": kind}]);
        assert_eq!(notes(steps, timed), "", "{kind}");
    }
    assert_eq!(
        notes(json!([{"type": "join", "by": "id"}]), timed),
        "A transformation leaves out query B. It has no column \"id\"."
    );
}

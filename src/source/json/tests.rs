use proptest::prelude::*;

use super::*;
use crate::model::{Millis, Reducer, Series, Value};

fn selecting(select: &str) -> Selection {
    Selection { select: select.to_owned().try_into().unwrap(), ..Selection::default() }
}

fn polled(body: &str, wall: Millis, interval: Millis) -> Document {
    Document::decode(body, &Poll { wall, interval, track: &[selecting("$.n")] }).unwrap()
}

fn frame(body: &str, selection: &Selection) -> Frame {
    polled(body, 0, 1_000).series(selection).unwrap()
}

/// Each series as `name=current`.
fn readings(body: &str, selection: &Selection) -> Vec<String> {
    let series = frame(body, selection).series;
    series.iter().map(|series| format!("{}={}", series.name, series.current)).collect()
}

/// Each column as `name:cell,cell`.
fn columns(body: &str, select: &str) -> Vec<String> {
    let table = polled(body, 0, 1_000).table(&selecting(select)).unwrap().tables.remove(0);
    let cells = |cells: &[Value]| cells.iter().map(Value::to_string).collect::<Vec<_>>().join(",");
    table.columns.iter().map(|column| format!("{}:{}", column.name, cells(&column.cells))).collect()
}

fn drawn(series: &Series) -> Vec<Option<f64>> {
    series.values.iter().map(|value| Value::from(*value).number()).collect()
}

#[test]
fn a_selector_past_its_budget_costs_no_other_its_history() {
    let deep = format!("{}{:?}{}", "[".repeat(100), [1; 500], "]".repeat(100));
    let track = [selecting("$..*..*..*"), selecting("$.n")];
    let poll = |wall| {
        let body = format!(r#"{{"n":{wall},"deep":{deep}}}"#);
        Document::decode(&body, &Poll { wall, interval: 1, track: &track }).unwrap()
    };
    let document = poll(2).upon(&poll(1));
    assert_eq!(document.series(&track[0]), Err(Unselected::OverBudget));
    assert_eq!(document.series(&track[1]).unwrap().series[0].values, [1.0, 2.0]);
}

/// The history of `$.n` after polls at these seconds, each with its interval in seconds.
fn history(polls: impl IntoIterator<Item = (Millis, Millis)>) -> Document {
    let polls = polls
        .into_iter()
        .map(|(at, every)| polled(&format!(r#"{{"n":{at}}}"#), at * 1_000, every * 1_000));
    polls.reduce(|older, newer| newer.upon(&older)).unwrap()
}

fn chart(document: &Document) -> Vec<Option<f64>> {
    drawn(&document.series(&selecting("$.n")).unwrap().series[0])
}

#[test]
fn each_bad_reply_has_its_own_cause() {
    let failure =
        |body| Document::decode(body, &Poll { wall: 0, interval: 0, track: &[] }).unwrap_err();
    assert_eq!(failure("\n<!DOCTYPE html><form>"), Failure::WebPage);
    assert_eq!(failure(r#"{"orders": {"op"#), Failure::CutOff);
    assert_eq!(failure(""), Failure::Blank);
    assert!(matches!(failure("OK"), Failure::NotJson(_)));
    assert!(matches!(failure(&"[".repeat(10_000)), Failure::NotJson(_)));
    assert_eq!(polled("{}", 0, 0).series(&selecting("$.gone")), Err(Unselected::NoMatch));
}

#[test]
fn common_shapes_become_named_readings() {
    for (body, select, expected) in [
        (r#"{"bytes": 1800000000}"#, "$.bytes", &["bytes=1800000000"][..]),
        (r#"{"id": 9007199254740993}"#, "$.id", &["id=9007199254740993"]),
        ("7", "$", &["value=7"]),
        (r#"{"host": "a", "in": 1, "out": null, "ts": 5}"#, "$", &["in=1", "out="]),
        (r#"{"status": "ok"}"#, "$", &["status=ok"]),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$.*.up", &["eu=1", "us=0"]),
        (r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$", &["eu=1", "us=0"]),
        (r#"{"us": {"up": 0}}"#, "$.*.up", &["us=0"]),
        (r#"{"a": 1, "b": 2, "c": 3}"#, "$['a','b']", &["a=1", "b=2"]),
        (r#"[{"name": "a", "n": "1"}, {"name": "a", "n": 2}]"#, "$", &["a=1", "a (2)=2"]),
        (r#"[{"name": "a", "n": 1, "m": 2}]"#, "$[*]", &["a n=1", "a m=2"]),
    ] {
        assert_eq!(readings(body, &selecting(select)), expected, "{body}");
    }
}

#[test]
fn label_and_value_name_the_fields_to_use() {
    let selection =
        Selection { label: Some("id".into()), value: Some("used".into()), ..selecting("$") };
    assert_eq!(readings(r#"[{"id": 7, "size": 9, "used": 3}]"#, &selection), ["7=3"]);
    let points = r#"[{"t": 1, "id": "a", "used": 1}, {"t": 1, "id": "b", "used": 2}, {"t": 2, "id": "a", "used": 3}]"#;
    assert_eq!(readings(points, &selection), ["a=3", "b=2"]);
}

#[test]
fn points_are_sorted_by_time_however_it_is_spelled() {
    let records = r#"[{"Time": "2026-01-01T00:02:00Z", "v": "6"}, {"Time": 1767225600, "v": "4"}, {"Time": 1767225660000, "v": "NaN"}]"#;
    let pairs = r#"[[1767225600, 4], [1767225660, null], [1767225720, 6]]"#;
    for (body, select) in [(records, "$"), (records, "$[*]"), (pairs, "$")] {
        let series = &frame(body, &selecting(select)).series[0];
        assert_eq!(series.times, [1_767_225_600_000.0, 1_767_225_660_000.0, 1_767_225_720_000.0]);
        assert_eq!(drawn(series), [Some(4.0), None, Some(6.0)]);
    }
}

#[test]
fn nulls_among_points_are_neither_zero_nor_a_last_value() {
    let series = &frame(r#"[[1, 8], [2, ""], [3, null], [4, 0]]"#, &selecting("$")).series[0];
    assert_eq!(Reducer::Mean.apply(series), 4.0.into());
    let series = &frame("[[1, null], [2, null]]", &selecting("$")).series[0];
    assert_eq!(Reducer::Last.apply(series), Value::Missing);
}

#[test]
fn a_plain_list_is_reduced_as_a_whole() {
    for (body, select) in
        [(r#"[8, "", null, 0]"#, "$"), (r#"[{"n": 8}, {"n": null}, {"n": 0}]"#, "$[*].n")]
    {
        let frame = polled(body, 0, 1_000).series_to_reduce(&selecting(select)).unwrap();
        assert_eq!(Reducer::Mean.apply(&frame.series[0]), 4.0.into());
    }
}

#[test]
fn missing_points_make_a_gap_unless_the_series_keeps_no_pace() {
    let chart = |body| drawn(&frame(body, &selecting("$")).series[0]);
    assert_eq!(chart("[[0, 1], [60, 2], [300, 3]]"), [Some(1.0), Some(2.0), None, Some(3.0)]);
    assert_eq!(chart("[[0, 1], [5, 1], [25, 1], [90, 1], [400, 1]]"), [Some(1.0); 5]);
}

#[test]
fn a_series_that_has_ended_has_no_current_value() {
    let selection = Selection { label: Some("id".into()), ..selecting("$") };
    let point = |id, t| format!(r#"{{"id": "{id}", "t": {t}, "value": 7}}"#);
    let points = [point("a", 0), point("a", 60), point("b", 1200), point("b", 1260)];
    assert_eq!(readings(&format!("[{}]", points.join(",")), &selection), ["a=", "b=7"]);
}

#[test]
fn many_series_at_times_of_their_own_are_cut_to_what_a_chart_can_hold() {
    let point = |t| format!(r#"{{"id": "host {}", "t": {t}, "value": 1}}"#, t % 100);
    let body = format!("[{}]", (0..12_000).map(point).collect::<Vec<_>>().join(","));
    let frame = frame(&body, &Selection { label: Some("id".into()), ..selecting("$") });
    assert!(frame.notes[0].starts_with("The oldest 2000 times"), "{:?}", frame.notes);
    assert_eq!(frame.series[0].times[0], 2_000_000.0);
}

#[test]
fn history_from_long_ago_is_out_of_view() {
    assert_eq!(chart(&history([(1, 1), (90_000, 1), (90_001, 1)])), [90_000.0, 90_001.0].map(Some));
}

#[test]
fn a_series_that_leaves_the_reply_keeps_its_past_in_a_chart() {
    let both = polled(r#"{"n": {"a": 1, "b": 2}}"#, 1_000, 1_000);
    let document = polled(r#"{"n": {"a": 1}}"#, 2_000, 1_000).upon(&both);
    let departed = &document.series_over_time(&selecting("$.n")).unwrap().series[1];
    assert_eq!((departed.name.as_str(), &departed.current), ("b", &Value::Missing));
    assert_eq!(drawn(departed), [Some(2.0), None]);
}

#[test]
fn whatever_is_left_out_is_said() {
    let notes = |body: &str| frame(body, &selecting("$")).notes.join(" ");
    assert!(notes(r#"[{"date": "01/02/2026", "n": 1}]"#).contains("\"01/02/2026\" is not a time"));
    assert!(notes(r#"[{"t": 1, "n": 1}, {"t": 1, "n": 2}]"#).contains("share a time"));
    assert!(notes(&format!("{:?}", [1; 130])).starts_with("30 more series"));
}

#[test]
fn common_shapes_become_tables() {
    assert_eq!(
        columns(r#"[{"v": "2.0", "a": 1}, {"v": "007", "b": null}]"#, "$"),
        ["v:2.0,007", "a:1,", "b:,"]
    );
    assert_eq!(columns(r#"{"z": 1, "a": true}"#, "$"), ["name:z,a", "value:1,true"]);
    assert_eq!(columns(r#"{"eu": {"up": 1}, "us": {"up": 0}}"#, "$.*"), ["name:eu,us", "up:1,0"]);
    assert_eq!(columns(r#"[{"n": 1}, {"n": 5}]"#, "$[?@.n > 2]"), ["n:5"]);
    assert_eq!(columns("[]", "$"), [""; 0]);
}

#[test]
fn history_has_a_gap_only_where_a_poll_is_missing() {
    let missed = history([(1, 1), (2, 1), (4, 1)]);
    assert_eq!(chart(&missed), [Some(1.0), Some(2.0), None, Some(4.0)]);
    let slowed = history([(1, 1), (61, 60), (100, 1), (101, 1)]);
    assert_eq!(chart(&slowed), [1.0, 61.0, 100.0, 101.0].map(Some));
}

#[test]
fn history_is_bounded_and_survives_a_trip_through_json() {
    let document = history((0..1_000).map(|at| (at, 1)));
    let copy: Document = serde_json::from_str(&serde_json::to_string(&document).unwrap()).unwrap();
    assert_eq!(chart(&copy), chart(&document));
    assert_eq!(chart(&copy).len(), history::MAX_SAMPLES);
    assert_eq!(chart(&copy).last(), Some(&Some(999.0)));
}

#[test]
fn a_clock_set_back_leaves_no_samples_in_the_future() {
    assert_eq!(chart(&history([(1, 1), (500, 1), (2, 1)])), [Some(1.0), Some(2.0)]);
}

fn any_json() -> impl Strategy<Value = Json> {
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<i64>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        "[0-9TZ:é -]{0,12}|NaN|\\+Inf".prop_map(Json::from),
    ];
    scalar.prop_recursive(5, 40, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec(("t|n|name|value", inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_reply_gives_a_well_formed_frame(json in any_json(), select in "\\$(\\.\\*|\\.\\.n|\\[0\\]|\\.n){0,2}") {
        let document = polled(&json.to_string(), 5, 1);
        for series in document.series(&selecting(&select)).unwrap_or_default().series {
            prop_assert_eq!(series.times.len(), series.values.len());
            prop_assert!(series.times.is_sorted_by(|a, b| a < b));
        }
        let table = document.table(&selecting(&select)).unwrap_or_default().tables.pop().unwrap_or_default();
        prop_assert!(table.columns.iter().all(|column| column.cells.len() == table.rows()));
    }

    #[test]
    fn a_reply_that_is_cut_short_is_refused(json in any_json(), cut in any::<prop::sample::Index>()) {
        let body = format!("[{json}]").into_bytes();
        let start = String::from_utf8_lossy(&body[..cut.index(body.len())]);
        let poll = Poll { wall: 0, interval: 1, track: &[] };
        prop_assert!(Document::decode(&start, &poll).is_err());
    }
}

#[test]
fn a_number_in_a_local_spelling_is_named_and_not_passed_over() {
    let note = [r#"Some values are left out: "1,000" is not a number such as 1000.5."#];
    let all = selecting("$");
    for body in [
        r#"[{"time": 1, "v": "999"}, {"time": 2, "v": "1,000"}]"#,
        r#"[[1, 999], [2, "1,000"]]"#,
        r#"[{"name": "a", "v": 999}, {"name": "b", "v": "1,000"}]"#,
    ] {
        assert_eq!(frame(body, &all).notes, note, "{body}");
    }
    let list = polled(r#"["999", "1,000"]"#, 0, 1_000);
    assert_eq!(list.series_to_reduce(&all).unwrap().notes, note);
    assert!(frame(r#"{"version": "4.12.0", "day": "2026-01-31", "v": 1}"#, &all).notes.is_empty());
}

#[test]
fn a_text_or_a_long_integer_is_whole_in_a_table_and_a_download() {
    for (body, cell) in
        [(r#"{"n": "healthy"}"#, "healthy"), (r#"{"n": 9007199254740993}"#, "9007199254740993")]
    {
        let frame = frame(body, &selecting("$.n"));
        assert_eq!(crate::model::Table::from(&frame.series[0]).columns[1].cells, [cell.into()]);
        assert!(crate::model::csv(&frame).ends_with(&format!(",{cell}\r\n")));
    }
}

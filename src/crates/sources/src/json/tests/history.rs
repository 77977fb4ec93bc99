//! What polling keeps of a value.

use lookout_data::{Reducer, Value};

use super::*;
use crate::json::history::WHOLE_POLLS;

fn chart_of(select: &str, length: Millis) -> Panel {
    panel_in(json!({"type": "timeseries", "select": select}), Scope::new(NOW, Window::last(length)))
}

/// `$.n` after polls at these seconds, each with its interval in seconds, and with its time as its value.
fn history(polls: impl IntoIterator<Item = (Millis, Millis)>) -> Document {
    let chart = chart_of("$.n", HOUR);
    let polls = polls
        .into_iter()
        .map(|(at, every)| chart.poll(&format!(r#"{{"n":{at}}}"#), at * SECOND, every * SECOND));
    polls.reduce(|older, newer| newer.merge(&older)).unwrap()
}

fn line(document: &Document) -> Vec<Option<f64>> {
    drawn(&chart_of("$.n", HOUR).data(document).frames[0])
}

pub(super) fn as_another_tab_has_it(document: &Document) -> Document {
    serde_json::from_str(&serde_json::to_string(document).unwrap()).unwrap()
}

#[test]
fn a_selector_past_its_budget_costs_no_other_its_history() {
    let deep = format!("{}{:?}{}", "[".repeat(100), [1; 500], "]".repeat(100));
    let charts = ["$..*..*..*", "$.n"].map(|select| chart_of(select, HOUR));
    let track = charts.each_ref().map(|chart| chart.tracked()).concat();
    let poll = |wall| {
        let body = format!(r#"{{"n":{wall},"deep":{deep}}}"#);
        Document::decode(&body, &Poll { wall, interval: 1, is_resumed: false }, &track).unwrap()
    };
    let document = poll(2).merge(&poll(1));
    assert!(charts[0].reading(&[&document]).refusal.unwrap().contains("budget"));
    assert_eq!(line(&document), [Some(1.0), Some(2.0)]);
}

#[test]
fn history_from_long_ago_is_out_of_view() {
    assert_eq!(line(&history([(1, 1), (90_000, 1), (90_001, 1)])), [90_000.0, 90_001.0].map(Some));
}

#[test]
fn a_series_that_leaves_the_reply_keeps_its_past_in_a_chart() {
    let chart = chart_of("$.n", HOUR);
    let departed =
        &chart.data(&chart.polls(&[r#"{"n": {"a": 1, "b": 2}}"#, r#"{"n": {"a": 1}}"#])).frames[1];
    assert_eq!((departed.values().name.as_str(), drawn(departed)), ("b", vec![Some(2.0), None]));
}

#[test]
fn a_record_keeps_its_own_history_when_the_list_is_reordered() {
    let polls = [
        r#"[{"name": "a", "cpu": 1}, {"name": "b", "cpu": 9}]"#,
        r#"[{"name": "b", "cpu": 8}, {"name": "a", "cpu": 2}]"#,
    ];
    for select in ["$[?@.name=='a'].cpu", "$[?@.name=='a']", "$[*].cpu", "$..cpu", "$"] {
        let chart = chart_of(select, HOUR);
        let frames = chart.data(&chart.polls(&polls)).frames;
        let own = frames.iter().find(|series| series.values().name == "a").unwrap();
        assert_eq!(drawn(own), [Some(1.0), Some(2.0)], "{select}");
    }
}

#[test]
fn a_count_has_a_history_of_counts() {
    let stat = panel(json!({"select": "$[*]", "reduce": "count", "sparkline": true}));
    assert_eq!(
        drawn(&stat.data(&stat.polls(&["[5, 5]", "[]", "[5]"])).frames[0]),
        [2.0, 0.0, 1.0].map(Some)
    );
}

#[test]
fn history_has_a_gap_only_where_a_poll_is_missing() {
    assert_eq!(line(&history([(1, 1), (2, 1), (4, 1)])), [Some(1.0), Some(2.0), None, Some(4.0)]);
    assert_eq!(
        line(&history([(1, 1), (61, 60), (100, 1), (101, 1)])),
        [1.0, 61.0, 100.0, 101.0].map(Some)
    );
}

#[test]
fn the_slow_pace_of_a_hidden_tab_draws_no_line_across_a_restart() {
    let track = chart_of("$.n", HOUR).tracked();
    let poll = Poll { wall: 50 * SECOND, interval: SECOND, is_resumed: true };
    let resumed =
        Document::decode(r#"{"n": 50}"#, &poll, &track).unwrap().merge(&history([(1, 60)]));
    assert_eq!(line(&resumed), [Some(1.0), None, Some(50.0)]);
}

#[test]
fn a_clock_set_back_leaves_no_samples_in_the_future() {
    assert_eq!(line(&history([(1, 1), (500, 1), (2, 1)])), [Some(1.0), Some(2.0)]);
}

#[test]
fn a_day_is_kept_with_its_extremes_and_its_mean_in_any_tab() {
    const EVERY: Millis = 20 * SECOND;
    let (day, polls) = (24 * HOUR, 26 * HOUR / EVERY);
    let value = |back: Millis| match back {
        4_000 => 900,
        3_000 => -70,
        _ => back % 7,
    };
    let chart = chart_of("$.n", day + 5 * MINUTE);
    let mut document = chart.poll("{}", 0, EVERY);
    for back in (0..polls).rev() {
        document = chart
            .poll(&format!(r#"{{"n":{}}}"#, value(back)), NOW - back * EVERY, EVERY)
            .merge(&document);
        // A handover: the next leader has it from a message, or from the cache as well.
        if back % 1_000 == 0 {
            document = as_another_tab_has_it(&document).merge(&document);
        }
    }
    let series = &chart.data(&document).frames[0];
    let shown = (0..=(day + 5 * MINUTE) / EVERY).map(|back| value(back) as f64);
    let mean = shown.clone().sum::<f64>() / shown.count() as f64;
    let figures = [Reducer::Min, Reducer::Max, Reducer::Mean].map(|by| by.apply(series.values()));
    assert_eq!(figures, [-70.0, 900.0, mean].map(Value::from));
    assert!(series.times()[0] <= (NOW - day) as f64 && drawn(series).iter().all(Option::is_some));
    assert!(
        series.rows() < 2 * WHOLE_POLLS + 200
            && serde_json::to_string(&document).unwrap().len() < 120_000
    );

    let median =
        panel_in(json!({"select": "$.n", "reduce": "median"}), Scope::new(NOW, Window::last(day)));
    assert_eq!(
        median.data(&document).notes,
        ["Median covers the last 4 h; older samples are thinned to their extremes."]
    );
}

#[test]
fn a_short_failure_and_a_gap_outlast_thinning() {
    let timeline = panel(json!({"type": "state-timeline"}));
    let polls = (0..1_000).filter(|at| !(100..105).contains(at));
    let polls = polls.map(|at| {
        timeline.poll(if at == 30 { "\"failed\"" } else { "\"ok\"" }, NOW + at * SECOND, SECOND)
    });
    let document =
        as_another_tab_has_it(&polls.reduce(|older, newer| newer.merge(&older)).unwrap());
    let states: Vec<_> = timeline.data(&document).frames[0]
        .values()
        .cells()
        .take(5)
        .map(|cell| cell.to_string())
        .collect();
    assert_eq!(states, ["failed", "ok", "ok", "", "ok"]);
}

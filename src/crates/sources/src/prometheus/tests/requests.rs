use leader_proto::Method;
use lookout_data::Edge;
use proptest::prelude::*;

use super::*;
use crate::prometheus::{call::List, query::Expected};

fn filled(keys: Json, mut query: Json, length: Millis) -> String {
    query["expr"] = json!("$__interval $__rate_interval $__range $__interval_ms");
    let plan = plan("timeseries", keys, query, Window::last(length));
    call_of(&plan.queries[0]).expr().unwrap().into()
}

#[test]
fn the_intervals_are_grafanas() {
    let plain = |length| filled(json!({}), json!({}), length);
    assert_eq!(plain(HOUR), "15s 1m 3600s 15000");
    assert_eq!(plain(6 * HOUR), "20s 1m 21600s 20000");
    assert_eq!(plain(7 * 24 * HOUR), "10m 615s 604800s 600000");
}

#[test]
fn a_panel_and_a_query_can_set_the_step() {
    assert_eq!(filled(json!({"max_points": 12}), json!({}), HOUR), "5m 315s 3600s 300000");
    assert_eq!(filled(json!({"min_step": "1m"}), json!({}), HOUR), "1m 75s 3600s 60000");
    // The query's own also stands for the scrape interval.
    assert_eq!(filled(json!({}), json!({"min_step": "1m"}), HOUR), "1m 4m 3600s 60000");
    assert_eq!(filled(json!({}), json!({"step_factor": 2}), HOUR), "30s 1m 3600s 30000");
}

#[test]
fn ranges_within_one_step_are_one_request() {
    let request = |from: Millis, to: Millis| {
        let window = Window { from: Edge::At(from * 1_000), to: Edge::At(to * 1_000) };
        let plan = plan("timeseries", json!({"min_step": "60s"}), json!({"expr": "up"}), window);
        prepare(&plan.queries[0], at(NOW)).0.url
    };
    assert_eq!(request(1_000, 1_300), request(1_010, 1_310));
    assert!(request(1_000, 1_300).ends_with("query_range?query=up&start=960&end=1260&step=60"));
}

#[test]
fn an_instant_is_aligned_unless_somebody_asks_for_now() {
    let query =
        plan("stat", json!({}), json!({"expr": "up"}), Window::last(HOUR)).queries.remove(0);
    let time = |occasion| seconds(&prepare(&query, occasion).0, "time") - NOW / 1_000;
    assert_eq!([time(at(NOW + 1)), time(at(NOW + 4_999)), time(at(NOW + 5_000))], [0, 0, 5]);
    assert_eq!(time(Occasion { interval: HOUR, ..at(NOW + 29_000) }), 15);
    assert_eq!(time(Occasion { is_forced: true, ..at(NOW + 4_999) }), 4);
}

#[test]
fn a_stat_asks_for_a_range_only_to_look_back() {
    let is_instant = |keys| {
        let plan = plan("stat", keys, json!({"expr": "up"}), Window::last(HOUR));
        matches!(call_of(&plan.queries[0]), ApiCall::Instant { .. })
    };
    let all = [json!({}), json!({"sparkline": true}), json!({"reduce": "mean"})];
    assert_eq!(all.map(is_instant), [true, false, false]);
}

#[test]
fn a_query_that_depends_on_its_range_has_no_tail() {
    let is_whole = |expr| {
        matches!(call_of(&chart(expr, Window::last(HOUR))), ApiCall::Range { whole: true, .. })
    };
    for expr in [
        "x @ start()",
        "x OFFSET -1h",
        "x@END ( )",
        "increase(x[$__range])",
        "x * ${__range_s}",
        "max_over_time(x[range()])",
        "x offset (-5m)",
    ] {
        assert!(is_whole(expr), "{expr}");
    }
    for expr in ["range_avg(x)", "1 + running_sum (x)", "topk_max(3, x)", "keep_last_value(x)"] {
        assert!(is_whole(expr), "{expr}");
    }
    for expr in
        ["rate(range_total[5m])", "x offset 1h - y", "topk(3, x)", "sum(running_jobs)", "append(x)"]
    {
        assert!(!is_whole(expr), "{expr}");
    }
}

#[test]
fn a_long_query_is_a_form() {
    let expr = format!("up{{job=~\"{}\"}}", "a+b&c|".repeat(400));
    let (request, _) = prepare(&chart(&expr, Window::last(HOUR)), at(NOW));
    assert_eq!((request.method, &*request.url), (Method::Post, "http://prom/api/v1/query_range"));
    assert_eq!(fields(&request).get("query"), Some(&*expr));
}

#[test]
fn only_a_fixed_range_that_has_settled_is_final() {
    let is_final = |to| {
        prepare(&chart("up", Window { from: Edge::At(NOW - 2 * HOUR), to }), at(NOW))
            .0
            .extension
            .get::<Expected>()
            .unwrap()
            .is_final
    };
    let ends = [Edge::At(NOW - HOUR), Edge::At(NOW - 1), Edge::At(NOW + HOUR), Edge::Ago(MINUTE)];
    assert_eq!(ends.map(is_final), [true, false, false, false]);
}

#[test]
fn the_length_of_a_range_is_the_part_that_has_passed_when_it_is_asked() {
    for (kind, to) in
        [("stat", Edge::At(NOW + 13 * HOUR)), ("stat", Edge::Ago(0)), ("timeseries", Edge::Ago(0))]
    {
        let window = Window { from: Edge::At(NOW - 647 * MINUTE), to };
        let query = json!({"expr": "x[$__range] / $__range_s"});
        let query = plan(kind, json!({"min_step": "1m", "max_points": 1_440}), query, window)
            .queries
            .remove(0);
        let asked = |wall| fields(&prepare(&query, at(wall)).0).get("query").unwrap().to_owned();
        assert_eq!([asked(NOW), asked(NOW + MINUTE)], ["x[38820s] / 38820", "x[38880s] / 38880"]);
    }
}

#[test]
fn a_range_in_the_future_is_empty_until_it_begins() {
    for kind in ["stat", "timeseries"] {
        let window = Window { from: Edge::At(NOW + HOUR), to: Edge::At(NOW + 2 * HOUR) };
        let plan = plan(kind, json!({}), json!({"expr": "up"}), window);
        let reply = Response::ok(success("vector", json!([{"metric": {}, "value": [0, "1"]}])));
        let data = decode(reply, prepare(&plan.queries[0], at(NOW)).1).unwrap();
        let frame = plan.read(&[Some(&data)], &|_| 0).data;
        assert!(frame.is_empty() && frame.notes == ["This range has not begun yet."]);
        assert_eq!(fields(&prepare(&plan.queries[0], at(NOW + HOUR)).0).get("query"), Some("up"));
    }
}

#[test]
fn a_label_that_a_path_cannot_hold_is_escaped() {
    for (label, segment) in [
        ("service.name", "service.name"),
        ("\"service.name\"", "service.name"),
        ("k8s.io/app_name", "U__k8s_2e_io_2f_app__name"),
        ("..", "U___2e__2e_"),
    ] {
        let call = ApiCall::List {
            list: List::Values(label.into()),
            selector: None,
            window: Window::last(HOUR),
        };
        let url = prepare(&AnyQuery::new(&PrometheusQuery::new(&source(), call)), at(NOW)).0.url;
        assert!(url.starts_with(&format!("http://prom/api/v1/label/{segment}/values?")), "{url}");
    }
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn every_range_is_aligned_covered_and_within_the_servers_limit(
        power in 3.0..12.0_f64,
        points in 1..200_000_u32,
        late in 0..HOUR,
    ) {
        let length = 10_f64.powf(power) as Millis;
        let keys = json!({"max_points": points, "min_step": "1s"});
        let plan = plan("timeseries", keys, json!({"expr": "up"}), Window::last(length));
        let (request, _) = prepare(&plan.queries[0], at(NOW + late));
        let [start, end, step] = ["start", "end", "step"].map(|field| seconds(&request, field));
        prop_assert!((end - start) / step < 11_000);
        prop_assert_eq!(start, (NOW + late - length) / 1_000 / step * step);
        prop_assert_eq!(end, (NOW + late) / 1_000 / step * step);
    }
}

#[test]
fn a_blank_query_is_not_sent() {
    let planned = |exprs: &[&str]| {
        let queries = Vec::from_iter(exprs.iter().map(|it| json!({"source": "prom", "expr": it})));
        let panel = json!({ "id": "p", "type": "timeseries", "queries": queries });
        let (dashboard, _) =
            parse_dashboard(&json!({ "id": "d", "panels": [panel] }), &[source()]).unwrap();
        let scope = Scope::new(NOW, Window::last(HOUR));
        Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0)
    };
    let plan = planned(&[" ", "up"]).unwrap();
    assert_eq!(plan.queries, planned(&["up"]).unwrap().queries);
    assert_eq!(&*plan.content.targets[0].id, "B");
    assert!(planned(&[""]).is_err());
}

#[test]
fn a_panel_s_own_start_may_be_a_variable() {
    let panel = json!({ "id": "p", "type": "timeseries", "time_from": "$span", "query": { "source": "prom", "expr": "up" } });
    let (dashboard, _) =
        parse_dashboard(&json!({ "id": "d", "panels": [panel] }), &[source()]).unwrap();
    let planned = |value| {
        let scope = Scope::new(NOW, Window::last(HOUR))
            .with([lookout_dashboard::Binding::constant("span", value)]);
        Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0)
    };
    for value in ["5m", "now-5m"] {
        let (request, _) = prepare(&planned(value).unwrap().queries[0], at(NOW));
        assert_eq!(seconds(&request, "start") * 1_000, NOW - 5 * MINUTE);
    }
    assert!(planned("soon").is_err());
}

#[test]
fn a_table_of_trends_asks_for_the_range() {
    let keys = json!({ "transformations": [{ "type": "trends" }] });
    let plan = plan("table", keys, json!({ "expr": "up" }), Window::last(HOUR));
    let result = json!([{ "metric": { "job": "a" }, "values": [[NOW / 1_000, "7"]] }]);
    let data =
        decode(Response::ok(success("matrix", result)), prepare(&plan.queries[0], at(NOW)).1);
    let table = plan.read(&[Some(&data.unwrap())], &|_| 0).data.frames.remove(0);
    assert_eq!(table.cell("Trend #A", 0).and_then(|cell| cell.number()), Some(7.0));
}

use leader_proto::{FetchError, Request, Response};
use lookout_dashboard::{Dashboard, Params, Scope, Source, SourceKind, parse_dashboard};
use lookout_data::{Millis, Window, log_lines};
use serde_json::{Value as Json, json};

use crate::{
    annotations,
    plan::{Plan, Reading},
    tests::{at, decode, prepare},
    variables::OptionReader,
};

/// 2026-01-01T00:00Z
const NOW: Millis = 1_767_225_600_000;

fn scope() -> Scope {
    Scope::new(NOW, Window::last(3_600_000))
}

fn dashboard(key: &str, item: Json) -> Dashboard {
    let source = Source::new(SourceKind::Loki, "logs", "http://prom");
    let (dashboard, problems) =
        parse_dashboard(&json!({ "id": "d", key: [item] }), &[source]).unwrap();
    assert_eq!(problems, []);
    dashboard
}

fn plan(kind: &str, mut query: Json) -> Plan {
    query["source"] = "logs".into();
    let dashboard = dashboard("panels", json!({ "id": "p", "type": kind, "query": query }));
    Plan::new(dashboard.contents().next().unwrap(), &scope(), &|_| 0).unwrap()
}

fn parts(request: &Request) -> (&str, Params) {
    let (path, query) = request.url.split_once('?').unwrap();
    (path.strip_prefix("http://prom/loki/api/v1/").unwrap(), Params::parse(query))
}

fn read(plan: &Plan, kind: &str, result: Json) -> Reading {
    let body = json!({ "status": "success", "data": { "resultType": kind, "result": result } });
    let data = decode(Response::ok(body.to_string()), prepare(&plan.queries[0], at(NOW)).1);
    plan.read(&[Some(&data.unwrap())], &|_| 0)
}

fn streams() -> Json {
    json!([
        {
            "stream": { "app": "shop", "detected_level": "error", "msg": "parsed" },
            "values": [["1767225599000000003", "third"], ["1767225599000000001", "first"]],
        },
        { "stream": { "app": "bank", "detected_level": "unknown" }, "values": [["1767225599000000002", "second"]] },
    ])
}

#[test]
fn lines_are_asked_for_the_whole_range_whatever_the_panel() {
    for kind in ["logs", "table", "stat"] {
        let plan = plan(kind, json!({ "expr": "# (all)\n ({app=\"a\"} |= `x`)", "max_lines": 50 }));
        let (request, _) = prepare(&plan.queries[0], at(NOW));
        let (path, fields) = parts(&request);
        let asked = ["start", "end", "limit", "direction"].map(|name| fields.get(name).unwrap());
        assert_eq!((path, asked), ("query_range", ["1767222000", "1767225600", "50", "backward"]));
    }
}

#[test]
fn auto_is_the_step_of_a_range_and_the_whole_range_of_an_instant() {
    for (kind, endpoint, length) in
        [("timeseries", "query_range", "5s"), ("stat", "query", "3600s")]
    {
        let plan = plan(kind, json!({ "expr": "count_over_time({a=\"b\"}[$__auto])" }));
        let (request, _) = prepare(&plan.queries[0], at(NOW));
        let (path, fields) = parts(&request);
        let expr = format!("count_over_time({{a=\"b\"}}[{length}])");
        assert_eq!((path, fields.get("query"), plan.queries.len()), (endpoint, Some(&*expr), 1));
    }
}

#[test]
fn the_streams_become_one_log_in_the_order_of_their_nanoseconds() {
    let data = read(&plan("logs", json!({ "expr": "{a=\"b\"}" })), "streams", streams()).data;
    let lines = log_lines(&data, &|_| 0);
    let written = lines.iter().map(|it| format!("{}|{}|{}", it.level, it.message, it.fields));
    assert_eq!(
        Vec::from_iter(written),
        [
            "error|first| app=shop msg=parsed",
            "|second| app=bank",
            "error|third| app=shop msg=parsed"
        ]
    );
    assert_eq!(data.notes, [""; 0]);
}

#[test]
fn a_reply_at_the_limit_says_that_it_is_not_all() {
    let plan = plan("table", json!({ "expr": "{a=\"b\"}", "max_lines": 3 }));
    let data = read(&plan, "streams", streams()).data;
    assert_eq!(data.notes, ["These are only the newest 3 lines of the range."]);
    assert_eq!(data.frames[0].cell("Line", 0), Some("third".into()));
}

#[test]
fn a_chart_of_lines_says_what_to_write() {
    let reading = read(&plan("timeseries", json!({ "expr": "{a=\"b\"}" })), "streams", streams());
    assert!(reading.refusal.unwrap().contains("count_over_time"));
}

#[test]
fn a_table_has_the_columns_that_grafana_gives_it() {
    let names = |expr: &str, kind, result| {
        let data =
            read(&plan("table", json!({ "expr": expr, "format": "table" })), kind, result).data;
        Vec::from_iter(data.frames[0].columns.iter().map(|it| it.name.as_str())).join(",")
    };
    assert_eq!(names("{a=\"b\"}", "streams", streams()), "labels,Time,Line,tsNs");
    let counts = json!([{ "metric": { "z": "1" }, "value": [1, "2"] }, { "metric": { "a": "1" }, "value": [1, "3"] }]);
    assert_eq!(names("rate({a=\"b\"}[1m])", "vector", counts), "Time,a,z,Value #A");
}

#[test]
fn a_refusal_in_plain_text_is_shown_but_a_proxy_s_page_is_not() {
    let query = &plan("logs", json!({ "expr": "{" })).queries[0];
    let answer = |status, body: &str| {
        decode(Response { status, ..Response::ok(body.into()) }, prepare(query, at(NOW)).1)
            .unwrap_err()
    };
    let cause = "parse error at line 1, col 2: syntax error: unexpected $end";
    assert_eq!(answer(400, &format!("{cause}\n")), FetchError::Refused(cause.into()));
    assert_eq!(answer(400, "<html>Bad Request</html>"), FetchError::Status(400));
    assert_eq!(answer(503, "busy"), FetchError::Status(503));
}

#[test]
fn a_variable_asks_for_the_values_of_the_streams_that_match() {
    for (query, selector) in
        [("label_values({a=\"b\"}, app)", Some("{a=\"b\"}")), ("label_values({}, app)", None)]
    {
        let variable = json!({ "name": "v", "type": "query", "source": "logs", "query": query });
        let written = dashboard("variables", variable).variables[0].query.clone().unwrap();
        let (request, _) = prepare(&OptionReader::new(&written, &scope()).unwrap().query, at(NOW));
        let (path, fields) = parts(&request);
        assert_eq!((path, fields.get("query")), ("label/app/values", selector));
    }
}

#[test]
fn each_line_of_an_annotation_is_an_event() {
    let query = json!({ "source": "logs", "expr": "{a=\"b\"}", "legend": "{{app}}" });
    let annotation =
        dashboard("annotations", json!({ "title": "A", "query": query })).annotations.remove(0);
    let plan = Plan::new(&annotation.content, &scope(), &|_| 0).unwrap();
    let events = annotations(&annotation, &mut read(&plan, "streams", streams()).data, &|_| 0);
    assert_eq!(
        Vec::from_iter(events.iter().map(|it| &*it.text)),
        ["shop · first", "bank · second", "shop · third"]
    );
    assert_eq!(events[0].from, (NOW - 1_000) as f64);
}

#[test]
fn a_range_ends_with_the_step_that_has_begun() {
    let plan = plan(
        "timeseries",
        json!({ "expr": "count_over_time({a=`b`}[$__auto])", "min_step": "1h" }),
    );
    let end = |now| parts(&prepare(&plan.queries[0], at(now)).0).1.get("end").map(String::from);
    assert_eq!([end(NOW), end(NOW + 1)], ["1767225600", "1767229200"].map(|it| Some(it.into())));
}

#[test]
fn a_fixed_step_holds_for_any_range_or_the_panel_says_that_it_has_grown() {
    let query = json!({ "source": "logs", "expr": "count_over_time({a=`b`}[1m])", "step": "1m" });
    let dashboard = dashboard("panels", json!({ "id": "p", "type": "timeseries", "query": query }));
    for (days, step, notes) in [(7, "60", 0), (30, "300", 1)] {
        let scope = Scope::new(NOW, Window::last(days * 86_400_000));
        let plan = Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0).unwrap();
        assert_eq!(parts(&prepare(&plan.queries[0], at(NOW)).0).1.get("step"), Some(step));
        assert_eq!(read(&plan, "matrix", json!([])).data.notes.len(), notes);
    }
}

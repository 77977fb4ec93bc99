use leader_proto::{BodyReader, Query};
use lookout_data::{Edge, MAX_SERIES, PanelData, Plot, Point, Reducer, Value};
use proptest::prelude::*;

use super::*;
use crate::prometheus::{SampleReader, reply::NOT_PROMETHEUS, sample_reader};

/// Steps of a minute, from 1970's first to its sixth.
fn panel(kind: &str, query: Json) -> Plan {
    let window = Window { from: Edge::At(0), to: Edge::At(5 * MINUTE) };
    plan(kind, json!({"min_step": "1m"}), query, window)
}

fn answer(plan: &Plan, response: Response) -> Result<PanelData, FetchError> {
    let data = decode(response, prepare(&plan.queries[0], at(NOW)).1)?;
    Ok(plan.read(&[Some(&data)], &|_| 0).data)
}

fn range(kind: &str, result: Json) -> PanelData {
    answer(&panel(kind, json!({"expr": "x"})), Response::ok(success("matrix", result))).unwrap()
}

fn instant(kind: &str, result: Json) -> PanelData {
    answer(&panel(kind, json!({"expr": "x"})), Response::ok(success("vector", result))).unwrap()
}

#[test]
fn not_a_number_is_a_gap() {
    let values = json!([[0, "4"], [60, "NaN"], [120, "6"]]);
    let series = range("timeseries", json!([{"metric": {}, "values": values}])).frames.remove(0);
    assert_eq!(
        Vec::from_iter(Plot::align(&[&series]).points(0).take(3)),
        [Point::At(4.0), Point::Gap, Point::At(6.0)]
    );
    assert_eq!(
        [Reducer::Min, Reducer::Mean].map(|by| by.apply(series.values())),
        [4.0, 5.0].map(Value::from)
    );
}

#[test]
fn a_missing_step_breaks_the_line() {
    let values = json!([[0, "1"], [60, "1"], [300, "1"]]);
    let series = range("timeseries", json!([{"metric": {}, "values": values}])).frames.remove(0);
    assert_eq!(Plot::align(&[&series]).runs(0), [(0, 1), (5, 5)]);
}

#[test]
fn a_table_shows_infinities() {
    let row = |value: &str| json!({"metric": {"is": value}, "value": [300, value]});
    let table = instant("table", ["+Inf", "-Inf", "3"].map(row).into()).frames.remove(0);
    assert_eq!(
        Vec::from_iter(table.columns[1].cells()),
        [f64::INFINITY, f64::NEG_INFINITY, 3.0].map(Value::from)
    );
}

#[test]
fn a_stat_with_a_sparkline_has_the_value_of_one_without() {
    let month = Window::last(30 * 24 * HOUR);
    let stat = |keys| plan("stat", keys, json!({"expr": "x"}), month);
    let (plain, plan) = (stat(json!({})), stat(json!({"sparkline": true})));
    assert_eq!(plan.queries[1..], plain.queries);

    let (wall, step) = (NOW + 23 * MINUTE, NOW / 1_000);
    let past = |host| json!({"metric": {"host": host}, "values": [[step, "1"]]});
    let present = |host| json!({"metric": {"host": host}, "value": [wall / 1_000, "9"]});
    let replies = [json!([past("ended"), past("on")]), json!([present("new"), present("on")])];
    let data = [0, 1].map(|index| {
        let reply = Response::ok(success("matrix", replies[index].clone()));
        decode(reply, prepare(&plan.queries[index], at(wall)).1).unwrap()
    });
    let series = plan.read(&[Some(&data[0]), Some(&data[1])], &|_| 0).data.frames;
    let shown: Vec<_> = series
        .iter()
        .map(|series| format!("{} {}", series.values().name, series.values().last()))
        .collect();
    assert_eq!(shown, [r#"{host="ended"} "#, r#"{host="on"} 9"#, r#"{host="new"} 9"#]);
}

#[test]
fn what_the_server_says_of_its_result_is_shown() {
    for kind in ["stat", "timeseries"] {
        let body = json!({"status": "success", "isPartial": true, "infos": ["No counter"], "data": {"result": []}});
        let data =
            answer(&panel(kind, json!({"expr": "x"})), Response::ok(body.to_string())).unwrap();
        assert_eq!(data.notes, ["The server says that this result is partial.", "No counter"]);
    }
}

#[test]
fn a_scalar_is_one_value_and_no_result_is_no_fault() {
    assert_eq!(instant("stat", json!([300, "7"])).frames[0].values().last(), 7.0.into());
    assert!(instant("stat", json!([])).is_empty() && range("timeseries", json!([])).is_empty());
}

#[test]
fn a_series_is_named_by_its_legend_or_its_labels() {
    let name = |legend: Json, metric: Json| {
        let plan = panel("stat", json!({"expr": "x", "legend": legend}));
        let body = success("vector", json!([{"metric": metric, "value": [0, "1"]}]));
        answer(&plan, Response::ok(body)).unwrap().frames[0].values().name.clone()
    };
    assert_eq!(name(json!("{{job}}/{{zone}}"), json!({"job": "api"})), "api/");
    assert_eq!(name(Json::Null, json!({"__name__": "up", "job": "api"})), r#"up{job="api"}"#);
    assert_eq!(name(Json::Null, json!({})), "x");
}

#[test]
fn a_heatmap_has_each_buckets_own_count_in_the_order_of_bounds() {
    let bucket =
        |(le, host, count)| json!({"metric": {"le": le, "host": host}, "values": [[0, count]]});
    let buckets =
        [("+Inf", "a", "9"), ("10", "a", "5"), ("2", "a", "1"), ("2", "b", "2"), ("10", "b", "2")];
    let series = range("heatmap", buckets.map(bucket).into()).frames;
    let counts: Vec<_> = series
        .iter()
        .map(|series| (&*series.values().name, series.values().samples()[0]))
        .collect();
    assert_eq!(counts, [("2", 3.0), ("10", 4.0), ("+Inf", 2.0)]);
}

#[test]
fn series_past_the_limit_are_counted() {
    let series =
        |n: usize| json!({"metric": {"n": n.to_string()}, "values": [[0, "1"]], "value": [0, "1"]});
    let many: Json = (0..MAX_SERIES + 7).map(series).collect();
    for data in [range("timeseries", many.clone()), instant("stat", many)] {
        assert_eq!(data.frames.len(), MAX_SERIES);
        assert_eq!(data.notes, ["7 more series are left out; the limit is 500."]);
    }
}

#[test]
fn each_bad_reply_has_its_own_cause() {
    for kind in ["stat", "timeseries"] {
        let failure = |status, body: &str| {
            let response = Response { status, ..Response::ok(body.into()) };
            answer(&panel(kind, json!({"expr": "x"})), response).unwrap_err()
        };
        let refusal = r#"{"status":"error","errorType":"bad_data","error":"1:2: parse error"}"#;
        assert_eq!(failure(400, refusal), FetchError::Refused("1:2: parse error".into()));
        assert_eq!(failure(200, refusal), FetchError::Refused("1:2: parse error".into()));
        assert_eq!(failure(502, "<html>"), FetchError::Status(502));
        assert_eq!(failure(200, "<html>"), FetchError::WebPage);
        assert_eq!(failure(200, r#"{"orders":3}"#), FetchError::Refused(NOT_PROMETHEUS.into()));
        assert_eq!(failure(200, r#"{"status":"success","data":{"res"#), FetchError::CutOff);
    }
}

#[test]
fn a_reply_reads_the_same_however_it_is_spaced_and_its_numbers_are_spelt() {
    let read = |values: &str| {
        let body = success("matrix", json!([{"metric": {}, "values": 0}])).replace(":0", values);
        let data = answer(&panel("timeseries", json!({"expr": "x"})), Response::ok(body)).unwrap();
        data.frames[0].values().samples()[1..3].to_vec()
    };
    assert_eq!(read(r#":[[60,"1500"],[120,"0.5"]]"#), [1_500.0, 0.5]);
    assert_eq!(read(":[[60,1500],[120, 0.5]]"), [1_500.0, 0.5]);
    let unquoted = instant("stat", json!([{"metric": {}, "value": [60, 0.5]}]));
    assert_eq!(unquoted.frames[0].values().samples()[..], [0.5]);
    assert_eq!(
        read(": [\r\n\t[ 60.000 , \"1.5e+03\" ],\r\n\t[ 1.2E2, \"5E-1\" ]\r\n]"),
        [1_500.0, 0.5]
    );
}

#[test]
fn a_bucket_or_an_exemplar_needs_no_quotes_around_its_numbers() {
    let native = |bucket| json!([{"metric": {}, "histograms": [[0, {"buckets": [bucket]}]]}]);
    let quoted = range("heatmap", native(json!([0, "1", "2", "5"])));
    assert_eq!(quoted.frames[0].values().samples()[0], 5.0);
    assert_eq!(range("heatmap", native(json!([0, 1, 2, 5]))), quoted);

    let plan = panel("timeseries", json!({"expr": "x", "exemplars": true}));
    let found =
        json!({"status": "success", "data": [{"exemplars": [{"value": 0.5, "timestamp": 60}]}]});
    let data = [(0, success("matrix", json!([]))), (1, found.to_string())].map(|(index, body)| {
        decode(Response::ok(body), prepare(&plan.queries[index], at(NOW)).1).unwrap()
    });
    assert_eq!(plan.read(&[Some(&data[0]), Some(&data[1])], &|_| 0).data.exemplars[0].value, 0.5);
}

#[test]
fn a_series_with_a_number_in_place_of_its_samples_never_gets_those_of_another() {
    let plan = panel("timeseries", json!({"expr": "x"}));
    let first_sample = |others: usize, values: Json| {
        let mut result = vec![json!({"metric": {"n": "b"}, "values": [[0, "4"]]}); others];
        result.push(json!({"metric": {"n": "a"}, "values": values}));
        let mut reader = sample_reader(&prepare(&plan.queries[0], at(NOW)).0).unwrap();
        reader.push(success("matrix", result.into()).as_bytes());
        let (rest, extension) = reader.into_body();
        let data = answer(&plan, Response { extension, ..Response::ok(rest) })?;
        let own = data.frames.iter().find(|it| it.values().name.contains(r#"n="a""#));
        Ok(own.and_then(|series| series.values().get(0).number()))
    };
    for others in [1, MAX_SERIES] {
        assert_eq!(first_sample(others, json!(0)), Err(FetchError::Refused(NOT_PROMETHEUS.into())));
        assert_eq!(first_sample(others, json!([0])), Ok(None));
        assert_eq!(first_sample(others, json!({})), Ok(None));
        assert_eq!(first_sample(others, json!([[0, "7"]])), Ok(Some(7.0)));
    }
}

#[test]
fn a_large_range_is_the_same_once_its_samples_are_attached_again() {
    let reply = |count: usize| {
        let series =
            |n| json!({"metric": {"n": format!("{n}")}, "values": [[n % 6 * 60, n], [0, "NaN"]]});
        let response = Response::ok(success("matrix", (0..count).map(series).collect()));
        let plan = panel("timeseries", json!({"expr": "x"}));
        decode(response, prepare(&plan.queries[0], at(NOW)).1).unwrap().get().unwrap()
    };
    assert_eq!(PrometheusQuery::detach(&reply(2)), None);
    let (rest, samples) = PrometheusQuery::detach(&reply(MAX_SERIES)).unwrap();
    assert_eq!(samples.len(), MAX_SERIES * 6 * 8);
    let rest = || serde_json::from_str(&json!(rest).to_string()).unwrap();
    assert_eq!(PrometheusQuery::attach(rest(), &samples).as_ref(), Some(&*reply(MAX_SERIES)));
    assert_eq!(PrometheusQuery::attach(rest(), &samples[8..]), None);
}

fn any_json() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<f64>().prop_map(Json::from),
        (-100..400).prop_map(Json::from),
        r#"NaN|\+Inf|[0-9]|[\[\]",\\é]{0,4}"#.prop_map(Json::from),
    ];
    leaf.prop_recursive(5, 40, 4, |inner| {
        let field = ("metric|values?|histograms|le", inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Json::from),
            prop::collection::vec(field, 0..4).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn any_result_is_read_or_refused(metric in any_json(), values in any_json()) {
        let shaped = json!([{"metric": metric, "values": values, "value": values}]);
        for result in [shaped, values] {
            for kind in ["stat", "timeseries", "table", "heatmap"] {
                let response = Response::ok(success("matrix", result.clone()));
                for series in answer(&panel(kind, json!({"expr": "x"})), response).unwrap_or_default().frames {
                    prop_assert_eq!(series.columns[0].len(), series.values().len());
                    prop_assert!(kind == "table" || series.times().is_sorted());
                }
            }
        }
    }
}

#[test]
fn a_row_is_named_by_its_legend_or_by_the_labels_that_differ() {
    let sample = |host| json!({"metric": {"__name__": "load", "host": host}, "value": [1, "2"]});
    let reply = success("vector", json!([sample("a"), sample("b")]));
    let first_column = |query| {
        let plan = plan("table", json!({}), query, Window::last(HOUR));
        let data =
            decode(Response::ok(reply.clone()), prepare(&plan.queries[0], at(NOW)).1).unwrap();
        let column = plan.read(&[Some(&data)], &|_| 0).data.frames.remove(0).columns.remove(0);
        format!("{}: {} {}", column.name, column.get(0), column.get(1))
    };
    assert_eq!(first_column(json!({"expr": "load"})), "host: a b");
    assert_eq!(first_column(json!({"expr": "load", "legend": "@{{host}}"})), "Series: @a @b");
}

#[test]
fn a_table_shows_a_range_vector_with_its_times_and_a_string_as_it_is() {
    let cells = |kind, result| {
        let data =
            answer(&panel("table", json!({"expr": "x"})), Response::ok(success(kind, result)));
        let columns = data.unwrap().frames.remove(0).columns;
        columns
            .iter()
            .map(|column| format!("{}:{}", column.name, column.last()))
            .collect::<Vec<_>>()
    };
    let samples = json!([{"metric": {"job": "a"}, "values": [[1, "4"], [2, "6"]]}]);
    assert_eq!(cells("matrix", samples), ["Time:2000", "job:a", "Value:6"]);
    assert_eq!(cells("string", json!([1, "hello"])), ["Value:hello"]);
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn a_reply_reads_the_same_in_whatever_pieces_it_arrives_and_wherever_it_is_handed_over(
        samples in prop::collection::vec(prop::collection::btree_map(0..7_u32, r"-?[0-9]{1,3}(\.[0-9]{1,17})?|NaN|\+Inf", 0..7), 0..3),
        label in r#""values":\[\[|[\]é\\"{]{0,4}"#,
        piece in 1..60_usize,
        cut: prop::sample::Index,
        is_spaced: bool,
    ) {
        let series = samples.iter().enumerate().map(|(n, samples)| {
            let values: Json = samples.iter().map(|(step, value)| json!([step * 60, value])).collect();
            json!({"metric": {"values": label, "n": n.to_string()}, "values": values})
        });
        let reply: Json = success("matrix", series.collect()).parse().unwrap();
        let body = if is_spaced { format!("{reply:#}") } else { reply.to_string() };
        let plan = panel("timeseries", json!({"expr": "x"}));
        let request = prepare(&plan.queries[0], at(NOW)).0;
        let mut reader = sample_reader(&request).unwrap();
        let (first, second) = body.as_bytes().split_at(cut.index(body.len() + 1));
        first.chunks(piece).for_each(|piece| reader.push(piece));
        if let Some((handover, remainder)) = reader.read_to_handover(second) {
            let mut next = SampleReader::from(handover);
            remainder.chunks(piece).for_each(|piece| next.push(piece));
            reader.append(next.into());
        }
        let (rest, taken) = reader.into_body();
        prop_assert_eq!(taken.get::<Vec<std::rc::Rc<[f64]>>>().unwrap().len(), samples.len());
        let streamed = answer(&plan, Response { extension: taken, ..Response::ok(rest) }).unwrap();
        for (series, samples) in streamed.frames.iter().zip(&samples) {
            let expected = (0..6).map(|step| Value::from(samples.get(&step).map(|text| text.parse().unwrap())));
            prop_assert!(series.values().cells().eq(expected));
        }
        prop_assert_eq!(streamed, answer(&plan, Response::ok(body)).unwrap());
    }
}

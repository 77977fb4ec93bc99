use leader_proto::{ConnectContext, Data, Endpoint, Gap, Stream, StreamEvent, Transport, WallTime};
use lookout_dashboard::{Scope, Source, SourceKind, StreamSettings, parse_dashboard};
use lookout_data::{Coverage, Frame, Millis, PanelData, Window};
use serde_json::{Value as Json, json};

use super::{
    definition::EventStream,
    events::{Events, KEPT_OF_A_NAME},
};
use crate::{Moment, plan::Plan};

/// 2026-01-01T00:00Z
const NOW: Millis = 1_767_225_600_000;

fn event(name: &str, data: impl ToString, at: Millis) -> StreamEvent {
    StreamEvent {
        name: name.into(),
        data: data.to_string(),
        id: None,
        received_at: WallTime::from_millis(at),
    }
}

/// Three orders and a ping, all in one millisecond.
fn orders() -> Events {
    let mut events = Events::default();
    for (amount, state) in [(10.5, "open"), (100.0, "paid"), (20.0, "open")] {
        events.push(&event("order", json!({"amount": amount, "state": state}), NOW));
    }
    events.push(&event("ping", "still here", NOW));
    events
}

/// `keys` are those of the panel and of its query together. It is read a minute after `NOW`.
fn read(mut keys: Json, events: &Events) -> (String, PanelData) {
    let (own, mut query) = (keys.as_object_mut().unwrap(), json!({"source": "live"}));
    for key in ["event", "select", "value", "label", "time"] {
        own.remove(key).into_iter().for_each(|value| query[key] = value);
    }
    own.entry("type").or_insert("stat".into());
    own.extend([("id".into(), "p".into()), ("query".into(), query)]);
    let sources = [Source::new(SourceKind::Sse, "live", "http://h/")];
    let (dashboard, problems) =
        parse_dashboard(&json!({"id": "d", "panels": [keys]}), &sources).unwrap();
    assert_eq!(problems, []);
    let content = dashboard.contents().next().unwrap();
    let plan = Plan::new(content, &Scope::new(NOW, Window::last(3_600_000)), &|_| 0).unwrap();
    let now = Data::new::<Moment>(WallTime::from_millis(NOW + 60_000));
    let data = plan.read(&[Some(&Data::of_state(events.clone())), Some(&now)], &|_| 0).data;
    let figure =
        |series: &Frame| format!("{}={}", series.values().name, series.figure(content.reducer));
    let figures = data.frames.iter().filter(|_| !content.shows_rows()).map(figure);
    (Vec::from_iter(figures.chain(data.notes.clone())).join(" "), data)
}

#[test]
fn a_reducer_runs_over_the_events() {
    for (keys, shown) in [
        (json!({"select": "$.amount"}), "amount=20"),
        (json!({"select": "$.amount", "reduce": "sum"}), "amount=130.5"),
        (json!({"event": "order", "value": "amount", "reduce": "max"}), "amount=100"),
        (json!({"event": "order", "reduce": "count"}), "count=3"),
        (json!({"reduce": "count"}), "count=4"),
        (json!({"event": "refund", "reduce": "count"}), "value=0"),
        (json!({"select": "$.state", "reduce": "distinct"}), "state=2"),
        (json!({"select": "$.state"}), "state=open"),
        (json!({"value": "amount"}), "amount=20"),
        (json!({"select": "$[?@.state!='paid']", "event": "order", "reduce": "count"}), "count=2"),
        (json!({"select": "$[?@.state=='open']", "reduce": "count"}), "count=2"),
        (json!({"event": "ping"}), "message=still here"),
        (json!({"select": "$.amount", "label": "state", "reduce": "sum"}), "open=30.5 paid=100"),
        (json!({"event": "order", "reduce": "count", "time_from": "now-2m"}), "count=3"),
    ] {
        assert_eq!(read(keys.clone(), &orders()).0, shown, "{keys}");
    }
    let aged =
        read(json!({"event": "order", "reduce": "count", "time_from": "now-30s"}), &orders());
    assert!(aged.0.contains("=0"), "{}", aged.0);
}

#[test]
fn every_type_of_panel_has_something_to_draw() {
    for kind in [
        "gauge",
        "bargauge",
        "timeseries",
        "table",
        "heatmap",
        "state-timeline",
        "piechart",
        "barchart",
        "logs",
    ] {
        let (shown, data) = read(json!({"type": kind, "event": "order"}), &orders());
        assert!(!data.is_empty() && data.notes.is_empty(), "{kind}: {shown}");
    }
}

#[test]
fn a_chart_of_the_count_rises_with_each_event() {
    let (_, data) =
        read(json!({"type": "timeseries", "event": "order", "reduce": "count"}), &orders());
    assert_eq!(Vec::from_iter(data.frames[0].values().numbers()), [1.0, 2.0, 3.0]);
}

#[test]
fn a_panel_with_no_row_says_why() {
    assert_eq!(read(json!({}), &Events::default()).0, "Connected. No event has come yet.");
    assert!(read(json!({"event": "Order"}), &orders()).0.ends_with("has sent: order, ping."));
    let misspelt =
        read(json!({"event": "order", "select": "$.amuont", "reduce": "sum"}), &orders());
    assert!(misspelt.1.is_empty() && misspelt.0.contains("amount"), "{}", misspelt.0);
}

#[test]
fn a_flood_of_one_name_leaves_the_others_and_a_sum_says_what_it_covers() {
    let mut events = orders();
    (0..3 * KEPT_OF_A_NAME).for_each(|_| events.push(&event("tick", 1, NOW)));
    assert_eq!(read(json!({"event": "order", "reduce": "count"}), &events).0, "count=3");
    let note = "This covers the last 1000 events; earlier ones are no longer kept.";
    assert_eq!(
        read(json!({"event": "tick", "reduce": "sum"}), &events).0,
        format!("value=1000 {note}")
    );
    assert_eq!(read(json!({"reduce": "count"}), &events).0, format!("value=1000 {note}"));
    assert_eq!(read(json!({"event": "tick"}), &events).0, "value=1");
}

#[test]
fn what_is_kept_is_bounded_whatever_comes() {
    let mut events = Events::default();
    (0..20_000).for_each(|number| events.push(&event(&format!("{}", number % 7_000), number, NOW)));
    (0..100).for_each(|_| events.push(&event("large", "x".repeat(200_000), NOW)));
    assert!(serde_json::to_string(&events).unwrap().len() < 5 << 20);
    assert!(events.run(Some("3")).is_cut);
}

#[test]
fn a_gap_shows_until_the_events_around_it_are_gone() {
    let mut events = orders();
    events
        .note_gap(Gap { from: WallTime::from_millis(NOW), to: WallTime::from_millis(NOW + 5_000) });
    let count = json!({"event": "order", "reduce": "count"});
    let note = "Events may be missing: the stream had a gap from 00:00:00 to 00:00:05.";
    assert_eq!(read(count.clone(), &events).0, format!("count=3 {note}"));
    (0..KEPT_OF_A_NAME).for_each(|_| events.push(&event("order", "{}", NOW + 6_000)));
    assert!(!read(count, &events).0.contains("gap"));
}

#[test]
fn a_websocket_puts_the_cursor_of_its_last_message_into_its_subscription() {
    let settings = StreamSettings {
        subscribe: Some(json!({"after": "{{cursor}}", "topic": "orders@{{cursor}}"})),
        cursor: "$..seq".to_owned().try_into().ok(),
        ..StreamSettings::default()
    };
    let source =
        Source { stream: settings, ..Source::new(SourceKind::WebSocket, "live", "http://h/") };
    let stream = EventStream::new(&source, "");
    let message =
        stream.decode_message(event("message", json!({"type": "order", "seq": 7}), NOW)).unwrap();
    assert_eq!(message.name, "order");
    let batch = json!([{"seq": "40"}, {"seq": "41"}, {"seq": "39"}]);
    let batch = stream.decode_message(event("message", batch, NOW)).unwrap();
    for (cursor, sent) in [
        (None, r#"{"after":null,"topic":"orders@"}"#),
        (message.id.as_deref(), r#"{"after":7,"topic":"orders@7"}"#),
        (batch.id.as_deref(), r#"{"after":"41","topic":"orders@41"}"#),
        (Some("a\"b"), r#"{"after":"a\"b","topic":"orders@a\"b"}"#),
    ] {
        let (_, transport) = stream
            .connect(&ConnectContext { endpoint: &Endpoint::new("live", "http://h/"), cursor });
        assert_eq!(
            transport,
            Transport::WebSocket { subscription: vec![sent.into()], resumes: true }
        );
    }
}

#[test]
fn the_parts_of_an_event_stay_apart() {
    let shown = |data: Json, keys| {
        let mut events = Events::default();
        (0..2).for_each(|_| events.push(&event("message", &data, NOW)));
        read(keys, &events).0
    };
    assert_eq!(shown(json!({"in": 1, "out": 900}), json!({"select": "$.*"})), "in=1 out=900");
    assert_eq!(shown(json!([NOW, 5]), json!({"reduce": "sum"})), "2=10");
    assert_eq!(shown(json!([{"n": 1}, {"n": 2}]), json!({"reduce": "sum"})), "n=6");
    let hosts = json!({"hosts": [{"host": "a", "cpu": 1}, {"host": "b", "cpu": 2}]});
    assert_eq!(
        shown(hosts.clone(), json!({"select": "$.hosts[*].cpu", "label": "host"})),
        "a=1 b=2"
    );
    assert!(shown(hosts, json!({"select": "$.hosts[*].cpu"})).contains("set \"label\""));
}

#[test]
fn a_figure_over_a_range_says_when_the_stream_has_not_been_open_for_all_of_it() {
    let mut events = orders();
    events.began = Some(NOW);
    let count = json!({"event": "order", "reduce": "count", "time_from": "now-1h"});
    assert_eq!(
        read(count, &events).0,
        "count=3 This covers the time since 00:00:00, when the stream was opened."
    );
}

#[test]
fn a_figure_over_all_events_says_since_when() {
    let mut events = orders();
    events.began = Some(NOW);
    let coverage = |keys| read(keys, &events).1.coverage;
    assert_eq!(coverage(json!({"reduce": "count"})), Some(Coverage::EventsSince(NOW)));
    assert_eq!(coverage(json!({"select": "$.amount"})), None);
}

#[test]
fn a_sum_says_that_an_event_cannot_be_read() {
    let mut events = orders();
    events.push(&event("order", r#"{"amount": NaN}"#, NOW));
    let (shown, _) = read(json!({"select": "$.amount", "reduce": "sum"}), &events);
    assert!(shown.starts_with("amount=130.5 The fields of 1 of the events"), "{shown}");
}

use lookout_dashboard::PanelKind;
use lookout_data::{Reducer, rfc_3339};
use proptest::{prelude::*, sample::select};

use super::{history::as_another_tab_has_it, *};

fn any_json() -> impl Strategy<Value = Json> {
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        (0..3_i64).prop_map(|n| Json::from(NOW + n)),
        "[0-9TZ:é$,./ -]{0,12}|NaN|\\+Inf|2026-01-0[12]".prop_map(Json::from),
    ];
    scalar.prop_recursive(5, 40, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec(("t|n|name|value|columns|rows|2026-01-0[12]", inner), 0..4)
                .prop_map(Json::from_iter),
        ]
    })
}

fn any_panel() -> impl Strategy<Value = Json> {
    let kinds =
        PanelKind::ALL.iter().filter(|kind| **kind != PanelKind::AlertList).map(|kind| kind.word());
    let field = || prop::option::weighted(0.25, "t|n|name|n\\.n|1");
    let steps = json!([null, null, [{"type": "sort", "by": "n"}], [{"type": "to_time", "columns": "name"}], [{"type": "limit", "rows": 0}],
        [{"type": "calculate", "name": "x", "reduce": "sum"}], [{"type": "group", "columns": "name"}], [{"type": "select", "columns": "x"}]]);
    let query =
        ("\\$(\\.\\*|\\.\\.n|\\[0\\]|\\.n|\\[\\?@\\.n>0\\]){0,2}", field(), field(), field());
    let look = (
        select(kinds.collect::<Vec<_>>()),
        select(Vec::from_iter(Reducer::all().take(30))),
        any::<bool>(),
        select(steps.as_array().unwrap().clone()),
    );
    (query, look).prop_map(|((select, time, label, value), (kind, reduce, is_last, steps))| {
        json!({"type": kind, "select": select, "time": time, "label": label, "value": value, "change": "1s",
            "reduce": if is_last { Reducer::Last } else { reduce }, "transformations": steps})
    })
}

/// With or without times, of which some are the same.
fn orders() -> impl Strategy<Value = Vec<Json>> {
    let order = (prop::option::weighted(0.9, -99_999..99_999), "open|paid", 0..4_i64);
    (prop::collection::vec(order, 0..8), any::<bool>()).prop_map(|(orders, is_timed)| {
        let orders = orders.into_iter().enumerate().map(|(id, (cents, state, second))| {
            let mut order = json!({"id": format!("A-{id}"), "amount": cents.map(|cents: i32| f64::from(cents) / 100.0), "state": state});
            order[if is_timed { "time" } else { "seen" }] = rfc_3339(NOW - second * SECOND).into();
            order
        });
        orders.collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, ..lookout_testing::seeded() })]

    #[test]
    fn any_reply_gives_well_formed_frames(json in any_json(), keys in any_panel()) {
        let (panel, body) = (panel(keys), json.to_string());
        let document = panel.polls(&[&body, &body]);
        let data = panel.data(&document);
        for frame in data.frames.iter().chain(&data.earlier) {
            prop_assert!(frame.columns.iter().all(|column| column.len() == frame.rows()));
            prop_assert!(panel.0.content.kind.shows_tables() || frame.times().is_sorted_by(|a, b| a < b));
        }
        prop_assert_eq!(written(&panel.data(&as_another_tab_has_it(&document)).frames), written(&data.frames));
    }

    #[test]
    fn a_figure_depends_on_neither_the_polls_nor_the_order_nor_the_tab(
        (orders, shuffled) in orders().prop_flat_map(|orders| (Just(orders.clone()), Just(orders).prop_shuffle())),
        select in "\\$|\\$\\[\\*\\]|\\$\\[\\?@\\.state=='open'\\]|\\$\\[\\*\\]\\.amount|\\$\\.\\.amount",
        reduce in "last|sum|count|min|max|mean|median|distinct|range|p90",
        label in prop::option::of("state|id"),
        polls in 2..5_usize,
        sparkline: bool,
    ) {
        // Records of one label and no time can only be told apart by their place.
        prop_assume!(reduce != "last" || label.as_deref() != Some("state"));
        let panel = panel(json!({"select": select, "reduce": reduce, "label": label, "sparkline": sparkline}));
        let figures = |document: &Document| {
            let frames = panel.data(document).frames;
            let figure = |series: &Frame| {
                let figure = series.figure(panel.0.content.reducer).number();
                format!("{}={:.9?}", series.values().name, figure)
            };
            frames.iter().map(figure).collect::<std::collections::BTreeSet<_>>()
        };
        let [body, reordered] = [orders, shuffled].map(|orders| Json::from(orders).to_string());
        let mut bodies = vec![body.as_str(); polls];
        bodies.push(&reordered);
        prop_assert_eq!(figures(&as_another_tab_has_it(&panel.polls(&bodies))), figures(&panel.polls(&[&body])));
    }

    #[test]
    fn a_sum_and_a_count_are_those_of_the_records(orders in orders(), polls in 1..4_usize) {
        let body = Json::from(orders.clone()).to_string();
        let figure = |keys| {
            let panel = panel(keys);
            panel.data(&panel.polls(&vec![body.as_str(); polls])).frames[0].figure(panel.0.content.reducer).number()
        };
        let sum: f64 = orders.iter().filter_map(|order| order["amount"].as_f64()).sum();
        prop_assert_eq!(figure(json!({"reduce": "count"})), Some(orders.len() as f64));
        let shown = figure(json!({"reduce": "sum", "value": "amount"}));
        prop_assert!((shown.unwrap_or_default() - sum).abs() < 1e-9);
    }

    #[test]
    fn a_reply_that_is_cut_short_is_refused(json in any_json(), cut in any::<prop::sample::Index>()) {
        let body = format!("[{json}]").into_bytes();
        let start = String::from_utf8_lossy(&body[..cut.index(body.len())]);
        prop_assert!(Document::decode(&start, &Poll::default(), &[]).is_err());
    }
}

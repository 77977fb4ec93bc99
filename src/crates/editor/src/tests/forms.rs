use lookout_dashboard::{
    dashboard_schema, parse_dashboard,
    saved::{self, Version},
};
use lookout_data::Selector;
use proptest::{prelude::*, sample::select};
use serde_json::{Value as Json, json};

use super::sources;
use crate::{
    Draft, History, Step,
    form::{self, Control},
    starters, suggestions,
};

/// Any value that the schema allows, with keys that it does not know among them.
fn allowed_by(schema: &Json, key: &str) -> BoxedStrategy<Json> {
    let one_of =
        |texts: &[&str]| select(Vec::from_iter(texts.iter().map(|text| Json::from(*text)))).boxed();
    let odd = || {
        select(
            ["1.50", "12345678901234567890123", "null", r#"{"b":[1e3],"a":"\n"}"#]
                .map(|text| text.parse::<Json>().unwrap())
                .to_vec(),
        )
    };
    match (form::control(schema, &Json::Null), key) {
        (Control::Text, "id") => "[a-z]{9}".prop_map(Json::from).boxed(),
        (Control::Text, "color" | "gradient") => one_of(&["red", "#ABC"]),
        (Control::Text, "timezone") => one_of(&["UTC", "Asia/Tokyo"]),
        (Control::Text, "from") => one_of(&["now-1d/d"]),
        (Control::Text, "to") => one_of(&["now"]),
        (Control::Text, "title") => "x.{0,5}".prop_map(Json::from).boxed(),
        (Control::Text, _) => one_of(&["90s", "1h"]),
        (Control::Lines, _) => select(vec![json!("a"), json!(["a", " b"]), json!(3)]).boxed(),
        (Control::Number, _) => {
            select(["7", "7.0"].map(|text| text.parse::<Json>().unwrap()).to_vec()).boxed()
        }
        (Control::Checkbox, _) => any::<bool>().prop_map(Json::from).boxed(),
        (Control::Choice(options), _) => {
            select(Vec::from_iter(options.into_iter().cloned())).boxed()
        }
        (Control::Any, "next" | "value") => one_of(&["$.a"]),
        (Control::Any, _) => odd().boxed(),
        (Control::List(item), _) => {
            prop::collection::vec(allowed_by(item, key), 0..3).prop_map(Json::from).boxed()
        }
        (Control::Map(value), _) => {
            allowed_by(value, "").prop_map(|value| json!({ "a/b": value })).boxed()
        }
        (Control::Group, _) => {
            let required = Vec::from_iter(
                form::fields(schema, &Json::Null, "")
                    .into_iter()
                    .filter(|it| it.is_required)
                    .map(|it| it.key),
            );
            let entry = |(key, own): (&String, &Json)| {
                let value = allowed_by(own, key);
                let value = match key.as_str() {
                    "panels" => value.prop_map(Some).boxed(),
                    key if required.contains(&key) => value.prop_map(Some).boxed(),
                    _ => prop::option::weighted(0.2, value).boxed(),
                };
                (Just(key.clone()), value)
            };
            let known = Vec::from_iter(schema["properties"].as_object().unwrap().iter().map(entry));
            let object = |(known, unknown): (Vec<(String, Option<Json>)>, Option<Json>)| {
                [("x-later".into(), unknown)]
                    .into_iter()
                    .chain(known)
                    .filter_map(|(key, value)| Some((key, value?)))
                    .collect()
            };
            (known, prop::option::of(odd())).prop_map(object).boxed()
        }
    }
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn opening_and_saving_any_valid_dashboard_changes_nothing(written in allowed_by(&dashboard_schema(), "")) {
        let (opened, _) = parse_dashboard(&written, &sources()).unwrap();
        let stored = serde_json::to_string(&Draft::of(opened.written.clone())).unwrap();
        let draft: Draft = serde_json::from_str(&stored).unwrap();
        prop_assert!(!draft.is_changed() && draft.check(&sources()).is_ok());
        let dashboard = Some(Json::clone(&History::new(draft.dashboard).dashboard));
        let record = saved::versions_record([Version { dashboard, ..Version::default() }]);
        prop_assert_eq!(saved::latest(&record).unwrap().dashboard.unwrap().to_string(), written.to_string());
    }

    #[test]
    fn a_text_comes_back_from_a_control_for_any_json(text in r#"true|null|12| |"a"|\{\{a\}\}|\{a|.{0,6}"#) {
        let value = Json::from(text);
        prop_assert_eq!(form::read(&Control::Any, &form::typed_form(&Control::Any, Some(&value))), Ok(Some(value)));
    }

    #[test]
    fn a_suggested_selector_finds_what_was_clicked(key in ".{0,8}") {
        let reply = json!({ &key: [0, 7] });
        let select = suggestions(&reply, &[Step::Key(key), Step::Index(1)]).remove(0).select;
        prop_assert_eq!(lookout_dashboard::references(&select).count(), 0);
        let found = Selector::try_from(select).unwrap().find(&reply).ok().unwrap();
        prop_assert_eq!(Vec::from_iter(found.iter().map(|it| it.json)), [&json!(7)]);
    }
}

#[test]
fn a_form_has_the_keys_of_its_type_and_any_other_that_is_set() {
    let schema = dashboard_schema();
    let keys = |panel: Json, kind| {
        Vec::from_iter(
            form::fields(&schema["properties"]["panels"]["items"], &panel, kind)
                .iter()
                .map(|it| it.key),
        )
    };
    assert!(keys(json!({}), "piechart").contains(&"donut"));
    assert!(!keys(json!({}), "stat").contains(&"donut"));
    assert!(keys(json!({ "donut": true }), "stat").contains(&"donut"));
}

#[test]
fn a_new_item_of_any_list_leaves_the_dashboard_usable() {
    let schema = dashboard_schema();
    let panel = &schema["properties"]["panels"]["items"];
    let mut dashboard = json!({ "id": "d", "panels": [{ "id": "p", "type": "stat" }] });
    for (parent, at) in [(&schema, ""), (panel, "/panels/0")] {
        for (key, own) in
            parent["properties"].as_object().unwrap().iter().filter(|(key, _)| *key != "panels")
        {
            let Control::List(item) = form::control(own, &Json::Null) else { continue };
            let new = |list| starters::item(key, item, &list, &json!({ "source": "api" }));
            dashboard.pointer_mut(at).unwrap()[key] =
                json!([new(json!([])), new(json!([new(json!([]))]))]);
            let (_, problems) = parse_dashboard(&dashboard, &sources())
                .unwrap_or_else(|problem| panic!("{key}: {problem}"));
            assert!(
                problems.iter().all(|problem| problem.place.contains("panels[")),
                "{problems:?}"
            );
        }
    }
}

#[test]
fn what_is_clicked_decides_the_panel() {
    let reply = json!({ "open": 3, "state": "ok", "orders": [{ "id": "A", "amount": 5 }], "load": [{ "at": "2026-01-31T12:00:00Z", "value": 1 }] });
    let first = |key: &str| suggestions(&reply, &[Step::Key(key.into())])[0].kind.word();
    assert_eq!(
        ["open", "state", "orders", "load"].map(first),
        ["stat", "stat", "table", "timeseries"]
    );

    let sum = &suggestions(
        &reply,
        &[Step::Key("orders".into()), Step::Index(0), Step::Key("amount".into())],
    )[1];
    let query = json!({ "source": "api", "select": "$.orders", "value": "amount" });
    let applied = sum.applied_to(&starters::panel(&json!({}), &sources()), "/query", None);
    assert_eq!(
        applied,
        json!({ "type": "stat", "title": "Amount", "query": query, "reduce": "sum" })
    );
}

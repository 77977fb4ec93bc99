mod threshold_crossings;
mod view;

use std::{fs, path::Path};

use lookout_data::Transform;
use lookout_testing::damaged;
use proptest::prelude::*;
use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform as _},
};
use serde_json::{Value, json};

use crate::{
    load::{Loaded, parse},
    model::{PanelKind, Refresh, Unavailable},
    problem::{FILE_NAME, Problem, Severity},
    schema,
};

const SAMPLE: &str = include_str!("../../../../../static/dashboard.json");
const DEMO: &str = include_str!("../../../demo/dashboard.json");
const HOST: &str = include_str!("../../../demo/monitoring/dashboard.json");

fn read(text: &str) -> Result<Loaded, Problem> {
    parse(text, &|url| Ok(format!("http://host{url}")))
}

/// The smallest useful config, with one value set.
fn with(pointer: &str, value: Value) -> String {
    let mut config = json!({
        "version": 1,
        "sources": { "api": { "type": "json", "url": "/api" } },
        "dashboards": [{ "id": "main", "panels": [
            { "id": "a", "type": "stat", "query": { "source": "api" } },
            { "id": "b", "type": "table", "query": { "source": "api" } },
        ] }],
    });
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    config.pointer_mut(parent).unwrap()[key] = value;
    serde_json::to_string_pretty(&config).unwrap()
}

fn refusal(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

/// `./dev schema` sets the variable, and so writes the file.
fn assert_up_to_date(path: &str, generated: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    match std::env::var_os("LOOKOUT_WRITE_SCHEMA") {
        Some(_) => fs::write(path, generated).unwrap(),
        None => {
            assert!(generated == fs::read_to_string(path).unwrap(), "out of date: run ./dev schema")
        }
    }
}

#[test]
fn the_shipped_schema_is_the_one_that_the_types_give() {
    let mut schema = schemars::schema_for!(schema::File);
    schema.insert("title".into(), FILE_NAME.into());
    // The registry lies above the settings, which therefore cannot name its kinds.
    let kind = schema.pointer_mut("/$defs/Transformation/properties/type").unwrap();
    kind["enum"] = Transform::kinds().into();
    assert_up_to_date(
        "../../../static/dashboard.schema.json",
        serde_json::to_string_pretty(&schema).unwrap() + "\n",
    );

    let checked = "$defs $ref type anyOf minimum items properties additionalProperties required";
    RecursiveTransform(|part: &mut Schema| {
        if let Some(part) = part.as_object_mut() {
            part.retain(|keyword, _| checked.split(' ').any(|it| it == keyword));
        }
    })
    .transform(&mut schema);
    assert_up_to_date("src/schema/types.json", format!("{}\n", schema.as_value()));
}

#[test]
fn the_shipped_configs_have_no_faults() {
    for text in [SAMPLE, DEMO] {
        assert_eq!(read(text).unwrap().problems, []);
    }
}

#[test]
fn defaults_follow_from_the_refresh_interval() {
    let refresh = |key: &str, value: &str| {
        read(&with(&format!("/dashboards/0/{key}"), value.into())).unwrap().site.dashboards[0]
            .refresh
    };
    let expected = Refresh { interval: 30_000, background: Some(60_000), stale_time: 25_000 };
    assert_eq!(refresh("refresh", "30s"), expected);
    assert_eq!(refresh("refresh", "5m").background, Some(300_000));
    assert_eq!(refresh("background", "Off").background, None);
}

#[test]
fn line_ends_and_letter_case_change_nothing() {
    assert_eq!(read(&SAMPLE.replace('\n', "\r\n")), read(SAMPLE));
    let loaded = read(&with("/dashboards/0/panels/0/type", "BarGauge".into())).unwrap();
    let content = loaded.site.dashboards[0].rows[0].panels[0].content.clone();
    assert_eq!(content.unwrap().kind, PanelKind::BarGauge);
}

#[test]
fn a_fault_in_an_option_or_a_style_is_named_by_its_key() {
    for (key, value, place) in [
        ("reduce", json!("most"), "reduce"),
        ("legend", json!({ "values": ["most"] }), "legend.values[0]"),
        ("draw", json!("dots"), "draw"),
        ("overrides", json!([{ "name": "a", "decimals": 300 }]), "overrides[0].decimals"),
    ] {
        let refused = read(&with(&format!("/dashboards/0/panels/0/{key}"), value)).unwrap_err();
        assert_eq!(refused.place, format!("dashboards[0].panels[0].{place}"));
    }
}

#[test]
fn a_refusal_names_the_file_the_place_and_the_cause() {
    for (text, expected) in [
        (
            "{\n  \"version\": 1,\n}".into(),
            "at line 3, column 1: this is not valid JSON: trailing comma",
        ),
        ("<!doctype html>".into(), "the server sent a web page"),
        ("{\0}\0".into(), "not UTF-8"),
        ("7".into(), "expected an object, not 7"),
        (
            with("/version", 2.into()),
            "at version: this is version 2, and this build reads version 1",
        ),
        (with("/version", 2.0.into()), "at version: this is version 2,"),
        (with("/version", 1.5.into()), "at version: expected a whole number from 0 up, not 1.5"),
        (with("/version", (-1.0).into()), "at version: expected a whole number from 0 up"),
        (with("/dashboards", json!([])), "at dashboards: there is no dashboard"),
        (
            with("/dashboards/0/refresh", "soon".into()),
            "at dashboards[0].refresh: \"soon\" is not a duration",
        ),
        (with("/dashboards/0/refresh", "1ms".into()), "refresh: the shortest interval is 250ms"),
        (with("/dashboards/0/panels/1/id", "a".into()), "panels[1].id: the id \"a\" is used twice"),
        (
            with("/sources/api", json!({ "Type": "json", "url": "/" })),
            "at sources.api.type: this key is missing; it should be text in quotes (unknown key \"Type\"",
        ),
        (
            with("/sources/api", json!({ "type": "json" })),
            "at sources.api.url: the source has no url",
        ),
        (with("/presence", json!({ "suspect_after": "17s" })), "with its jitter, 18s"),
        (with("/presence", json!({ "expire_after": "10m" })), "remove_after must be longer"),
    ] {
        let message = refusal(&text);
        assert!(message.starts_with("dashboard.json") && message.contains(expected), "{message}");
    }
}

#[test]
fn an_unknown_key_is_a_warning_with_the_nearest_known_one() {
    for (pointer, place, meant) in [
        ("/dashboards/0/refersh", "dashboards[0].refersh", "refresh"),
        ("/sources/api/Timeout", "sources.api.Timeout", "timeout"),
        ("/dashboards/0/panels/1/query/selct", "dashboards[0].panels[1].query.selct", "select"),
    ] {
        let problems = read(&with(pointer, "1s".into())).unwrap().problems;
        let [warning] = problems.as_slice() else { panic!("{problems:?}") };
        assert_eq!((warning.severity, warning.place.as_str()), (Severity::Warning, place));
        assert!(warning.cause.ends_with(&format!("\"{meant}\"")), "{warning}");
    }
}

#[test]
fn a_whole_number_may_be_written_with_a_fraction() {
    let rows = |pointer, number: Value| {
        read(&with(pointer, number)).unwrap().site.dashboards[0].rows.clone()
    };
    for pointer in ["/version", "/dashboards/0/panels/0/decimals"] {
        assert_eq!(rows(pointer, 1.0.into()), rows(pointer, 1.into()));
    }
}

#[test]
fn a_repeated_key_is_a_warning_that_names_its_place() {
    for (pointer, place) in [
        ("/version", "version"),
        ("/sources/api", "sources.api"),
        ("/dashboards/0/panels/1/id", "dashboards[0].panels[1].id"),
    ] {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let config: Value = with("/title", "Orders".into()).parse().unwrap();
        let text = with(&format!("{parent}/twin"), config.pointer(pointer).unwrap().clone());
        assert_eq!(
            read(&text.replace("twin", key)).unwrap().problems,
            [Problem::warning(place, "this key is repeated; the last one counts")]
        );
    }
}

#[test]
fn a_faulty_panel_costs_that_panel_alone() {
    for (key, value, expected) in [
        ("query/source", "apl".into(), "unknown source \"apl\"; the nearest known one is \"api\""),
        ("query/select", "a.b".into(), "try \"$.a.b\""),
        ("query/select", format!("${}", "[?@".repeat(200)).into(), "levels of brackets"),
        ("mappings", json!([{ "text": "?" }]), "needs either a value"),
    ] {
        let loaded = read(&with(&format!("/dashboards/0/panels/0/{key}"), value)).unwrap();
        let panels = &loaded.site.dashboards[0].rows[0].panels;
        assert!(matches!(panels[0].content, Err(Unavailable::Misconfigured(_))));
        assert!(panels[1].content.is_ok());
        assert!(loaded.problems[0].cause.contains(expected), "{}", loaded.problems[0]);
    }
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn no_edit_of_a_config_causes_a_panic(at in 0..DEMO.len(), cut in 0..12_usize, typed in "[-0-9e.\"\\[\\]{}a-zé,:]{0,6}") {
        let mut bytes = DEMO.as_bytes().to_vec();
        bytes.splice(at..(at + cut).min(DEMO.len()), typed.bytes());
        if let Err(problem) = read(&String::from_utf8_lossy(&bytes)) {
            prop_assert!(!problem.place.is_empty(), "{problem}");
        }
    }

    #[test]
    fn a_config_with_any_value_in_any_place_is_read_or_refused_with_a_cause(
        config in prop_oneof![damaged(DEMO.parse().unwrap()), damaged(HOST.parse().unwrap())],
    ) {
        let problems = read(&config.to_string()).map_or_else(|refusal| vec![refusal], |loaded| loaded.problems);
        prop_assert!(problems.iter().all(|problem| !problem.cause.is_empty()));
    }
}

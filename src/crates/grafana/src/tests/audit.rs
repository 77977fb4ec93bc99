//! A key that nothing has honoured is reported, wherever it is.

use super::*;

fn findings(file: &Json) -> Vec<String> {
    let report = read(file).unwrap().report;
    report.verdicts.into_iter().flat_map(|verdict| verdict.findings).chain(report.notes).collect()
}

#[test]
fn a_path_that_is_written_as_one_key_is_judged_as_that_path() {
    let with = |key: &str| findings(&json!({ "panels": [panel("stat", json!({ key: 8 }))] }));
    assert_eq!(with("gridPos.h"), [""; 0]);
    assert_eq!(with("grids.h"), ["The setting \"grids.h: 8\" is not supported."]);
}

fn whole() -> Json {
    let property = json!({ "id": "custom.lineStyle", "value": { "fill": "dash" } });
    let keys = json!({
        "options": { "legend": { "calcs": ["max"] } },
        "transformations": [{ "id": "limit", "options": { "limitField": 3 } }],
        "fieldConfig": {
            "defaults": { "decimals": 1, "custom": { "fillOpacity": 10 } },
            "overrides": [{ "matcher": { "id": "byName", "options": "a" }, "properties": [property] }],
        },
    });
    json!({
        "schemaVersion": 39,
        "time": { "from": "now-1h", "to": "now" },
        "templating": { "list": [{ "type": "custom", "name": "v", "query": "a,b" }] },
        "annotations": { "list": [{ "name": "Up", "expr": "up", "enable": true }] },
        "links": [{ "type": "dashboards", "tags": ["a"] }],
        "panels": [panel("timeseries", keys)],
    })
}

#[test]
fn an_unknown_key_is_reported_in_every_part_unless_it_is_off() {
    assert_eq!(findings(&whole()), [""; 0]);
    let panel = "|/options|/options/legend|/targets/0|/transformations/0/options|/fieldConfig/defaults\
        |/fieldConfig/defaults/custom|/fieldConfig/overrides/0/properties/0/value";
    let outer = ["", "/time", "/templating/list/0", "/annotations/list/0", "/links/0"];
    let inner = panel.split('|').map(|part| format!("/panels/0{part}"));
    for part in inner.chain(outer.map(String::from)) {
        for (value, is_reported) in [(json!(7), true), (json!(false), false), (json!(""), false)] {
            let mut file = whole();
            file.pointer_mut(&part).unwrap()["novel"] = value;
            assert_eq!(findings(&file).concat().contains("novel"), is_reported, "{part}");
        }
    }
}

#[test]
fn a_value_that_cannot_be_read_is_reported() {
    for (pointer, value) in [
        ("/panels/0/fieldConfig/defaults/decimals", json!("two")),
        ("/panels/0/fieldConfig/defaults/custom/fillOpacity", json!([10])),
        ("/panels/0/fieldConfig/overrides", json!({ "matcher": "a" })),
        ("/panels/0/options/legend/calcs", json!(3)),
        ("/panels/0/transformations", json!("limit")),
        ("/panels/0/transformations/0/options/limitField", json!("some")),
        ("/time/from", json!("yesterday")),
        ("/templating/list", json!("v")),
    ] {
        let mut file = whole();
        *file.pointer_mut(pointer).unwrap() = value;
        assert_ne!(findings(&file), [""; 0], "{pointer}");
    }
}

#[test]
fn what_a_hand_has_miswritten_is_reported() {
    let overriding = |keys: Json| json!({ "fieldConfig": { "overrides": [keys] } });
    let matcher = json!({ "id": "byName", "options": "a" });
    let range = json!({ "type": "range", "options": { "from": "six", "result": { "text": "x" } } });
    let fields = json!({ "a": { "operation": "groupby" }, "b": { "operation": "aggregate", "aggregations": "sum" } });
    for (kind, keys, word) in [
        ("stat", overriding(json!({ "matcher": matcher, "propertys": [] })), "propertys"),
        ("stat", overriding(json!({ "matcher": matcher, "properties": { "id": "unit" } })), "unit"),
        (
            "stat",
            overriding(json!({ "matcher": matcher, "properties": [{ "id": "unit", "val": "s" }] })),
            "val",
        ),
        (
            "stat",
            json!({ "targets": [{ "expr": "up" }, { "refId": "B", "exp": "up" }] }),
            "Query B",
        ),
        (
            "stat",
            json!({ "fieldConfig": { "defaults": { "mappings": [range] } } }),
            "range of a mapping",
        ),
        (
            "table",
            json!({ "transformations": [{ "id": "groupBy", "options": { "fields": fields } }] }),
            "aggregations",
        ),
        ("heatmap", json!({ "options": { "calculate": false, "color": { "max": 1000 } } }), "1000"),
    ] {
        let found = findings(&json!({ "panels": [panel(kind, keys)] })).concat();
        assert!(found.contains(word), "{word}: {found}");
    }
    let annotated = json!({ "panels": [], "annotations": { "list": { "expr": "up" } } });
    assert!(findings(&annotated).concat().contains("annotations.list"));
}

#[test]
fn zero_switches_off() {
    let limit = json!({ "id": "limit", "disabled": 0, "options": { "limitField": 1 } });
    let keys = json!({ "targets": [{ "expr": "up", "hide": 0 }], "transformations": [limit] });
    let plain = content("table", json!({})).transforms.len();
    assert_eq!(content("table", keys).transforms.len(), plain + 1);
}

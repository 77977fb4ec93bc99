//! Files that are damaged, or made to be slow.

use lookout_dashboard::Bars;
use lookout_data::{Column, ColumnKind, Context, Frame, transform};
use lookout_testing::{damaged, seeded};
use proptest::{prelude::*, sample::select};

use super::*;

/// Runs every panel's transformations and styles over a little data.
fn exercise(import: &Import) {
    let series = |name: &str| {
        let mut values = Column::of_floats(name, ColumnKind::Number, [2.0, f64::NAN].into());
        values.query = "A".into();
        Frame::series([0.0, 1.0].into(), values)
    };
    let words = Frame::from(vec![Column::new("shop", ColumnKind::Text, vec!["north".into()])]);
    for content in import.dashboard.contents() {
        let frames = vec![series("in"), series("out"), words.clone()];
        let mut context = Context { offset: &|_| 0, notes: &mut Vec::new() };
        for table in transform(frames, &content.transforms, &mut context) {
            Bars::new(content, &table);
            for column in &table.columns {
                assert_eq!(column.len(), table.rows());
                let style = content.style_of(column).among(0, column.numbers());
                column.cells().for_each(|cell| _ = style.show(&cell));
            }
        }
    }
}

fn damaged_fixture() -> impl Strategy<Value = Json> {
    let [modern, old, v2] = [MODERN, OLD, V2].map(|text| damaged(text.parse().unwrap()));
    prop_oneof![modern, old, v2]
}

fn damaged_panel() -> impl Strategy<Value = Json> {
    let file: Json = MODERN.parse().unwrap();
    let binary = json!({ "left": "in", "operator": "/", "right": { "fixed": "2" } });
    let window = json!({ "reducer": "mean", "windowSize": 2, "windowSizeMode": "fixed" });
    let shaped = panel(
        "table",
        json!({ "transformations": [
        { "id": "calculateField", "options": { "mode": "binary", "binary": binary } },
        { "id": "calculateField", "options": { "mode": "windowFunctions", "window": window } },
        { "id": "limit", "options": { "limitField": 1 }, "filter": { "id": "byRefId", "options": "A" } },
        { "id": "joinByField", "options": { "byField": "Time", "mode": "inner" } },
        { "id": "reduce", "options": { "reducers": ["max"] } },
    ] }),
    );
    let old: Json = OLD.parse().unwrap();
    let lists = [&file["panels"], &old["rows"][0]["panels"], &json!([shaped])];
    let panels = lists.iter().flat_map(|list| list.as_array().unwrap());
    prop::strategy::Union::new(panels.filter(|panel| panel["type"] != "row").cloned().map(damaged))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_read_unless_it_is_no_dashboard(file in damaged_fixture()) {
        match read(&file) {
            Ok(import) => exercise(&import),
            Err(cause) => prop_assert!(cause.contains("not a dashboard"), "{cause}"),
        }
    }

    #[test]
    fn a_damaged_panel_leaves_its_neighbour_alone(damaged in damaged_panel()) {
        let import = read(&json!({ "panels": [panel("stat", json!({ "id": 99 })), damaged] })).unwrap();
        prop_assert_eq!(import.report.verdicts[0].support, Support::Full);
        exercise(&import);
    }

    #[test]
    fn any_text_is_a_name_a_link_a_unit_or_html(
        text in r#"(\$|\{|\}|__cell_?|__field\.labels\.?|/|d|\?|<|>|a href=|"|si:|m|é|\||\[){0,12}"#,
        kind in select(&["table", "stat"][..]),
    ) {
        let defaults = json!({ "displayName": text, "unit": text, "links": [{ "url": text }] });
        let panels = [
            panel(kind, json!({ "links": [{ "url": text }], "fieldConfig": { "defaults": defaults } })),
            panel("text", json!({ "options": { "mode": "html", "content": text } })),
        ];
        let import = read(&json!({ "panels": panels })).unwrap();
        prop_assert_eq!(import.report.counts()[2], 0);
        exercise(&import);
    }
}

/// Each would take minutes or gigabytes if the work grew with the square of the file.
#[test]
fn a_file_of_very_many_parts_is_read_or_refused_in_linear_time() {
    let many = |count: usize, part: &dyn Fn(usize) -> Json| Json::from_iter((0..count).map(part));
    let one = |keys| json!({ "panels": [panel("table", keys)] });
    let long = "x".repeat(1 << 20);
    let row = |title: &str, layout| json!({ "spec": { "title": title, "layout": layout } });
    let inner = json!({ "spec": { "rows": many(9_000, &|_| row("", json!({ "spec": { "items": [] } }))) } });
    for (file, expected) in [
        (json!({ "rows": many(50_000, &|_| json!({})) }), "50000 rows"),
        (
            json!({ "elements": {}, "layout": { "spec": { "rows": [row(&long, inner)] } } }),
            "rows or more",
        ),
        (
            json!({ "panels": [], "templating": { "list": many(20_000, &|_| json!({})) } }),
            "100 variables",
        ),
        (one(json!({ "targets": many(20_000, &|_| json!({})) })), "100 queries"),
        (one(json!({ "targets": [{ "expr": "$a".repeat(200_000) }] })), "16000 bytes"),
        (
            one(json!({ "transformations": many(50_000, &|id| json!({ "id": id.to_string() })) })),
            "There is more",
        ),
        (
            one(
                json!({ "fieldConfig": { "defaults": { "displayName": "${__field.labels.a}".repeat(50_000) + "$__x" } } }),
            ),
            "…",
        ),
    ] {
        let said = read(&file)
            .map_or_else(|cause| cause, |import| import.report.verdicts[0].findings.concat());
        assert!(said.contains(expected) && said.len() < 2_000, "{expected}: {said}");
    }
}

#[test]
fn an_override_cannot_nest_without_end() {
    let property = json!({ "id": "custom.".repeat(100_000) + "color", "value": 1 });
    let overrides =
        json!([{ "matcher": { "id": "byName", "options": "a" }, "properties": [property] }]);
    let file =
        json!({ "panels": [panel("stat", json!({ "fieldConfig": { "overrides": overrides } }))] });
    assert_eq!(read(&file).unwrap().report.verdicts[0].support, Support::Partial);
}

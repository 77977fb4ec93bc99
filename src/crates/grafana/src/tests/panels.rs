use lookout_dashboard::{Format, PanelKind, Subject};
use lookout_data::{Axis, Color, Column, ColumnKind, Draw, Reducer, Value};

use super::*;

fn color(name: &str) -> Option<Color> {
    name.to_owned().try_into().ok()
}

fn named(name: &str, values: &[f64]) -> Column {
    let mut column = Column::of_floats(name, ColumnKind::Number, values.into());
    column.query = "A".into();
    column
}

#[test]
fn whatever_cannot_be_honoured_is_said() {
    use Support::{None, Partial};
    let other = json!({ "refId": "B", "expr": "{a=\"b\"}", "datasource": { "type": "influxdb" } });
    let mixed = json!({ "datasource": "-- Mixed --", "targets": [{ "expr": "up" }, other] });
    let over = |id, property| {
        json!({ "fieldConfig": { "overrides": [
        { "matcher": { "id": id, "options": "(" }, "properties": [{ "id": property, "value": "s" }] },
    ] } })
    };
    for (kind, keys, support, is_on_panel, finding) in [
        ("geomap", json!({}), None, true, "type \"geomap\""),
        (
            "stat",
            json!({ "datasource": { "type": "influxdb" } }),
            None,
            true,
            "source \"influxdb\"",
        ),
        (
            "stat",
            json!({ "datasource": "${DS_LOG STORE}" }),
            None,
            true,
            "source \"elasticsearch\"",
        ),
        (
            "stat",
            json!({ "targets": [{ "refId": "A", "rawSql": "x", "format": "table" }] }),
            None,
            true,
            "not PromQL",
        ),
        ("stat", json!({ "targets": [{ "expr": "up", "hide": true }] }), None, true, "no query"),
        ("", json!({ "libraryPanel": { "uid": "gone" } }), None, true, "library panel"),
        ("stat", mixed, Partial, true, "Query B is left out"),
        ("stat", json!({ "timeShift": "1M" }), Partial, true, "time shift \"1M\""),
        (
            "stat",
            json!({ "options": { "reduceOptions": { "calcs": ["mode"] } } }),
            Partial,
            true,
            "\"mode\"",
        ),
        (
            "table",
            json!({ "transformations": [{ "id": "histogram" }] }),
            Partial,
            true,
            "\"histogram\"",
        ),
        ("table", over("byRegexp", "unit"), Partial, true, "regular expression"),
        ("table", over("byName", "custom.novel"), Partial, false, "custom.novel"),
        (
            "stat",
            json!({ "fieldConfig": { "defaults": { "links": [{ "url": "javascript:go()" }] } } }),
            Partial,
            false,
            "link",
        ),
        (
            "table",
            json!({ "transformations": [{ "id": "filterByRefId", "options": { "include": "merge-A-B" } }] }),
            Partial,
            true,
            "earlier step",
        ),
        ("stat", json!({ "links": [{ "url": "javascript:alert(1)" }] }), Partial, false, "link"),
    ] {
        let inputs =
            json!([{ "name": "DS_LOG STORE", "type": "datasource", "pluginId": "elasticsearch" }]);
        let import = read(&json!({ "__inputs": inputs, "panels": [panel(kind, keys)] })).unwrap();
        let verdict = &import.report.verdicts[0];
        assert!(verdict.findings.concat().contains(finding), "{finding}: {:?}", verdict.findings);
        let shows_it =
            verdict.panel.content.as_ref().map_or(true, |content| !content.warnings.is_empty());
        assert_eq!((verdict.support, shows_it), (support, is_on_panel), "{finding}");
        assert_eq!(verdict.panel.links, []);
    }
}

#[test]
fn queries_keep_their_form_and_their_timing() {
    let targets = json!([
        { "refId": "A", "expr": "a", "interval": ">30", "intervalFactor": 2 },
        { "refId": "B", "expr": "b", "hide": true },
        { "refId": "C", "expr": "c", "instant": true, "format": "table" },
        { "refId": "D", "expr": "" },
    ]);
    let keys =
        json!({ "targets": targets, "timeFrom": "5m", "timeShift": "1d", "maxDataPoints": "50" });
    let content = content("stat", keys);
    let forms = content.targets.iter().map(|target| match &target.subject {
        Subject::Expression(e) => (
            &*target.id,
            e.is_instant,
            e.format,
            e.min_step.as_deref(),
            e.step_factor,
            e.max_points,
        ),
        other => panic!("{other:?}"),
    });
    assert_eq!(
        forms.collect::<Vec<_>>(),
        [("A", false, Format::Series, Some("30s"), 2, 50), ("C", true, Format::Table, None, 1, 50)]
    );
    assert_eq!(
        (content.time.as_ref().unwrap().from.as_str(), content.time_shift),
        ("now-5m", 86_400_000)
    );
}

#[test]
fn mappings_and_thresholds_decide_what_a_value_shows() {
    let defaults = json!({
        "unit": "bytes", "decimals": 1, "min": 0, "max": 4096,
        "thresholds": { "mode": "percentage", "steps": [
            { "color": "semi-dark-green", "value": 0 }, { "color": "rgba(255, 0, 0, 0.5)", "value": 50 },
        ] },
        "mappings": [
            { "type": "value", "options": { "1.5": { "text": "Odd", "color": "blue" } } },
            { "type": "range", "options": { "from": null, "to": -1, "result": { "text": "Low" } } },
            { "type": "special", "options": { "match": "null", "result": { "text": "Gone" } } },
            { "type": "regex", "options": { "pattern": "v(.*)", "result": { "text": "$1" } } },
            { "type": 1, "value": "7", "text": "Seven" },
        ],
    });
    let style = content("gauge", json!({ "fieldConfig": { "defaults": defaults } })).style.clone();
    let style = style.among(0, [].into_iter());
    for (value, text, expected) in [
        (Value::from(1.5), "Odd", "blue"),
        ((-3.0).into(), "Low", "dark-green"),
        (Value::Missing, "Gone", "dark-green"),
        ("v2.1".into(), "2.1", "dark-green"),
        (7.0.into(), "Seven", "dark-green"),
        (2047.0.into(), "2.0 KiB", "dark-green"),
        (2048.0.into(), "2.0 KiB", "#ff000080"),
    ] {
        let shown = style.show(&value);
        assert_eq!((shown.whole().as_str(), shown.color), (text, color(expected)));
    }
}

#[test]
fn each_matcher_picks_its_series() {
    let all = [named("in", &[0.0, 0.0]), named("out", &[1.0, 9.0]), named("lost", &[f64::NAN])];
    for (id, options, expected) in [
        ("byName", json!("in"), "in"),
        ("byRegexp", json!("/t$/"), "out lost"),
        ("byRegexp", json!("o"), ""),
        ("byFrameRefID", json!("A"), "in out lost"),
        ("byType", json!("time"), ""),
        ("byNames", json!({ "mode": "exclude", "names": ["in", "out"] }), "lost"),
        ("byValue", json!({ "reducer": "allIsZero", "op": "gte", "value": 0 }), "in"),
        ("byValue", json!({ "reducer": "allIsNull", "op": "gte", "value": 0 }), "lost"),
        ("byValue", json!({ "reducer": "max", "op": "gte", "value": 9 }), "out"),
    ] {
        let properties = json!([{ "id": "custom.transform", "value": "negative-Y" }]);
        let overrides =
            json!([{ "matcher": { "id": id, "options": options }, "properties": properties }]);
        let content = content("timeseries", json!({ "fieldConfig": { "overrides": overrides } }));
        let picked = all.iter().filter(|series| content.style_of(series).negative == Some(true));
        assert_eq!(
            picked.map(|series| &*series.name).collect::<Vec<_>>().join(" "),
            expected,
            "{id}"
        );
    }
}

#[test]
fn an_override_knows_a_field_by_the_name_that_an_earlier_one_gave_it() {
    let set = |name, id, value| json!({ "matcher": { "id": "byName", "options": name }, "properties": [{ "id": id, "value": value }] });
    let overrides = [set("Value #A", "displayName", "Size"), set("Size", "unit", "bytes")];
    let content = content("table", json!({ "fieldConfig": { "overrides": overrides } }));
    assert_eq!(content.style_of(&named("Value #A", &[])).show(&1024.0.into()).whole(), "1 KiB");
}

#[test]
fn an_old_graph_keeps_its_axes_legend_and_series() {
    let content = content(
        "graph",
        json!({
            "bars": true, "lines": false, "stack": true, "fill": 3,
            "yaxes": [{ "format": "bytes", "min": "0" }, { "format": "percent", "max": 100 }],
            "legend": { "values": true, "avg": true, "current": true, "alignAsTable": true },
            "aliasColors": { "used": "#BF1B00" },
            "seriesOverrides": [{ "alias": "/share/", "yaxis": 2, "lines": true, "stack": false }],
        }),
    );
    let (used, share) =
        (content.style_of(&named("used", &[])), content.style_of(&named("a share", &[])));
    assert_eq!(
        (used.draw, used.stack, used.fill, used.min),
        (Some(Draw::Bars), Some(true), Some(30), Some(0.0))
    );
    assert_eq!(used.color, color("#bf1b00"));
    assert_eq!(
        (share.draw, share.stack, share.axis),
        (Some(Draw::Lines), Some(false), Some(Axis::Right))
    );
    assert_eq!(
        (share.show(&5.0.into()).whole().as_str(), share.min, share.max),
        ("5%", None, Some(100.0))
    );
    assert_eq!(content.legend.values, [Reducer::Mean, Reducer::LastValue]);
}

#[test]
fn an_old_single_stat_is_a_mean_unless_it_says_otherwise() {
    let content = content(
        "singlestat",
        json!({
            "thresholds": "5, 8", "colors": ["green", "orange", "red"], "postfix": " jobs", "tableColumn": "left over",
            "gauge": { "show": true, "maxValue": 10 },
            "valueMaps": [{ "op": "=", "value": "null", "text": "N/A" }],
        }),
    );
    assert_eq!(
        (content.kind, content.reducer, content.style.max),
        (PanelKind::Gauge, Reducer::Mean, Some(10.0))
    );
    assert_eq!(content.fields, None);
    let shown = content.style.show(&6.0.into());
    assert_eq!((shown.whole().as_str(), shown.color), ("6 jobs", color("orange")));
    assert_eq!(content.style.show(&Value::Missing).whole(), "N/A");
}

#[test]
fn html_becomes_markdown_without_its_media() {
    let html = "<h1>Hi</h1><script>alert(1)</script><img src=//elsewhere/a>1 < 2<ul>\n  <li><a href='https://a.test'><b>Go</b></a>";
    let keys = json!({ "options": { "mode": "html", "content": html } });
    let import = read(&json!({ "panels": [panel("text", keys)] })).unwrap();
    assert_eq!(
        import.dashboard.contents().next().unwrap().text,
        "## Hi\n\n1 < 2 \n- [**Go**](https://a.test)"
    );
    assert_eq!(import.report.verdicts[0].support, Support::Partial);
}

#[test]
fn an_old_threshold_for_low_values_colours_what_lies_below_it() {
    let low = json!({ "thresholds": [{ "value": 10, "op": "lt", "colorMode": "critical" }] });
    let style = content("graph", low).style.clone();
    let steps =
        style.thresholds.as_ref().unwrap().iter().map(|step| (step.from, Some(step.color.clone())));
    assert_eq!(
        Vec::from_iter(steps),
        [(f64::NEG_INFINITY, color("red")), (10.0, color("#00000000"))]
    );
}

#[test]
fn a_table_starts_on_the_frame_that_was_chosen() {
    assert_eq!(content("table", json!({ "options": { "frameIndex": 1 } })).first_table, 1);
}

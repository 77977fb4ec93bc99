//! What `fieldConfig` does to a field, in the forms that real exports have.

use lookout_dashboard::{Binding, Scope};
use lookout_data::{Color, Column, ColumnKind, Figure, Frame, Value, Window};

use super::*;

fn series(name: &str, value: f64) -> Column {
    let labels = [("job".to_owned(), "api".to_owned())].into_iter().collect();
    let mut column = Column::new(name, ColumnKind::Number, vec![value.into()]);
    (column.alias, column.labels) = (Some("Value".into()), labels);
    column
}

fn over(matcher: &str, options: &str, id: &str, value: Json) -> Json {
    json!({ "matcher": { "id": matcher, "options": options }, "properties": [{ "id": id, "value": value }] })
}

fn configured(kind: &str, defaults: Json, overrides: &[Json]) -> Rc<Content> {
    content(kind, json!({ "fieldConfig": { "defaults": defaults, "overrides": overrides } }))
}

#[test]
fn a_unit_that_grafana_does_not_know_is_only_a_suffix() {
    for (unit, expected) in [
        ("rpm", "1.2 K rd/min"),
        ("RPM", "1200 RPM"),
        ("Bytes", "1200 Bytes"),
        ("age", "1200 age"),
        ("locale", "1,200"),
        ("si:mW", "1.2 W"),
        ("currencyUSD", "$1.2 K"),
        ("dateTimeFromNow", "2 h ago"),
    ] {
        let content = configured("stat", json!({ "unit": unit }), &[]);
        let content = content.within(&Scope::new(7_201_200, Window::last(1)));
        assert_eq!(content.style.show(&1200.0.into()).whole(), expected);
    }
}

#[test]
fn a_display_name_holds_labels_variables_and_the_name() {
    let name = r#"${__field.name} of ${__field.labels.job}, ${__field.labels["job"]} in ${site}"#;
    let scope = Scope::new(0, Window::last(1)).with([Binding::constant("site", "north")]);
    let content = configured("stat", json!({ "displayName": name }), &[]).within(&scope);
    assert_eq!(content.style_of(&series("load", 1.0)).title.unwrap(), "load of api, api in north");
}

#[test]
fn an_override_without_a_value_takes_the_setting_back() {
    let overrides =
        [over("byName", "b", "unit", Json::Null), over("byName", "b", "max", Json::Null)];
    let content = configured("timeseries", json!({ "unit": "percent", "max": 100 }), &overrides);
    let style = content.style_of(&series("b", 1.0));
    assert_eq!((style.unit, style.max), (None, None));
}

#[test]
fn a_series_also_goes_by_value_and_each_anchor_holds_for_one_alternative() {
    for (matcher, options, is_picked) in
        [("byName", "Value", true), ("byRegexp", "rx|tx", true), ("byRegexp", "rx", false)]
    {
        let content =
            configured("stat", json!({}), &[over(matcher, options, "decimals", 1.into())]);
        assert_eq!(
            content.style_of(&series("rx eth0", 1.0)).decimals.is_some(),
            is_picked,
            "{options}"
        );
    }
}

#[test]
fn a_series_in_a_stacking_group_of_its_own_is_not_piled_on_the_others() {
    for group in [json!(false), json!("B"), Json::Null] {
        let own =
            over("byName", "total", "custom.stacking", json!({ "mode": "normal", "group": group }));
        let stacked = json!({ "custom": { "stacking": { "mode": "normal", "group": "A" } } });
        let content = configured("timeseries", stacked, &[own]);
        let all = [series("total", 10.0), series("used", 4.0), series("free", 6.0)];
        let all = all.map(|column| Frame::series([0.0].into(), column));
        let (styles, color) =
            (all.each_ref().map(|one| content.style_of(one.values())), Color::nth(0));
        let drawn: Vec<_> =
            all.iter().zip(&styles).map(|(one, style)| (one, style, &color)).collect();
        let tops = Figure::new(&drawn, false).plot.lines.into_iter().map(|line| line[0]);
        assert_eq!(tops.collect::<Vec<_>>(), [10.0, 4.0, 10.0]);
    }
}

#[test]
fn an_end_that_is_not_set_comes_from_the_data() {
    for (defaults, expected) in [
        (json!({}), (5.0, 50.0)),
        (json!({ "min": 0 }), (0.0, 50.0)),
        (json!({ "fieldMinMax": true }), (10.0, 20.0)),
        (json!({ "unit": "percent" }), (0.0, 100.0)),
        (json!({ "min": 9, "max": 1 }), (1.0, 9.0)),
    ] {
        let style = configured("gauge", defaults, &[]).style.clone();
        let style = style.fitted(&mut [10.0, 20.0].into_iter(), Some((5.0, 50.0)));
        assert_eq!(style.ends([20.0].into_iter()), expected);
    }
}

#[test]
fn a_table_keeps_its_labels_as_they_are_and_may_hide_columns_by_default() {
    let defaults = json!({ "decimals": 2, "custom": { "hidden": true } });
    let content =
        configured("table", defaults, &[over("byName", "code", "custom.hidden", false.into())]);
    let style = |name| content.style_of(&Column::new(name, ColumnKind::Text, Vec::new()));
    assert_eq!((style("code").hidden, style("job").hidden), (Some(false), Some(true)));
    assert_eq!(style("code").show(&Value::from("200")).whole(), "200");
}

#[test]
fn the_gauge_of_grafana_6_keeps_its_settings_among_its_options() {
    let steps = json!([{ "color": "green", "value": null }, { "color": "blue", "value": 3 }]);
    let options = json!({ "calcs": ["max"], "defaults": { "title": "Load", "unit": "s", "thresholds": steps } });
    let content = content("gauge", json!({ "options": { "fieldOptions": options } }));
    let shown = content.style.show(&4.0.into());
    assert_eq!((shown.whole(), shown.color.unwrap().css()), ("4 s".into(), "var(--blue)".into()));
    assert_eq!(content.style.title.as_deref(), Some("Load"));
}

#[test]
fn a_format_of_dates_is_kept_or_reported() {
    let keys = |format: &str| json!({ "fieldConfig": { "defaults": { "unit": format!("time:{format}") } } });
    for (format, text) in [
        (" MMMM D, YYYY LT", "January 2, 1970 1:05 PM UTC"),
        ("DD.MM.YY [at 100%] HH:mm:ss", "02.01.70 at 100% 13:05:09 UTC"),
    ] {
        let unit = content("stat", keys(format)).style.unit.clone().unwrap();
        assert_eq!(unit.format(133_509_000.0, None).0, text);
    }
    let import = read(&json!({ "panels": [panel("stat", keys("Qo"))] })).unwrap();
    assert_eq!(import.report.verdicts[0].support, Support::Partial);
}

#[test]
fn a_symmetric_log_scale_keeps_its_linear_part() {
    let scale = |keys| {
        configured("timeseries", json!({ "custom": { "scaleDistribution": keys } }), &[])
            .style
            .symlog
    };
    assert_eq!(scale(json!({ "type": "symlog", "log": 2 })), Some(1.0));
    assert_eq!(scale(json!({ "type": "symlog", "linearThreshold": 5 })), Some(5.0));
    assert_eq!(scale(json!({ "type": "linear", "linearThreshold": 5 })), None);
}

#[test]
fn a_column_is_hidden_by_a_flag_that_is_written_as_text() {
    let content =
        configured("table", json!({}), &[over("byName", "a", "custom.hidden", json!("true"))]);
    assert_eq!(content.style_of(&series("a", 1.0)).hidden, Some(true));
}

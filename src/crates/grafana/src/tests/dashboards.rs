//! What an export sets beside its panels.

use lookout_dashboard::{LinkTarget, PanelKind, Subject};

use super::*;

#[test]
fn each_data_source_is_the_source_that_the_user_names() {
    let of = |uid| panel("stat", json!({ "datasource": { "type": "prometheus", "uid": uid } }));
    let file = json!({ "panels": [of("east-1"), of("west-1")] }).to_string();
    let read = |entry| Import::read(&file, &entry, &sources(&["a", "b"])).unwrap();
    assert_eq!(read(Json::Null).report.unassigned_names(), "east-1, west-1");

    let import = read(json!({ "sources": { "east-1": "b", "west-1": "a" } }));
    let asked = import.dashboard.contents().map(|content| content.targets[0].source.id.clone());
    assert_eq!(asked.collect::<Vec<_>>(), ["b", "a"]);
    assert_eq!((import.report.unassigned, import.report.notes), (vec![], vec![]));
}

#[test]
fn a_link_by_tag_lists_the_dashboards_that_have_every_tag() {
    let file = json!({ "panels": [], "links": [{ "type": "dashboards", "tags": ["a", "b"] }] });
    let LinkTarget::Dashboards(menu) = read(&file).unwrap().dashboard.links.remove(0).target else {
        panic!("not a menu")
    };
    let lists = |tags: &str| menu.lists("", &Vec::from_iter(tags.split(' ').map(String::from)));
    assert_eq!(["a", "b a c", "c"].map(lists), [false, true, false]);
}

#[test]
fn an_alert_list_asks_alertmanager_or_else_prometheus() {
    let options = json!({ "alertName": "a.b", "alertInstanceLabelFilter": "{team=\"x\"}" });
    let file = json!({ "panels": [{ "type": "alertlist", "options": options }] }).to_string();
    let content = |sources: &[Source]| {
        let import = Import::read(&file, &Json::Null, sources).unwrap();
        assert_eq!(import.report.verdicts[0].findings, [""; 0]);
        import.report.verdicts[0].panel.content.clone().unwrap()
    };
    let mut sources = sources(&["prom"]);
    let alone = content(&sources);
    let Subject::Expression(expression) = &alone.targets[0].subject else { panic!("no PromQL") };
    let expected = r#"ALERTS{team="x",alertname=~"(?i).*a\\.b.*",alertstate=~"firing|pending"}"#;
    assert_eq!((alone.kind, expression.expr.as_str()), (PanelKind::Table, expected));

    sources.push(Source::new(SourceKind::Alertmanager, "alerts", "http://host/alerts"));
    assert_eq!(content(&sources).targets[0].source.id, "alerts");
}

#[test]
fn an_automatic_refresh_follows_the_range_and_an_old_link_finds_its_dashboard_by_title() {
    let links = [json!({ "type": "dashboard", "dashboard": "Store", "title": "Store" })];
    for (from, refresh) in [("now-5m", "5s"), ("now-24h", "86s"), ("now/d", "5s")] {
        let time = json!({ "from": from, "to": "now" });
        let file = json!({ "panels": [], "refresh": "auto", "time": time, "links": links });
        let Import { dashboard, report } = read(&file).unwrap();
        assert_eq!(report.notes, [""; 0]);
        assert_eq!(dashboard.written["refresh"], refresh);
        assert_eq!(dashboard.written["links"][0]["search"], "Store");
    }
}

#[test]
fn events_that_grafana_stores_are_read_from_it_if_it_is_a_source() {
    let target = json!({ "type": "tags", "tags": ["a&b", "env:$env", "$a/b"], "limit": 5, "matchAny": true });
    let file = json!({ "panels": [], "annotations": { "list": [{ "name": "Deploys", "target": target }] } });
    assert!(read(&file).unwrap().report.notes[0].contains("with the id \"grafana\""));

    let import =
        Import::read(&file.to_string(), &Json::Null, &[Source::json("grafana", "/g")]).unwrap();
    assert_eq!(import.report.notes, [""; 0]);
    assert_eq!(
        import.dashboard.written["annotations"][0]["query"]["path"],
        "api/annotations?from=${__from}&to=${__to}&limit=5&matchAny=true&tags=a%26b&${env:customqueryparam:tags:env:}&tags=$a%2Fb"
    );
}

#[test]
fn an_alert_list_lacks_quiet_rules_only_where_grafana_would_list_them() {
    let findings = |mut options: Json| {
        options["stateFilter"] = json!({ "normal": true });
        let import = read(&json!({ "panels": [{ "type": "alertlist", "options": options }] }));
        import.unwrap().report.verdicts[0].findings.len()
    };
    assert_eq!(findings(json!({})), 0);
    assert_eq!(
        findings(json!({ "showInactiveAlerts": true, "alertInstanceLabelFilter": "{a=\"b\"}" })),
        0
    );
    assert_eq!(findings(json!({ "showInactiveAlerts": true })), 1);
}

#[test]
fn a_guess_at_a_source_shows_on_the_panel_or_in_a_picker() {
    let read = |file: Json| Import::read(&file.to_string(), &Json::Null, &sources(&["eu", "us"]));
    let on = |uid| panel("stat", json!({ "datasource": { "type": "prometheus", "uid": uid } }));
    let named = read(json!({ "panels": [on("P1"), on("P2")] })).unwrap().dashboard;
    assert!(named.written["rows"][0]["panels"][1]["warnings"].to_string().contains("P2"));

    let variable = |name, saved| json!({ "name": name, "type": "datasource", "query": "prometheus", "hide": 2, "current": { "text": saved } });
    let list = [variable("a", "US"), variable("b", "Asia")];
    let file = json!({ "panels": [on("$a"), on("$b")], "templating": { "list": list } });
    let variables = &read(file).unwrap().dashboard.written["variables"];
    assert_eq!([&variables[0]["default"], &variables[0]["hidden"]], [&json!("us"), &json!(true)]);
    assert!(variables[1]["hidden"].is_null());
}

use lookout_dashboard::{
    Binding, LinkTarget, OptionOrder, OptionSubject, Scope, Subject, VariableKind, config_of, parse,
};
use lookout_data::Window;

use super::*;

/// Each row as `title: id@x,y,w,h …`, with a `>` before a collapsed one.
fn outline(file: &Json) -> Vec<String> {
    let import = read(file).unwrap();
    let rows = import.dashboard.rows.iter().map(|row| {
        let panels = row.panels.iter().map(|panel| {
            let (place, (x, y)) = (panel.place, panel.place.at.unwrap());
            format!(" {}@{x},{y},{},{}", panel.id, place.width, place.height)
        });
        let mark = if row.collapsed { ">" } else { "" };
        format!("{mark}{}:{}", row.title.as_deref().unwrap_or("-"), panels.collect::<String>())
    });
    rows.collect()
}

#[test]
fn the_fixtures_are_fully_supported() {
    for text in [MODERN, OLD, V2] {
        let import = read(&text.parse().unwrap()).unwrap();
        let findings = import.report.verdicts.iter().flat_map(|verdict| &verdict.findings);
        assert_eq!(findings.chain(&import.report.notes).next(), None);
    }
}

#[test]
fn a_wrapper_or_the_way_a_file_is_saved_changes_nothing() {
    for text in [MODERN, V2] {
        let plain: Json = text.parse().unwrap();
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(Import::read(&saved, &Json::Null, &sources(&["prom"])), read(&plain));
        assert_eq!(read(&json!({ "dashboard": plain, "meta": {} })), read(&plain));
        assert_eq!(read(&json!({ "kind": "Dashboard", "spec": plain })), read(&plain));
    }
}

#[test]
fn the_title_alone_is_found_in_any_wrapper() {
    let file = json!({ "panels": [{ "title": "Inner" }], "title": "Outer" });
    for file in [json!({ "dashboard": file }), json!({ "spec": file }), file] {
        assert_eq!(Import::title(&format!("\u{feff}{file}")).as_deref(), Some("Outer"));
    }
    assert_eq!(Import::title("{\"title\": 7}"), None);
}

#[test]
fn a_download_is_a_config_and_reads_back_as_the_same_dashboard() {
    for text in [MODERN, OLD, V2] {
        let import = read(&text.parse().unwrap()).unwrap();
        let config = config_of(&import.dashboard.written, &sources(&["prom"])).to_string();
        assert_eq!(read(&config.parse().unwrap()).unwrap().dashboard, import.dashboard);
        let loaded = parse(&config, &|url| Ok(url.into())).unwrap();
        assert_eq!(
            (loaded.site.dashboards, loaded.problems),
            (vec![import.dashboard.into()], vec![])
        );
    }
}

#[test]
fn what_is_not_a_dashboard_is_refused_with_the_cause() {
    let own = |entry: Json| json!({ "version": 1, "dashboards": [entry] }).to_string();
    let many = json!({ "panels": vec![json!({}); 501] });
    let swelling = json!({
        "__inputs": [{ "type": "constant", "name": "A", "value": "x".repeat(10_000) }],
        "panels": [{ "title": "${A}".repeat(1_000) }],
    });
    for (text, cause) in [
        (String::new(), "the file is empty"),
        ("{\"panels\": [}".into(), "not valid JSON: expected value (line 1, column 13)"),
        ("[]".into(), "this is not a dashboard"),
        (panel("stat", json!({})).to_string(), "one panel"),
        (many.to_string(), "it has 501 panels, and the limit is 500"),
        (" ".repeat(5 << 20), "the limit of 4 MB"),
        (swelling.to_string(), "too large"),
        (json!({ "version": 2, "dashboards": [{}] }).to_string(), "reads version 1"),
        (own(json!({ "id": "a", "grafana": "http://elsewhere/" })), "only names"),
    ] {
        let refusal = Import::read(&text, &Json::Null, &sources(&["prom"])).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_file_cannot_add_a_source_or_an_action_or_leave_a_source() {
    let api = [Source::new(SourceKind::Json, "api", "http://host/api")];
    let read = |query: Json| {
        let entry = json!({
            "id": "a",
            "actions": [{ "id": "wipe", "source": "api" }],
            "panels": [{ "id": "p", "type": "stat", "query": query }],
        });
        let added = json!({ "added": { "type": "json", "url": "http://elsewhere/" } });
        let file = json!({ "version": 1, "sources": added, "dashboards": [entry] });
        Import::read(&file.to_string(), &Json::Null, &api)
    };
    let import = read(json!({ "source": "added" })).unwrap();
    assert_eq!(import.report.verdicts[0].support, Support::None);
    assert!(import.dashboard.actions.is_empty() && import.report.notes[0].starts_with("Actions"));
    for path in ["../admin", "a/%2E%2e/b", ".\t./b"] {
        assert!(read(json!({ "source": "api", "path": path })).unwrap_err().contains("leads out"));
    }
}

#[test]
fn panels_fall_into_their_rows_and_rise_to_the_top() {
    let at = |id, x, y| json!({ "id": id, "type": "text", "gridPos": { "x": x, "y": y, "w": 12, "h": 4 } });
    let row = |title, y, panels: Vec<Json>| {
        let place = json!({ "x": 0, "y": y, "w": 24, "h": 1 });
        json!({ "type": "row", "title": title, "gridPos": place, "collapsed": !panels.is_empty(), "panels": panels })
    };
    let mut copy = at(9, 12, 5);
    copy["repeatPanelId"] = 2.into();
    let panels = [
        at(3, 0, 30),
        row("Open", 4, vec![]),
        at(1, 12, 0),
        at(2, 0, 5),
        copy,
        row("Shut", 40, vec![at(4, 20, 90), at(4, 0, 90)]),
        at(5, 0, 41),
    ];
    assert_eq!(
        outline(&json!({ "panels": panels })),
        [
            "-: 1@12,0,12,4",
            "Open: 2@0,0,12,4 3@0,4,12,4",
            ">Shut: 4@0,0,12,4 10@12,0,12,4",
            "-: 5@0,0,12,4"
        ]
    );
}

#[test]
fn old_rows_and_the_v2_layouts_become_rows() {
    assert_eq!(
        outline(&OLD.parse().unwrap()),
        ["Now: 1@0,0,6,5 2@6,0,6,5 3@12,0,12,5 4@0,5,24,8", ">Later: 5@0,0,24,7"]
    );
    assert_eq!(
        outline(&V2.parse().unwrap()),
        [
            "Shops: 1@0,0,24,5",
            "Detail / Queues: 2@0,0,12,5 3@12,0,12,5",
            ">Detail / Notes: 4@0,0,8,3"
        ]
    );
}

#[test]
fn variables_keep_their_kind_options_and_choice() {
    let list = json!([
        { "name": "job", "type": "query", "query": { "query": "label_values(job)" }, "sort": 4,
          "regex": "/a(.*)/", "multi": true, "includeAll": true, "allValue": ".*",
          "current": { "value": ["$__all"] } },
        { "name": "size", "type": "custom", "query": "Small : 1, a\\,b ,3", "hide": 2 },
        { "name": "step", "type": "interval", "query": "1m,5m", "auto": true, "auto_count": 200, "auto_min": "1s",
          "current": { "value": "$__auto_interval_step" } },
        { "name": "site", "type": "constant", "query": "${VAR_SITE}" },
        { "name": "free", "type": "textbox", "query": "typed" },
    ]);
    let inputs = json!([{ "name": "VAR_SITE", "type": "constant", "value": "north" }]);
    let import =
        read(&json!({ "__inputs": inputs, "panels": [], "templating": { "list": list } })).unwrap();
    let [job, size, step, site, free] = &import.dashboard.variables[..] else { panic!() };
    let query = job.query.as_ref().unwrap();
    assert_eq!(
        (&query.subject, query.order, query.is_descending),
        (&OptionSubject::Expression("label_values(job)".into()), Some(OptionOrder::Numeric), true)
    );
    assert!(job.is_multi && job.offers_all && job.all_value.as_deref() == Some(".*"));
    let options: Vec<_> = size.options.iter().map(|o| format!("{}={}", o.text, o.value)).collect();
    assert_eq!((options.join(" "), size.is_hidden), ("Small=1 a,b=a,b 3=3".into(), true));
    assert_eq!((step.auto_points, step.auto_min), (200, 1_000));
    let defaults = [job, step, site, free].map(|variable| variable.default.concat());
    assert_eq!(defaults, ["$__all", "auto", "north", "typed"]);
}

#[test]
fn a_data_source_variable_chooses_among_the_configured_sources() {
    let file = json!({
        "templating": { "list": [{ "name": "ds", "type": "datasource", "query": "prometheus" }] },
        "panels": [
            panel("stat", json!({ "datasource": { "uid": "${ds}" } })),
            panel("stat", json!({ "datasource": { "type": "prometheus", "uid": "http://elsewhere/" } })),
        ],
    });
    let read = |entry: Json| Import::read(&file.to_string(), &entry, &sources(&["one", "two"]));
    let dashboard = read(json!({ "id": "x", "source": "two", "refresh": "1s" })).unwrap().dashboard;
    let variable = &dashboard.variables[0];
    assert_eq!((variable.kind, variable.default.concat()), (VariableKind::Source, "two".into()));
    assert_eq!((dashboard.id.as_str(), dashboard.refresh.interval), ("x", 1_000));
    let asked = |chosen: &str| -> Vec<_> {
        let scope = Scope::new(0, Window::last(1)).with([Binding::constant("ds", chosen)]);
        let targets = dashboard.contents().map(|content| &content.targets[0]);
        targets
            .map(|target| {
                Some(scope.source(&target.source, target.switch.as_ref()).ok()?.id.as_str())
            })
            .collect()
    };
    assert_eq!(asked("one"), [Some("one"), Some("two")]);
    assert_eq!(asked("http://elsewhere/"), [None, Some("two")]);
    assert!(read(json!({ "source": "three" })).unwrap_err().contains("\"three\" is not a source"));
}

#[test]
fn a_library_panel_and_borrowed_queries_are_filled_in() {
    let borrowed = json!({ "datasource": "-- Dashboard --", "targets": [{ "panelId": 1 }] });
    let import = read(&json!({
        "__elements": { "lib": { "model": panel("gauge", json!({ "title": "Shared" })) } },
        "panels": [panel("stat", json!({ "id": 1 })), { "libraryPanel": { "uid": "lib" } }, panel("table", borrowed)],
    }))
    .unwrap();
    assert_eq!(
        (import.report.counts()[0], import.report.verdicts[1].panel.title.as_str()),
        (3, "Shared")
    );
    let content = import.dashboard.contents().last().unwrap();
    assert!(
        matches!(&content.targets[0].subject, Subject::Expression(query) if query.expr == "up")
    );
}

#[test]
fn a_panel_without_a_position_among_others_is_small() {
    let placed = json!({ "id": 2, "gridPos": { "x": 6, "y": 0, "w": 18, "h": 3 } });
    assert_eq!(outline(&json!({ "panels": [{ "id": 1 }, placed] })), ["-: 1@0,0,6,3 2@6,0,18,3"]);
}

#[test]
fn every_spelling_of_a_prometheus_data_source_is_one() {
    for datasource in [
        json!(null),
        json!("default"),
        json!("Prometheus (MySQL)"),
        json!("${DS_PROMETHEUS}"),
        json!("[[source]]"),
        json!({ "uid": "$source" }),
        json!({ "type": "datasource", "uid": "$source" }),
        json!({ "type": "datasource", "uid": "-- Mixed --" }),
        json!({ "type": "Prometheus", "uid": "P1809F7CD0C75ACF3" }),
        json!({ "type": "victoriametrics-metrics-datasource" }),
        json!({ "type": "grafana-amazonprometheus-datasource" }),
    ] {
        assert_eq!(
            content("Stat", json!({ "datasource": datasource })).targets[0].source.id,
            "prom"
        );
    }
}

#[test]
fn a_link_can_carry_the_range_and_the_variables() {
    let import = read(&json!({
        "panels": [],
        "templating": { "list": [{ "name": "job", "type": "custom", "query": "a b" }] },
        "links": [
            { "type": "link", "url": "/grafana/d/abc/title", "keepTime": true, "includeVars": true },
            { "type": "link", "url": "https://example.org/?since=${__from}" },
        ],
    }));
    let scope =
        Scope::new(3_601_000, Window::last(3_600_000)).with([Binding::constant("job", "a b")]);
    let links = import.unwrap().dashboard.links;
    assert_eq!(
        links
            .iter()
            .map(|link| match &link.target {
                LinkTarget::Address(url) => scope.link(url).unwrap(),
                other => panic!("{other:?}"),
            })
            .collect::<Vec<_>>(),
        ["#/d/abc?from=now-1h&to=now&var-job=a%20b", "https://example.org/?since=1000"]
    );
}

#[test]
fn a_v2_row_lends_its_variables_to_the_dashboard() {
    let mut file: Json = V2.parse().unwrap();
    let switch = json!({ "name": "on", "current": "0", "enabledValue": "1", "disabledValue": "0" });
    file["layout"]["spec"]["rows"][0]["spec"]["variables"] =
        json!([{ "kind": "SwitchVariable", "spec": switch }]);
    let import = read(&file).unwrap();
    let variable = import.dashboard.variables.last().unwrap();
    assert_eq!(
        (variable.name.as_str(), variable.options.len(), &variable.default),
        ("on", 2, &vec!["0".into()])
    );
}

#[test]
fn a_file_in_another_encoding_says_so() {
    let import = read(&json!({ "title": "K\u{fffd}ln", "panels": [panel("stat", json!({}))] }));
    assert!(import.unwrap().report.notes.concat().contains("not UTF-8"));
}

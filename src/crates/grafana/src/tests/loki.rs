//! Exports that read Loki.

use lookout_dashboard::{Lines, OptionSubject, Subject};
use lookout_data::Likeness;

use super::*;

fn with_loki(file: Json, ids: &[&str]) -> Import {
    let mut all = sources(&["prom"]);
    all.extend(ids.iter().map(|id| Source::new(SourceKind::Loki, id, "http://loki")));
    Import::read(&file.to_string(), &Json::Null, &all).unwrap()
}

fn logs(datasource: Json, options: Json) -> Json {
    let target = json!({ "expr": "{app=\"a\"}", "maxLines": 20, "queryType": "range", "direction": "backward" });
    json!({ "type": "logs", "datasource": datasource, "targets": [target], "options": options })
}

#[test]
fn a_logs_panel_keeps_its_look_and_its_limit() {
    let options = json!({ "showTime": true, "dedupStrategy": "exact", "enableLogDetails": true });
    let import = with_loki(
        json!({ "panels": [logs(json!({ "type": "loki", "uid": "x" }), options)] }),
        &["logs"],
    );
    assert_eq!((import.report.counts(), import.report.notes), ([1, 0, 0], vec![]));
    let content = import.dashboard.contents().next().unwrap();
    let (newest_first, hide_fields, no_wrap, collapse) = (true, true, true, Some(Likeness::Exact));
    assert_eq!(
        content.lines,
        Lines { newest_first, hide_fields, no_wrap, collapse, ..Lines::default() }
    );
    assert!(matches!(&content.targets[0].subject, Subject::Expression(it) if it.max_lines == 20));
    assert_eq!(content.targets[0].source.id, "logs");
}

#[test]
fn without_a_source_for_it_the_panel_says_what_to_add() {
    let import = with_loki(json!({ "panels": [logs("Loki".into(), Json::Null)] }), &[]);
    assert_eq!(import.report.verdicts[0].findings, ["dashboard.json has no source of type loki."]);
}

#[test]
fn its_variables_choose_among_and_ask_the_sources_of_loki() {
    let query = json!({ "type": 1, "label": "app", "stream": "{a=\"b\"}", "refId": "V" });
    let list = json!([
        { "type": "datasource", "name": "ds", "query": "loki" },
        { "type": "query", "name": "app", "datasource": "$ds", "query": query },
    ]);
    let file =
        json!({ "templating": { "list": list }, "panels": [logs("$ds".into(), Json::Null)] });
    let Import { dashboard, report } = with_loki(file, &["east", "west"]);
    assert_eq!((report.counts(), report.notes), ([1, 0, 0], vec![]));
    let offered = dashboard.variables[0].options.iter().map(|option| &*option.value);
    assert_eq!(Vec::from_iter(offered), ["east", "west"]);
    let asked = dashboard.variables[1].query.clone().unwrap();
    assert_eq!(asked.subject, OptionSubject::Expression("label_values({a=\"b\"}, app)".into()));
    assert_eq!(asked.switch.unwrap().among.len(), 2);
}

//! Lists that come in pages, and replies that are not the whole list.

use super::*;
use crate::json::document::Pages;

/// The figures and the notes of a panel on a list of pages.
fn shown(keys: Json, kind: Pages, pages: Json) -> String {
    let panel = panel(keys);
    let document = Document::new(&pages.to_string(), pages, kind);
    let Reading { data, lost, refusal } = panel.reading(&[&document]);
    let figures = vec![panel.figures_in(&data.frames)];
    [figures, data.notes, lost, Vec::from_iter(refusal)].concat().join(" ").trim().into()
}

#[test]
fn a_page_that_fails_with_200_is_never_a_smaller_sum() {
    let items = json!({"items": [{"a": 1}]});
    for (select, pages) in [
        ("$[*].a", json!([[{"a": 1}], {"message": "rate limit"}])),
        ("$", json!([[{"a": 1}], {"message": "rate limit"}])),
        ("$.items[*].a", json!([items, {"items": null, "error": "timeout"}])),
        ("$..a", json!([items, {"error": "timeout"}])),
    ] {
        let shown = shown(json!({"select": select, "reduce": "sum"}), Pages::Linked, pages);
        assert!(shown.starts_with("Page 2 has nothing"), "{select}: {shown}");
    }
    for last in [json!({"items": [], "errors": []}), json!({"items": [], "message": "No more"})] {
        let sum = json!({"select": "$.items[*].a", "reduce": "sum"});
        assert_eq!(shown(sum, Pages::Selected, json!([items, last])), "a=1");
    }
    let sum = json!({"select": "$[*].a", "reduce": "sum"});
    assert_eq!(shown(sum, Pages::Linked, json!([[{"a": 1}], {}])), "a=1");
}

#[test]
fn a_row_that_two_pages_have_counts_once() {
    let sum = || json!({"select": "$[*].a", "reduce": "sum"});
    let record = |id, a| json!({"id": id, "a": a});
    let pushed_on = json!([[record(1, 1), record(2, 2)], [record(2, 2), record(3, 4)]]);
    assert_eq!(shown(sum(), Pages::Linked, pushed_on), "a=7");
    assert_eq!(shown(sum(), Pages::Linked, json!([[record(1, 1)], [record(1, 2)]])), "a=3");
    assert_eq!(shown(sum(), Pages::Linked, json!([[{"a": 1}], [{"a": 1}]])), "a=2");
    let without_id = json!([{"id": null, "a": 5}]);
    assert_eq!(shown(sum(), Pages::Linked, json!([without_id, without_id])), "a=10");
    let headed = json!([[["name", "n"], ["a", 1]], [["name", "n"], ["b", 2]]]);
    assert_eq!(shown(json!({"reduce": "count"}), Pages::Linked, headed), "count=2");
}

#[test]
fn what_is_no_list_on_a_page_says_how_it_is_read() {
    let page = |n| json!({"total": 2, "columns": ["n"], "rows": [[n]]});
    for (keys, note) in [
        (json!({"select": "$.total", "reduce": "sum"}), "is the same on all 2 pages"),
        (json!({"reduce": "count"}), "this counts pages"),
    ] {
        let shown = shown(keys, Pages::Selected, json!([page(1), page(2)]));
        assert!(shown.contains(note), "{shown}");
    }
}

#[test]
fn a_message_in_place_of_a_list_is_not_counted() {
    let reply = r#"{"message": "API rate limit exceeded", "documentation_url": "x"}"#;
    for select in ["$", "$[*]", "$[?@.state=='failed']"] {
        let count = panel(json!({"select": select, "reduce": "count"}));
        assert_eq!(count.figures(&["[{}]", reply]), "");
        assert_eq!(count.notes(reply), "The reply has no list, and says: API rate limit exceeded");
    }
    assert_eq!(panel(json!({"select": "$.message"})).notes(reply), "");
    let sum = panel(json!({"value": "eu", "reduce": "sum"}));
    assert_eq!(sum.figures(&[r#"{"message": "OK", "eu": 3}"#]), "eu=3");
    assert!(sum.notes(r#"{"error": {"code": 429}, "status": 429}"#).contains("has no list"));
}

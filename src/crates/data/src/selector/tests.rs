use proptest::prelude::*;
use serde_json::json;

use super::*;

fn count(text: &str, json: &Json) -> Result<usize, OverBudget> {
    Selector::try_from(text.to_owned()).unwrap().find(json).map(|found| found.len())
}

fn orders(count: usize) -> Json {
    let order = |id| json!({ "id": id, "x": id % 3, "lines": [{ "amount": 2, "sku": "a" }] });
    json!({ "limit": 1, "items": Vec::from_iter((0..count).map(order)) })
}

#[test]
fn ordinary_selectors_fit_on_a_large_reply() {
    let reply = orders(60_000);
    for (text, found) in [
        ("$", 1),
        ("$..amount", 60_000),
        ("$..*", 420_002),
        ("$.items[*].lines[0]['amount','sku']", 120_000),
        ("$.items[?@.x>1]", 20_000),
        ("$.items[?@.x > $.limit && @.id < length($.items)].id", 20_000),
        ("$.items[?@.lines[?@.sku == 'a']]..amount", 60_000),
        ("$..[?@.amount >= 2].sku", 60_000),
        ("$.items[-10:]", 10),
    ] {
        assert_eq!(count(text, &reply), Ok(found), "{text}");
    }
}

#[test]
fn one_search_fits_on_a_deep_reply() {
    let deep = (0..100).fold(orders(10_000), |inner, _| json!({ "a": inner }));
    assert_eq!(count("$..amount", &deep), Ok(10_000));
}

#[test]
fn selectors_that_multiply_their_work_are_refused() {
    let deep = (0..100).fold(orders(300), |inner, _| json!({ "a": inner }));
    let wide = orders(5_000);
    let long = json!({ "text": "a".repeat(1 << 20), "items": vec![0; 5_000] });
    let union = |pick: &str, times| format!("[{}]", vec![pick; times].join(","));
    for (text, reply) in [
        ("$..*..*..*", &deep),
        ("$..*..*..*..missing", &deep),
        ("$..[?@..[?@..[?@..missing]]]", &deep),
        (&format!("${}", union("'a'", 4).repeat(40)), &deep),
        (&format!("${}", union("*", 400)), &wide),
        ("$.items[?$.items[?@.x == 7]]", &wide),
        ("$.items[?count($..*) > 1]", &wide),
        ("$.items[?$.items == $.items]", &wide),
        ("$.items[?value($.items) == value($.items)]", &wide),
        ("$.items[?length($.text) > 1]", &long),
    ] {
        assert_eq!(count(text, reply), Err(OverBudget), "{text}");
    }
}

#[test]
fn quotes_hide_nothing() {
    let is_singular = |text: &str| Selector::try_from(text.to_owned()).unwrap().is_singular();
    assert!(is_singular(r#"$["it's"]['*,:\'..'][0]"#));
    assert!(!is_singular(r#"$["it's"]..*"#));
    let nested = format!("${}{}", "[?@[']]']".repeat(20), "]".repeat(20));
    assert!(Selector::try_from(nested).unwrap_err().contains("levels of brackets"));
}

fn query() -> impl Strategy<Value = String> {
    let plain = r#"( ?(\.\.?[aé*]|(\.\.)?\[ ?(-?[12]|1?:2?|\*|'[a@,\]]'|"\\"")(, ?0)? ?\])){0,3}"#;
    plain.prop_map(String::from).prop_recursive(2, 6, 2, |inner| {
        let test = r"( ?(&&|\|\|) ?(@\.a ?(==|<) ?('\$\['|1\.5|\$\.é)|length\(@\) ?> ?1))?";
        (inner.clone(), "!?[@$]", inner, test)
            .prop_map(|(a, start, b, test)| format!("{a}[?{start}{b}{test}]"))
    })
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn every_valid_selector_has_an_outline(segments in query()) {
        let text = format!("${segments}");
        let outline = Selector::try_from(text.clone()).map(|selector| selector.outline);
        prop_assert_eq!(outline.is_ok(), JsonPath::parse(&text).is_ok());
    }
}

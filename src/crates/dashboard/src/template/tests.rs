use lookout_data::Window;
use proptest::prelude::*;

use super::*;

/// `$h` as an address sets it.
fn scope(values: &[&str], is_pattern: bool) -> Scope {
    let chosen = Ok(values.iter().copied().map(Choice::from).collect());
    let binding = Binding { chosen, is_pattern, is_trusted: false, ..Binding::constant("h", "") };
    Scope::new(0, Window::last(1)).with([binding])
}

fn promql(template: &str, values: &[&str], is_pattern: bool) -> String {
    match scope(values, is_pattern).promql(template) {
        Ok(Filled { expr, warnings }) => [vec![expr], warnings].concat().join(" ! "),
        Err(unbound) => format!("{unbound:?}"),
    }
}

#[test]
fn every_spelling_names_the_same_variable() {
    assert_eq!(
        promql("$h ${h} [[h]] ${h:csv} [[h:csv]] x[[[h]]]", &["a"], false),
        "a a a a a x[a]"
    );
}

#[test]
fn several_values_are_a_pattern_within_a_string() {
    assert_eq!(promql(r#"x{i=~"$h"}"#, &["a.b", "c+d"], true), r#"x{i=~"(a\\.b|c\\+d)"}"#);
    assert_eq!(promql(r#"x{i=~"$h"}"#, &["a.b"], true), r#"x{i=~"a\\.b"}"#);
    assert_eq!(promql(r#"x{i=~"$h"}"#, &["a.b"], false), r#"x{i=~"a.b"}"#);
    assert_eq!(promql("sum by ($h) (x)", &["a", "b"], true), "sum by (a,b) (x)");
}

#[test]
fn an_equality_takes_one_value_as_it_is_and_warns_of_several() {
    assert_eq!(promql(r#"x{i = "$h"}"#, &["a.b"], true), r#"x{i = "a.b"}"#);
    assert!(promql(r#"x{i="$h"}"#, &["a", "b"], true).ends_with("needs =~ or !~."));
}

#[test]
fn a_value_cannot_leave_its_place() {
    assert_eq!(promql(r#"x{i="$h"}"#, &[r#"\"} or y"#], false), r#"x{i="\\\"} or y"}"#);
    assert_eq!(promql("x{i='$h'} # it's $other", &["'"], false), r"x{i='\''} # it's $other");
    assert!(promql("x{i=`$h`}", &["`"], false).contains("would change the query"));
    assert!(promql("rate(x[$h])", &["1m]) or (y"], false).contains("would change the query"));
    assert_eq!(
        scope(&["a/b?c"], false).address("hosts/$h?$top=1"),
        Ok("hosts/a%2Fb%3Fc?$top=1".into())
    );
    assert!(scope(&[".."], false).address("hosts/$h/x").is_err());
}

#[test]
fn groups_of_a_regular_expression_are_no_variables() {
    let expr = r#"label_replace(x, "a", "$1 ${2} $n", "b", "(.)(?P<n>.)$")"#;
    assert_eq!(promql(expr, &["a"], false), expr);
    assert!(
        promql("x{i=\"$hh\"}", &["a"], false)
            .contains("Unknown variable $hh; the nearest known one is $h")
    );
}

#[test]
fn formats_write_the_values_as_they_say() {
    let text = scope(&["a.b", "c d"], true)
        .text("$h ${h:pipe} ${h:regex} ${h:json} ${h:glob} ${h:queryparam}");
    assert_eq!(
        text,
        r#"a.b + c d a.b|c d (a\.b|c d) ["a.b","c d"] {a.b,c d} var-h=a.b&var-h=c%20d"#
    );
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn any_value_stays_one_string(value in r#"[a"'\\\n$}é]{0,8}"#) {
        let filled = scope(&[&value], false).promql("\"$h\"").unwrap().expr;
        prop_assert_eq!(serde_json::from_str::<String>(&filled).unwrap(), value);
    }

    #[test]
    fn a_text_without_known_variables_is_unchanged(text in r"[a$:{}\[\]é1]{0,16}") {
        prop_assert_eq!(scope(&[], false).text(&text), text.clone());
        _ = scope(&[], false).promql(&text);
    }
}

#[test]
fn a_format_in_an_address_is_honoured_or_named() {
    let scope = scope(&["db:9100/a"], false);
    assert_eq!(scope.link("http://${h:raw}/metrics").unwrap(), "http://db:9100%2Fa/metrics");
    assert_eq!(scope.link("?to=${__to:date:iso}").unwrap(), "?to=1970-01-01T00%3A00%3A00.000Z");
    let unknown = Unbound::Failed("${h:typo} names an unknown format.".into());
    assert_eq!(scope.address("orders/${h:typo}"), Err(unknown));
}

#[test]
fn in_logql_only_a_regular_expression_gets_a_pattern() {
    let filled = scope(&["a.b"], true).logql(r#"{x=~"$h"} |= "y" or "$h" |> "$h" |~ "y" or "$h""#);
    assert_eq!(filled.unwrap().expr, r#"{x=~"a\\.b"} |= "y" or "a.b" |> "a.b" |~ "y" or "a\\.b""#);
}

#[test]
fn a_quote_in_a_comment_of_logql_opens_no_string() {
    for comment in ["// don't $h\n", "/* don't $h */", "/*/ ` **/", "# `\n"] {
        let filled = scope(&["x\" | y"], false).logql(&format!("{comment}|= \"$h\""));
        assert_eq!(filled.unwrap().expr, format!("{comment}|= \"x\\\" | y\""));
    }
}

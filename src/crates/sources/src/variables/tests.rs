use leader_proto::{AnyQuery, Response};
use lookout_dashboard::{Choice, Params, Scope, Source, SourceKind, Unbound, parse_dashboard};
use lookout_data::Window;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{Fetched, Resolved, choices::Choices, resolve};
use crate::{
    prometheus::PrometheusQuery,
    tests::{at, decode, prepare},
};

/// `server` gives the `data` for a query's key, or nothing yet.
fn resolved(variables: Json, address: &str, server: &dyn Fn(&str) -> Option<Json>) -> Resolved {
    resolved_after(&mut Choices::default(), variables, address, server)
}

fn resolved_after(
    choices: &mut Choices,
    variables: Json,
    address: &str,
    server: &dyn Fn(&str) -> Option<Json>,
) -> Resolved {
    let source = Source::new(SourceKind::Prometheus, "prom", "http://prom");
    let written = json!({"id": "d", "variables": variables});
    let (dashboard, problems) = parse_dashboard(&written, &[source]).unwrap();
    assert_eq!(problems, []);
    let params = Params::parse(address);
    let answer = |query: &AnyQuery| {
        let Some(data) = server(&query.key().to_string()) else { return Fetched::default() };
        let body = json!({"status": "success", "data": data});
        let data = decode(Response::ok(body.to_string()), prepare(query, at(0)).1).unwrap();
        Fetched { data: Some(data), ..Fetched::default() }
    };
    let scope = Scope::new(1 << 40, Window::last(3_600_000));
    resolve(&dashboard.variables, scope, &|name| params.all(name), choices, &answer)
}

fn query(name: &str, query: &str) -> Json {
    json!({"name": name, "type": "query", "query": query})
}

fn with(mut variable: Json, keys: Json) -> Json {
    variable.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    variable
}

fn matcher(resolved: &Resolved, name: &str) -> Result<String, Unbound> {
    Ok(resolved.scope.promql(&format!("=~\"${name}\""))?.expr.replace("=~", ""))
}

#[test]
fn a_regular_expression_past_its_budget_is_named_and_gives_no_options() {
    let server = |_: &str| Some(json!(["aa", "a".repeat(60) + "!"]));
    for variable in [
        with(query("v", "label_values(job)"), json!({ "regex": r"(a+)+\1" })),
        query("v", r"metrics(^(a+)+\1$)"),
    ] {
        let options = resolved(json!([variable]), "", &server).options.remove(0);
        assert!(
            matches!(&options, Err(Unbound::Failed(it)) if it.contains("budget")),
            "{options:?}"
        );
    }
}

/// Each as `text=value`, or once if they are the same.
fn options(variable: Json, data: Json) -> Vec<String> {
    let options = resolved(json!([variable]), "", &|_| Some(data.clone())).options.remove(0);
    let written = |Choice { text, value }: &Choice| {
        if text == value { text.clone() } else { format!("{text}={value}") }
    };
    options.unwrap().iter().map(written).collect()
}

#[test]
fn a_variable_waits_for_those_that_it_uses_in_whatever_order_they_are_written() {
    let variables = json!([
        query("host", "label_values(up{job=\"$job\"}, host)"),
        query("job", "label_values(job)")
    ]);
    let waiting = resolved(variables.clone(), "", &|_| None);
    assert_eq!((waiting.queries.len(), matcher(&waiting, "host")), (1, Err(Unbound::Pending)));

    let server = |key: &str| match key.rsplit(' ').next()? {
        "up{job=\"api\"}" => Some(json!(["a1"])),
        "up{job=\"db\"}" => Some(json!(["d1"])),
        _ => Some(json!(["api", "db"])),
    };
    assert_eq!(matcher(&resolved(variables.clone(), "", &server), "host").unwrap(), "\"a1\"");
    assert_eq!(matcher(&resolved(variables, "job=db", &server), "host").unwrap(), "\"d1\"");
}

#[test]
fn a_variable_follows_its_parent_and_keeps_the_values_that_are_still_options() {
    let host = with(query("host", "label_values(up{job=\"$job\"}, host)"), json!({"multi": true}));
    let variables =
        json!([{"name": "job", "type": "custom", "options": ["api", "db", "web"]}, host]);
    let server = |key: &str| match key.rsplit(' ').next()? {
        "up{job=\"api\"}" => Some(json!(["a1", "both"])),
        "up{job=\"db\"}" => Some(json!(["d1", "both"])),
        _ => None,
    };
    let mut choices = Choices::default();
    let mut at = |address| {
        let resolved = resolved_after(&mut choices, variables.clone(), address, &server);
        (matcher(&resolved, "host"), resolved.outdated)
    };
    let outdated =
        |kept: &[&str]| vec![("host".into(), kept.iter().map(|value| value.to_string()).collect())];
    assert_eq!(at("job=api&host=a1"), (Ok("\"a1\"".into()), vec![]));
    assert_eq!(at("job=web&host=a1"), (Err(Unbound::Pending), vec![]));
    assert_eq!(at("job=db&host=a1"), (Ok("\"d1\"".into()), outdated(&[])));
    assert_eq!(at("job=api&host=a1&host=both").1, []);
    assert_eq!(at("job=db&host=a1&host=both"), (Ok("\"both\"".into()), outdated(&["both"])));
    assert_eq!(at("job=api&host=gone"), (Ok("\"gone\"".into()), vec![]), "a link names both");
}

#[test]
fn a_cycle_is_named_and_costs_only_what_depends_on_it() {
    let variables =
        json!([query("a", "x{l=\"$b\"}"), query("b", "x{l=\"$a\"}"), query("c", "label_names()")]);
    let resolved = resolved(variables, "", &|_| Some(json!(["job"])));
    let cycle = Err(Unbound::Failed("Variables depend on each other: $a → $b → $a.".into()));
    assert_eq!([matcher(&resolved, "a"), matcher(&resolved, "b")], [cycle.clone(), cycle]);
    assert_eq!(matcher(&resolved, "c").unwrap(), "\"job\"");
}

#[test]
fn the_address_wins_and_a_default_that_is_gone_gives_way() {
    let chosen = |keys, address| {
        let variable = with(query("h", "label_values(h)"), keys);
        matcher(&resolved(json!([variable]), address, &|_| Some(json!(["a.b", "c"]))), "h").unwrap()
    };
    assert_eq!(chosen(json!({"default": "c"}), ""), r#""c""#);
    assert_eq!(chosen(json!({"default": "gone"}), ""), r#""a.b""#);
    assert_eq!(chosen(json!({"default": "c"}), "h=gone"), r#""gone""#);
    assert_eq!(chosen(json!({"multi": true}), "h=c&h=a.b"), r#""(c|a\\.b)""#);
    assert_eq!(chosen(json!({"all": true}), "h=$__all"), r#""(a\\.b|c)""#);
    assert_eq!(chosen(json!({"all": true, "all_value": ".+"}), "h=All"), r#"".+""#);
}

#[test]
fn an_address_cannot_set_a_constant_and_auto_follows_the_range() {
    let variables = json!([
        {"name": "env", "type": "constant", "default": "live"},
        {"name": "by", "type": "interval", "options": ["auto", "1m"]},
        {"name": "find", "type": "text", "default": "x"},
    ]);
    let resolved = resolved(variables, "env=test&find=y", &|_| None);
    assert_eq!(resolved.scope.promql("$env $by $find").unwrap().expr, "live 2m y");
}

#[test]
fn each_kind_of_query_asks_its_own_endpoint() {
    for (text, key) in [
        ("label_values(job)", "label/job/values?now-1h..now"),
        (
            "label_values(up{a=\"1\",b=\"2\"}, job)",
            "label/job/values?now-1h..now up{a=\"1\",b=\"2\"}",
        ),
        ("label_names()", "labels?now-1h..now"),
        ("metrics(^go)", "label/__name__/values?now-1h..now"),
        ("query_result(topk(3, x[$__range]))", "query?now topk(3, x[3600s])"),
        ("up{a=\"1\"}", "series?now-1h..now up{a=\"1\"}"),
    ] {
        let asked = resolved(json!([query("v", text)]), "", &|_| None).queries.remove(0);
        assert_eq!(asked.key().to_string().trim(), format!("prom/{key}"));
    }
}

#[test]
fn a_regex_picks_and_cuts_the_options() {
    let cut = |regex: &str| {
        let variable = with(query("v", "label_values(i)"), json!({"regex": regex}));
        options(variable, json!(["a:1", "a:2", "b:3", "c"]))
    };
    assert_eq!(cut("/:/"), ["a:1", "a:2", "b:3"]);
    assert_eq!(cut("c|a"), ["c"]);
    assert_eq!(cut("/(.*):/"), ["a", "b"]);
    assert_eq!(cut("/(?<text>b):(?<value>.)/"), ["b=3"]);
    assert_eq!(options(query("v", "metrics(^go)"), json!(["go_x", "algo"])), ["go_x"]);

    let result = json!({"result": [{"metric": {"__name__": "up", "j": "a"}, "value": [1.5, "7"]}]});
    assert_eq!(options(query("v", "query_result(up)"), result), [r#"up{j="a"} 7 1500"#]);
}

#[test]
fn options_are_sorted_as_asked() {
    let sorted =
        |keys| options(with(query("v", "label_values(i)"), keys), json!(["b2", "a10", "B1", "a9"]));
    assert_eq!(sorted(json!({})), ["b2", "a10", "B1", "a9"]);
    assert_eq!(sorted(json!({"sort": "alphabetical"})), ["B1", "a10", "a9", "b2"]);
    assert_eq!(sorted(json!({"sort": "caseless"})), ["a10", "a9", "B1", "b2"]);
    assert_eq!(sorted(json!({"sort": "natural"})), ["a9", "a10", "B1", "b2"]);
    assert_eq!(sorted(json!({"sort": "numeric", "descending": true})), ["a10", "a9", "b2", "B1"]);
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn any_variables_end_with_a_value_or_a_cause(
        texts in prop::array::uniform3(r#"(label_values\(|metrics\(|query_result\()?(\$[abcd]|["é,()]){1,4}\)?"#),
        address in r#"([abc]=(\$__all|All|["x]|)&){0,3}"#,
    ) {
        let variables = ["a", "b", "c"].into_iter().zip(&texts).map(|(name, text)| query(name, text));
        let resolved = resolved(variables.collect(), &address, &|_| Some(json!(["x", "\""])));
        prop_assert_eq!(resolved.scope.bindings.iter().filter(|binding| !binding.name.starts_with("__")).count(), 3);
        prop_assert!(!resolved.options.contains(&Err(Unbound::Pending)));
    }
}

#[test]
fn a_variable_waits_for_the_one_that_chooses_its_source() {
    let variables = json!([
        query("host", "label_values(up{job=\"$job\"}, host)"),
        {"name": "server", "type": "source"},
        with(query("job", "label_values(job)"), json!({"source": "$server"}))
    ]);
    let resolved = resolved(variables, "", &|_| Some(json!(["a"])));
    assert_eq!(matcher(&resolved, "host"), Ok("\"a\"".into()));
}

#[test]
fn built_in_variables_serve_titles_and_other_variables() {
    let variables = json!([query("top", "query_result(rate(x[$__rate_interval:$__interval]))")]);
    let resolved = resolved(variables, "", &|_| None);
    assert_eq!(
        resolved.queries[0].downcast::<PrometheusQuery>().unwrap().call.expr(),
        Some("rate(x[1m:15s])")
    );
    assert_eq!(resolved.scope.text("Errors in $__range"), "Errors in 3600s");
}

#[test]
fn the_values_for_a_long_selector_come_from_series_which_takes_a_post() {
    let written = format!("label_values(up{{pod=~\"{}\"}}, node)", "pod-1|".repeat(400));
    let series = json!([{"node": "b", "pod": "1"}, {"pod": "2"}, {"node": "a"}, {"node": "b"}]);
    let asked = resolved(json!([query("node", &written)]), "", &|_| None).queries.remove(0);
    assert!(asked.key().starts_with(&"prom/series".into()));
    assert_eq!(options(query("node", &written), series), ["b", "a"]);
}

use proptest::prelude::*;

use super::*;

fn pattern(written: &str) -> Pattern {
    Pattern::try_from(written.to_owned()).unwrap()
}

/// Valid more often than not.
fn expression() -> impl Strategy<Value = String> {
    let atom = r"[abAé.^$]|\\[bBwWdsn12]|\[\^?[ab]-?[cé]?\]|\\k<n>|";
    atom.prop_map(String::from).prop_recursive(4, 24, 3, |inner| {
        let opening = r"\((|||\?:|\?:|\?=|\?!|\?<=|\?<!|\?<n>)";
        let quantifier = r"(([*+?]|\{[0-2](,[23]?)?\})\??)?";
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}|{b}")),
            (opening, inner, quantifier).prop_map(|(a, b, c)| format!("{a}{b}){c}")),
            r"[ab.][*+?]\??".prop_map(String::from),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4_000, ..lookout_testing::seeded() })]

    #[test]
    fn groups_are_those_that_another_javascript_engine_finds(
        body in expression(),
        flags in "i?m?s?u?",
        texts in prop::collection::vec("[aaabbAÉé1 \n]{0,7}", 6),
    ) {
        let Ok(own) = Pattern::try_from(format!("/{body}/{flags}")) else { return Ok(()) };
        // That engine gets groups of one name, and references from within their group, wrong.
        if own.0.syntax.names.len() > 1 || refers_to_itself(&own.0.syntax.root, &[]) {
            return Ok(());
        }
        let other = regress::Regex::with_flags(&body, flags.as_str()).unwrap();
        for text in &texts {
            let expected = other.find(text).map(|found| {
                Vec::from_iter(found.groups().map(|range| Some(text[range?].to_owned())))
            });
            let found = within_budget(|| own.find(text)).unwrap();
            prop_assert_eq!(found.map(|found| found.groups), expected, "{:?}", text);
        }
    }

    #[test]
    fn no_expression_causes_a_panic(body in r"([a(){}\[\]|*?^:<>=1,é😀-]|\\[QEpPkcxu0-9é]?){0,10}", text in "[a1é😀]{0,4}") {
        let slashed = Pattern::try_from(format!("/{body}/g"));
        for pattern in slashed.into_iter().chain(Pattern::go(&body)) {
            let (is_match, found) = (pattern.is_match(&text), pattern.find(&text));
            prop_assert_eq!(is_match, found.is_some());
            prop_assert!(is_match || pattern.replace(&text, "$1$'") == text);
        }
    }
}

fn refers_to_itself(node: &syntax::Node, open: &[usize]) -> bool {
    use syntax::{Node::*, Test::Backreference};
    match node {
        Test(test) => matches!(test, Backreference { group, .. } if open.contains(group)),
        Sequence(nodes) | Alternatives(nodes) => nodes.iter().any(|it| refers_to_itself(it, open)),
        Group(group, body) => refers_to_itself(body, &[open, &[*group]].concat()),
        Repeat(_, body) | Look { body, .. } => refers_to_itself(body, open),
    }
}

#[test]
fn a_replacement_reads_as_in_javascript() {
    for (written, text, with, expected) in [
        (r"/(\w+)-(?<n>\d)/", "a db-1 z", "$2$<n>$<x>$1$$$&", "a 11db$db-1 z"),
        ("/b/", "abc", "[$`|$'|$1|$0|$<n>|$]", "a[a|c|$1|$0|$<n>|$]c"),
        ("/(b)/", "abc", "$10$01", "ab0bc"),
        ("/a*/g", "baac", "-", "-b--c-"),
        ("/^a/g", "aaa", "", "aa"),
        ("/./g", "😀", "x", "xx"),
        (r"/(.)\1/gi", "😀éÉ", "x", "😀x"),
        ("/./gu", "😀", "x", "x"),
        (r"/\ud83d\ude00+/u", "😀😀", "x", "x"),
        (r"/\p{L}\c\8\101{,2}]/", r"p{L}\c8A{,2}]", "x", "x"),
        (r"/(a\1)+/", "aab", "$1", "ab"),
        (r"/(?<=(\d+)(\d+))$/", "1053", " $1 $2", "1053 1 053"),
    ] {
        assert_eq!(pattern(written).replace(text, with), expected, "{written}");
    }
}

#[test]
fn what_stalls_a_browser_by_backtracking_gets_its_answer() {
    let text = "a".repeat(5_000) + "!";
    for written in ["(a+)+", "/(a|aa)*$b/", "(a*)*b", "/.*.*.*.*.*.*.*.*x/", r"/(?=(\w+\s?)*$x)/"] {
        assert_eq!(within_budget(|| pattern(written).is_match(&text)), Ok(false), "{written}");
    }
}

#[test]
fn a_match_past_the_budget_is_refused_by_name() {
    let text = "a".repeat(5_000) + "!";
    for written in [r"(a+)+\1", "(((a{99}){99}){99})", "((){9999}){9999}", "/(?=a*(?=a*!))b/"] {
        let refusal = within_budget(|| pattern(written).is_match(&text)).unwrap_err();
        assert!(refusal.contains(written), "{refusal}");
    }
    assert!(within_budget(|| pattern("/a/g").replace(&text, "$'")).is_err());
}

#[test]
fn matches_share_their_budget() {
    let (slow, text) = (pattern(r"(a+)+\1"), "a".repeat(12) + "!");
    let run = |count| within_budget(|| (0..count).filter(|_| slow.is_match(&text)).count());
    assert!(run(10_000).is_err());
    assert_eq!(run(10), Ok(0));
}

#[test]
fn ordinary_expressions_fit_on_much_data() {
    let series = |n| format!(r#"up{{env="production",instance="host-{n}:9100",job="node"}} 1 1"#);
    let hosts = Vec::from_iter((0..200).map(|n| format!("host-{n}"))).join("|");
    for (written, texts, matches) in [
        (r#"/.*instance="([^:]*).*/"#, Vec::from_iter((0..50_000).map(series)), 50_000),
        (r"/^(?!.*host-1).*$/", (0..20_000).map(series).collect(), 8_889),
        (&hosts, (0..20_000).map(|n| format!("host-{n}")).collect(), 200),
    ] {
        let pattern = pattern(written);
        let count = within_budget(|| texts.iter().filter(|text| pattern.is_match(text)).count());
        assert_eq!(count, Ok(matches), "{written}");
    }
}

#[test]
fn go_is_read_as_go() {
    for (written, matched, unmatched) in [
        ("db-[[:digit:]]+", "db-12", "db-d]"),
        ("[^[:alpha:][:^ascii:]]", "1", "é"),
        (r"\pL+-1", "dé-1", "d2-1"),
        (r"\p{Greek}\P{^Lu}", "αB", "αb"),
        ("a(?i)b|c", "C", "Ab"),
        ("(?i:a)(?-i)b", "Ab", "AB"),
        ("a.b", "a\rb", "a\nb"),
        ("(?s)a.b", "a\nb", "a\n\nb"),
        ("(?m)a$\n^b", "a\nb", "a\nb\n"),
        (r"\s", " ", "\u{a0}"),
        (r"\Aa\Q.*\E\z", "a.*", "ab"),
        ("[]a-]+", "]-a", "b"),
        (r"(?P<n>\x{1F600}).", "😀😀", "😀"),
        ("a{,2}b{02}", "a{,2}b{02}", "abb"),
        ("a|b", "b", "ab"),
    ] {
        let pattern = Pattern::go(written).unwrap();
        assert!(pattern.is_match(matched) && !pattern.is_match(unmatched), "{written}");
    }
    for written in
        r"( [a (?=a) (a)\1 a** * \Z \Qa [[:x:]] \p{X} [b-a] a{1001} (a{40}){40} (?x) a\".split(' ')
    {
        assert!(Pattern::go(written).is_err(), "{written}");
    }
}

//! Matchers that a reader adds to every selector of a dashboard's PromQL or LogQL.

use std::fmt;

use crate::tokens::{is_blank, is_in_name, tokens};

/// Words that PromQL and MetricsQL have for something other than a metric.
const KEYWORDS: &str = "and or unless atan2 bool offset inf nan default if ifnot limit \
    keep_metric_names anchored smoothed";
/// A list of labels may follow these.
const GROUPINGS: &str = "by without on ignoring group_left group_right";
const PARSERS: &str = "json logfmt pattern regexp unpack";

#[derive(Clone, Debug, PartialEq)]
pub struct LabelFilter {
    pub label: String,
    pub operator: String,
    pub value: String,
}

/// As an address has it: `job|=|api`.
impl fmt::Display for LabelFilter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}|{}|{}", self.label, self.operator, self.value)
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

impl LabelFilter {
    pub const OPERATORS: [&str; 4] = ["=", "!=", "=~", "!~"];

    pub fn parse(written: &str) -> Result<Self, String> {
        match written.splitn(3, '|').collect::<Vec<_>>()[..] {
            [label, operator, value]
                if !label.is_empty() && Self::OPERATORS.contains(&operator) =>
            {
                // Grafana's links write a bar in a value so.
                let value = value.replace("__gfp__", "|");
                Ok(Self { label: label.into(), operator: operator.into(), value })
            }
            _ => Err(format!("\"{written}\" is not a filter such as job|=|api.")),
        }
    }

    /// As PromQL has it: `job="api"`.
    pub fn matcher(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let is_plain = self.label.chars().all(|c| is_in_name(c) && c != ':')
            && !self.label.starts_with(|c: char| c.is_ascii_digit());
        let label = if is_plain { self.label.clone() } else { quoted(&self.label) };
        format!("{label}{}{}", self.operator, quoted(&self.value))
    }

    /// Adds `filters` to each log query of `expr`. A label may be one that a parser finds, so after a
    /// parser they are stages of the pipeline.
    pub fn apply_to_logql(filters: &[&Self], expr: &str) -> String {
        if filters.is_empty() {
            return expr.into();
        }
        let (matchers, tokens) =
            (Vec::from_iter(filters.iter().map(|it| it.matcher())), tokens(expr));
        let (mut filtered, mut copied) = (String::new(), 0);
        let code = Vec::from_iter(tokens.iter().copied().enumerate().filter(|it| !is_blank(it.1)));
        for query in code.split(|(_, token)| *token == "{").skip(1) {
            let is_parser =
                |pair: &[(usize, &str)]| pair[0].1 == "|" && is_among(PARSERS, pair[1].1);
            let (after, added) = match query.windows(2).rposition(is_parser) {
                Some(bar) => {
                    let stage = query[bar + 1..].iter().take_while(|it| !"|![)".contains(it.1));
                    (stage.last().map(|it| it.0 + 1), format!(" | {} ", matchers.join(" | ")))
                }
                None => {
                    let end = query.iter().position(|(_, token)| *token == "}");
                    let comma = if end == Some(0) { "" } else { "," };
                    (end.map(|end| query[end].0), format!("{comma}{}", matchers.join(",")))
                }
            };
            if let Some(after) = after {
                filtered.extend(tokens[copied..after].iter().copied().chain([&*added]));
                copied = after;
            }
        }
        filtered + &tokens[copied..].concat()
    }

    /// Adds `filters` to each selector of `expr`.
    pub fn apply_to_promql(filters: &[&Self], expr: &str) -> String {
        if filters.is_empty() {
            return expr.into();
        }
        let matchers = &*Vec::from_iter(filters.iter().map(|it| it.matcher())).join(",");
        let tokens = tokens(expr);
        let (mut filtered, mut previous, mut awaited) = (String::new(), "", None);
        for (index, &token) in tokens.iter().enumerate() {
            let next = || tokens[index + 1..].iter().copied().find(|token| !is_blank(token));
            let is_name = token.starts_with(|c: char| is_in_name(c) && !c.is_ascii_digit());
            let mut is_metric = false;
            match (awaited, token) {
                _ if is_blank(token) => {}
                (Some("}"), "}") => {
                    filtered
                        .extend([if matches!(previous, "{" | ",") { "" } else { "," }, matchers]);
                    awaited = None;
                }
                (Some(closer), _) => awaited = Some(closer).filter(|closer| *closer != token),
                (None, "{") => awaited = Some("}"),
                (None, "[") => awaited = Some("]"),
                (None, "(") if is_among(GROUPINGS, previous) => awaited = Some(")"),
                _ if !is_name || is_among(KEYWORDS, token) || is_among(GROUPINGS, token) => {}
                _ => {
                    let leads_on = |next| matches!(next, "(" | "{") || is_among("by without", next);
                    is_metric = !next().is_some_and(leads_on);
                }
            }
            filtered += token;
            if is_metric {
                filtered.extend(["{", matchers, "}"]);
            }
            previous = if is_blank(token) { previous } else { token };
        }
        filtered
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn filtered(expr: &str) -> String {
        let filter = LabelFilter::parse("job|=|a").unwrap();
        LabelFilter::apply_to_promql(&[&filter], expr).replace(r#"job="a""#, "F")
    }

    #[test]
    fn every_selector_gets_the_filter_and_nothing_else_does() {
        for (expr, expected) in [
            ("up", "up{F}"),
            ("up {} or {a='}',}", "up {F} or {a='}',F}"),
            (
                "sum by (a, b) (rate(x:y[5m:1m] offset 1h))",
                "sum by (a, b) (rate(x:y{F}[5m:1m] offset 1h))",
            ),
            (
                "a > BOOL on(i) group_left b * 1e3 + .5",
                "a{F} > BOOL on(i) group_left b{F} * 1e3 + .5",
            ),
            (
                r#"label_replace(x{a="\""}, "b", "c") # d"#,
                r#"label_replace(x{a="\"",F}, "b", "c") # d"#,
            ),
            (
                "count(x) without (a) / ${__range_s} < Inf",
                "count(x{F}) without (a) / ${__range_s} < Inf",
            ),
        ] {
            assert_eq!(filtered(expr), expected);
        }
    }

    #[test]
    fn in_logql_it_follows_the_last_parser_or_else_joins_the_selector() {
        let filter = LabelFilter::parse("job|=|a").unwrap();
        for (expr, expected) in [
            (r#"/* it's */ {x="1"} |= "json" // {"#, r#"/* it's */ {x="1",F} |= "json" // {"#),
            (r#"{x="1"} | json a="b" # c"#, r#"{x="1"} | json a="b" | F  # c"#),
            (r#"{x="1"} | json | logfmt != "y""#, r#"{x="1"} | json | logfmt | F  != "y""#),
            (
                "rate({x=``} | logfmt[5m]) / rate({}[5m])",
                "rate({x=``} | logfmt | F [5m]) / rate({F}[5m])",
            ),
        ] {
            let filtered = LabelFilter::apply_to_logql(&[&filter], expr);
            assert_eq!(filtered.replace(r#"job="a""#, "F"), expected);
        }
    }

    #[test]
    fn a_filter_stays_one_matcher() {
        let filter = LabelFilter::parse(r#"a"}|=~|b|"} or x"#).unwrap();
        assert_eq!(filter.matcher(), r#""a\"}"=~"b|\"} or x""#);
        assert!(LabelFilter::parse("a|>|1").is_err());
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn no_text_is_lost(expr in r#"[a1é$"'`#/*|\\\n{}\[\]()., ]{0,16}"#) {
            prop_assert_eq!(tokens(&expr).concat(), expr.clone());
            prop_assert!(filtered(&expr).contains('F') || filtered(&expr) == expr);
        }
    }
}

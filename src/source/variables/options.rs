//! A query variable's options: what to ask for them, and how to read the answer.

use serde_json::Value as Json;

use crate::{
    model::{
        Choice, Labels, METRIC_NAME, OptionOrder, OptionQuery, Pattern, Scope, Unbound,
        percent_encode, sort_by,
    },
    source::{
        Query,
        prometheus::{Ask, List, MAX_GET_LENGTH, expression::built_in, texts},
    },
};

pub struct Lookup {
    pub query: Query,
    /// The argument of `metrics` or `label_names`.
    names: Option<Pattern>,
    /// The label to pick out, where whole series are asked for.
    label: Option<String>,
    regex: Option<Pattern>,
}

fn pattern(text: String) -> Result<Pattern, Unbound> {
    Pattern::try_from(text).map_err(|cause| Unbound::Failed(format!("{cause}.")))
}

impl Lookup {
    pub fn new(written: &OptionQuery, scope: &Scope) -> Result<Self, Unbound> {
        let source = scope.source(&written.source, written.switch.as_ref())?;
        let scope = scope.with(built_in(scope, source.scrape_interval));
        let text = scope.promql(written.query.trim())?.expr;
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let (function, argument) = call.map_or(("", ""), |(name, rest)| (name.trim(), rest.trim()));
        let list = |list, selector: &str| Ask::List {
            list,
            selector: Some(selector.trim().to_owned()).filter(|selector| !selector.is_empty()),
            window: scope.window,
        };
        let (mut names, mut picked) = (None, None);
        let ask = match function {
            "label_names" if argument.is_empty() => list(List::Names, ""),
            "label_names" => {
                list(List::Names, &format!("{{{METRIC_NAME}=~{:?}}}", format!(".*{argument}.*")))
            }
            "label_values" => {
                let (selector, label) = argument.rsplit_once(',').unwrap_or(("", argument));
                // Prometheus takes a POST for series, but not for a label's values.
                if percent_encode(selector).len() > MAX_GET_LENGTH {
                    picked = Some(label.trim().into());
                    list(List::Series, selector)
                } else {
                    list(List::Values(label.trim().into()), selector)
                }
            }
            "metrics" => {
                names = Some(pattern(format!("/{argument}/"))?);
                list(List::Values(METRIC_NAME.into()), "")
            }
            "query_result" => {
                Ask::Instant { expr: argument.into(), at: scope.window.to, since: None }
            }
            _ => list(List::Series, &text),
        };
        let regex =
            written.regex.as_ref().map(|regex| pattern(scope.pattern(regex)?)).transpose()?;
        Ok(Self { query: Query::prometheus(source, ask), names, label: picked, regex })
    }

    pub fn options(&self, written: &OptionQuery, answer: &Json) -> Vec<Choice> {
        let items = match (&self.label, answer["data"].as_array()) {
            (Some(label), Some(series)) => {
                series.iter().filter_map(|series| Some(series[label].as_str()?.into())).collect()
            }
            _ => items(&answer["data"]),
        };
        let items = items
            .into_iter()
            .filter(|item| self.names.as_ref().is_none_or(|names| names.is_match(item)));
        let mut options: Vec<(usize, Choice)> =
            items.filter_map(|item| self.choice(&item)).enumerate().collect();
        sort_by(&mut options, |a, b| a.1.value.cmp(&b.1.value));
        options.dedup_by(|a, b| a.1.value == b.1.value);
        let mut keyed: Vec<_> = (options.into_iter())
            .map(|(place, choice)| ((sort_key(written.order, &choice.text), place), choice))
            .collect();
        sort_by(
            &mut keyed,
            |a, b| if written.is_descending { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) },
        );
        keyed.into_iter().map(|(_, choice)| choice).collect()
    }

    fn choice(&self, item: &str) -> Option<Choice> {
        let Some(regex) = &self.regex else { return Some(item.into()) };
        let found = regex.find(item)?;
        let (text, value) = (found.named("text"), found.named("value"));
        let group = found.groups.get(1).and_then(Option::as_deref);
        let value = value.or(text).or(group).unwrap_or(item);
        Some(Choice { text: text.unwrap_or(value).into(), value: value.into() })
    }
}

/// Names or values as they are; series as `name{label="value"}`, a result with its value and time.
fn items(data: &Json) -> Vec<String> {
    let result = &data["result"];
    if let Some(scalar) = result[1].as_str() {
        return vec![scalar.into()];
    }
    let results = result.as_array().into_iter().flatten().map(|series| {
        let (time, value) = (series["value"][0].as_f64(), series["value"][1].as_str());
        let time = (time.unwrap_or_default() * 1e3).round();
        format!(
            "{} {} {time}",
            Labels::from(&series["metric"]).selector(","),
            value.unwrap_or_default()
        )
    });
    let series = data.as_array().into_iter().flatten().filter(|series| series.is_object());
    texts(data)
        .chain(results)
        .chain(series.map(|series| Labels::from(series).selector(",")))
        .collect()
}

/// Numbers are padded, so that they sort as text.
fn sort_key(order: Option<OptionOrder>, text: &str) -> String {
    let runs = || text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| match String::from_utf8_lossy(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>24}"),
        letters => letters.to_ascii_lowercase(),
    };
    match order {
        None => String::new(),
        Some(OptionOrder::Alphabetical) => text.into(),
        Some(OptionOrder::Caseless) => text.to_ascii_lowercase(),
        Some(OptionOrder::Numeric) => {
            runs().find(|run| run[0].is_ascii_digit()).map(padded).unwrap_or_default()
        }
        Some(OptionOrder::Natural) => runs().map(padded).collect(),
    }
}

//! A variable's query, such as `label_values(up, job)`.

use lookout_dashboard::Choice;
use lookout_data::{Labels, METRIC_NAME, Pattern, Window, percent_encode};
use serde_json::Value as Json;

use super::{
    call::{ApiCall, List, MAX_GET_LENGTH},
    reply::texts,
};

pub struct OptionsCall {
    pub call: ApiCall,
    /// The argument of `metrics`.
    names: Option<Pattern>,
    /// The label to pick out, where whole series are asked for.
    label: Option<String>,
}

impl OptionsCall {
    /// `text` has its variables filled in.
    pub fn parse(text: &str, window: Window) -> Result<Self, String> {
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let (function, argument) = call.map_or(("", ""), |(name, rest)| (name.trim(), rest.trim()));
        let list = |list, selector: &str| ApiCall::List {
            list,
            selector: Some(selector.trim().to_owned())
                .filter(|selector| !matches!(&**selector, "" | "{}")),
            window,
        };
        let (mut names, mut picked) = (None, None);
        let call = match function {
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
                names = Some(Pattern::try_from(format!("/{argument}/"))?);
                list(List::Values(METRIC_NAME.into()), "")
            }
            "query_result" => {
                ApiCall::Instant { expr: argument.into(), at: window.to, since: None }
            }
            _ => list(List::Series, text),
        };
        Ok(Self { call, names, label: picked })
    }

    pub fn choices(&self, reply: &Json) -> Vec<Choice> {
        let items = match (&self.label, reply["data"].as_array()) {
            (Some(label), Some(series)) => {
                series.iter().filter_map(|series| Some(series[label].as_str()?.into())).collect()
            }
            _ => items(&reply["data"]),
        };
        let items = items
            .into_iter()
            .filter(|item| self.names.as_ref().is_none_or(|names| names.is_match(item)));
        items.map(|item| item.as_str().into()).collect()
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

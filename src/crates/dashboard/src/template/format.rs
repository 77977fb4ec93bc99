//! The formats of `${name:format}`.

use lookout_data::{Millis, percent_encode, rfc_3339};

use super::{alternatives, escape, joined};
use crate::scope::{ALL, Binding, Choice, Unbound};

impl Binding {
    pub(super) fn formatted(&self, chosen: &[Choice], format: &str) -> Result<String, Unbound> {
        let each = |separator, write: &dyn Fn(&str) -> String| {
            joined(chosen, separator, &|choice| write(&choice.value))
        };
        let values = |separator| each(separator, &str::to_owned);
        let quoted = |quote: &str| {
            each(",", &|value| format!("{quote}{}{quote}", escape(value, &format!("\\{quote}"))))
        };
        let is_list = self.is_list || chosen.len() != 1;
        let braced = || if is_list { format!("{{{}}}", values(",")) } else { values(",") };
        let unknown =
            || Unbound::Failed(format!("${{{}:{format}}} names an unknown format.", self.name));
        let time = || values(",").parse::<Millis>().map_err(|_| unknown());
        let (kind, argument) = format.split_once(':').unwrap_or((format, ""));
        Ok(match (kind, argument) {
            ("text", _) if self.is_all => "All".into(),
            ("text", _) => joined(chosen, " + ", &|choice| choice.text.clone()),
            ("glob", _) if chosen.len() > 1 => braced(),
            ("raw" | "csv" | "glob" | "value", _) | ("join", "") => values(","),
            ("join", separator) => values(separator),
            ("pipe", _) => values("|"),
            ("distributed", _) => values(&format!(",{}=", self.name)),
            ("regex", _) => escape(&alternatives(chosen), "/"),
            ("singlequote", _) => quoted("'"),
            ("doublequote", _) => quoted("\""),
            ("sqlstring", _) => {
                each(",", &|value| format!("'{}'", escape(value, "\"").replace('\'', "''")))
            }
            ("json", _) if is_list => {
                serde_json::Value::from_iter(chosen.iter().map(|it| it.value.as_str())).to_string()
            }
            ("json", _) => values(","),
            ("lucene", _) if is_list => {
                format!("({})", each(" OR ", &|value| format!("\"{}\"", lucene(value))))
            }
            ("lucene", _) => each("", &lucene),
            ("html", _) => html(&values(", ")),
            ("percentencode", _) => percent_encode(&braced()),
            ("uriencode", _) => encoded_except(&braced(), ";,/?:@&=+$#"),
            ("queryparam", _) if self.is_all => format!("var-{}={ALL}", self.name),
            ("queryparam", _) => {
                each("&", &|it| format!("var-{}={}", self.name, encoded_except(it, "@:$,;")))
            }
            ("customqueryparam", _) => {
                let (name, prefix) = argument.split_once(':').unwrap_or((argument, ""));
                let name = percent_encode(if name.is_empty() { &self.name } else { name });
                each("&", &|value| format!("{name}={}", percent_encode(&[prefix, value].concat())))
            }
            ("date", "ms") => time()?.to_string(),
            ("date", "seconds") => (time()?.saturating_add(500) / 1_000).to_string(),
            ("date", "" | "iso") => rfc_3339(time()?),
            _ => return Err(unknown()),
        })
    }
}

fn lucene(value: &str) -> String {
    match value.parse::<f64>() {
        Ok(number) if number.is_finite() => value.into(),
        _ => escape(value, "\\+-&|!(){}[]^\"~*?:/=<> \t\n"),
    }
}

fn html(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(text.into(), |text, (plain, entity)| text.replace(plain, entity))
}

fn encoded_except(text: &str, kept: &str) -> String {
    let one = |c: char| if kept.contains(c) { c.into() } else { percent_encode(&c.to_string()) };
    text.chars().map(one).collect()
}

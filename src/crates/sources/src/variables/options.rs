//! A query variable's options: what to ask for them, and how to read the reply.

use leader_proto::AnyQuery;
use lookout_dashboard::{Choice, OptionOrder, OptionQuery, OptionSubject, Scope, Unbound};
use lookout_data::{Pattern, Selection, sort_by};

use crate::{
    json::{Document, JsonQuery},
    prometheus::{OptionsCall, PrometheusQuery, built_in},
};

pub struct OptionReader {
    pub query: AnyQuery,
    wanted: Wanted,
    regex: Option<Pattern>,
}

enum Wanted {
    Json(Selection),
    Prometheus(OptionsCall),
}

impl OptionReader {
    pub fn new(written: &OptionQuery, scope: &Scope) -> Result<Self, Unbound> {
        let failed = |cause: String| Unbound::Failed(format!("{cause}."));
        let source = scope.source(&written.source, written.switch.as_ref())?;
        let scope = scope.with(built_in(scope, source.scrape_interval));
        let regex = written.regex.as_ref().map(|regex| scope.pattern(regex)).transpose()?;
        let regex = regex.map(Pattern::try_from).transpose().map_err(failed)?;
        let (query, wanted) = match &written.subject {
            OptionSubject::Expression(text) => {
                let options = OptionsCall::parse(&scope.promql(text.trim())?.expr, scope.window)
                    .map_err(failed)?;
                (
                    AnyQuery::new(&PrometheusQuery::new(source, options.call.clone())),
                    Wanted::Prometheus(options),
                )
            }
            OptionSubject::Path(lookup) => {
                let query = JsonQuery::of_lookup(source, lookup, &scope, scope.window)?;
                let select = scope.selector(&lookup.selection.select)?;
                (
                    AnyQuery::new(&query),
                    Wanted::Json(Selection { select, ..lookup.selection.clone() }),
                )
            }
        };
        Ok(Self { query, wanted, regex })
    }

    /// Or why there are none.
    pub fn options(&self, written: &OptionQuery, reply: &Document) -> Result<Vec<Choice>, String> {
        let found = match &self.wanted {
            Wanted::Json(selection) => reply.options(selection)?,
            Wanted::Prometheus(call) => call.choices(reply.json()),
        };
        let mut options: Vec<(usize, Choice)> =
            found.into_iter().flat_map(|choice| self.choices(choice)).enumerate().collect();
        sort_by(&mut options, |a, b| a.1.value.cmp(&b.1.value));
        options.dedup_by(|a, b| a.1.value == b.1.value);
        let mut keyed: Vec<_> = (options.into_iter())
            .map(|(place, choice)| ((sort_key(written.order, &choice.text), place), choice))
            .collect();
        sort_by(
            &mut keyed,
            |a, b| if written.is_descending { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) },
        );
        Ok(keyed.into_iter().map(|(_, choice)| choice).collect())
    }

    fn choices(&self, choice: Choice) -> Vec<Choice> {
        let (Some(regex), item) = (&self.regex, choice.value.as_str()) else { return vec![choice] };
        let all = regex.find_all(item);
        let named = |name| all.iter().find_map(|found| found.named(name));
        let (text, value) = (named("text"), named("value"));
        let groups = Vec::from_iter(all.iter().filter_map(|found| found.groups.get(1)?.as_deref()));
        if all.is_empty() || groups.len() > 1 && value.or(text).is_none() {
            return groups.into_iter().map(Choice::from).collect();
        }
        let value = value.or(text).or(groups.first().copied()).unwrap_or(item);
        let label = Some(choice.text.as_str()).filter(|label| *label != item);
        vec![Choice { text: text.or(label).unwrap_or(value).into(), value: value.into() }]
    }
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

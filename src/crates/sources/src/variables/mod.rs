//! Works out each variable's options and values, in the order in which they depend on each other.

mod choices;
mod options;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::rc::Rc;

pub use choices::Choices;
use leader_proto::{AnyQuery, Data, FetchError};
use lookout_dashboard::{
    ALL, Binding, Choice, LabelFilter, Scope, Source, Unbound, Variable, VariableKind,
};
use lookout_data::{Duration, within_budget};
pub(crate) use options::OptionReader;

use crate::{
    output::Output,
    prometheus::{built_in, nearest_step},
};

/// What is known of a query.
#[derive(Default)]
pub struct Fetched {
    pub data: Option<Data>,
    pub error: Option<FetchError>,
    /// The data is overdue, or from an earlier visit.
    pub is_old: bool,
}

impl Fetched {
    /// Why the options that it gives may be wrong.
    fn doubt(&self, variable: &str) -> Option<String> {
        let warnings = self.data.as_ref()?.warnings();
        let fault = match &self.error {
            Some(error) => format!("may be old. {error}"),
            None if !warnings.is_empty() => format!("may be incomplete. {}", warnings.join(" ")),
            None => self.is_old.then(|| "may be old.".into())?,
        };
        Some(format!("The options of ${variable} {fault}"))
    }
}

#[derive(Debug, PartialEq)]
pub struct Resolved {
    pub scope: Scope,
    /// One for each variable, or why it has none.
    pub options: Vec<Result<Rc<[Choice]>, Unbound>>,
    /// What has to be polled for that.
    pub queries: Vec<AnyQuery>,
    /// The variables whose values in the address are no options any more, with those that still are.
    pub outdated: Vec<(String, Vec<String>)>,
    /// A sentence for each filter that cannot be read.
    pub faults: Vec<String>,
}

/// `picked` gives the values that the address has for a variable.
pub fn resolve(
    variables: &[Variable],
    scope: Scope,
    picked: &dyn Fn(&str) -> Vec<String>,
    choices: &mut Choices,
    fetched: &dyn Fn(&AnyQuery) -> Fetched,
) -> Resolved {
    let options = vec![Err(Unbound::Pending); variables.len()];
    let scope = scope.with(built_in(&scope, Source::DEFAULT_SCRAPE_INTERVAL));
    let mut resolved =
        Resolved { scope, options, queries: Vec::new(), outdated: Vec::new(), faults: Vec::new() };
    let mut waiting: Vec<usize> = (0..variables.len()).collect();
    while let Some(&first) = waiting.first() {
        let awaited = |index: usize| {
            variables[index].dependencies().find_map(|name| {
                waiting.iter().copied().find(|other| variables[*other].name == name)
            })
        };
        let (index, cycle) = deepest(first, &awaited);
        let variable = &variables[index];
        let mut doubt = None;
        let options = match cycle.as_slice() {
            [] => resolved.options_of(variable, fetched, &mut doubt),
            cycle => {
                let names: Vec<_> =
                    cycle.iter().map(|index| format!("${}", variables[*index].name)).collect();
                Err(Unbound::Failed(format!(
                    "Variables depend on each other: {}.",
                    names.join(" → ")
                )))
            }
        };
        let picked = picked(&variable.name);
        waiting.retain(|other| *other != index);
        if variable.kind == VariableKind::Filters {
            resolved.add_filters(variable, picked);
            // Labels to offer are a convenience, so the lack of them is no fault.
            resolved.options[index] = Ok(options.unwrap_or_default());
            continue;
        }
        let standing = choices.standing(variable, &picked, &options, &resolved.scope);
        if standing != picked && options.is_ok() {
            resolved.outdated.push((variable.name.clone(), standing.clone()));
        }
        let mut binding = bind(variable, standing.clone(), &options, &resolved.scope);
        binding.doubt = doubt.filter(|_| binding.is_all || standing.is_empty());
        resolved.scope.bindings.push(binding.into());
        resolved.options[index] = options;
    }
    resolved
}

/// Follows what `start` waits for, to a variable that waits for none or to one on a cycle.
fn deepest(start: usize, awaited: &dyn Fn(usize) -> Option<usize>) -> (usize, Vec<usize>) {
    let (mut path, mut last) = (vec![start], start);
    while let Some(next) = awaited(last) {
        let earlier = path.iter().position(|index| *index == next);
        path.push(next);
        if let Some(earlier) = earlier {
            return (next, path.split_off(earlier));
        }
        last = next;
    }
    (last, Vec::new())
}

impl Resolved {
    fn add_filters(&mut self, variable: &Variable, picked: Vec<String>) {
        let written = if picked.is_empty() { &variable.default } else { &picked };
        let written = Vec::from_iter(written.iter().filter(|text| !text.is_empty()));
        let query = variable.query.as_ref();
        let source = query.and_then(|it| self.scope.source(&it.source, it.switch.as_ref()).ok());
        for text in &written {
            match LabelFilter::parse(text) {
                Ok(filter) => self.scope.filters.extend(source.map(|it| (it.id.clone(), filter))),
                Err(cause) => self.faults.push(format!("{cause} It is not applied.")),
            }
        }
        let chosen = Ok(written.iter().map(|text| text.as_str().into()).collect());
        let unchosen = Binding::constant(&variable.name, "");
        self.scope.bindings.push(Binding { chosen, is_trusted: false, ..unchosen }.into());
    }

    fn options_of(
        &mut self,
        variable: &Variable,
        fetched: &dyn Fn(&AnyQuery) -> Fetched,
        doubt: &mut Option<String>,
    ) -> Result<Rc<[Choice]>, Unbound> {
        let Some(written) = &variable.query else {
            let filled = |text| self.scope.nested(text).map(|(text, _)| text);
            let options = variable.options.iter().map(|Choice { text, value }| {
                Ok(Choice { text: filled(text)?, value: filled(value)? })
            });
            return options.collect();
        };
        let reader = OptionReader::new(written, &self.scope)?;
        self.queries.push(reader.query.clone());
        let fetched = fetched(&reader.query);
        *doubt = fetched.doubt(&variable.name);
        let data = fetched.data.ok_or_else(|| match fetched.error {
            Some(error) => Unbound::Failed(format!("${} has no options. {error}", variable.name)),
            None => Unbound::Pending,
        })?;
        let options = || data.document().map(|reply| reader.options(written, reply)).transpose();
        let options = within_budget(options).and_then(|options| options).map_err(|refusal| {
            Unbound::Failed(format!("${} has no options. {refusal}", variable.name))
        })?;
        Ok(options.unwrap_or_default().into())
    }
}

/// The address's values stand even if they are no options, so that a link never shows another
/// host than it names. The config's give way to the first option.
fn bind(
    variable: &Variable,
    picked: Vec<String>,
    options: &Result<Rc<[Choice]>, Unbound>,
    scope: &Scope,
) -> Binding {
    let known = options.as_deref().unwrap_or_default();
    let is_picked = !picked.is_empty() && variable.kind != VariableKind::Constant;
    let is_free = matches!(variable.kind, VariableKind::Constant | VariableKind::Text);
    let find = |value: &str| known.iter().find(|option| option.value == value);
    let mut values = if is_picked { picked } else { variable.default.clone() };
    let asks_for_all =
        values.iter().any(|value| value == ALL || (value == "All" && find(value).is_none()));
    values.retain(|value| value != ALL && (is_picked || is_free || find(value).is_some()));
    values.truncate(if variable.is_multi { usize::MAX } else { 1 });
    let is_all = variable.offers_all
        && (asks_for_all
            || (values.is_empty() && (options.is_ok() || variable.default.is_empty())));
    let choice = |value: &String| find(value).cloned().unwrap_or_else(|| value.as_str().into());
    let mut chosen = match options {
        _ if !is_all && !values.is_empty() => Ok(values.iter().map(choice).collect::<Vec<_>>()),
        Ok(options) => {
            Ok(options.iter().take(if is_all { usize::MAX } else { 1 }).cloned().collect())
        }
        Err(unbound) => Err(unbound.clone()),
    };
    if let (VariableKind::Constant, Ok([constant])) = (variable.kind, chosen.as_deref()) {
        let (chosen, is_trusted) = match options.clone().and(scope.nested(&constant.value)) {
            Ok((value, is_trusted)) => (Ok(vec![value.as_str().into()]), is_trusted),
            Err(unbound) => (Err(unbound), false),
        };
        return Binding { chosen, is_trusted, ..Binding::constant(&variable.name, "") };
    }
    let all_value = variable.all_value.as_ref().filter(|_| is_all).map(|text| scope.nested(text));
    let all_value = all_value.transpose().unwrap_or_else(|unbound| {
        chosen = Err(unbound);
        None
    });
    let is_own = |choice: &Choice| {
        variable.options.contains(choice) || variable.default.contains(&choice.value)
    };
    let is_trusted = chosen.iter().flatten().all(is_own);
    let is_auto =
        |choice: &&mut Choice| variable.kind == VariableKind::Interval && choice.value == "auto";
    for auto in chosen.iter_mut().flatten().filter(is_auto) {
        let step = nearest_step(scope.window.length(scope.now), variable.auto_points);
        auto.value = Duration(step.max(variable.auto_min)).to_string();
    }
    Binding {
        name: variable.name.clone(),
        chosen,
        is_pattern: variable.is_multi || variable.offers_all,
        is_all,
        is_list: variable.is_multi || is_all,
        is_all_value_foreign: matches!(all_value, Some((_, false))),
        all_value: all_value.map(|(text, _)| text),
        is_trusted,
        doubt: None,
    }
}

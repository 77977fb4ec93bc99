//! Checks a dashboard's variables. A fault in one costs only the panels that use it.

use super::{Problem, file, source::Sources};
use crate::model::{
    Choice, OptionQuery, Source, SourceKind, SourceSwitch, Variable, VariableKind, is_variable_name,
};

pub(super) const MAX_VARIABLES: usize = 100;

pub(super) fn build(
    written: Vec<file::Variable>,
    parent: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Variable>, Problem> {
    if written.len() > MAX_VARIABLES {
        return Err(Problem::error(parent, format!("the limit is {MAX_VARIABLES} variables")));
    }
    let mut variables = Vec::<Variable>::new();
    for (index, written) in written.into_iter().enumerate() {
        let place = format!("{parent}.variables[{index}]");
        if variables.iter().any(|other| other.name == written.name) {
            problems.push(Problem::error(
                place,
                format!("the name \"{}\" is used twice", written.name),
            ));
            continue;
        }
        match variable(written, &place, sources, &variables) {
            Ok(variable) => variables.push(variable),
            Err(problem) => problems.push(problem),
        }
    }
    Ok(variables)
}

/// The source that an id names, or those that a `$variable` among `variables` chooses from.
pub(super) fn source(
    written: &str,
    place: &str,
    sources: &Sources,
    variables: &[Variable],
) -> Result<(Source, Option<SourceSwitch>), Problem> {
    let place = format!("{place}.source");
    let is_named = |variable: &&Variable| written.strip_prefix('$') == Some(&variable.name);
    let among: Vec<Source> = prometheus(sources).cloned().collect();
    match (variables.iter().find(is_named), among.first().cloned()) {
        (Some(Variable { name, kind: VariableKind::Source, .. }), Some(first)) => {
            Ok((first, Some(SourceSwitch { variable: name.clone(), among })))
        }
        _ => Ok((sources.get(written, &place)?.clone(), None)),
    }
}

fn prometheus(sources: &Sources) -> impl Iterator<Item = &Source> {
    sources.known.iter().filter(|source| source.kind == SourceKind::Prometheus)
}

fn variable(
    written: file::Variable,
    place: &str,
    sources: &Sources,
    earlier: &[Variable],
) -> Result<Variable, Problem> {
    if !is_variable_name(&written.name) {
        return Err(Problem::error(
            format!("{place}.name"),
            "a name has letters, digits and underscores",
        ));
    }
    let query =
        (written.kind == VariableKind::Query).then(|| query(&written, place, sources, earlier));
    let choice = |option: &String| match option.split_once(" : ") {
        Some((text, value)) => Choice { text: text.into(), value: value.into() },
        None => option.as_str().into(),
    };
    Ok(Variable {
        query: query.transpose()?,
        label: written.label.unwrap_or_else(|| written.name.clone()),
        name: written.name,
        kind: written.kind,
        is_hidden: written.hidden || written.kind == VariableKind::Constant,
        options: match written.kind {
            VariableKind::Source => prometheus(sources).map(|source| choice(&source.id)).collect(),
            _ => written.options.0.iter().map(choice).collect(),
        },
        auto_points: written.auto_points.unwrap_or(30),
        auto_min: written.auto_min.map_or(10_000, |shortest| shortest.0),
        default: written.default.0,
        is_multi: written.multi,
        offers_all: written.all,
        all_value: written.all_value.filter(|value| !value.is_empty()),
    })
}

fn query(
    written: &file::Variable,
    place: &str,
    sources: &Sources,
    earlier: &[Variable],
) -> Result<OptionQuery, Problem> {
    let needs = |what| Problem::error(place, format!("a query variable needs {what}"));
    let found = match &written.source {
        Some(id) => Some(source(id, place, sources, earlier)?),
        None => prometheus(sources).next().map(|first| (first.clone(), None)),
    };
    let found = found.filter(|(source, _)| source.kind == SourceKind::Prometheus);
    let (source, switch) = found.ok_or_else(|| needs("a source of type prometheus"))?;
    Ok(OptionQuery {
        source,
        switch,
        query: written.query.clone().ok_or_else(|| needs("a query"))?,
        regex: written.regex.clone().filter(|regex| !regex.is_empty()),
        order: written.sort,
        is_descending: written.descending,
    })
}

//! Checks a dashboard's variables. A fault in one costs only the panels that use it.

use super::{Problem, file, source::Sources};
use crate::model::{Choice, OptionQuery, SourceKind, Variable, VariableKind, is_variable_name};

const MAX_VARIABLES: usize = 100;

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
        match variable(written, &place, sources) {
            Ok(variable) => variables.push(variable),
            Err(problem) => problems.push(problem),
        }
    }
    Ok(variables)
}

fn variable(written: file::Variable, place: &str, sources: &Sources) -> Result<Variable, Problem> {
    if !is_variable_name(&written.name) {
        return Err(Problem::error(
            format!("{place}.name"),
            "a name has letters, digits and underscores",
        ));
    }
    let query = (written.kind == VariableKind::Query).then(|| query(&written, place, sources));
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
        options: written.options.0.iter().map(choice).collect(),
        default: written.default.0,
        is_multi: written.multi,
        offers_all: written.all,
        all_value: written.all_value.filter(|value| !value.is_empty()),
    })
}

fn query(written: &file::Variable, place: &str, sources: &Sources) -> Result<OptionQuery, Problem> {
    let named = written
        .source
        .as_ref()
        .map(|id| sources.get(id, &format!("{place}.source")))
        .transpose()?;
    let mut candidates =
        sources.known.iter().filter(|source| named.is_none_or(|named| named == *source));
    let source = candidates.find(|source| source.kind == SourceKind::Prometheus);
    let needs = |what| Problem::error(place, format!("a query variable needs {what}"));
    Ok(OptionQuery {
        source: source.ok_or_else(|| needs("a source of type prometheus"))?.clone(),
        query: written.query.clone().ok_or_else(|| needs("a query"))?,
        regex: written.regex.clone().filter(|regex| !regex.is_empty()),
        order: written.sort,
        is_descending: written.descending,
    })
}

//! Checks a dashboard's variables. A fault in one costs only the panels that use it.

use serde_json::Value as Json;

use super::{lookup::lookup, source::Sources};
use crate::{
    model::{
        OptionQuery, OptionSubject, PanelKind, Source, SourceKind, SourceSwitch, Takes, Variable,
        VariableKind,
    },
    problem::{Problem, read},
    schema,
    scope::Choice,
    template::is_variable_name,
};

pub const MAX_VARIABLES: usize = 100;

pub fn build(
    written: Vec<schema::Variable>,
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
        match variable(written, &place, sources, &variables, problems) {
            Ok(variable) => variables.push(variable),
            Err(problem) => problems.push(problem),
        }
    }
    Ok(variables)
}

/// The source that an id names, or those that a `$variable` among `variables` chooses from.
pub fn source(
    written: &str,
    place: &str,
    sources: &Sources,
    variables: &[Variable],
) -> Result<(Source, Option<SourceSwitch>), Problem> {
    let place = format!("{place}.source");
    let is_named = |variable: &&Variable| written.strip_prefix('$') == Some(&variable.name);
    let switch = variables.iter().find(is_named).filter(|it| it.kind == VariableKind::Source);
    let offered = switch.iter().flat_map(|variable| &variable.options);
    let among = Vec::from_iter(offered.flat_map(|id| sources.get(&id.value, &place)).cloned());
    match switch.zip(among.first().cloned()) {
        Some((Variable { name, .. }, first)) => {
            Ok((first, Some(SourceSwitch { variable: name.clone(), among })))
        }
        None => Ok((sources.get(written, &place)?.clone(), None)),
    }
}

fn of_kind(sources: &Sources, kind: SourceKind) -> impl Iterator<Item = &Source> {
    sources.known.iter().filter(move |source| source.kind == kind)
}

fn variable(
    mut written: schema::Variable,
    place: &str,
    sources: &Sources,
    earlier: &[Variable],
    problems: &mut Vec<Problem>,
) -> Result<Variable, Problem> {
    if !is_variable_name(&written.name) {
        return Err(Problem::error(
            format!("{place}.name"),
            "a name has letters, digits and underscores",
        ));
    }
    let offered = written.source_type.unwrap_or(SourceKind::Prometheus);
    if offered.takes() != Takes::Expression {
        return Err(Problem::error(format!("{place}.source_type"), "this is prometheus or loki"));
    }
    // The options of filters are the names of labels.
    if written.kind == VariableKind::Filters {
        written.query = Some("label_names()".into());
    }
    let query = matches!(written.kind, VariableKind::Query | VariableKind::Filters)
        .then(|| query(&mut written, place, sources, earlier, problems));
    let choice = |option: &String| match option.split_once(" : ") {
        Some((text, value)) => Choice { text: text.into(), value: value.into() },
        None => option.as_str().into(),
    };
    Ok(Variable {
        query: query.transpose()?,
        label: written.label.unwrap_or_else(|| written.name.clone()),
        description: written.description,
        name: written.name,
        kind: written.kind,
        is_hidden: written.hidden || written.kind == VariableKind::Constant,
        options: match written.kind {
            VariableKind::Source => {
                of_kind(sources, offered).map(|source| source.id.as_str().into()).collect()
            }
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
    written: &mut schema::Variable,
    place: &str,
    sources: &Sources,
    earlier: &[Variable],
    problems: &mut Vec<Problem>,
) -> Result<OptionQuery, Problem> {
    let needs = |what| Problem::error(place, format!("a query variable needs {what}"));
    let (subject, (source, switch)) = match written.query.take().ok_or_else(|| needs("a query"))? {
        Json::String(text) => {
            let found = match &written.source {
                Some(id) => Some(source(id, place, sources, earlier)?),
                None => of_kind(sources, SourceKind::Prometheus)
                    .next()
                    .map(|first| (first.clone(), None)),
            };
            let found = found.filter(|(source, _)| source.kind.takes() == Takes::Expression);
            let either = "a \"source\" that names one of type prometheus or loki, or a query such as { \"source\", \"path\", \"select\" }";
            (OptionSubject::Expression(text), found.ok_or_else(|| needs(either))?)
        }
        mut json => {
            if let (Some(query), Some(id)) = (json.as_object_mut(), &written.source) {
                query.entry("source").or_insert(id.as_str().into());
            }
            let place = format!("{place}.query");
            let within = |problem: Problem| Problem {
                place: format!("{place}.{}", problem.place).trim_end_matches('.').into(),
                ..problem
            };
            let (query, unknown) = read::<schema::Query>(&json).map_err(within)?;
            problems.extend(unknown.into_iter().map(within));
            let found = source(&query.source, &place, sources, earlier)?;
            if found.0.kind.takes() != Takes::Path || found.0.kind.is_stream() {
                return Err(needs("a text as its query, unless its source is of type json"));
            }
            (
                OptionSubject::Path(lookup(&query, found.0.kind, PanelKind::Table, &place)?.into()),
                found,
            )
        }
    };
    Ok(OptionQuery {
        source,
        switch,
        subject,
        regex: written.regex.clone().filter(|regex| !regex.is_empty()),
        order: written.sort,
        is_descending: written.descending,
    })
}

//! A dashboard's `actions`.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{common::claim_id, source::Sources};
use crate::{
    model::{Action, ActionField, ActionFieldKind, ActionMethod, SourceKind},
    problem::Problem,
    schema,
};

/// Of a dashboard's actions, and of an action's fields.
const MAX_COUNT: usize = 100;

/// An action of a table's rows may have placeholders that their cells fill.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Dashboard,
    Row,
}

/// A faulty action costs its own button alone.
pub fn build(
    written: Vec<schema::Action>,
    owner: Owner,
    place: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Rc<Action>>, Problem> {
    let key = if owner == Owner::Row { "row_actions" } else { "actions" };
    check_count(written.len(), place, key)?;
    let (mut ids, mut actions) = (Vec::new(), Vec::new());
    for (index, written) in written.into_iter().enumerate() {
        let place = format!("{place}.{key}[{index}]");
        claim_id(&mut ids, &written.id, &place)?;
        match action(written, owner, &place, sources, problems) {
            Ok(action) => actions.push(action.into()),
            Err(problem) => problems.push(problem),
        }
    }
    Ok(actions)
}

fn action(
    written: schema::Action,
    owner: Owner,
    place: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<Action, Problem> {
    let fault = |key: &str, cause: &str| Err(Problem::error(format!("{place}.{key}"), cause));
    let source = sources.get(&written.source, &format!("{place}.source"))?;
    let method = written.method.unwrap_or(ActionMethod::Post);
    let title = written.title.unwrap_or_else(|| written.id.clone());
    if source.kind == SourceKind::Tabs || source.kind.is_stream() {
        return fault(
            "source",
            &format!("a source of type {} takes no requests", source.kind.word()),
        );
    }
    if method == ActionMethod::Get && written.body.is_some() {
        return fault("body", "a GET has no body");
    }
    for (key, length) in [("max_age", written.max_age), ("timeout", written.timeout)] {
        if length.is_some_and(|length| length.0 < 1_000) {
            return fault(key, "this must be at least 1s");
        }
    }
    let confirm = match written.confirm {
        None | Some(Json::Bool(false)) => None,
        Some(Json::Bool(true)) => Some("Are you sure?".into()),
        Some(Json::String(question)) => Some(question),
        Some(_) => return fault("confirm", "expected text in quotes, true or false"),
    };
    sources.check_prefixes(&written.invalidates.0, &format!("{place}.invalidates"), problems);
    let action = Action {
        id: written.id,
        title,
        source: source.clone(),
        method,
        path: written.path.unwrap_or_default(),
        body: written.body,
        confirm,
        fields: fields(written.fields, place)?,
        row: Vec::new(),
        invalidates: written.invalidates.0,
        max_age: written.max_age.map_or(Action::DEFAULT_MAX_AGE, |age| age.0),
        timeout: written.timeout.map(|timeout| timeout.0),
    };
    match action.open_placeholders().first().filter(|_| owner == Owner::Dashboard) {
        Some(name) => fault("fields", &format!("there is no field for {{{{{name}}}}}")),
        None => Ok(action),
    }
}

fn fields(written: Vec<schema::ActionField>, place: &str) -> Result<Vec<ActionField>, Problem> {
    check_count(written.len(), place, "fields")?;
    let (mut ids, mut fields) = (Vec::new(), Vec::new());
    for (index, field) in written.into_iter().enumerate() {
        claim_id(&mut ids, &field.id, &format!("{place}.fields[{index}]"))?;
        fields.push(ActionField {
            title: field.title.unwrap_or_else(|| field.id.clone()),
            id: field.id,
            kind: field.kind.unwrap_or(ActionFieldKind::Text),
            default: field.default.map(as_text).unwrap_or_default(),
            options: field.options.into_iter().map(as_text).collect(),
            optional: field.optional,
        });
    }
    Ok(fields)
}

/// As it is written, but a text without its quotes.
fn as_text(json: Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), Into::into)
}

fn check_count(count: usize, place: &str, key: &str) -> Result<(), Problem> {
    if count > MAX_COUNT {
        return Err(Problem::error(format!("{place}.{key}"), format!("the limit is {MAX_COUNT}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use lookout_data::Window;
    use serde_json::json;

    use super::*;
    use crate::{load::parse_dashboard, model::Source, problem::Severity, scope::Scope};

    /// An action with these keys, and a sound one after it.
    fn read(keys: &str) -> (Vec<Rc<Action>>, Vec<Problem>) {
        let first: Json =
            serde_json::from_str(&format!(r#"{{"id": "a", "source": "api", {keys}}}"#)).unwrap();
        let written = json!({ "id": "d", "actions": [first, { "id": "b", "source": "api" }] });
        let (dashboard, problems) =
            parse_dashboard(&written, &[Source::json("api", "http://h/")]).unwrap();
        (dashboard.actions, problems)
    }

    #[test]
    fn a_body_is_sent_as_it_is_written() {
        let body = r#"{"z":[9007199254740993,1.50,null],"a":{"b":true}}"#;
        let (actions, problems) = read(&format!(r#""body": {body}"#));
        assert_eq!(problems, []);
        let scope = Scope::new(0, Window::last(1));
        assert_eq!(actions[0].fill(&[], &scope), Ok((String::new(), Some(body.into()))));
        assert_eq!((actions[0].method, &actions[0].confirm), (ActionMethod::Post, &None));
    }

    #[test]
    fn a_faulty_action_costs_its_own_button() {
        for (keys, key, cause) in [
            (r#""source": "apl""#, "source", "unknown source"),
            (r#""method": "get", "body": 1"#, "body", "no body"),
            (r#""path": "jobs/{{job}}""#, "fields", "no field for {{job}}"),
            (r#""confirm": 1"#, "confirm", "expected text"),
            (r#""max_age": "0s""#, "max_age", "at least 1s"),
            (r#""fields": [{"id": "x"}, {"id": "x"}]"#, "fields[1].id", "used twice"),
        ] {
            let (actions, problems) = read(keys);
            assert_eq!(actions.iter().map(|action| &action.id).collect::<Vec<_>>(), ["b"]);
            assert_eq!(problems[0].place, format!("dashboard.actions[0].{key}"));
            assert!(problems[0].cause.contains(cause), "{}", problems[0]);
        }
    }

    #[test]
    fn a_prefix_that_can_match_nothing_is_a_warning() {
        let (actions, problems) = read(r#""invalidates": ["api/stats", "stats"]"#);
        let severities: Vec<_> = problems.iter().map(|problem| problem.severity).collect();
        assert_eq!((actions.len(), severities), (2, vec![Severity::Warning]));
    }
}

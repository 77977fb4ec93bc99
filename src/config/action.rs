//! A dashboard's `actions`.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{
    Problem,
    file::{Texts, objects},
    site::claim_id,
    source::Sources,
};
use crate::model::{self, ActionFieldKind, Duration, Method, SourceKind, Verbatim};

/// Of a dashboard's actions, and of an action's fields.
const MAX_COUNT: usize = 100;

objects! {
    /// A button that sends a request through the outbox.
    Action {
        pub id: String,
        pub title: Option<String>,
        pub source: String,
        /// POST by default.
        pub method: Option<Method>,
        /// Here and in the body, {{id}} stands for the value of a field, and $name for a variable's.
        pub path: Option<String>,
        /// Any JSON.
        pub body: Option<Verbatim>,
        /// The text to show before it is sent, or true.
        pub confirm: Option<Verbatim>,
        #[serde(default)]
        pub fields: Vec<ActionField>,
        /// The key prefixes that success makes stale: a source's id, or source/path.
        #[serde(default)]
        pub invalidates: Texts,
        /// After it has waited this long, it asks before it is sent: 15m by default.
        pub max_age: Option<Duration>,
        /// How long the server may take: 5m by default, or the source's timeout if that is longer.
        pub timeout: Option<Duration>,
    }

    /// An input that an action asks for.
    ActionField {
        pub id: String,
        pub title: Option<String>,
        /// text by default.
        #[serde(rename = "type")]
        pub kind: Option<ActionFieldKind>,
        /// May hold the dashboard's variables.
        pub default: Option<Verbatim>,
        /// The values to choose from.
        #[serde(default)]
        pub options: Vec<Verbatim>,
        #[serde(default)]
        pub optional: bool,
    }
}

/// A faulty action costs its own button alone.
pub(super) fn build(
    written: Vec<Action>,
    place: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Rc<model::Action>>, Problem> {
    check_count(written.len(), place, "actions")?;
    let (mut ids, mut actions) = (Vec::new(), Vec::new());
    for (index, written) in written.into_iter().enumerate() {
        let place = format!("{place}.actions[{index}]");
        claim_id(&mut ids, &written.id, &place)?;
        match action(written, &place, sources, problems) {
            Ok(action) => actions.push(action.into()),
            Err(problem) => problems.push(problem),
        }
    }
    Ok(actions)
}

fn action(
    written: Action,
    place: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<model::Action, Problem> {
    let fault = |key: &str, cause: &str| Err(Problem::error(format!("{place}.{key}"), cause));
    let source = sources.get(&written.source, &format!("{place}.source"))?;
    let method = written.method.unwrap_or(Method::Post);
    let title = written.title.unwrap_or_else(|| written.id.clone());
    if source.kind == SourceKind::Tabs {
        return fault("source", "a source of type tabs takes no requests");
    }
    if method == Method::Get && written.body.is_some() {
        return fault("body", "a GET has no body");
    }
    for (key, length) in [("max_age", written.max_age), ("timeout", written.timeout)] {
        if length.is_some_and(|length| length.0 < 1_000) {
            return fault(key, "this must be at least 1s");
        }
    }
    let confirm = match written.confirm.map(Verbatim::json) {
        None | Some(Json::Bool(false)) => None,
        Some(Json::Bool(true)) => Some("Are you sure?".into()),
        Some(Json::String(question)) => Some(question),
        Some(_) => return fault("confirm", "expected text in quotes, true or false"),
    };
    for prefix in &written.invalidates.0 {
        let id = prefix.split('/').next().unwrap_or_default();
        if let Err(unknown) = sources.get(id, &format!("{place}.invalidates")) {
            problems.push(Problem::warning(unknown.place, unknown.cause));
        }
    }
    let action = model::Action {
        id: written.id,
        title,
        source: source.clone(),
        method,
        path: written.path.unwrap_or_default(),
        body: written.body.map(Verbatim::json),
        confirm,
        fields: fields(written.fields, place)?,
        invalidates: written.invalidates.0,
        max_age: written.max_age.map_or(model::Action::DEFAULT_MAX_AGE, |age| age.0),
        timeout: written.timeout.map(|timeout| timeout.0),
    };
    let is_field = |name: &String| action.fields.iter().any(|field| field.id == *name);
    match action.placeholders().into_iter().find(|name| !is_field(name)) {
        Some(name) => fault("fields", &format!("there is no field for {{{{{name}}}}}")),
        None => Ok(action),
    }
}

fn fields(written: Vec<ActionField>, place: &str) -> Result<Vec<model::ActionField>, Problem> {
    check_count(written.len(), place, "fields")?;
    let (mut ids, mut fields) = (Vec::new(), Vec::new());
    for (index, field) in written.into_iter().enumerate() {
        claim_id(&mut ids, &field.id, &format!("{place}.fields[{index}]"))?;
        fields.push(model::ActionField {
            title: field.title.unwrap_or_else(|| field.id.clone()),
            id: field.id,
            kind: field.kind.unwrap_or(ActionFieldKind::Text),
            default: field.default.map(Verbatim::text).unwrap_or_default(),
            options: field.options.into_iter().map(Verbatim::text).collect(),
            optional: field.optional,
        });
    }
    Ok(fields)
}

fn check_count(count: usize, place: &str, key: &str) -> Result<(), Problem> {
    if count > MAX_COUNT {
        return Err(Problem::error(format!("{place}.{key}"), format!("the limit is {MAX_COUNT}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        config::{Severity, parse_dashboard},
        model::{Scope, Source, Window},
    };

    /// An action with these keys, and a sound one after it.
    fn read(keys: &str) -> (Vec<Rc<model::Action>>, Vec<Problem>) {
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
        assert_eq!((actions[0].method, &actions[0].confirm), (Method::Post, &None));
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

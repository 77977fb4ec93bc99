//! Variables in the JSON body of a query. Each stays one JSON value, whatever it holds.

use serde_json::Value as Json;

use super::{Reference, reference};
use crate::scope::{Scope, Unbound};

/// Replaces each text among the values of `json`.
pub fn for_each_text(json: &mut Json, replace: &mut dyn FnMut(&str) -> Json) {
    match json {
        Json::String(text) => *json = replace(text),
        Json::Array(items) => items.iter_mut().for_each(|item| for_each_text(item, replace)),
        Json::Object(object) => object.values_mut().for_each(|item| for_each_text(item, replace)),
        _ => {}
    }
}

pub fn texts_in(json: &Json) -> Vec<&str> {
    match json {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts_in).collect(),
        Json::Object(object) => object.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}

impl Scope {
    /// For the body of a query.
    pub fn body(&self, template: &Json) -> Result<Json, Unbound> {
        let (mut body, mut fault) = (template.clone(), None);
        for_each_text(&mut body, &mut |text| {
            self.json_value(text).map_err(|cause| fault = Some(cause)).unwrap_or_default()
        });
        fault.map_or(Ok(body), Err)
    }

    fn json_value(&self, text: &str) -> Result<Json, Unbound> {
        let whole = reference(text).filter(|found| found.written == text);
        let Some((Reference { name, format, .. }, binding)) =
            whole.and_then(|found| Some((found, self.get(found.name)?)))
        else {
            let mut scope = self.clone();
            scope.bindings.retain(|binding| !is_graphql_variable(text, &binding.name));
            return scope.value(text).map(Json::from);
        };
        let is_number = match format {
            None => matches!(name, "__from" | "__to"),
            Some("number") => true,
            Some("json") => false,
            Some(_) => return self.value(text).map(Json::from),
        };
        let typed = |value: &str| match is_number {
            true => value.trim().parse().map(Json::Number).map_err(|_| {
                Unbound::Failed(format!("${name} must be a number, and is \"{value}\"."))
            }),
            false => Ok(value.into()),
        };
        match &binding.chosen.clone()?[..] {
            [only] if !binding.is_pattern => typed(&only.value),
            several => several.iter().map(|choice| typed(&choice.value)).collect(),
        }
    }
}

/// GraphQL writes its own variables alike, and declares each: `query ($region: String)`.
fn is_graphql_variable(text: &str, name: &str) -> bool {
    // Comments and fragments may come before the query.
    let before_braces = text.split('{').take(text.matches('{').count());
    let headers =
        before_braces.filter_map(|part| Some(part.split_once("query")?.1.split_once('(')?.1));
    let mut declarations = headers.flat_map(|header| header.split('$').skip(1));
    declarations.any(|it| it.split_once(':').is_some_and(|(declared, _)| declared.trim() == name))
}

#[cfg(test)]
mod tests {
    use lookout_data::Window;
    use serde_json::json;

    use super::*;
    use crate::scope::Binding;

    fn filled(template: Json) -> Result<Json, Unbound> {
        let several = Binding {
            is_pattern: true,
            chosen: Ok(vec!["1".into(), "2".into()]),
            ..Binding::constant("ids", "")
        };
        let scope = Scope::new(0, Window::last(1));
        scope
            .with([
                Binding::constant("q", r#"a","admin":"1"#),
                Binding::constant("__from", "5"),
                several,
            ])
            .body(&template)
    }

    #[test]
    fn a_variable_stays_one_value() {
        assert_eq!(
            filled(
                json!({"a": "$q", "b": ["is $q"], "c": "$ids", "d": "${ids:number}", "e": "$__from", "f": "${ids:csv}"})
            ),
            Ok(
                json!({"a": r#"a","admin":"1"#, "b": [r#"is a","admin":"1"#], "c": ["1", "2"], "d": [1, 2], "e": 5, "f": "1,2"})
            )
        );
        assert!(filled(json!("${q:number}")).is_err());
    }

    #[test]
    fn a_variable_of_graphql_is_left_to_graphql() {
        for start in ["", "# open orders\n", "fragment F on Order { n } "] {
            let query = format!("{start}query Find($ids: [ID!]) {{ orders(ids: $ids) {{ n }} }}");
            let body = |ids| json!({"query": query, "variables": {"ids": ids}});
            assert_eq!(filled(body(json!("$ids"))), Ok(body(json!(["1", "2"]))));
        }
    }
}

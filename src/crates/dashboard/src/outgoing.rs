//! What a dashboard would send, for when it comes from a file or a link that anyone may have made.
//!
//! Queries are read as they are written: one that is faulty today, or whose source is missing, is
//! sent as soon as that is mended.

use indexmap::IndexSet;
use lookout_data::climbs;
use serde_json::Value as Json;

use crate::{
    model::{Dashboard, Source},
    params::Params,
    written::{self, items, text, uses_source, variables_of},
};

impl Dashboard {
    /// Those of panels, annotations and variables, each with the id of its source.
    fn written_queries(&self) -> impl Iterator<Item = (&str, &Json)> {
        let owners = ["annotations", "variables"].into_iter();
        let owners = owners.flat_map(|key| items(&self.written[key]));
        owners.chain(written::panels(&self.written)).flat_map(|owner| {
            written::queries(owner)
                .map(|query| (text(query.get("source").unwrap_or(&owner["source"])), query))
        })
    }

    pub fn has_path_out_of_source(&self) -> bool {
        self.written_queries().any(|(_, query)| climbs(text(&query["path"])))
    }

    /// A sentence for each source that would be sent the user's sign-in, and one for each POST,
    /// since a server may take that for a write. `params` may give variables their values.
    pub fn sensitive_requests(&self, sources: &[Source], params: &Params) -> Vec<String> {
        let signed_in = sources.iter().filter(|source| {
            source.auth.is_some() && uses_source(&self.written, &source.id, &source.written)
        });
        let sign_ins =
            signed_in.map(|Source { id, url, .. }| format!("Your sign-in for {id}, to {url}."));
        let posts = self.written_queries().filter(|(_, query)| {
            !query["body"].is_null() || text(&query["method"]).eq_ignore_ascii_case("post")
        });
        let posts = posts.map(|(id, query)| {
            let path = text(&query["path"]).trim_start_matches('/');
            let address = match sources.iter().find(|source| source.id == id) {
                Some(source) => format!("{}/{path}", source.url.trim_end_matches('/')),
                None => format!("/{path} of the source \"{id}\""),
            };
            let body = Some(&query["body"]).filter(|body| !body.is_null());
            let body = body.map(|body| format!(" with {body}")).unwrap_or_default();
            let variables = variables_of(query, items(&self.written["variables"]));
            let values: String = variables.iter().map(|it| value_of(it, params)).collect();
            format!("A POST to {address}{body}, at every refresh.{values}")
        });
        IndexSet::<String>::from_iter(sign_ins.chain(posts)).into_iter().collect()
    }
}

fn value_of(variable: &Json, params: &Params) -> String {
    let name = text(&variable["name"]);
    let picked = Json::from(params.all(&format!("var-{name}")));
    let given = [&picked, &variable["default"], &variable["options"], &variable["all_value"]];
    let given = given.into_iter().filter(|it| it.is_string() || !items(it).is_empty());
    match Vec::from_iter(given.map(Json::to_string)).join(" or ") {
        values if values.is_empty() => format!(" ${name} comes from a query or is empty."),
        values => format!(" ${name} is {values}."),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::load::{parse_dashboard, parse_source};

    fn requests(query: Json, address: &str) -> Vec<String> {
        let sources = [Source::json("api", "http://h/api")];
        let variables = json!([{ "name": "p", "type": "constant", "default": "wipe" }]);
        let panels = json!([{ "id": "p", "type": "stat", "query": query }]);
        let written = json!({ "id": "d", "variables": variables, "panels": panels });
        let (dashboard, _) = parse_dashboard(&written, &sources).unwrap();
        dashboard.sensitive_requests(&sources, &Params::parse(address))
    }

    #[test]
    fn a_post_is_named_even_if_it_cannot_be_sent_yet() {
        assert_eq!(
            requests(json!({ "source": "later", "path": "x", "body": 1 }), ""),
            ["A POST to /x of the source \"later\" with 1, at every refresh."]
        );
        assert_eq!(
            requests(json!({ "source": "api", "method": "post", "select": "$[" }), ""),
            ["A POST to http://h/api/, at every refresh."]
        );
    }

    #[test]
    fn a_sign_in_is_named_if_a_variable_may_choose_its_source() {
        let source = |kind: &str| {
            let written = json!({ "type": kind, "url": "http://h/", "auth": { "type": "bearer" } });
            parse_source(kind, &written, &|url| Ok(url.into())).unwrap()
        };
        let sources = ["prometheus", "loki"].map(source);
        for (kind, id) in [(Json::Null, "prometheus"), ("Loki".into(), "loki")] {
            let variables = json!([{ "name": "ds", "type": "source", "source_type": kind }]);
            let (dashboard, _) =
                parse_dashboard(&json!({ "id": "d", "variables": variables }), &sources).unwrap();
            let named = dashboard.sensitive_requests(&sources, &Params::default());
            assert_eq!(named, [format!("Your sign-in for {id}, to http://h/.")]);
        }
    }

    #[test]
    fn the_values_of_its_variables_are_shown() {
        let query = json!({ "source": "api", "path": "$p", "method": "POST" });
        assert!(requests(query.clone(), "")[0].ends_with(r#"$p is "wipe"."#));
        assert!(requests(query, "var-p=drop")[0].contains(r#"$p is ["drop"]"#));
    }
}

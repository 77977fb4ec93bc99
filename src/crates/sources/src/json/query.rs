//! The query for one path of a JSON source.

use leader_proto::{
    DecodeContext, FetchContext, FetchError, Method, Page, Query, QueryKey, Request, Response,
};
use lookout_dashboard::{Binding, Lookup, Paging, Scope, Source, Subject, Unbound};
use lookout_data::{Millis, Window, climbs};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    document::{Document, Tracked},
    pages,
};
use crate::source_type::{QueryContext, unsuited};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JsonQuery {
    source: String,
    path: String,
    is_post: bool,
    body: Option<Json>,
    paging: Paging,
    /// Set while the request holds `$__from` or `$__to`, so that its key lasts as the window moves.
    window: Option<Window>,
    /// What the leader keeps a history of.
    pub(super) tracked: Vec<Tracked>,
}

impl JsonQuery {
    pub fn new(source: &Source, path: &str) -> Self {
        let path = path.trim_start_matches('/').into();
        Self {
            source: source.id.clone(),
            path,
            is_post: false,
            body: None,
            paging: Paging::LinkHeader,
            window: None,
            tracked: Vec::new(),
        }
    }

    /// With the scope's variables filled into the path.
    pub(crate) fn of_lookup(
        source: &Source,
        lookup: &Lookup,
        scope: &Scope,
        window: Window,
    ) -> Result<Self, Unbound> {
        // A format that is none fails here, and not when the request is made.
        let filled = scope.link(&lookup.path)?;
        lookup.body.iter().try_for_each(|body| scope.with_range().body(body).map(drop))?;
        // An empty value between two dots would get past every check of the path as it is written.
        if climbs(&filled) && !climbs(&lookup.path) {
            return Err(Unbound::Failed("A variable may not put \"..\" into a path.".into()));
        }
        let mut without_range = scope.clone();
        without_range.bindings.retain(|binding| !matches!(&*binding.name, "__from" | "__to"));
        let window = lookup.holds_range().then_some(window);
        let body = lookup.body.as_ref().map(|body| without_range.body(body)).transpose()?;
        let (is_post, paging) = (lookup.is_post, lookup.paging.clone());
        Ok(Self {
            is_post,
            body,
            paging,
            window,
            ..Self::new(source, &without_range.address(&lookup.path)?)
        })
    }

    pub(crate) fn of_panel(subject: &Subject, mut cx: QueryContext) -> Result<Self, Unbound> {
        let Subject::Path(lookup) = subject else { return Err(unsuited()) };
        let scope = cx.scope;
        cx.warn(lookup.templates().flat_map(|text| scope.doubts_in(text)));
        let tracked =
            cx.content.needs_history().then(|| Tracked::new(cx.content, &lookup.selection));
        Ok(Self {
            tracked: Vec::from_iter(tracked),
            ..Self::of_lookup(cx.source, lookup, cx.scope, cx.window)?
        })
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// Of a reply that the leader has written itself.
    pub(crate) fn document(&self, json: Json, cx: &DecodeContext) -> Result<Document, FetchError> {
        Document::decode(&json.to_string(), &cx.into(), &self.tracked)
    }

    /// The path and the body, with the range filled in.
    fn at(&self, now: Millis) -> (String, Option<Json>) {
        let Some(window) = self.window else { return (self.path.clone(), self.body.clone()) };
        let (from, to) = window.at(now);
        let ends = [("__from", from), ("__to", to)]
            .map(|(name, end)| Binding::constant(name, &end.to_string()));
        let scope = Scope::new(now, window).with(ends);
        let body = self.body.as_ref().map(|body| scope.body(body).unwrap_or_default());
        (scope.address(&self.path).unwrap_or_default(), body)
    }
}

impl Query for JsonQuery {
    const KIND: &'static str = "document/1";
    type Output = Document;

    fn key(&self) -> QueryKey {
        let range = self.window.map(|Window { from, to }| format!(" {from}..{to}"));
        let post =
            self.is_post.then(|| format!(" POST {}", self.body.as_ref().unwrap_or(&Json::Null)));
        let paging = match &self.paging {
            Paging::LinkHeader => None,
            Paging::Off => Some(" one page".into()),
            Paging::Selected(selector) => Some(format!(" next {}", selector.text())),
        };
        let more = String::from_iter([range, post, paging].into_iter().flatten());
        format!("{}/{}{more}", self.source, self.path).into()
    }

    fn request(&self, cx: &FetchContext<Document>) -> Request {
        let (path, body) = self.at(cx.server_time.as_millis());
        let request =
            cx.endpoint.request(if self.is_post { Method::Post } else { Method::Get }, &path);
        body.iter().fold(request, Request::json)
    }

    fn next_page(&self, page: &Page) -> Result<Option<Request>, FetchError> {
        pages::next(&self.paging, page)
    }

    fn decode(&self, response: Response, cx: &DecodeContext) -> Result<Document, FetchError> {
        if !response.is_success() {
            let body = (response.status == 400).then_some(&response.body);
            let cause =
                body.and_then(|body| pages::graphql_error(&serde_json::from_str(body).ok()?));
            return Err(cause.map_or(FetchError::Status(response.status), FetchError::Refused));
        }
        let mut document = pages::document(&self.paging, &response, cx)?;
        document.is_private = response.is_private;
        Ok(document.with_history(&cx.into(), &self.tracked))
    }

    fn widen(&self, other: &Self) -> Option<Self> {
        let more = other.tracked.iter().filter(|tracked| !self.tracked.contains(tracked));
        Some(Self { tracked: self.tracked.iter().chain(more).cloned().collect(), ..self.clone() })
    }

    fn merge(newer: &Document, older: &Document) -> Option<Document> {
        Some(newer.merge(older))
    }

    fn without_private_history(document: &Document) -> Option<Document> {
        document.is_private.then(|| document.without_history())
    }

    fn size(document: &Document) -> Option<usize> {
        Some(document.bytes())
    }
}

#[cfg(test)]
mod tests {
    use lookout_dashboard::{Binding, Lookup, Scope, Source};
    use lookout_data::Window;

    use super::*;

    #[test]
    fn no_variable_takes_a_path_out_of_its_source() {
        let window = Window::last(1);
        let scope = Scope::new(0, window).with([Binding::constant("none", "")]);
        let source = Source::json("api", "http://host.test/api");
        let query = |path: &str| {
            let lookup =
                Lookup { path: path.into(), paging: Paging::LinkHeader, ..Lookup::default() };
            JsonQuery::of_lookup(&source, &lookup, &scope, window)
        };
        assert!(query(".${none}./admin").is_err());
        assert!(query("..${none}/admin").is_err());
        assert_eq!(query("a.${none}.b"), Ok(JsonQuery::new(&source, "a..b")));
    }
}

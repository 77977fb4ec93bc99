//! The names that results go by.

use std::{fmt, rc::Rc};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::http::EndpointId;

/// What ends a segment.
const SEPARATORS: [char; 4] = ['/', '?', '&', ' '];
const ESCAPED: &AsciiSet =
    &CONTROLS.add(b'/').add(b'\\').add(b'?').add(b'&').add(b' ').add(b'%').add(b'#');
/// Ends a prefix that covers no longer key. No request's path can end in it.
const EXACT: char = '#';

/// Names a query, as segments that begin with the name of its endpoint. The first few segments
/// name all the queries that an invalidation covers.
///
/// ```
/// # use leader_proto::QueryKey;
/// let key = QueryKey::from("api/orders").segment("A/1");
/// assert_eq!((key.endpoint(), key.path()), ("api", "orders/A%2F1"));
/// assert!(key.starts_with(&"api/orders".into()));
/// assert!(!key.starts_with(&"api/order".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct QueryKey(String);

impl QueryKey {
    /// With one more segment. It is percent-encoded, so any text stays one segment. No address can hold
    /// the segment `.` or `..`, and a request with one is refused.
    pub fn segment(self, segment: impl fmt::Display) -> Self {
        let segment = match &*segment.to_string() {
            dots @ ("." | "..") => dots.replace('.', "%2E"),
            text => utf8_percent_encode(text, ESCAPED).to_string(),
        };
        Self(format!("{}/{segment}", self.0.trim_end_matches('/')))
    }

    /// The prefix that covers this key, and none that goes on from it.
    pub fn exact(&self) -> Self {
        Self(format!("{self}{EXACT}"))
    }

    /// The first segment.
    pub fn endpoint(&self) -> &str {
        self.0.split(['/', '?']).next().unwrap_or_default()
    }

    /// All that follows the first segment.
    pub fn path(&self) -> &str {
        self.0[self.endpoint().len()..].trim_start_matches('/')
    }

    /// Whether `prefix` is its first segments. A segment ends at `/`, `?`, `&` or a space, and the
    /// empty key is a prefix of all.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        has_prefix(&self.0, prefix)
    }
}

fn has_prefix(text: &str, prefix: &QueryKey) -> bool {
    if let Some(whole) = prefix.0.strip_suffix(EXACT) {
        return text.trim_end_matches('/') == whole;
    }
    let prefix = prefix.0.trim_end_matches('/');
    let ends_segment = |rest: &str| rest.is_empty() || rest.starts_with(SEPARATORS);
    prefix.is_empty() || text.strip_prefix(prefix).is_some_and(ends_segment)
}

impl From<String> for QueryKey {
    /// Takes a text such as `api/orders?state=open` as it is.
    fn from(mut text: String) -> Self {
        // `api?a=1` and `api/?a=1` are one request, and so one key.
        if let Some(at) = text.find(['/', '?']).filter(|at| text[*at..].starts_with('?')) {
            text.insert(at, '/');
        }
        Self(text)
    }
}

impl From<&str> for QueryKey {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl fmt::Display for QueryKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end_matches('/'))
    }
}

/// A [`QueryKey`] together with its kind and its endpoint's address. These keep apart the results
/// of two builds that mean different things by one key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct CacheKey(Rc<str>);

impl CacheKey {
    pub(crate) fn new(key: &QueryKey, kind: &str, EndpointId(name, address): &EndpointId) -> Self {
        format!("{name}/{} {} {address}", key.path(), kind.replace(' ', "%20")).into()
    }

    /// The query's key, the kind and the address.
    fn parts(&self) -> [&str; 3] {
        let mut parts = self.0.rsplitn(3, ' ');
        let [address, kind, key] = [(); 3].map(|()| parts.next().unwrap_or_default());
        [key, kind, address]
    }

    /// The part that the app gave it.
    pub fn query_key(&self) -> QueryKey {
        self.parts()[0].into()
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Tells whether a name is that of its kind. A follower tries each kind on each key at each input.
    pub(crate) fn kind_matcher(&self) -> impl Fn(&str) -> bool {
        let own = self.parts()[1];
        let is_escaped = own.contains('%');
        move |kind| if is_escaped { own == kind.replace(' ', "%20") } else { own == kind }
    }

    pub(crate) fn is_under_any(&self, prefixes: &[QueryKey]) -> bool {
        prefixes.iter().any(|prefix| has_prefix(self.parts()[0], prefix))
    }

    pub(crate) fn endpoint_name(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    pub(crate) fn endpoint(&self) -> EndpointId {
        EndpointId(self.endpoint_name().into(), self.parts()[2].into())
    }

    pub(crate) fn is_of(&self, EndpointId(name, address): &EndpointId) -> bool {
        self.endpoint_name() == name && self.parts()[2] == address
    }
}

impl From<String> for CacheKey {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<CacheKey> for String {
    fn from(key: CacheKey) -> Self {
        key.as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::Endpoint;

    fn key(text: &str, kind: &str, address: &str) -> CacheKey {
        CacheKey::new(&text.into(), kind, &EndpointId("api".into(), address.into()))
    }

    #[test]
    fn prefixes_match_whole_segments() {
        let whole = "api/stats/today?by=hour";
        let is_under = |prefix: &str| key(whole, "k/1", "http://h/").is_under_any(&[prefix.into()]);
        for prefix in ["", "api", "api/", "api/stats", "api/stats/today", whole] {
            assert!(is_under(prefix), "{prefix}");
        }
        for prefix in ["ap", "api/stat", "stats", "api/stats/today/more"] {
            assert!(!is_under(prefix), "{prefix}");
        }
    }

    #[test]
    fn an_exact_prefix_covers_one_key() {
        let all =
            ["api", "api?a=1", "api/stats", "api/stats/today", "api/stats?a=1", "api/stats b"];
        for own in all {
            let prefixes = [QueryKey::from(own).exact()];
            let is_covered = |text: &&str| key(text, "k/1", "http://h/").is_under_any(&prefixes);
            assert_eq!(Vec::from_iter(all.into_iter().filter(is_covered)), [own]);
        }
    }

    #[test]
    fn no_segment_leads_to_another_path() {
        let api = Endpoint::new("api", "http://h/api");
        let url = |id: &str| {
            let request = api.get(QueryKey::from("api/orders").segment(id).path());
            api.check(&request).ok().map(|()| request.url)
        };
        assert_eq!(url(r"..\../a.b").unwrap(), "http://h/api/orders/..%5C..%2Fa.b");
        assert_eq!((url(".."), url(".")), (None, None));
    }

    #[test]
    fn one_key_at_two_addresses_or_of_two_kinds_is_two_results() {
        let old = key("api/a b", "my kind/1", "http://old/");
        assert_ne!(old, key("api/a b", "my kind/1", "http://new/"));
        assert_ne!(old, key("api/a b", "my kind/2", "http://old/"));
        assert!(!old.is_of(&EndpointId("api".into(), "http://new/".into())));
        assert!(old.kind_matcher()("my kind/1") && old.query_key() == "api/a b".into());
    }
}

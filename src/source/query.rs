//! What is asked of a source, and the name that the answer goes by.

use std::{fmt, rc::Rc};

use serde::{Deserialize, Serialize};

use super::Request;
use crate::model::Source;

/// `<source id>/<path> <source address>`. The address keeps apart two configs that give one id
/// to two servers; it comes last so that prefixes need not know it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(Rc<str>);

impl Key {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Prefixes match whole segments: `api/stats` covers `api/stats/today`, but not `api/statsd`.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        let prefix = prefix.trim_end_matches('/');
        let ends_segment = |rest: &str| rest.is_empty() || rest.starts_with(['/', '?', '&', ' ']);
        prefix.is_empty() || self.0.strip_prefix(prefix).is_some_and(ends_segment)
    }
}

impl fmt::Display for Key {
    /// The part that people know.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.0.rsplit_once(' ').map_or(&*self.0, |(name, _)| name);
        f.write_str(name.trim_end_matches('/'))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// The id and the address of the source, as [`Query::origin_of`] writes them.
    origin: (String, String),
    path: String,
}

impl Query {
    pub fn json(source: &Source, path: &str) -> Self {
        Self { origin: Self::origin_of(source), path: path.trim_start_matches('/').into() }
    }

    /// What two tabs must agree on for one to answer the other's queries of `source`.
    pub fn origin_of(source: &Source) -> (String, String) {
        (source.id.clone(), source.url.clone())
    }

    pub fn origin(&self) -> &(String, String) {
        &self.origin
    }

    /// The source to ask. Another tab's query can name only one that this tab has as well.
    pub fn source<'a>(&self, sources: &'a [Source]) -> Option<&'a Source> {
        let (id, url) = &self.origin;
        sources.iter().find(|source| source.id == *id && source.url == *url)
    }

    pub fn key(&self) -> Key {
        let (id, url) = &self.origin;
        Key(format!("{id}/{} {url}", self.path).into())
    }

    pub fn request(&self, source: &Source) -> Request {
        Request { url: join(&source.url, &self.path) }
    }
}

/// Joins with one slash, and keeps the query strings of both.
fn join(base: &str, path: &str) -> String {
    let (base, base_query) = base.split_once('?').unwrap_or((base, ""));
    let (path, path_query) = path.split_once('?').unwrap_or((path, ""));
    let mut url = match path {
        "" => base.to_owned(),
        path => format!("{}/{path}", base.trim_end_matches('/')),
    };
    let queries = [base_query, path_query].into_iter().filter(|query| !query.is_empty());
    for (separator, query) in ['?', '&'].into_iter().zip(queries) {
        url.push(separator);
        url.push_str(query);
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_joined_with_one_slash_and_stays_on_its_host() {
        for (base, path, url) in [
            ("http://h/api", "stats", "http://h/api/stats"),
            ("http://h/api/", "/stats/", "http://h/api/stats/"),
            ("http://h/data.json", "", "http://h/data.json"),
            ("http://h/api?v=2", "stats?day=1", "http://h/api/stats?v=2&day=1"),
            ("http://h/", "//elsewhere/x", "http://h/elsewhere/x"),
        ] {
            let source = Source::json("api", base);
            assert_eq!(Query::json(&source, path).request(&source).url, url);
        }
    }

    #[test]
    fn prefixes_match_whole_segments() {
        let key = Query::json(&Source::json("api", "http://h/"), "stats/today?by=hour").key();
        for prefix in ["", "api", "api/", "api/stats", "api/stats/today", key.as_str()] {
            assert!(key.has_prefix(prefix), "{prefix}");
        }
        for prefix in ["ap", "api/stat", "stats", "api/stats/today/more"] {
            assert!(!key.has_prefix(prefix), "{prefix}");
        }
    }

    #[test]
    fn one_id_at_two_addresses_is_two_sources() {
        let [old, new] = ["http://old/", "http://new/"].map(|url| Source::json("api", url));
        assert_ne!(Query::json(&old, "a").key(), Query::json(&new, "a").key());
        assert_eq!(Query::json(&old, "a").source(&[new]), None);
    }
}

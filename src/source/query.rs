//! What is asked of a source, and the name that the answer goes by.

use std::{fmt, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{Expected, Occasion, Request, Shape, prometheus::Ask};
use crate::{
    config::fingerprint,
    model::{Source, SourceKind},
};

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

    /// The id and the address of its source.
    pub fn origin(&self) -> (String, String) {
        let (id, address) = (self.0.split('/').next(), self.0.rsplit(' ').next());
        (id.unwrap_or_default().into(), address.unwrap_or_default().into())
    }

    /// Whether it is a key of the source with this id and address.
    pub fn is_of(&self, (id, address): &(String, String)) -> bool {
        self.has_prefix(id) && self.0.rsplit_once(' ').is_some_and(|(_, own)| own == address)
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
    subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Subject {
    Path(String),
    Prometheus(Ask),
    /// Of the dashboard with this id.
    Moment(String),
}

impl Query {
    pub fn json(source: &Source, path: &str) -> Self {
        let subject = Subject::Path(path.trim_start_matches('/').into());
        Self { origin: Self::origin_of(source), subject }
    }

    pub fn prometheus(source: &Source, ask: Ask) -> Self {
        Self { origin: Self::origin_of(source), subject: Subject::Prometheus(ask) }
    }

    /// The leader's wall time. As a query, it is the same in every tab, and an invalidation of the
    /// source renews it.
    pub fn moment(source: &Source, dashboard: &str) -> Self {
        Self { origin: Self::origin_of(source), subject: Subject::Moment(dashboard.into()) }
    }

    pub fn is_moment(&self) -> bool {
        matches!(self.subject, Subject::Moment(_))
    }

    /// Whether the leader answers it without a request.
    pub fn is_local(&self, source: &Source) -> bool {
        self.is_moment() || source.kind == SourceKind::Tabs
    }

    /// Whether its request says what time it is.
    pub fn depends_on_time(&self) -> bool {
        self.ask().is_some()
    }

    /// What two tabs must agree on for one to answer the other's queries of `source`.
    pub fn origin_of(source: &Source) -> (String, String) {
        let mut address = source.url.clone();
        // Headers choose the tenant, and so are part of the address.
        for (name, value) in &source.headers {
            address += &format!("#{:x}", fingerprint(&format!("{name}:{value}")));
        }
        (source.id.clone(), address)
    }

    pub fn origin(&self) -> &(String, String) {
        &self.origin
    }

    /// The source to ask. Another tab's query can name only one that this tab has as well.
    pub fn source<'a>(&self, sources: &'a [Source]) -> Option<&'a Source> {
        Self::source_at(&self.origin, sources)
    }

    pub fn source_at<'a>(origin: &(String, String), sources: &'a [Source]) -> Option<&'a Source> {
        sources.iter().find(|source| source.id == origin.0 && Self::origin_of(source) == *origin)
    }

    pub fn ask(&self) -> Option<&Ask> {
        match &self.subject {
            Subject::Prometheus(ask) => Some(ask),
            Subject::Path(_) | Subject::Moment(_) => None,
        }
    }

    pub fn key(&self) -> Key {
        let (id, url) = &self.origin;
        let subject: &dyn fmt::Display = match &self.subject {
            Subject::Path(path) => path,
            Subject::Prometheus(ask) => ask,
            Subject::Moment(dashboard) => &format!("#moment?{dashboard}"),
        };
        Key(format!("{id}/{subject} {url}").into())
    }

    pub fn prepare(&self, source: &Source, occasion: &Occasion) -> (Request, Expected) {
        match &self.subject {
            Subject::Path(path) | Subject::Moment(path) => {
                (Request::to(source, path), Expected { shape: Shape::Json, is_final: false })
            }
            Subject::Prometheus(ask) => ask.prepare(source, occasion),
        }
    }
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
            assert_eq!(Request::to(&source, path).url, url);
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

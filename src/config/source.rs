//! Checks the file's sources, and finds them by id.

use super::{Problem, Resolve, auth, file};
use crate::model::{Duration, Source, SourceKind, nearest};

/// These would put a credential into a file that anyone can read.
const SECRET_HEADERS: [&str; 5] =
    ["authorization", "proxy-authorization", "cookie", "x-api-key", "x-auth-token"];

#[derive(Default)]
pub(super) struct Sources {
    pub known: Vec<Source>,
    /// The id of each whose type this build does not know, and what to say of it.
    unknown: Vec<(String, String)>,
}

impl From<&[Source]> for Sources {
    fn from(known: &[Source]) -> Self {
        Self { known: known.to_vec(), unknown: Vec::new() }
    }
}

impl Sources {
    pub fn add(
        &mut self,
        id: String,
        written: file::Source,
        resolve: Resolve,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        let place = format!("sources.{id}");
        // These end a source's id within a query's key.
        if id.is_empty() || id.contains(['/', '?', ' ']) {
            return Err(Problem::error(place, "a source's id needs a name without /, ? or spaces"));
        }
        match SourceKind::try_from(written.kind.clone()) {
            Ok(kind) => {
                self.known.push(source(Source::new(kind, &id, ""), written, &place, resolve)?)
            }
            Err(cause) => {
                problems.push(Problem::error(format!("{place}.type"), &cause));
                self.unknown.push((id, cause));
            }
        }
        Ok(())
    }

    /// `place` is that of the key which names it.
    pub fn get(&self, id: &str, place: &str) -> Result<&Source, Problem> {
        self.known.iter().find(|source| source.id == id).ok_or_else(|| {
            let meant = nearest(id, self.known.iter().map(|source| source.id.as_str()));
            let hint = meant.map(|id| format!("; the nearest known one is \"{id}\""));
            Problem::error(place, format!("unknown source \"{id}\"{}", hint.unwrap_or_default()))
        })
    }

    /// Why this build cannot read the source, if that is so.
    pub fn unsupported(&self, id: &str) -> Option<&str> {
        self.unknown.iter().find(|(unknown, _)| unknown == id).map(|(_, cause)| cause.as_str())
    }
}

fn source(
    default: Source,
    written: file::Source,
    place: &str,
    resolve: Resolve,
) -> Result<Source, Problem> {
    let url = match written.url {
        Some(url) => resolve(&url),
        None if default.kind == SourceKind::Tabs => Ok(String::new()),
        None => Err("the source has no url".into()),
    };
    let length = |key: &str, written: Option<Duration>, default| match written {
        Some(Duration(0)) => {
            Err(Problem::error(format!("{place}.{key}"), "this must be longer than no time"))
        }
        written => Ok(written.map_or(default, |length| length.0)),
    };
    let headers: Vec<_> = written.headers.into_iter().flatten().collect();
    for (name, value) in &headers {
        check_header(name, value)
            .map_err(|cause| Problem::error(format!("{place}.headers.{name}"), cause))?;
    }
    let auth = written.auth.map(|written| auth::build(written, &format!("{place}.auth"), resolve));
    Ok(Source {
        url: url.map_err(|cause| Problem::error(format!("{place}.url"), cause))?,
        timeout: length("timeout", written.timeout, default.timeout)?,
        scrape_interval: length(
            "scrape_interval",
            written.scrape_interval,
            default.scrape_interval,
        )?,
        overlap: length("overlap", written.overlap, default.overlap)?,
        headers,
        auth: auth.transpose()?,
        is_idempotent: written.idempotent,
        ..default
    })
}

fn check_header(name: &str, value: &str) -> Result<(), &'static str> {
    if SECRET_HEADERS.iter().any(|secret| secret.eq_ignore_ascii_case(name)) {
        Err("credentials do not belong in this file; set auth, and each user types their own")
    } else if name.is_empty()
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    {
        Err("a header's name has only letters, digits, hyphens, underscores and dots")
    } else if !value.chars().all(|c| c == ' ' || c.is_ascii_graphic()) {
        Err("a header's value is one line of ASCII")
    } else {
        Ok(())
    }
}

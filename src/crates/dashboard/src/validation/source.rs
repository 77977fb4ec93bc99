//! Checks the file's sources, and finds them by id.

use lookout_data::{Duration, nearest};
use serde_json::Value as Json;

use super::{auth, common::Resolve, stream};
use crate::{
    decode::known_part,
    model::{Source, SourceKind},
    problem::Problem,
    schema,
};

/// These would put a credential into a file that anyone can read.
const SECRET_HEADERS: [&str; 5] =
    ["authorization", "proxy-authorization", "cookie", "x-api-key", "x-auth-token"];

#[derive(Default)]
pub struct Sources {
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
        written: schema::Source,
        json: &Json,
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
                let default = Source {
                    written: known_part::<schema::Source>(json).into(),
                    ..Source::new(kind, &id, "")
                };
                self.known.push(source(default, written, &place, resolve)?)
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

    /// A warning for each key prefix that begins with no source's id.
    pub fn check_prefixes(&self, prefixes: &[String], place: &str, problems: &mut Vec<Problem>) {
        let ids = prefixes.iter().map(|prefix| prefix.split('/').next().unwrap_or_default());
        let unknown = ids.filter_map(|id| self.get(id, place).err());
        problems.extend(unknown.map(|unknown| Problem::warning(unknown.place, unknown.cause)));
    }

    /// Why this build cannot read the source, if that is so.
    pub fn unsupported(&self, id: &str) -> Option<&str> {
        self.unknown.iter().find(|(unknown, _)| unknown == id).map(|(_, cause)| cause.as_str())
    }
}

fn source(
    default: Source,
    written: schema::Source,
    place: &str,
    resolve: Resolve,
) -> Result<Source, Problem> {
    let stream = stream::settings(&written, default.kind, place)?;
    let url = match written.url {
        Some(url) if default.kind == SourceKind::WebSocket => resolve(&stream::as_http(&url)),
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
    let source = Source {
        stream,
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
    };
    stream::check_socket(&source, place).map(|()| source)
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

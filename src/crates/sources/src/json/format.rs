//! Reads a reply as JSON, whichever of the known formats it is in.

use std::borrow::Cow;

use leader_proto::{FetchError, Response};
use lookout_data::looks_like_number;
use serde_json::Value as Json;

use super::{csv, error::json_error};

pub(super) struct Parsed<'a> {
    /// `json`, as text.
    pub text: Cow<'a, str>,
    pub json: Json,
    pub notes: Vec<String>,
}

enum Format {
    Json,
    Csv,
    JsonLines,
}

/// A static host calls many files plain text or bytes, and their names then tell.
fn format_of(url: &str, content_type: Option<&str>) -> Format {
    let media_type = content_type.and_then(|it| it.split(';').next()).unwrap_or_default().trim();
    let name = url.split('?').next().unwrap_or_default();
    let word = match &*media_type.to_ascii_lowercase() {
        "" | "text/plain" | "application/octet-stream" | "application/vnd.ms-excel" => {
            name.rsplit('.').next()
        }
        _ => media_type.rsplit('/').next(),
    };
    match word.unwrap_or_default().to_ascii_lowercase().trim_start_matches("x-") {
        "csv" | "tsv" | "tab-separated-values" | "comma-separated-values" => Format::Csv,
        "jsonl" | "ndjson" | "jsonlines" | "json-lines" => Format::JsonLines,
        _ => Format::Json,
    }
}

pub(super) fn parse<'a>(url: &str, response: &'a Response) -> Result<Parsed<'a>, FetchError> {
    let body = response.body.as_str();
    let (json, notes) = match format_of(url, response.content_type.as_deref()) {
        Format::Csv if body.trim_start().starts_with('<') && response.is_web_page() => {
            return Err(FetchError::WebPage);
        }
        Format::Csv => csv::records(body)?,
        Format::JsonLines => (lines(body)?, Vec::new()),
        Format::Json => match serde_json::from_str(body) {
            Ok(json) => return Ok(Parsed { text: body.into(), json, notes: Vec::new() }),
            Err(_) if looks_like_number(body) && !body.trim().contains('\n') => {
                (body.trim().into(), Vec::new())
            }
            Err(error) => return Err(json_error(body, &error)),
        },
    };
    Ok(Parsed { text: json.to_string().into(), json, notes })
}

fn lines(body: &str) -> Result<Json, FetchError> {
    let records = serde_json::Deserializer::from_str(body).into_iter::<Json>();
    records.collect::<Result<_, _>>().map_err(|error| json_error(body, &error))
}

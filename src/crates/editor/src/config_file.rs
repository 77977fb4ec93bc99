//! Puts one dashboard into the text of a `dashboard.json`, and leaves the rest as it is.

use leader_proto::fingerprint;
use lookout_dashboard::{Source, written::uses_source};
use serde_json::Value as Json;

use crate::pointer::{child, set, with_list};

#[derive(Debug, PartialEq)]
pub enum MergeError {
    Unreadable,
    /// Writing it back would damage its letters.
    NotUtf8,
    /// The file has this dashboard in a form that the editor did not start from.
    Changed,
}

/// `is_known` tells by its fingerprint whether the file's own entry may be replaced. Each of `sources`
/// that the dashboard uses and the file lacks goes in too. Gives the new text, and the entry that
/// was replaced.
pub fn merge(
    file: &str,
    dashboard: &Json,
    sources: &[Source],
    is_known: &dyn Fn(u64) -> bool,
) -> Result<(String, Option<Json>), MergeError> {
    if file.contains(char::REPLACEMENT_CHARACTER) {
        return Err(MergeError::NotUtf8);
    }
    let mut config: Json = serde_json::from_str(file).map_err(|_| MergeError::Unreadable)?;
    let entries = config["dashboards"].as_array().ok_or(MergeError::Unreadable)?;
    let index = entries.iter().position(|entry| entry["id"] == dashboard["id"]);
    if index.is_some_and(|index| !is_known(fingerprint(&entries[index].to_string()))) {
        return Err(MergeError::Changed);
    }
    let replaced = index.map(|index| entries[index].clone());
    with_list(&mut config, "/dashboards", |entries| match index {
        Some(index) => entries[index] = dashboard.clone(),
        None => entries.push(dashboard.clone()),
    });
    for source in
        sources.iter().filter(|source| uses_source(dashboard, &source.id, &source.written))
    {
        if config["sources"][&source.id].is_null() {
            set(&mut config, &child("/sources", &source.id), Some(Json::clone(&source.written)));
        }
    }
    Ok((format!("{config:#}\n"), replaced))
}

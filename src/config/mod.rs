//! From `dashboard.json` to the model, or to a message that says what to mend.

mod action;
mod auth;
#[cfg(test)]
mod breach_tests;
mod dashboard;
mod exploration;
mod file;
mod grafana;
mod import;
mod panel;
mod problem;
mod repeats;
pub mod saved;
mod site;
mod source;
mod style;
mod transform;
mod variable;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod view_tests;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use exploration::Exploration;
pub use import::Import;
pub use problem::{Problem, Severity};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::model::{Dashboard, Site, Source, decode};

pub const FILE_NAME: &str = "dashboard.json";
pub const MAX_BYTES: usize = 4 << 20;

/// The newest format that this build reads.
const VERSION: u64 = 1;

/// A usable config, and the faults that it can be used in spite of.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub site: Site,
    pub problems: Vec<Problem>,
    /// The same for two files that differ only in white space.
    pub fingerprint: u64,
}

/// Makes an address that may be relative to `index.html` absolute, or says why it is none.
pub type Resolve<'a> = &'a dyn Fn(&str) -> Result<String, String>;

pub fn parse(text: &str, resolve: Resolve) -> Result<Loaded, Problem> {
    let json: Json =
        serde_json::from_str(text).map_err(|error| Problem::from_syntax(text, &error))?;
    // Before the rest, which a newer format may spell otherwise.
    if let Some(version) =
        decode::<u64>(&json["version"]).0.ok().filter(|version| *version != VERSION)
    {
        let advice = if version > VERSION { "; deploy a newer Lookout" } else { "" };
        let cause =
            format!("this is version {version}, and this build reads version {VERSION}{advice}");
        return Err(Problem::error("version", cause));
    }
    let (file, mut problems) = read(&json)?;
    problems.extend(Problem::of_encoding(text));
    problems.extend(repeats::repeated_keys(text));
    let site = site::build(file, &json, resolve, &mut problems)?;
    Ok(Loaded { site, problems, fingerprint: fingerprint(&json.to_string()) })
}

/// Reads one entry of `dashboards` by itself. It can name no source but these.
pub fn parse_dashboard(
    json: &Json,
    sources: &[Source],
) -> Result<(Dashboard, Vec<Problem>), Problem> {
    let (written, mut problems) = read(json)?;
    Ok((dashboard::build(written, "dashboard", &sources.into(), &mut problems)?, problems))
}

/// The value, and a warning for each unknown key.
fn read<T: DeserializeOwned>(json: &Json) -> Result<(T, Vec<Problem>), Problem> {
    let (value, unknown) = decode(json);
    let value = value.map_err(|misfit| Problem::from_shape(misfit, &unknown))?;
    Ok((value, unknown.into_iter().map(|key| Problem::warning(key.place, key.cause)).collect()))
}

/// FNV-1a. Tabs of different builds compare these, so std's hasher, which may change, will not do.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

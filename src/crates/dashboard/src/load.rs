//! From `dashboard.json` to the model, or to a message that says what to mend.

use leader_proto::fingerprint;
use lookout_data::Transform;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value as Json, json};

use crate::{
    model::{Dashboard, Site, Source},
    problem::{Problem, read},
    repeats::repeated_keys,
    schema,
    validation::{Resolve, Sources, build_dashboard, build_site},
};

pub const MAX_BYTES: usize = 4 << 20;

/// The newest format that this build reads.
pub const VERSION: u64 = 1;

/// A usable config, and the faults that it can be used in spite of.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub site: Site,
    pub problems: Vec<Problem>,
    /// The same for two files that differ only in white space.
    pub fingerprint: u64,
}

pub fn parse(text: &str, resolve: Resolve) -> Result<Loaded, Problem> {
    let json: Json =
        serde_json::from_str(text).map_err(|error| Problem::from_syntax(text, &error))?;
    // Before the rest, which a newer format may spell otherwise.
    let version =
        json["version"].as_f64().filter(|version| version.fract() == 0.0 && *version >= 0.0);
    if let Some(version) = version.map(|version| version as u64).filter(|it| *it != VERSION) {
        let advice = if version > VERSION { "; deploy a newer Lookout" } else { "" };
        let cause =
            format!("this is version {version}, and this build reads version {VERSION}{advice}");
        return Err(Problem::error("version", cause));
    }
    if json.as_object().is_some_and(|file| !file.contains_key("version")) {
        return Err(Problem::error(
            "version",
            format!("this key is missing; add \"version\": {VERSION}"),
        ));
    }
    let (file, mut problems) = read(&json)?;
    problems.extend(Problem::of_encoding(text));
    problems.extend(repeated_keys(text));
    let site = build_site(file, &json, resolve, &mut problems)?;
    Ok(Loaded { site, problems, fingerprint: fingerprint(&json.to_string()) })
}

/// Reads one entry of `dashboards` by itself. It can name no source but these.
pub fn parse_dashboard(
    json: &Json,
    sources: &[Source],
) -> Result<(Dashboard, Vec<Problem>), Problem> {
    let (written, mut problems) = read(json)?;
    Ok((build_dashboard(written, json, "dashboard", &sources.into(), &mut problems)?, problems))
}

/// Reads one entry of `sources` by itself.
pub fn parse_source(id: &str, json: &Json, resolve: Resolve) -> Result<Source, Problem> {
    let (mut sources, mut problems) = (Sources::default(), Vec::new());
    sources.add(id.into(), read(json)?.0, json, resolve, &mut problems)?;
    sources.known.pop().ok_or_else(|| problems.remove(0))
}

/// A `dashboard.json` with only this dashboard.
pub fn config_of<'a>(dashboard: &Json, sources: impl IntoIterator<Item = &'a Source>) -> Json {
    // What the user added for another dashboard may have a key in its address.
    let is_wanted = |source: &&Source| {
        !source.is_added || crate::written::uses_source(dashboard, &source.id, &source.written)
    };
    let sources = sources
        .into_iter()
        .filter(is_wanted)
        .map(|source| (source.id.clone(), Json::clone(&source.written)));
    json!({ "version": VERSION, "sources": Json::from_iter(sources), "dashboards": [dashboard] })
}

/// The JSON Schema of an entry of `dashboards`, with no references in it.
pub fn dashboard_schema() -> Json {
    let mut schema = schema_of::<schema::Dashboard>();
    for parent in ["", "/properties/rows/items"] {
        let kind = format!(
            "{parent}/properties/panels/items/properties/transformations/items/properties/type"
        );
        schema
            .pointer_mut(&kind)
            .into_iter()
            .for_each(|kind| kind["enum"] = Transform::kinds().into());
    }
    schema
}

/// The same of an entry of `sources`.
pub fn source_schema() -> Json {
    schema_of::<schema::Source>()
}

fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().into()
}

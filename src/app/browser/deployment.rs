//! Loads what is deployed beside the app: its config, and which build that is.

use gloo::utils::document;
use lookout_dashboard::{Export, FILE_NAME, Kept, Loaded, MAX_BYTES, Problem, Severity, parse};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Document, DomParser, Element, SupportedType};
use yew_leader::{FetchError, FileVersion, Release, WallTime, fingerprint, wall_clock};

use super::{
    address::resolve_url,
    deployed_file::{DeployedFile, exists, get},
    export_check::ExportCheck,
};

/// The files of the build. Each that changes with it has a hash of its content in its name.
const ASSETS: &str = "head > link[href^='./'], head > script[src^='./']";

pub struct Deployment {
    pub config: Loaded,
    pub release: Release,
    exports: ExportCheck,
}

/// What the host serves now.
pub struct Found {
    pub release: Release,
    /// The addresses of the exports that a tab has read, and that a reload would lose.
    pub unusable: Vec<String>,
}

impl Deployment {
    /// This page's build, with the host's config or, while the host is down, the last usable one.
    pub async fn load() -> Result<Self, Problem> {
        let build = assets(&document());
        // A restored session may run a page from the browser's cache, which must not pass for new.
        let is_served = future_to_promise(async {
            Ok((served_build().await == Some(assets(&document()))).into())
        });
        let file = DeployedFile::load(FILE_NAME).await.map_err(|failure| match failure {
            FetchError::TooLarge => {
                Problem::error("", format!("it is larger than the limit of {} MB", MAX_BYTES >> 20))
            }
            failure => {
                Problem::error("", format!("it cannot be loaded from beside index.html. {failure}"))
            }
        })?;
        let config = parse(&file.text, &resolve_url)?;
        let is_served = file.fetched_at > WallTime::UNIX_EPOCH
            && JsFuture::from(is_served).await.is_ok_and(|served| served.is_truthy());
        file.keep();
        let fetched_at = if is_served { wall_clock() } else { WallTime::UNIX_EPOCH };
        let release = Release { version: version(&build, &config), fetched_at, files: Vec::new() };
        Ok(Self { release, config, exports: ExportCheck::default() })
    }

    /// What a reload would bring, unless that lacks a file, or has an error in its config or in an
    /// export that it adds. Of the exports that tabs have read, `watched`, it lists the usable ones.
    pub async fn look_up(&self, watched: &[FileVersion]) -> Option<Found> {
        let fetched_at = wall_clock();
        let build = whole_build().await?;
        let config = parse(&get(FILE_NAME).await.ok()?, &resolve_url).ok()?;
        if config.problems.iter().any(|problem| problem.severity == Severity::Error) {
            return None;
        }
        let is_same_config = config.fingerprint == self.config.fingerprint;
        let is_another_build = build != assets(&document());
        let (mut files, mut unusable) = (Vec::new(), Vec::new());
        for export in exports(&config) {
            let Kept::OnHost(url) = &export.kept else { continue };
            let is_added = !is_same_config && !exports(&self.config).any(|known| known == export);
            let read = watched.iter().find(|file| file.is_of(url)).copied();
            if read.is_none() && (!is_added || self.exports.has_passed(export, &config)) {
                continue;
            }
            let proven = read.filter(|_| is_same_config);
            match self.exports.usable(url, export, &config, proven, is_another_build).await {
                Some(file) => files.extend(read.and(Some(file))),
                None if is_added => return None,
                None => unusable.push(url.clone()),
            }
        }
        let release = Release { version: version(&build, &config), fetched_at, files };
        Some(Found { release, unusable })
    }

    pub async fn has_another_build() -> bool {
        whole_build().await.is_some_and(|build| build != assets(&document()))
    }
}

fn exports(config: &Loaded) -> impl Iterator<Item = &Export> {
    config.site.dashboards.iter().filter_map(|dashboard| dashboard.export())
}

/// The host's build, if all of its files are there.
async fn whole_build() -> Option<Vec<String>> {
    let (build, running) = (served_build().await?, assets(&document()));
    for asset in build.iter().filter(|asset| !running.contains(asset)) {
        exists(asset).await.then_some(())?;
    }
    Some(build)
}

fn version(build: &[String], config: &Loaded) -> String {
    format!("{:08x}.{:08x}", fingerprint(&build.concat()) as u32, config.fingerprint as u32)
}

/// Nothing if the host answers with some other page, such as one to sign in.
async fn served_build() -> Option<Vec<String>> {
    let markup = get("").await.ok()?;
    let page = DomParser::new().ok()?.parse_from_string(&markup, SupportedType::TextHtml).ok()?;
    Some(assets(&page)).filter(|build| build.iter().any(|asset| asset.ends_with(".wasm")))
}

fn assets(page: &Document) -> Vec<String> {
    let Ok(found) = page.query_selector_all(ASSETS) else { return Vec::new() };
    let elements = (0..found.length())
        .filter_map(|index| found.get(index))
        .map(JsCast::unchecked_into::<Element>);
    elements
        .filter_map(|asset| asset.get_attribute("href").or(asset.get_attribute("src")))
        .collect()
}

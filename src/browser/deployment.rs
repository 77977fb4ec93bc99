//! Loads what is deployed beside the app: its config, and which build that is.

use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{
    AbortSignal, Cache, Document, DomParser, Element, RequestCache, RequestInit, Response,
    SupportedType, Url,
};

use super::{fetch, wall_clock};
use crate::{
    config::{self, FILE_NAME, Loaded, MAX_BYTES, Problem, Severity},
    coord::Release,
    model::Source,
    source::{Failure, Request},
};

/// The files of the build. Each that changes with it has a hash of its content in its name.
const ASSETS: &str = "head > link[href^='./'], head > script[src^='./']";
/// Holds the last usable copy of each deployed file. `offline.js` keeps the build itself.
const KEPT_FILES: &str = "lookout-files";

pub struct Deployment {
    pub config: Loaded,
    pub release: Release,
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
            Failure::TooLarge => {
                Problem::error("", format!("it is larger than the limit of {} MB", MAX_BYTES >> 20))
            }
            failure => {
                Problem::error("", format!("it cannot be loaded from beside index.html. {failure}"))
            }
        })?;
        let config = config::parse(&file.text, &resolve_url)?;
        let is_served = file.is_served
            && JsFuture::from(is_served).await.is_ok_and(|served| served.is_truthy());
        file.keep();
        let fetched_at = if is_served { wall_clock() } else { 0 };
        Ok(Self { release: Release { version: version(&build, &config), fetched_at }, config })
    }

    /// What a reload would bring, unless that lacks a file or its config has an error.
    pub async fn look_up() -> Option<Release> {
        let fetched_at = wall_clock();
        let build = served_build().await?;
        let config = config::parse(&get(FILE_NAME).await.ok()?, &resolve_url).ok()?;
        if config.problems.iter().any(|problem| problem.severity == Severity::Error) {
            return None;
        }
        let running = assets(&document());
        for asset in build.iter().filter(|asset| !running.contains(asset)) {
            exists(asset).await.then_some(())?;
        }
        Some(Release { version: version(&build, &config), fetched_at })
    }
}

/// A file of the deployment, such as the config, which must also be there offline.
pub struct DeployedFile {
    pub text: String,
    address: String,
    /// Otherwise it is the kept copy.
    is_served: bool,
}

impl DeployedFile {
    /// A refusal is the host's answer, and only a host that is down is stood in for.
    pub async fn load(address: &str) -> Result<Self, Failure> {
        let (text, is_served) = match get(address).await {
            Ok(text) => (text, true),
            Err(failure @ (Failure::Status(..500) | Failure::TooLarge)) => return Err(failure),
            Err(failure) => (kept_copy(address).await.ok().flatten().ok_or(failure)?, false),
        };
        Ok(Self { text, address: address.into(), is_served })
    }

    /// Call it once the file has proved usable. Where the browser has no cache, nothing is kept.
    pub fn keep(self) {
        wasm_bindgen_futures::spawn_local(async move {
            if let (Ok(cache), Ok(copy)) =
                (kept_files().await, Response::new_with_opt_str(Some(&self.text)))
            {
                _ = JsFuture::from(cache.put_with_str(&self.address, &copy)).await;
            }
        });
    }
}

async fn kept_files() -> Result<Cache, JsValue> {
    // On plain HTTP this is undefined, and not an error.
    let caches =
        Some(window().caches()?).filter(|caches| caches.is_object()).ok_or(JsValue::NULL)?;
    Ok(JsFuture::from(caches.open(KEPT_FILES)).await?.unchecked_into())
}

async fn kept_copy(address: &str) -> Result<Option<String>, JsValue> {
    let copy = JsFuture::from(kept_files().await?.match_with_str(address)).await?;
    Ok(JsFuture::from(copy.dyn_into::<Response>()?.text()?).await?.as_string())
}

fn version(build: &[String], config: &Loaded) -> String {
    format!("{:08x}.{:08x}", config::fingerprint(&build.concat()) as u32, config.fingerprint as u32)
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

fn timeout() -> AbortSignal {
    AbortSignal::timeout_with_u32(Source::DEFAULT_TIMEOUT as u32)
}

async fn exists(file: &str) -> bool {
    let options = RequestInit::new();
    options.set_method("HEAD");
    options.set_cache(RequestCache::NoStore);
    options.set_signal(Some(&timeout()));
    let reply = JsFuture::from(window().fetch_with_str_and_init(file, &options)).await;
    reply.is_ok_and(|reply| reply.unchecked_into::<Response>().ok())
}

async fn get(file: &str) -> Result<String, Failure> {
    let request = Request::get(resolve_url(file).map_err(|_| Failure::Unreachable)?);
    let response = fetch::send(&request, MAX_BYTES, Some(&timeout())).await?;
    if response.is_success() { Ok(response.body) } else { Err(Failure::Status(response.status)) }
}

fn relative(address: &str) -> Option<Url> {
    Url::new_with_base(address, &document().base_uri().ok()??).ok()
}

/// The folder that the app is served from.
pub fn base_path() -> String {
    relative(".").map(|url| url.pathname()).unwrap_or_default()
}

/// Makes an address absolute. One with a password is refused, since addresses travel between tabs.
pub fn resolve_url(address: &str) -> Result<String, String> {
    let url = relative(address).filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
    let url = url.ok_or("this is not an http or https address, nor one relative to index.html")?;
    if !(url.username() + &url.password()).is_empty() {
        return Err("an address may not hold a user name or password".into());
    }
    url.set_hash("");
    Ok(url.href())
}

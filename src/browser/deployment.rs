//! Loads what is deployed beside the app: its config, and whether this build is still the one.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortSignal, Element, Url};

use super::{fetch, wall_clock};
use crate::{
    config::{self, FILE_NAME, Loaded, MAX_BYTES, Problem},
    coord::Release,
    model::Source,
    source::{Failure, Request},
};

/// The files of the build. Each has a hash of its content in its name.
const ASSETS: &str = "head > link[href^='./'], head > script[src^='./']";

pub struct Deployment {
    pub config: Loaded,
    pub release: Release,
}

impl Deployment {
    pub async fn load() -> Result<Self, Problem> {
        let assets = assets();
        let build = assets.concat();
        // A restored session may run a page from the browser's cache, which must not pass for new.
        let is_served = future_to_promise(async move {
            Ok(get("")
                .await
                .is_ok_and(|page| assets.iter().all(|asset| page.contains(asset)))
                .into())
        });
        let text = get(FILE_NAME).await.map_err(|failure| match failure {
            Failure::TooLarge => {
                Problem::error("", format!("it is larger than the limit of {} MB", MAX_BYTES >> 20))
            }
            failure => {
                Problem::error("", format!("it cannot be loaded from beside index.html. {failure}"))
            }
        })?;
        let config = config::parse(&text, &resolve_url)?;
        let is_served = JsFuture::from(is_served).await.is_ok_and(|served| served.is_truthy());
        let version =
            format!("{:08x}.{:08x}", config::fingerprint(&build) as u32, config.fingerprint as u32);
        Ok(Self {
            config,
            release: Release { version, fetched_at: if is_served { wall_clock() } else { 0 } },
        })
    }
}

fn assets() -> Vec<String> {
    let Ok(found) = document().query_selector_all(ASSETS) else { return Vec::new() };
    let elements = (0..found.length())
        .filter_map(|index| found.get(index))
        .map(JsCast::unchecked_into::<Element>);
    elements
        .filter_map(|asset| asset.get_attribute("href").or(asset.get_attribute("src")))
        .collect()
}

async fn get(file: &str) -> Result<String, Failure> {
    let request = Request::get(resolve_url(file).map_err(|_| Failure::Unreachable)?);
    let signal = AbortSignal::timeout_with_u32(Source::DEFAULT_TIMEOUT as u32);
    let response = fetch::send(&request, MAX_BYTES, Some(&signal)).await?;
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

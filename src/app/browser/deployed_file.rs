//! The files beside the app, such as its config, which must also be there offline.

use gloo::utils::window;
use lookout_dashboard::{MAX_BYTES, Source};
use reqwasm::http::{self, Method, RequestCache};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Cache, Response};
use yew_leader::{FetchError, FileVersion, Request, WallTime, fetch, wall_clock};

use super::address::resolve_url;

/// Holds the last usable copy of each deployed file. `offline.js` keeps the build itself.
const KEPT_FILES: &str = "lookout-files";

pub struct DeployedFile {
    pub text: String,
    address: String,
    /// When the host was asked for it; the start of 1970 for the kept copy.
    pub(super) fetched_at: WallTime,
}

impl DeployedFile {
    /// For one that cannot be used. Nobody stands by a wall screen to reload it.
    pub const RETRY_EVERY: u32 = 10_000;

    /// A refusal is the host's answer, and only a host that is down is stood in for.
    pub async fn load(address: &str) -> Result<Self, FetchError> {
        let asked_at = wall_clock();
        let (text, fetched_at) = match get(address).await {
            Ok(text) => (text, asked_at),
            Err(failure @ (FetchError::Status(..500) | FetchError::TooLarge)) => {
                return Err(failure);
            }
            Err(failure) => {
                (kept_copy(address).await.ok().flatten().ok_or(failure)?, WallTime::UNIX_EPOCH)
            }
        };
        Ok(Self { text, address: address.into(), fetched_at })
    }

    pub fn version(&self) -> FileVersion {
        FileVersion::new(&self.address, &self.text, self.fetched_at)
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

fn timeout() -> AbortSignal {
    AbortSignal::timeout_with_u32(Source::DEFAULT_TIMEOUT as u32)
}

async fn head(url: &str) -> Option<http::Response> {
    let head = http::Request::new(url).method(Method::HEAD).cache(RequestCache::NoStore);
    head.abort_signal(Some(&timeout())).send().await.ok().filter(|reply| reply.ok())
}

pub(super) async fn exists(file: &str) -> bool {
    head(file).await.is_some()
}

/// Headers that change whenever the file does, if the host sends such.
pub(super) async fn validator(url: &str) -> Option<String> {
    let reply = head(url).await?;
    let [tag, modified, length, date] =
        ["ETag", "Last-Modified", "Content-Length", "Date"].map(|name| reply.headers().get(name));
    // A file that changed in this very second could change again, and keep its headers.
    let is_settled = modified.as_ref().map_or(tag.is_some(), |_| modified != date);
    is_settled.then(|| [tag, modified, length].map(Option::unwrap_or_default).join("\n"))
}

pub(super) async fn get(file: &str) -> Result<String, FetchError> {
    let request = Request::get(resolve_url(file).map_err(|_| FetchError::Unreachable)?);
    let response = fetch(&request, MAX_BYTES, Some(&timeout())).await?;
    if response.is_success() { Ok(response.body) } else { Err(FetchError::Status(response.status)) }
}

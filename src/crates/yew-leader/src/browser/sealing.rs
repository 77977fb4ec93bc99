//! Makes stored text unreadable once the browser quits.
//!
//! Of all that tabs share, only a session cookie ends with the browser. It goes out with requests,
//! so it holds no secret itself, but the key to one.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, aead::Aead};
use gloo::utils::document;
use leader_proto::fingerprint;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlDocument;

use super::page::random_bytes;

const NONCE_BYTES: usize = 12;

/// The cookie of one database.
pub(crate) struct SessionKey(String);

impl SessionKey {
    pub(crate) fn of(database: &str) -> Self {
        Self(format!("leader-{:08x}", fingerprint(database) as u32))
    }

    pub(crate) fn seal(&self, text: &str) -> Result<String, JsValue> {
        if self.cipher().is_none() {
            self.set(&BASE64.encode(random_bytes::<32>()))?;
        }
        let nonce = random_bytes::<NONCE_BYTES>();
        let sealed =
            self.cipher().and_then(|cipher| cipher.encrypt(&nonce.into(), text.as_bytes()).ok());
        Ok(BASE64.encode([&nonce[..], &sealed.ok_or("cookies are refused")?].concat()))
    }

    /// Nothing, if it was sealed in an earlier run of the browser.
    pub(crate) fn open(&self, sealed: &str) -> Option<String> {
        let bytes = BASE64.decode(sealed).ok()?;
        let (nonce, text) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        String::from_utf8(self.cipher()?.decrypt(nonce.into(), text).ok()?).ok()
    }

    pub(crate) fn forget(&self) {
        _ = self.set("; Max-Age=0");
    }

    fn cipher(&self) -> Option<ChaCha20Poly1305> {
        let cookies = document().unchecked_into::<HtmlDocument>().cookie().ok()?;
        let key = cookies
            .split("; ")
            .find_map(|cookie| cookie.strip_prefix(&self.0)?.strip_prefix('='))?;
        ChaCha20Poly1305::new_from_slice(&BASE64.decode(key).ok()?).ok()
    }

    fn set(&self, value: &str) -> Result<(), JsValue> {
        let cookie = format!("{}={value}; Path=/; SameSite=Strict", self.0);
        document().unchecked_into::<HtmlDocument>().set_cookie(&cookie)
    }
}

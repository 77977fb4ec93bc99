//! A dashboard in the fragment of a link: a `dashboard.json`, deflated, in URL-safe Base64.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use lookout_dashboard::{
    MAX_BYTES, Source, config_of,
    written::{take_actions, text, uses_source},
};
use miniz_oxide::{
    deflate::compress_to_vec,
    inflate::{TINFLStatus, decompress_to_vec_with_limit},
};
use serde_json::{Value as Json, json};

/// Firefox takes addresses of 1 MB, and Chromium of 2.
pub const MAX_LENGTH: usize = 1_000_000;

/// `added` are the sources that only this browser has. Nothing of them that could hold a secret goes
/// along: no header, no message to subscribe with, and no parameter of the address.
pub fn pack(dashboard: &Json, added: &[Source]) -> Result<String, String> {
    let mut dashboard = dashboard.clone();
    take_actions(&mut dashboard);
    let mut config = config_of(&dashboard, []);
    for source in added.iter().filter(|source| uses_source(&dashboard, &source.id, &source.written))
    {
        let url = text(&source.written["url"]).split(['?', '#']).next();
        let mut public = json!({ "type": source.kind.word(), "url": url });
        if let Some(auth) = &source.auth {
            public["auth"] = json!({ "type": auth.scheme.word() });
        }
        config["sources"][&source.id] = public;
    }
    let packed = URL_SAFE_NO_PAD.encode(compress_to_vec(config.to_string().as_bytes(), 9));
    Some(packed)
        .filter(|packed| packed.len() <= MAX_LENGTH)
        .ok_or("This dashboard is too large for a link. Download it instead.".into())
}

/// The error is a cause, in the middle of a sentence.
pub fn unpack(packed: &str) -> Result<String, String> {
    let damaged = || "it is damaged, or was cut short on its way".to_owned();
    let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let bytes =
        decompress_to_vec_with_limit(&deflated, MAX_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => {
                format!("it unpacks to more than the limit of {} MB", MAX_BYTES >> 20)
            }
            _ => damaged(),
        })?;
    String::from_utf8(bytes).map_err(|_| damaged())
}

//! Addresses. They live in the hash, so that no host needs a rewrite rule.

use js_sys::{decode_uri_component, encode_uri_component};
use yew::prelude::*;
use yew_hooks::use_hash;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    Dashboard(String),
    Tabs,
    Unknown,
}

impl Route {
    fn parse(hash: &str) -> Self {
        let path = hash.split('?').next().unwrap_or_default().trim_matches(['#', '/']);
        match (path, path.strip_prefix("d/")) {
            ("", _) => Self::Home,
            ("tabs", _) => Self::Tabs,
            (_, Some(id)) => {
                decode_uri_component(id).map_or(Self::Unknown, |id| Self::Dashboard(id.into()))
            }
            _ => Self::Unknown,
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Home | Self::Unknown => "#/".into(),
            Self::Dashboard(id) => format!("#/d/{}", String::from(encode_uri_component(id))),
            Self::Tabs => "#/tabs".into(),
        }
    }
}

#[hook]
pub fn use_route() -> Route {
    Route::parse(&use_hash())
}

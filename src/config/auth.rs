//! A source's `auth`.

use super::{Problem, Resolve, file::objects};
use crate::model;

objects! {
    Auth {
        /// On a 401, one POST goes here, and then the request is tried again.
        pub refresh_url: Option<String>,
    }
}

pub(super) fn build(written: Auth, place: &str, resolve: Resolve) -> Result<model::Auth, Problem> {
    let refresh_url = written.refresh_url.as_deref().map(resolve).transpose();
    let refresh_url =
        refresh_url.map_err(|cause| Problem::error(format!("{place}.refresh_url"), cause))?;
    Ok(model::Auth { refresh_url })
}

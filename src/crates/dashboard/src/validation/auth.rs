//! A source's `auth`.

use lookout_data::Selector;

use super::common::Resolve;
use crate::{
    model::{Auth, Scheme},
    problem::Problem,
    schema,
};

pub fn build(written: schema::Auth, place: &str, resolve: Resolve) -> Result<Auth, Problem> {
    let fault = |key: &str, cause: String| Problem::error(format!("{place}.{key}"), cause);
    let address = |key, url: Option<String>| {
        url.as_deref().map(resolve).transpose().map_err(|cause| fault(key, cause))
    };
    let scheme = written.scheme.unwrap_or(Scheme::Cookie);
    if scheme == Scheme::Basic && written.refresh_url.is_some() {
        return Err(fault("refresh_url", "a password cannot be refreshed".into()));
    }
    let user = written.user.map(|user| Ok((user.path, Selector::try_from(user.select)?)));
    Ok(Auth {
        scheme,
        refresh_url: address("refresh_url", written.refresh_url)?,
        client_id: written.client_id,
        login_url: address("login_url", written.login_url)?,
        logout_url: address("logout_url", written.logout_url)?,
        user: user.transpose().map_err(|cause| fault("user.select", cause))?,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{
        load::{Loaded, parse},
        model::Scheme,
        problem::Problem,
    };

    fn read(auth: Value) -> Result<Loaded, Problem> {
        let sources = json!({ "api": { "type": "json", "url": "/api", "auth": auth } });
        let config = json!({ "version": 1, "sources": sources, "dashboards": [{ "id": "a" }] });
        parse(&config.to_string(), &|url| Ok(format!("http://host{url}")))
    }

    #[test]
    fn a_refresh_url_alone_means_a_cookie() {
        let site = read(json!({ "refresh_url": "/refresh" })).unwrap().site;
        let auth = site.sources[0].auth.as_ref().unwrap();
        assert_eq!(auth.scheme, Scheme::Cookie);
        assert_eq!(auth.refresh_url.as_deref(), Some("http://host/refresh"));
    }

    #[test]
    fn a_token_in_the_file_is_neither_used_nor_repeated() {
        let loaded = read(json!({ "type": "bearer", "token": "s3cret" })).unwrap();
        assert_eq!(loaded.problems[0].place, "sources.api.auth.token");
        assert!(!format!("{loaded:?}").contains("s3cret"));
    }

    #[test]
    fn a_fault_names_its_key() {
        for (auth, key) in [
            (json!({ "type": "oauth" }), "type"),
            (json!({ "type": "basic", "refresh_url": "/refresh" }), "refresh_url"),
            (json!({ "user": { "path": "me", "select": "name" } }), "user.select"),
        ] {
            assert_eq!(read(auth).unwrap_err().place, format!("sources.api.auth.{key}"));
        }
    }
}

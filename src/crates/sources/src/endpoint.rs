//! A source as the election knows it.

use std::rc::Rc;

use leader_proto::{Endpoint, Identity, Response, millis};
use lookout_dashboard::{Scheme, Source};
use lookout_data::Selector;
use serde_json::Value as Json;

pub fn endpoint(source: &Source) -> Endpoint {
    let auth = source.auth.clone().map(|auth| leader_proto::Auth {
        scheme: match auth.scheme {
            Scheme::Cookie => leader_proto::Scheme::Cookie,
            Scheme::Bearer => leader_proto::Scheme::Bearer,
            Scheme::Basic => leader_proto::Scheme::Basic,
        },
        refresh_url: auth.refresh_url,
        client_id: auth.client_id,
        logout_url: auth.logout_url,
        identity: auth.user.map(|(path, selector)| Rc::new(SelectedUser { path, selector }) as _),
    });
    Endpoint {
        timeout: millis(source.timeout),
        headers: source.headers.clone(),
        auth,
        is_idempotent: source.is_idempotent,
        ..Endpoint::new(&source.id, &source.url)
    }
}

struct SelectedUser {
    path: String,
    selector: Selector,
}

impl Identity for SelectedUser {
    fn path(&self) -> &str {
        &self.path
    }

    fn user(&self, response: &Response) -> Option<String> {
        match self.selector.find(&response.json().ok()?).ok()?.first()?.json {
            Json::String(name) if !name.is_empty() => Some(name.clone()),
            Json::Number(id) => Some(id.to_string()),
            _ => None,
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use lookout_testing::damaged;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn a_user_from_any_reply_has_a_name(reply in damaged("ada".into())) {
            let identity = SelectedUser { path: "me".into(), selector: Selector::default() };
            prop_assert!(identity.user(&Response::ok(reply.to_string())).is_none_or(|name| !name.is_empty()));
        }
    }
}

//! Whatever a server sends, the protocol stays within its bounds.

use proptest::prelude::*;
use serde_json::json;

use super::{
    auth::{Auth, Scheme},
    endpoint::Endpoint,
    response::Response,
};
use crate::{
    sim::damage::{damaged, seeded},
    time::{Duration, WallTime, minutes},
};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_token_from_any_reply_fits_in_a_header(
        reply in damaged(json!({"access_token": "a.b", "refresh_token": "c\r\nd", "expires_in": 60})),
    ) {
        let secret = Response::ok(reply.to_string()).tokens(None);
        let api = Endpoint { auth: Some(Auth::new(Scheme::Bearer)), ..Endpoint::new("api", "http://api") };
        let request = api.get("").authorized(&api, secret.as_ref());
        prop_assert!(request.headers.iter().all(|(_, value)| value.is_ascii() && !value.contains(['\r', '\n'])));
    }

    #[test]
    fn no_retry_after_pauses_for_more_than_an_hour(
        text in "-?[0-9.e]{0,22}|NaN|inf|Thu, [0-9]{1,2} (Jan|é) [0-9]{1,6} [0-9:]{5,8} (GMT|[-+é0-9]{1,5})",
    ) {
        let response = Response { retry_after: Some(text), ..Response::default() };
        let pause = response.pause(WallTime::from_millis(1_767_225_600_000));
        prop_assert!(pause.is_none_or(|pause| (Duration::ZERO..=minutes(60)).contains(&pause)));
    }
}

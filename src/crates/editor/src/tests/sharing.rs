use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use lookout_dashboard::{Source, SourceKind, config_of, parse_source};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::sources;
use crate::{
    config_file::{MergeError, merge},
    link::{pack, unpack},
};

#[test]
fn a_link_holds_the_dashboard_and_nothing_that_could_be_secret() {
    let written = json!({ "type": "json", "url": "http://h/v1?key=secret", "headers": { "X-Key": "secret" },
        "auth": { "type": "bearer", "refresh_url": "http://h/secret" } });
    let added =
        ["mine", "secret"].map(|id| parse_source(id, &written, &|url| Ok(url.into())).unwrap());
    let panels = json!([{ "id": "p", "type": "stat", "query": { "source": "mine" } }]);
    let dashboard =
        json!({ "id": "d", "panels": panels, "actions": [{ "id": "a", "source": "secret" }] });

    let text = unpack(&pack(&dashboard, &added).unwrap()).unwrap();

    assert!(!text.contains("secret"), "{text}");
    let config: Json = text.parse().unwrap();
    assert_eq!(
        (&config["dashboards"][0]["panels"], &config["sources"]["mine"]["url"]),
        (&panels, &json!("http://h/v1"))
    );
}

#[test]
fn a_download_has_an_added_source_only_if_the_dashboard_may_ask_it() {
    let added = |kind, id| Source { is_added: true, ..Source::new(kind, id, "http://h") };
    let sources = [added(SourceKind::Json, "other"), added(SourceKind::Prometheus, "metrics")];
    let dashboard = json!({ "variables": [{ "name": "job", "type": "query", "query": "up" }] });
    let config = config_of(&dashboard, &sources);
    assert_eq!(Vec::from_iter(config["sources"].as_object().unwrap().keys()), ["metrics"]);
}

#[test]
fn a_link_that_unpacks_past_the_limit_is_refused() {
    let bomb =
        URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&vec![b' '; 5 << 20], 1));
    assert_eq!(unpack(&bomb), Err("it unpacks to more than the limit of 4 MB".into()));
}

#[test]
fn a_file_gains_the_dashboard_and_its_source_and_keeps_the_rest() {
    let file = json!({ "note": 1, "sources": {}, "dashboards": [{ "id": "a" }, { "id": "b" }] })
        .to_string();
    let edited = json!({ "id": "a", "actions": [{ "source": "api" }] });
    let after = json!({ "note": 1, "sources": { "api": { "type": "json", "url": "/api" } }, "dashboards": [edited, { "id": "b" }] });
    assert_eq!(
        merge(&file, &edited, &sources(), &|_| true),
        Ok((format!("{after:#}\n"), Some(json!({ "id": "a" }))))
    );
    assert_eq!(merge("\u{fffd}", &edited, &sources(), &|_| true), Err(MergeError::NotUtf8));
    assert_eq!(merge(&file, &edited, &sources(), &|_| false), Err(MergeError::Changed));
    assert_eq!(merge("[", &edited, &sources(), &|_| true), Err(MergeError::Unreadable));
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn a_link_that_was_cut_short_says_so(length in 0..60_usize) {
        let packed = pack(&json!({ "id": "d", "title": "Orders of the northern shop" }), &[]).unwrap();
        prop_assert!(unpack(&packed[..length]).unwrap_err().contains("cut short"));
    }
}

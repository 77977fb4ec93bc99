//! A dashboard's written settings against those of the address.

use lookout_data::Window;
use proptest::prelude::*;

use crate::{load::parse_dashboard, model::View, params::Params};

fn view(address: &str) -> View {
    let written = serde_json::json!({"id": "d", "refresh": "30s", "time": {"from": "now-6h"}});
    let (dashboard, _) = parse_dashboard(&written, &[]).unwrap();
    View::of(&dashboard, &Params::parse(address), 1 << 40, &|_| 0)
}

#[test]
fn the_address_takes_the_place_of_the_dashboards_settings() {
    let View { window, refresh, faults, .. } = view("from=now-5m&refresh=5m");
    assert_eq!((window, faults.len()), (Window::last(300_000), 0));
    assert_eq!((refresh.interval, refresh.background), (300_000, Some(300_000)));
    assert!(view("refresh=off").is_paused && view("refresh=off").refresh.background.is_none());
}

#[test]
fn nonsense_in_the_address_is_named_and_not_used() {
    for (address, named) in [
        ("from=soon", "\"soon\" is not a time"),
        ("from=now&to=now-1h", "ends before it starts"),
        ("refresh=often", "address's refresh"),
        ("compare=90m", "address's compare"),
        ("kiosk&rotate=1ms", "address's rotate"),
    ] {
        let mut refused = view(address);
        assert!(refused.faults.remove(0).contains(named), "{address}");
        assert_eq!(refused, view(""));
    }
}

#[test]
fn a_zone_that_the_browser_lacks_is_named_and_not_used() {
    let zone = |own: &str, address: &str| {
        let (dashboard, _) =
            parse_dashboard(&serde_json::json!({"id": "d", "timezone": own}), &[]).unwrap();
        let (zone, faults) =
            View::zone(&dashboard, &Params::parse(address), &|name| name == "Asia/Tokyo");
        (zone.name().to_owned(), faults.concat())
    };
    assert_eq!(zone("UTC", "timezone=Asia/Tokyo"), ("Asia/Tokyo".into(), String::new()));
    let (name, fault) = zone("UTC", "timezone=mars");
    assert!(name == "utc" && fault.contains("address's timezone"));
    let (name, fault) = zone("Europe/Berlinn", "");
    assert!(name == "browser" && fault.contains("dashboard's timezone"));
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn any_address_gives_a_view_that_can_be_polled(
        address in "((from|to|refresh|timezone|kiosk&rotate)=(now|off|utc|[-+/%.é]|[0-9]{1,19}|m?[smhdy]){0,4}&){0,4}",
    ) {
        let View { window, refresh, .. } = view(&address);
        prop_assert!(window.length(1 << 40) > 0 && refresh.interval > 0);
    }
}

//! Which written thresholds can raise a notice.

use serde_json::json;

use crate::{load::parse_dashboard, model::Source};

fn can_cross_threshold(kind: &str, color: &str, threshold_lines: Option<bool>) -> bool {
    let panel = json!({
        "id": "a",
        "type": kind,
        "query": { "source": "api" },
        "thresholds": [{ "value": 80, "color": color }],
        "threshold_lines": threshold_lines,
    });
    let written = json!({ "id": "d", "panels": [panel] });
    let (dashboard, _) = parse_dashboard(&written, &[Source::json("api", "/")]).unwrap();
    dashboard.contents().any(|content| content.can_cross_threshold())
}

#[test]
fn only_a_warning_that_shows_can_be_breached() {
    assert!(can_cross_threshold("gauge", "red", None));
    assert!(!can_cross_threshold("gauge", "green", None));
    assert!(can_cross_threshold("timeseries", "red", None));
    assert!(!can_cross_threshold("timeseries", "red", Some(false)));
}

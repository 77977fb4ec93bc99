//! Which written thresholds can raise a notice.

use serde_json::json;

use super::parse_dashboard;
use crate::model::Source;

fn can_breach(kind: &str, color: &str, threshold_lines: Option<bool>) -> bool {
    let panel = json!({
        "id": "a",
        "type": kind,
        "query": { "source": "api" },
        "thresholds": [{ "value": 80, "color": color }],
        "threshold_lines": threshold_lines,
    });
    let written = json!({ "id": "d", "panels": [panel] });
    let (dashboard, _) = parse_dashboard(&written, &[Source::json("api", "/")]).unwrap();
    dashboard.contents().any(|content| content.can_breach())
}

#[test]
fn only_a_warning_that_shows_can_be_breached() {
    assert!(can_breach("gauge", "red", None));
    assert!(!can_breach("gauge", "green", None));
    assert!(can_breach("timeseries", "red", None));
    assert!(!can_breach("timeseries", "red", Some(false)));
}

mod edits;
mod forms;
mod sharing;

use lookout_dashboard::Source;
use serde_json::Value as Json;

fn sources() -> Vec<Source> {
    vec![Source::json("api", "/api")]
}

fn sample() -> Json {
    let config: Json =
        serde_json::from_str(include_str!("../../../../../static/dashboard.json")).unwrap();
    config["dashboards"][0].clone()
}

//! The demo's own `dashboard.json`, which depends on the servers that it has.

use serde_json::{Value, json};

use super::proxy::Upstreams;

const DEMO: &str = include_str!("../dashboard.json");
const HOST: &str = include_str!("../monitoring/dashboard.json");

pub fn demo_config(upstreams: &Upstreams) -> Value {
    let mut config = parse(DEMO);
    if upstreams.prometheus.is_none() {
        return config;
    }
    let mut host = parse(HOST);
    if upstreams.alertmanager.is_none() {
        fit_to_another_prometheus(&mut host);
    }
    for (id, source) in host["sources"].as_object().into_iter().flatten() {
        config["sources"][id] = source.clone();
    }
    // The first dashboard is the one that opens.
    let dashboards = [&host, &config].map(|file| file["dashboards"].as_array());
    config["dashboards"] = dashboards.into_iter().flatten().flatten().cloned().collect();
    config
}

/// The user's Prometheus scrapes at the usual pace, has a history, and brings no Alertmanager.
fn fit_to_another_prometheus(host: &mut Value) {
    host["sources"] = json!({ "prom": { "type": "prometheus", "url": "prometheus" } });
    let dashboard = &mut host["dashboards"][0];
    dashboard["refresh"] = "15s".into();
    dashboard["time"]["from"] = "now-1h".into();
    let rows = dashboard["rows"].as_array_mut().into_iter().flatten();
    for panels in rows.filter_map(|row| row["panels"].as_array_mut()) {
        panels.retain(|panel| panel["type"] != "alertlist");
    }
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).expect("the demo's files are JSON")
}

#[cfg(test)]
mod tests {
    use super::{super::proxy::Upstream, *};

    #[test]
    fn the_config_has_no_fault_with_any_set_of_servers() {
        let server = |is_there: bool| is_there.then(|| Upstream::new("http://127.0.0.1"));
        for (prometheus, alertmanager) in [(false, false), (true, false), (true, true)] {
            let upstreams =
                Upstreams { prometheus: server(prometheus), alertmanager: server(alertmanager) };
            let text = demo_config(&upstreams).to_string();
            let loaded =
                lookout_dashboard::parse(&text, &|url| Ok(format!("http://host/{url}"))).unwrap();
            assert_eq!(loaded.problems, []);
            assert_eq!(loaded.site.dashboards[0].id == "host", prometheus);
        }
    }
}

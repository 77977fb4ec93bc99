//! Which address gets which answer.

use std::{
    fs,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use serde_json::json;
use tiny_http::Method;

use super::{
    files,
    machine::{self, Processes, Storage, Vitals},
    options::Options,
    rate::RequestRate,
    reply::{JSON, Reply, Reuse},
};

const DEMO_CONFIG: &str = include_str!("../dashboard.json");

pub struct Routes {
    options: Options,
    rate: Mutex<RequestRate>,
    vitals: Mutex<Vitals>,
    processes: Mutex<Processes>,
    storage: Mutex<Storage>,
}

impl Routes {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            rate: Mutex::default(),
            vitals: machine::vitals().into(),
            processes: machine::processes().into(),
            storage: machine::storage().into(),
        }
    }

    pub fn answer(&self, method: &Method, url: &str) -> Reply {
        if !matches!(method, Method::Get | Method::Head) {
            return Reply::error(501, "Only GET and HEAD are served");
        }
        let path = url.split_once('?').map_or(url, |(path, _query)| path);
        match path.strip_prefix("/api/") {
            Some(name) => self.data(name),
            None if path == "/dashboard.json" => self.config(),
            None => files::serve(&self.options.root, path),
        }
    }

    fn data(&self, name: &str) -> Reply {
        let now = Instant::now();
        lock(&self.rate).record(now);
        let figures = match name {
            "traffic" => json!({ "requests_per_second": lock(&self.rate).per_second(now) }),
            "machine" => lock(&self.vitals).read(now),
            "processes" => lock(&self.processes).read(now),
            "disks" => lock(&self.storage).read(now),
            _ => return Reply::not_found(),
        };
        Reply::ok(JSON, Reuse::Never, figures.to_string())
    }

    fn config(&self) -> Reply {
        match self.options.config.as_ref().map_or(Ok(DEMO_CONFIG.into()), fs::read) {
            Ok(config) => Reply::ok(JSON, Reuse::AfterAsking, config),
            Err(cause) => Reply::error(500, &format!("Cannot read the config: {cause}")),
        }
    }
}

/// A measurement that panicked leaves nothing that the next one cannot replace.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::{env, process, time::Duration};

    use serde_json::Value;
    use serde_json_path::JsonPath;

    use super::*;

    fn get_json(routes: &Routes, url: &str) -> Value {
        let reply = routes.answer(&Method::Get, url);
        assert_eq!((reply.status, reply.media_type), (200, JSON), "{url}");
        serde_json::from_slice(&reply.body).unwrap()
    }

    fn select<'a>(path: &str, from: &'a Value) -> Vec<&'a Value> {
        JsonPath::parse(path).unwrap().query(from).all()
    }

    #[test]
    fn every_query_of_the_demo_finds_its_figure() {
        let routes = Routes::new(Options::default());
        let config = get_json(&routes, "/dashboard.json");
        let queries = select("$..[?@.source == 'api']", &config);
        assert!(!queries.is_empty());
        for query in queries {
            let reply = get_json(&routes, &format!("/api/{}", query["path"].as_str().unwrap()));
            assert_eq!(select(query["select"].as_str().unwrap(), &reply).len(), 1, "{query}");
        }
    }

    #[test]
    fn only_data_requests_count_as_traffic() {
        let routes = Routes::new(Options::default());
        let rate = || lock(&routes.rate).per_second(Instant::now() + Duration::from_secs(1));
        routes.answer(&Method::Get, "/");
        routes.answer(&Method::Get, "/dashboard.json");
        assert_eq!(routes.answer(&Method::Post, "/api/traffic").status, 501);
        assert_eq!(rate(), 0.0);
        get_json(&routes, "/api/traffic?with=query");
        assert!(rate() > 0.0);
    }

    #[test]
    fn a_given_config_is_read_anew_each_time() {
        let file = env::temp_dir().join(format!("lookout-demo-{}.json", process::id()));
        let routes = Routes::new(Options { config: Some(file.clone()), ..Options::default() });
        for title in ["first", "second"] {
            fs::write(&file, json!({ "title": title }).to_string()).unwrap();
            assert_eq!(get_json(&routes, "/dashboard.json")["title"], title);
        }
        fs::remove_file(&file).unwrap();
        assert_eq!(routes.answer(&Method::Get, "/dashboard.json").status, 500);
    }
}

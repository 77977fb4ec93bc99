//! Which address gets which answer.

use std::{
    io,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use ureq::http::{Method, Request};

use super::{
    config::demo_config,
    config_file::ConfigFile,
    files,
    idempotency::ReplyCache,
    log::Log,
    machine::{self, Processes, Storage, Vitals},
    mount::Mount,
    options::Options,
    proxy::Upstreams,
    rate::RequestRate,
    reply::{HTML, JSON, Reply, Reuse},
    stress::Stress,
};

const RUNBOOK: &str = include_str!("../monitoring/runbook.html");

pub struct Routes {
    pub log: Log,
    mounts: Vec<Mount>,
    config_file: Option<ConfigFile>,
    options: Options,
    upstreams: Upstreams,
    rate: Mutex<RequestRate>,
    vitals: Mutex<Vitals>,
    processes: Mutex<Processes>,
    storage: Mutex<Storage>,
    stress: Mutex<Stress>,
    replies_by_key: Mutex<ReplyCache>,
}

impl Routes {
    pub fn new(options: Options, upstreams: Upstreams) -> Self {
        Self {
            log: Log::default(),
            mounts: options.proxies.iter().map(|(name, url)| Mount::new(name, url)).collect(),
            config_file: options.config.clone().map(ConfigFile::new),
            options,
            upstreams,
            rate: Mutex::default(),
            vitals: machine::vitals().into(),
            processes: machine::processes().into(),
            storage: machine::storage().into(),
            stress: Mutex::default(),
            replies_by_key: Mutex::default(),
        }
    }

    pub fn serve(
        &self,
        request: &Request<Vec<u8>>,
        incoming: tiny_http::Request,
    ) -> io::Result<()> {
        match self.mounts.iter().find(|mount| mount.path_of(request).is_some()) {
            Some(mount) => mount.serve(request, incoming),
            None => self.answer(request).send(incoming),
        }
    }

    /// Writes a line each second, for as long as the server runs.
    pub fn log_traffic(&self) {
        loop {
            thread::sleep(Duration::from_secs(1));
            let rate = lock(&self.rate).per_second(Instant::now());
            match self.log.connections() {
                ..=1 => self.log.write("info", &format!("{rate:.0} requests a second")),
                clients => self
                    .log
                    .write("warn", &format!("{rate:.0} requests a second from {clients} clients")),
            }
        }
    }

    fn answer(&self, request: &Request<Vec<u8>>) -> Reply {
        if let Some(reply) = self.upstreams.answer(request) {
            return reply;
        }
        match (request.method(), request.uri().path(), &self.config_file) {
            (&Method::GET | &Method::HEAD, path, _) => self.read(path),
            (&Method::PUT, "/dashboard.json", Some(file)) => file.write(request),
            (&Method::POST, "/api/stress", _) => self.stress(request),
            _ => Reply::error(405, "This address can only be read"),
        }
    }

    fn read(&self, path: &str) -> Reply {
        match path.strip_prefix("/api/") {
            Some(name) => self.data(name),
            None if path == "/dashboard.json" => self.config(),
            None if path == "/runbook" => Reply::ok(HTML, Reuse::AfterAsking, RUNBOOK),
            None => files::serve(&self.options.root, path),
        }
    }

    fn stress(&self, request: &Request<Vec<u8>>) -> Reply {
        let Some(Ok(key)) = request.headers().get("Idempotency-Key").map(|key| key.to_str()) else {
            return Reply::error(400, "An action needs an Idempotency-Key");
        };
        lock(&self.replies_by_key).once(key, || {
            let mut stress = lock(&self.stress);
            stress.run();
            self.log.write("warn", "A stress run keeps one core busy");
            Reply::ok(JSON, Reuse::Never, stress.figures().to_string())
        })
    }

    fn data(&self, name: &str) -> Reply {
        let now = Instant::now();
        lock(&self.rate).record(now);
        let figures = match name {
            "traffic" => {
                json!({ "requests_per_second": lock(&self.rate).per_second(now), "connections": self.log.connections() })
            }
            "machine" => lock(&self.vitals).read(now),
            "processes" => lock(&self.processes).read(now),
            "disks" => lock(&self.storage).read(now),
            "stress" => lock(&self.stress).figures(),
            _ => return Reply::not_found(),
        };
        Reply::ok(JSON, Reuse::Never, figures.to_string())
    }

    fn config(&self) -> Reply {
        let own =
            || Reply::ok(JSON, Reuse::AfterAsking, format!("{:#}", demo_config(&self.upstreams)));
        self.config_file.as_ref().map_or_else(own, ConfigFile::read)
    }
}

/// A measurement that panicked leaves nothing that the next one cannot replace.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::Value;
    use serde_json_path::JsonPath;
    use ureq::http::request::Builder;

    use super::*;

    fn routes(options: Options) -> Routes {
        Routes::new(options, Upstreams::default())
    }

    fn send(routes: &Routes, request: Builder) -> Reply {
        routes.answer(&request.body(Vec::new()).unwrap())
    }

    fn get_json(routes: &Routes, url: &str) -> Value {
        let reply = send(routes, Request::get(url));
        assert_eq!(reply.status, 200, "{url}");
        assert_eq!(reply.headers["Content-Type"], JSON, "{url}");
        serde_json::from_slice(&reply.body).unwrap()
    }

    fn select<'a>(path: &str, from: &'a Value) -> Vec<&'a Value> {
        JsonPath::parse(path).unwrap().query(from).all()
    }

    #[test]
    fn every_query_of_the_demo_finds_its_figure() {
        let routes = routes(Options::default());
        let config = get_json(&routes, "/dashboard.json");
        let queries = select("$..[?@.source == 'api' && @.select]", &config);
        assert!(!queries.is_empty());
        for query in queries {
            let reply = get_json(&routes, &format!("/api/{}", query["path"].as_str().unwrap()));
            assert_eq!(select(query["select"].as_str().unwrap(), &reply).len(), 1, "{query}");
        }
    }

    #[test]
    fn only_data_requests_count_as_traffic() {
        let routes = routes(Options::default());
        let rate = || lock(&routes.rate).per_second(Instant::now() + Duration::from_secs(1));
        send(&routes, Request::get("/"));
        send(&routes, Request::get("/dashboard.json"));
        assert_eq!(send(&routes, Request::post("/api/traffic")).status, 405);
        assert_eq!(rate(), 0.0);
        get_json(&routes, "/api/traffic?with=query");
        assert!(rate() > 0.0);
    }

    #[test]
    fn the_action_has_one_effect_for_each_key_and_none_without() {
        let routes = routes(Options::default());
        let action = || Request::post("/api/stress");
        assert_eq!(send(&routes, action()).status, 400);
        for key in ["a", "b", "a"] {
            assert_eq!(send(&routes, action().header("Idempotency-Key", key)).status, 200);
        }
        assert_eq!(get_json(&routes, "/api/stress")["runs"], 2);
    }

    #[test]
    fn a_given_config_is_read_anew_each_time() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mine.json");
        let routes = routes(Options { config: Some(file.clone()), ..Options::default() });
        for title in ["first", "second"] {
            fs::write(&file, json!({ "title": title }).to_string()).unwrap();
            assert_eq!(get_json(&routes, "/dashboard.json")["title"], title);
        }
        fs::remove_file(&file).unwrap();
        assert_eq!(send(&routes, Request::get("/dashboard.json")).status, 500);
    }
}

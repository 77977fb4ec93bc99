//! A real Prometheus, node exporter and Alertmanager on loopback, which watch this machine.

use std::{fs, io, net::SocketAddr};

use tempfile::TempDir;

use super::{
    program::{Program, free_addresses},
    proxy::{Upstream, Upstreams},
};

const FILES: [(&str, &str); 3] = [
    ("prometheus.yml", include_str!("../monitoring/prometheus.yml")),
    ("rules.yml", include_str!("../monitoring/rules.yml")),
    ("alertmanager.yml", include_str!("../monitoring/alertmanager.yml")),
];

/// Dropping it ends the servers, and then removes their data.
pub struct Monitoring {
    _programs: Vec<Program>,
    _folder: TempDir,
}

impl Monitoring {
    /// Returns once the servers answer and have data. `demo` is where alerts find their runbook.
    pub fn start(demo: SocketAddr) -> io::Result<(Self, Upstreams)> {
        let folder = TempDir::with_prefix("lookout-demo-")?;
        let file = |name: &str| folder.path().join(name).display().to_string();
        let [prometheus, node_exporter, alertmanager] = free_addresses()?;
        for (name, template) in FILES {
            let text = template
                .replace("DEMO_ADDRESS", &demo.to_string())
                .replace("PROMETHEUS_ADDRESS", &prometheus.to_string())
                .replace("NODE_EXPORTER_ADDRESS", &node_exporter.to_string())
                .replace("ALERTMANAGER_ADDRESS", &alertmanager.to_string());
            fs::write(file(name), text)?;
        }

        eprintln!("Starting Prometheus, and waiting for its first scrape");
        let mut programs = Vec::new();
        let mut start = |names, address: SocketAddr, (path, word), flags: &[String]| {
            let flags = [flags, &[format!("--web.listen-address={address}")]].concat();
            let mut program = Program::start(names, &flags, folder.path())?;
            let upstream = Upstream::new(&format!("http://{address}"));
            program.wait_until(|| upstream.answers(path, word))?;
            programs.push(program);
            io::Result::Ok(upstream)
        };
        // Debian's names come first, then their makers'.
        start(&["prometheus-node-exporter", "node_exporter"], node_exporter, ("/", ""), &[])?;
        let alertmanager = start(
            &["prometheus-alertmanager", "alertmanager"],
            alertmanager,
            ("/-/ready", ""),
            &[
                format!("--config.file={}", file("alertmanager.yml")),
                format!("--storage.path={}", file("alertmanager-data")),
                // Otherwise it listens for peers on every interface.
                "--cluster.listen-address=".into(),
            ],
        )?;
        let prometheus = start(
            &["prometheus"],
            prometheus,
            // A page that opened before the first scrape would have no host to show for a minute.
            ("/api/v1/query?query=node_time_seconds", "instance"),
            &[
                format!("--config.file={}", file("prometheus.yml")),
                format!("--storage.tsdb.path={}", file("prometheus-data")),
                format!("--web.external-url=http://{prometheus}"),
                // An alert that fires before Alertmanager is discovered would wait a minute.
                "--rules.alert.resend-delay=2s".into(),
            ],
        )?;
        let upstreams =
            Upstreams { prometheus: Some(prometheus), alertmanager: Some(alertmanager) };
        Ok((Self { _programs: programs, _folder: folder }, upstreams))
    }
}

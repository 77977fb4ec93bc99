//! This machine's figures, as JSON. They are measured when asked for, so an idle demo costs nothing.

use std::time::Instant;

use serde_json::{Value, json};
use sysinfo::{
    Disks, MINIMUM_CPU_UPDATE_INTERVAL, NetworkData, Networks, Process, ProcessRefreshKind,
    ProcessesToUpdate, System,
};

const LISTED_PROCESSES: usize = 20;
/// As Linux and macOS call it. Its traffic would mostly be the demo's own.
const LOOPBACK: [&str; 2] = ["lo", "lo0"];

/// Figures that are rates, and so need some time between two measurements.
pub struct Sampled<Probe> {
    probe: Probe,
    measure: fn(&mut Probe, f64) -> Value,
    measured_at: Instant,
    figures: Value,
}

impl<Probe> Sampled<Probe> {
    /// `measure` is given the seconds since it last ran.
    fn new(mut probe: Probe, measure: fn(&mut Probe, f64) -> Value) -> Self {
        // With no time before it to compare to, the first measurement has rates of zero.
        let figures = measure(&mut probe, f64::INFINITY);
        Self { probe, measure, measured_at: Instant::now(), figures }
    }

    pub fn read(&mut self, now: Instant) -> Value {
        let elapsed = now.duration_since(self.measured_at);
        if elapsed >= MINIMUM_CPU_UPDATE_INTERVAL {
            self.figures = (self.measure)(&mut self.probe, elapsed.as_secs_f64());
            self.measured_at = now;
        }
        self.figures.clone()
    }
}

pub type Vitals = Sampled<(System, Networks)>;
pub type Processes = Sampled<System>;
pub type Storage = Sampled<Disks>;

pub fn vitals() -> Vitals {
    Sampled::new((System::new(), Networks::new()), |(system, networks), seconds| {
        system.refresh_cpu_usage();
        system.refresh_memory();
        networks.refresh(true);
        let external = || networks.iter().filter(|(name, _)| !LOOPBACK.contains(&name.as_str()));
        let traffic = |bytes: fn(&NetworkData) -> u64| {
            per_second(external().map(|(_, data)| bytes(data)).sum(), seconds)
        };
        let cores = system
            .cpus()
            .iter()
            .map(|core| json!({ "core": core.name(), "percent": tenths(core.cpu_usage()) }));
        let load = System::load_average();
        json!({
            "cpu": { "percent": tenths(system.global_cpu_usage()), "cores": Value::from_iter(cores) },
            "load": { "1 min": load.one, "5 min": load.five, "15 min": load.fifteen },
            "memory": {
                "percent": percent(system.used_memory(), system.total_memory()),
                "bytes": { "used": system.used_memory(), "available": system.available_memory() },
            },
            "network": { "received": traffic(NetworkData::received), "sent": traffic(NetworkData::transmitted) },
            "uptime": System::uptime(),
        })
    })
}

pub fn processes() -> Processes {
    Sampled::new(System::new(), |system, _| {
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let mut all: Vec<_> = system.processes().values().collect();
        all.sort_by(|a, b| {
            b.cpu_usage().total_cmp(&a.cpu_usage()).then(b.memory().cmp(&a.memory()))
        });
        let busiest = all.iter().copied().take(LISTED_PROCESSES).map(describe);
        json!({ "count": all.len(), "busiest": Value::from_iter(busiest) })
    })
}

/// The command line is left out: it can hold secrets.
fn describe(process: &Process) -> Value {
    json!({
        "name": process.name().to_string_lossy(),
        "pid": process.pid().as_u32(),
        "state": process.status().to_string(),
        "cpu": tenths(process.cpu_usage()),
        "memory": process.memory(),
        "age": process.run_time(),
    })
}

pub fn storage() -> Storage {
    Sampled::new(Disks::new(), |disks, seconds| {
        disks.refresh(true);
        // A device that is mounted in several places counts once, under its shortest path.
        let mut devices: Vec<_> = disks.iter().filter(|disk| disk.total_space() > 0).collect();
        devices.sort_by_key(|disk| (disk.name(), disk.mount_point().as_os_str().len()));
        devices.dedup_by_key(|disk| disk.name());
        let volumes = devices.iter().map(|disk| {
            let (size, free) = (disk.total_space(), disk.available_space());
            json!({
                "mount": disk.mount_point().to_string_lossy(),
                "format": disk.file_system().to_string_lossy(),
                "size": size,
                "free": free,
                "percent": percent(size.saturating_sub(free), size),
            })
        });
        let read = devices.iter().map(|disk| disk.usage().read_bytes).sum();
        let written = devices.iter().map(|disk| disk.usage().written_bytes).sum();
        json!({
            "volumes": Value::from_iter(volumes),
            "io": { "read": per_second(read, seconds), "written": per_second(written, seconds) },
        })
    })
}

fn per_second(bytes: u64, seconds: f64) -> f64 {
    (bytes as f64 / seconds).round()
}

fn percent(part: u64, whole: u64) -> f64 {
    tenths(100.0 * part as f64 / whole as f64)
}

fn tenths(value: impl Into<f64>) -> f64 {
    (value.into() * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_rate_spans_the_time_since_the_last_measurement_and_is_reused_if_that_is_too_short() {
        let mut sampled = Sampled::new((), |(), seconds| json!(per_second(1000, seconds)));
        let start = sampled.measured_at;
        let mut read_at = |millis| sampled.read(start + Duration::from_millis(millis));
        assert_eq!(
            [read_at(1), read_at(2000), read_at(2001), read_at(3000)],
            [0.0, 500.0, 500.0, 1000.0]
        );
    }

    #[test]
    fn processes_are_listed_busiest_first() {
        let figures = processes().read(Instant::now() + MINIMUM_CPU_UPDATE_INTERVAL);
        let listed = figures["busiest"].as_array().unwrap();
        assert!((1..=LISTED_PROCESSES).contains(&listed.len()));
        assert!(listed.is_sorted_by(|a, b| a["cpu"].as_f64() >= b["cpu"].as_f64()));
    }
}

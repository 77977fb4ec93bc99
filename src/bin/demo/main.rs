//! The demo server: the build, this machine's figures, one action, and a way to Prometheus.

#[cfg(not(target_arch = "wasm32"))]
mod server;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    server::main()
}

/// Cargo cannot leave a binary out for one target.
#[cfg(target_arch = "wasm32")]
fn main() {}

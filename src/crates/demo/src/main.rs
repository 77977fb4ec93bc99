//! The demo server: the build, this machine's figures, one action, a stream, and a way to other
//! servers. It listens on loopback, and answers each request on a thread of its own.

mod config;
mod config_file;
mod files;
mod idempotency;
mod log;
mod machine;
mod monitoring;
mod mount;
mod options;
mod program;
mod proxy;
mod rate;
mod reply;
mod routes;
mod stress;

use std::{
    env,
    error::Error,
    io::{self, Read},
    net::{Ipv4Addr, TcpListener},
    process::ExitCode,
    thread,
};

use monitoring::Monitoring;
use options::{Options, Prometheus, USAGE};
use proxy::{Upstream, Upstreams};
use reply::Reply;
use routes::Routes;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};
use ureq::http::Request;

const MAX_REQUEST_BYTES: u64 = 4 << 20;

fn main() -> ExitCode {
    if env::args().any(|argument| argument == "--help") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("demo: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn serve() -> Result<(), Box<dyn Error + Send + Sync>> {
    let options =
        Options::parse(env::args().skip(1)).map_err(|cause| format!("{cause}\n\n{USAGE}"))?;
    options.check_paths()?;
    let listener = listen(options.port)?;
    let address = listener.local_addr()?;
    let server = tiny_http::Server::from_listener(listener, None)?;

    // Caught before any child starts, so that whichever way the demo ends, they end too.
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let (_monitoring, upstreams) = match &options.prometheus {
        Some(Prometheus::Local) => Monitoring::start(address).map(|(it, at)| (Some(it), at))?,
        Some(Prometheus::At(url)) => {
            (None, Upstreams { prometheus: Some(Upstream::new(url)), alertmanager: None })
        }
        None => (None, Upstreams::default()),
    };
    let routes = Routes::new(options, upstreams);
    thread::spawn(move || answer_all(&server, &routes));
    println!("Lookout is at http://{address}/");
    signals.forever().next();
    Ok(())
}

fn answer_all(server: &tiny_http::Server, routes: &Routes) {
    thread::scope(|scope| {
        scope.spawn(|| routes.log_traffic());
        for mut incoming in server.incoming_requests() {
            scope.spawn(move || {
                // Sending fails when a tab closes in mid-request, and then nobody is left to tell.
                _ = match incoming.url() {
                    "/log" => return routes.log.serve(incoming),
                    _ => match read(&mut incoming) {
                        Ok(request) => routes.serve(&request, incoming),
                        Err(cause) => Reply::error(400, &cause.to_string()).send(incoming),
                    },
                };
            });
        }
    });
}

fn read(incoming: &mut tiny_http::Request) -> Result<Request<Vec<u8>>, Box<dyn Error>> {
    let mut request = Request::builder().method(incoming.method().as_str()).uri(incoming.url());
    for header in incoming.headers() {
        request = request.header(header.field.as_str().as_str(), header.value.as_str());
    }
    let mut body = Vec::new();
    // For an upgrade, the reader is the connection itself, which has no end.
    let is_upgrade = incoming.headers().iter().any(|header| header.field.equiv("Upgrade"));
    let length = if is_upgrade { incoming.body_length().unwrap_or(0) as u64 } else { u64::MAX };
    let read = incoming.as_reader().take(length.min(MAX_REQUEST_BYTES)).read_to_end(&mut body)?;
    if read as u64 == MAX_REQUEST_BYTES {
        return Err("The request is too large".into());
    }
    Ok(request.body(body)?)
}

/// Takes a free port if the wanted one is in use.
fn listen(port: u16) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match bind(port) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => bind(0),
        bound => bound,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_port_gives_way_to_a_free_one_on_loopback() -> io::Result<()> {
        let first = listen(0)?;
        let taken = first.local_addr()?.port();
        let second = listen(taken)?.local_addr()?;
        assert_ne!(second.port(), taken);
        assert!(second.ip().is_loopback());
        Ok(())
    }
}

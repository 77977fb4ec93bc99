//! Listens on loopback, and answers each request on a thread of its own.

mod files;
mod machine;
mod options;
mod rate;
mod reply;
mod routes;

use std::{
    env,
    error::Error,
    io,
    net::{Ipv4Addr, TcpListener},
    process::ExitCode,
    thread,
};

use options::{Options, USAGE};
use routes::Routes;

pub fn main() -> ExitCode {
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
    let routes = &Routes::new(options);
    println!("Lookout is at http://{address}/");

    thread::scope(|scope| {
        for request in server.incoming_requests() {
            // Sending fails when a tab closes in mid-request, and then nobody is left to tell.
            scope.spawn(move || routes.answer(request.method(), request.url()).send(request).ok());
        }
    });
    Ok(())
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

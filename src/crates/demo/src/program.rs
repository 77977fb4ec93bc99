//! Another server, run as a child process for as long as its value lives.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const START_RETRY: Duration = Duration::from_millis(25);

pub struct Program {
    name: &'static str,
    child: Child,
    log: PathBuf,
}

impl Program {
    /// Starts the first of `names` that is on PATH, with its log in `folder`.
    pub fn start(names: &[&'static str], flags: &[String], folder: &Path) -> io::Result<Self> {
        for &name in names {
            let log = folder.join(format!("{name}.log"));
            let mut command = Command::new(name);
            command.args(flags).stdin(Stdio::null()).stderr(File::create(&log)?);
            match command.spawn() {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                spawned => return Ok(Self { name, child: spawned?, log }),
            }
        }
        let names = names.join(" or ");
        Err(io::Error::other(format!("no {names} on PATH; ./dev run --prometheus installs it")))
    }

    /// If it ends or stays silent instead, the error quotes its log.
    pub fn wait_until(&mut self, is_ready: impl Fn() -> bool) -> io::Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        while !is_ready() {
            if self.child.try_wait()?.is_some() || Instant::now() > deadline {
                let log = fs::read_to_string(&self.log)?;
                return Err(io::Error::other(format!("{} did not start:\n{log}", self.name)));
            }
            thread::sleep(START_RETRY);
        }
        Ok(())
    }
}

impl Drop for Program {
    /// Its data is thrown away, so there is nothing for a gentler signal to save.
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Loopback addresses that are free, and differ because all are held until the last is chosen.
pub fn free_addresses<const COUNT: usize>() -> io::Result<[SocketAddr; COUNT]> {
    let mut addresses = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)); COUNT];
    let mut held = Vec::new();
    for address in &mut addresses {
        let listener = TcpListener::bind(*address)?;
        *address = listener.local_addr()?;
        held.push(listener);
    }
    Ok(addresses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_named() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let error = Program::start(&["no-such-server"], &[], folder.path()).err().unwrap();
        assert!(error.to_string().starts_with("no no-such-server on PATH"), "{error}");
        Ok(())
    }

    #[test]
    fn a_program_that_ends_at_once_is_quoted() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let flags = ["-c".into(), "echo port taken >&2".into()];
        let mut program = Program::start(&["no-such-shell", "sh"], &flags, folder.path())?;
        let error = program.wait_until(|| false).unwrap_err();
        assert_eq!(error.to_string(), "sh did not start:\nport taken\n");
        Ok(())
    }
}

//! The command line.

use std::path::PathBuf;

use ureq::http::Uri;

pub const USAGE: &str = "\
Usage: demo [options]

  --port N          8080 by default; a free port if that one is taken, or for 0
  --root FOLDER     The build to serve: dist by default
  --config FILE     Serve this as dashboard.json, read anew at each request.
                    The editor can save to it
  --prometheus      Start Prometheus, node exporter and Alertmanager on loopback, and serve
                    their APIs under /prometheus and /alertmanager
  --prometheus URL  Serve the API of your own Prometheus under /prometheus
  --proxy NAME=URL  Serve any API under /NAME. It may be given several times";

#[derive(Debug, PartialEq)]
pub struct Options {
    pub port: u16,
    pub root: PathBuf,
    pub config: Option<PathBuf>,
    pub prometheus: Option<Prometheus>,
    /// Each with its name.
    pub proxies: Vec<(String, String)>,
}

#[derive(Debug, PartialEq)]
pub enum Prometheus {
    Local,
    At(String),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            port: 8080,
            root: "dist".into(),
            config: None,
            prometheus: None,
            proxies: Vec::new(),
        }
    }
}

impl Options {
    pub fn parse(arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut arguments = arguments.peekable();
        let mut options = Self::default();
        while let Some(name) = arguments.next() {
            let value = arguments.next_if(|next| !next.starts_with("--"));
            let value = value.ok_or_else(|| format!("{name} needs a value"));
            match name.as_str() {
                "--port" => {
                    options.port =
                        value?.parse().map_err(|_| "--port needs a number from 0 to 65535")?
                }
                "--root" => options.root = value?.into(),
                "--config" => options.config = Some(value?.into()),
                "--prometheus" => {
                    options.prometheus = Some(value.map_or(Ok(Prometheus::Local), Prometheus::at)?)
                }
                "--proxy" => options.proxies.push(proxy(&value?)?),
                _ => return Err(format!("unknown option {name}")),
            }
        }
        Ok(options)
    }

    /// A mistyped path is better told at the start than as a 404 in the browser.
    pub fn check_paths(&self) -> Result<(), String> {
        if !self.root.join("index.html").is_file() {
            return Err(format!(
                "{} holds no index.html; ./dev build makes one",
                self.root.display()
            ));
        }
        match &self.config {
            Some(config) if !config.is_file() => Err(format!("{} is not a file", config.display())),
            _ => Ok(()),
        }
    }
}

impl Prometheus {
    fn at(url: String) -> Result<Self, String> {
        if is_base(&url) {
            Ok(Self::At(url))
        } else {
            Err("--prometheus needs a URL such as http://localhost:9090, or none".into())
        }
    }
}

fn is_base(url: &str) -> bool {
    let uri = url.parse::<Uri>();
    uri.is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none())
}

fn proxy(written: &str) -> Result<(String, String), String> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b))
    };
    let parts = written.split_once('=').filter(|(name, url)| is_name(name) && is_base(url));
    let (name, url) =
        parts.ok_or("--proxy needs a name and a URL, such as shop=http://localhost:3000")?;
    Ok((name.into(), url.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, String> {
        Options::parse(line.split_whitespace().map(String::from))
    }

    #[test]
    fn options_replace_the_defaults() {
        assert_eq!(parse(""), Ok(Options::default()));
        assert_eq!(
            parse("--config mine.json --port 0 --root site"),
            Ok(Options {
                port: 0,
                root: "site".into(),
                config: Some("mine.json".into()),
                ..Options::default()
            })
        );
    }

    #[test]
    fn the_url_of_prometheus_is_optional() {
        let prometheus = |line| parse(line).map(|options| options.prometheus);
        assert_eq!(prometheus("--prometheus --port 0"), Ok(Some(Prometheus::Local)));
        assert_eq!(
            prometheus("--prometheus https://metrics.test/prom --port 0"),
            Ok(Some(Prometheus::At("https://metrics.test/prom".into())))
        );
        assert!(prometheus("--prometheus localhost:9090").is_err());
    }

    #[test]
    fn a_mistake_is_named() {
        assert_eq!(parse("--prot 1"), Err("unknown option --prot".into()));
        assert!(
            parse("--proxy http://localhost:3000").is_err()
                && parse("--proxy a/b=http://h").is_err()
        );
        assert_eq!(parse("--root"), Err("--root needs a value".into()));
        assert_eq!(parse("--port 70000"), Err("--port needs a number from 0 to 65535".into()));
    }

    #[test]
    fn a_folder_without_a_build_is_refused() {
        let checked = parse("--root nowhere").and_then(|options| options.check_paths());
        assert_eq!(checked, Err("nowhere holds no index.html; ./dev build makes one".into()));
    }
}

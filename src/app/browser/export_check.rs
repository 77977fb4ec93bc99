//! Finds out whether a Grafana export on the host can be used, at little cost while it stays the same.

use std::cell::RefCell;

use lookout_dashboard::{Export, Loaded};
use yew_leader::{FileVersion, wall_clock};

use super::deployed_file::{get, validator};
use crate::app::file_reader::file_reader;

#[derive(Default)]
pub(super) struct ExportCheck(RefCell<Vec<Verdict>>);

#[derive(Clone)]
struct Verdict {
    export: Export,
    /// The fingerprint of the config, since an export is read against its sources.
    config: u64,
    validator: Option<String>,
    version: FileVersion,
    is_usable: bool,
}

impl ExportCheck {
    pub fn has_passed(&self, export: &Export, config: &Loaded) -> bool {
        self.last(export, config).is_some_and(|last| last.is_usable)
    }

    /// The host's version, if it can be used. It is downloaded only if its headers have changed,
    /// and parsed only if its text has, and is not that of `proven`. Another build on the host
    /// may have replaced the part that parses it, and the file is then left for that build to judge.
    pub async fn usable(
        &self,
        url: &str,
        export: &Export,
        config: &Loaded,
        proven: Option<FileVersion>,
        is_another_build: bool,
    ) -> Option<FileVersion> {
        let (last, fetched_at) = (self.last(export, config), wall_clock());
        // Before the text, so that a change between the two shows at the next check.
        let validator = validator(url).await;
        let (version, is_usable) = match last {
            Some(last) if validator.is_some() && validator == last.validator => {
                (FileVersion { fetched_at, ..last.version }, last.is_usable)
            }
            last => {
                let text = get(url).await.ok()?;
                let version = FileVersion::new(url, &text, fetched_at);
                let is_usable = match last {
                    Some(last) if last.version.content == version.content => last.is_usable,
                    _ if proven.is_some_and(|proven| proven.content == version.content) => true,
                    _ => match file_reader().await {
                        Ok(read) => read(&text, &export.entry, &config.site.sources).is_ok(),
                        Err(_) => return is_another_build.then_some(version),
                    },
                };
                (version, is_usable)
            }
        };
        let (export, config) = (export.clone(), config.fingerprint);
        let mut verdicts = self.0.borrow_mut();
        verdicts.retain(|other| other.config == config && other.export != export);
        verdicts.push(Verdict { export, config, validator, version, is_usable });
        is_usable.then_some(version)
    }

    fn last(&self, export: &Export, config: &Loaded) -> Option<Verdict> {
        let is_of = |last: &&Verdict| last.config == config.fingerprint && last.export == *export;
        self.0.borrow().iter().find(is_of).cloned()
    }
}

//! Which build, config and exports are the deployed ones: those that a tab fetched last.

use serde::{Deserialize, Serialize};

use super::context::Context;
use crate::{config::fingerprint, model::Millis};

/// A tab younger than this knows that it was loaded after the tabs that it finds.
const NEWCOMER: Millis = 3_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// When the network confirmed it, by the wall clock; 0 if it did not.
    pub fetched_at: Millis,
    /// Names the build and the config together.
    pub version: String,
    /// The files that are read on demand. They are no part of `version`, since each tab reads
    /// others, and any tab can lead whichever it has read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileVersion>,
}

/// What a file on the host held at one time. Each status of the leader lists these, so they are hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    pub address: u32,
    pub content: u32,
    /// As in [`Release`].
    pub fetched_at: Millis,
}

impl FileVersion {
    pub fn new(url: &str, text: &str, fetched_at: Millis) -> Self {
        Self { address: fingerprint(url) as u32, content: fingerprint(text) as u32, fetched_at }
    }

    pub fn is_of(&self, url: &str) -> bool {
        self.address == fingerprint(url) as u32
    }
}

#[derive(Clone)]
pub struct Releases {
    pub own: Release,
    /// With the newest version of each file that any tab has read.
    pub deployed: Release,
}

impl Releases {
    pub(super) fn new(own: Release) -> Self {
        Self { deployed: own.clone(), own }
    }

    /// Whether another build or config is deployed.
    pub(super) fn is_outdated(&self) -> bool {
        self.own.version != self.deployed.version
    }

    /// Whether a file that this tab has read has changed since.
    pub(super) fn has_outdated_file(&self) -> bool {
        self.own.files.iter().any(|own| {
            let mut deployed = self.deployed.files.iter();
            deployed.any(|file| file.address == own.address && file.content != own.content)
        })
    }

    /// An earlier version stays listed, since another dashboard may still show it.
    pub(super) fn note_read(&mut self, file: FileVersion) {
        self.own.files.retain(|own| (own.address, own.content) != (file.address, file.content));
        self.own.files.push(file);
    }

    /// Returns whether other tabs need to be told which version counts as deployed.
    pub(super) fn hear(&mut self, cx: &mut Context, other: &Release) -> bool {
        let clock_was_set_back = other.fetched_at > cx.clock.wall().max(self.own.fetched_at);
        if clock_was_set_back && cx.now() < NEWCOMER && self.own.fetched_at > 0 {
            self.own.fetched_at = other.fetched_at.saturating_add(1);
        }
        let [other_one, own, deployed] = [other, &self.own, &self.deployed]
            .map(|release| (release.fetched_at, release.version.as_str()));
        let (fetched_at, version) = other_one.max(own).max(deployed);
        let mut changed = version != self.deployed.version;
        if changed {
            cx.log(format!("version {version} is deployed"));
            self.deployed.version = version.to_owned();
        }
        self.deployed.fetched_at = fetched_at;
        for file in &other.files {
            changed |= self.hear_file(*file, cx.clock.wall());
        }
        changed
    }

    /// Returns whether it differs from the version that was known.
    fn hear_file(&mut self, file: FileVersion, wall: Millis) -> bool {
        let files = &mut self.deployed.files;
        let Some(known) = files.iter_mut().find(|known| known.address == file.address) else {
            files.push(file);
            return false;
        };
        // A time in the future is from before the clock was set back, and so is the older.
        let recency = |at: Millis| (at > 0, at <= wall, at);
        let differs = known.content != file.content;
        if recency(file.fetched_at) > recency(known.fetched_at) {
            *known = file;
        }
        differs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_of_a_file_that_was_fetched_last_is_the_deployed_one() {
        let mut releases = Releases::new(Release::default());
        releases.note_read(FileVersion::new("a", "old", 500));
        for (url, text, fetched_at, wall, is_outdated) in [
            ("a", "old", 500, 500, false),
            ("b", "new", 600, 600, false),
            ("a", "offline copy", 0, 600, false),
            ("a", "slow reply", 400, 600, false),
            ("a", "new", 700, 700, true),
            // The clock is set back, and the file is rolled back.
            ("a", "old", 100, 100, false),
            ("a", "new", 700, 200, false),
        ] {
            releases.hear_file(FileVersion::new(url, text, fetched_at), wall);
            assert_eq!(releases.has_outdated_file(), is_outdated, "{text} at {fetched_at}");
        }
    }

    #[test]
    fn a_release_without_files_is_read_and_written_as_before() {
        let text = r#"{"fetched_at":1,"version":"v"}"#;
        let release: Release = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&release).unwrap(), text);
    }
}

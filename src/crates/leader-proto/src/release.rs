//! Which build, config and exports are the deployed ones: those that a tab fetched last.

use crate::{
    context::Context,
    time::{Duration, Instant, WallTime, millis, secs},
    wire::{FileVersion, Release},
};

/// A tab younger than this knows that it was loaded after the tabs that it finds.
const NEWCOMER: Duration = secs(3);

/// The release that a tab runs, and the one that is deployed as far as it knows.
#[derive(Clone, Debug)]
pub struct Releases {
    /// With the files that this tab has read.
    pub own: Release,
    /// With the newest version of each file that any tab has read.
    pub deployed: Release,
}

impl Releases {
    pub(crate) fn new(own: Release) -> Self {
        Self { deployed: own.clone(), own }
    }

    /// Whether another build or config is deployed.
    pub(crate) fn is_outdated(&self) -> bool {
        self.own.version != self.deployed.version
    }

    /// Whether a file that this tab has read has changed since.
    pub(crate) fn has_outdated_file(&self) -> bool {
        self.own.files.iter().any(|own| {
            let mut deployed = self.deployed.files.iter();
            deployed.any(|file| file.address == own.address && file.content != own.content)
        })
    }

    /// An earlier version stays listed, since another dashboard may still show it.
    pub(crate) fn note_read(&mut self, file: FileVersion) {
        self.own.files.retain(|own| (own.address, own.content) != (file.address, file.content));
        self.own.files.push(file);
    }

    /// Returns whether other tabs need to be told which version counts as deployed.
    pub(crate) fn hear(&mut self, cx: &mut Context, other: &Release) -> bool {
        let clock_was_set_back = other.fetched_at > cx.clock.wall().max(self.own.fetched_at);
        if clock_was_set_back
            && cx.now() - Instant::START < NEWCOMER
            && self.own.fetched_at > WallTime::UNIX_EPOCH
        {
            self.own.fetched_at = other.fetched_at + millis(1);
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
    fn hear_file(&mut self, file: FileVersion, wall: WallTime) -> bool {
        let files = &mut self.deployed.files;
        let Some(known) = files.iter_mut().find(|known| known.address == file.address) else {
            files.push(file);
            return false;
        };
        // A time in the future is from before the clock was set back, and so is the older.
        let recency = |at: WallTime| (at > WallTime::UNIX_EPOCH, at <= wall, at);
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
        releases.note_read(FileVersion::new("a", "old", WallTime::from_millis(500)));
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
            let file = FileVersion::new(url, text, WallTime::from_millis(fetched_at));
            releases.hear_file(file, WallTime::from_millis(wall));
            assert_eq!(releases.has_outdated_file(), is_outdated, "{text} at {fetched_at}");
        }
    }

    #[test]
    fn a_release_without_files_is_written_without_that_key() {
        let text = r#"{"fetched_at":1,"version":"v"}"#;
        let release: Release = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&release).unwrap(), text);
    }
}

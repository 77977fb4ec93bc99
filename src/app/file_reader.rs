//! Reads a dashboard from a file of its own, with code that loads on demand.

use lookout_dashboard::Source;
use lookout_grafana::Import;
use serde_json::Value as Json;

use super::part::part;

/// [`Import::read`].
pub type FileReader = fn(&str, &Json, &[Source]) -> Result<Import, String>;

/// The error is a cause, in the middle of a sentence.
pub async fn file_reader() -> Result<FileReader, String> {
    let part = part!(files, FileReader, Import::read);
    part.load().await.ok_or_else(|| "the part of Lookout that reads it did not load".into())
}

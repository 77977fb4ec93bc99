//! How a source knows who is asking.

#[derive(Clone, Debug, PartialEq)]
pub struct Auth {
    /// Absolute.
    pub refresh_url: Option<String>,
}

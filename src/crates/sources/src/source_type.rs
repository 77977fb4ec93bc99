//! What every type of source implements.

use leader_proto::{AnyQuery, Data, Registry};
use lookout_dashboard::{Content, Scope, Source, Subject, Target, Unbound};
use lookout_data::{Millis, Offset, PanelData, Window};

pub trait SourceType {
    /// Adds the kinds of query and mutation that it needs.
    fn register(&self, registry: &mut Registry);

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound>;

    /// A second one, for what `query` does not give: the value at the very end of the range, or
    /// the exemplars.
    fn companion_query(
        &self,
        _: &Subject,
        _query: &AnyQuery,
        _: QueryContext,
    ) -> Result<Option<AnyQuery>, Unbound> {
        Ok(None)
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError>;
}

/// What is known when a panel's query is made.
pub struct QueryContext<'a> {
    pub content: &'a Content,
    pub source: &'a Source,
    pub scope: &'a Scope,
    /// Moves with the clock even while the scope's stands still.
    pub window: Window,
    /// The panel shows these.
    pub warnings: &'a mut Vec<String>,
}

impl QueryContext<'_> {
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}

/// What is known when its data is read.
pub struct ReadContext<'a> {
    pub content: &'a Content,
    pub target: &'a Target,
    pub query: &'a AnyQuery,
    /// The target's, with its variables filled in.
    pub legend: Option<&'a str>,
    pub data: &'a Data,
    /// That of [`SourceType::companion_query`].
    pub companion: Option<&'a Data>,
    pub range: PanelRange,
    pub offset: Offset<'a>,
}

/// The time that a panel is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanelRange {
    pub window: Window,
    /// Somebody has asked for this range, so it also cuts records that have times of their own.
    pub is_asked_for: bool,
    /// The window has been moved back by this much, to give a panel something to compare with.
    pub compared_by: Millis,
}

/// Why a query gives no frames.
#[derive(Debug, PartialEq)]
pub enum ReadError {
    /// The one field that it names is gone from the reply.
    Lost(String),
    /// The panel says this in place of all its data.
    Refused(String),
}

pub fn unsuited() -> Unbound {
    Unbound::Failed("The query does not suit the type of its source.".into())
}

//! How a panel asks each type of source, and reads its answer. [`source_types`] lists the files.

use super::{Data, Query};
use crate::model::{
    Content, Frame, Scope, Selector, Source, SourceKind, Subject, Target, Unbound, source_types,
};

/// What a type's `ask` is given beside the subject.
pub struct Question<'a> {
    pub source: &'a Source,
    pub scope: &'a Scope,
    /// The panel shows these.
    pub warnings: &'a mut Vec<String>,
}

/// What a type's `read` is given beside the subject.
pub struct Answer<'a> {
    pub content: &'a Content,
    pub target: &'a Target,
    pub query: &'a Query,
    /// The target's, with its variables filled in.
    pub legend: Option<&'a str>,
    pub data: &'a Data,
    /// The value at the very end of a range, where the panel has asked for that apart.
    pub latest: Option<&'a Data>,
}

pub type Read<'a> = Result<Frame, Unread<'a>>;

/// Why an answer gives no frame.
pub enum Unread<'a> {
    /// This selector found nothing.
    Unmatched(&'a Selector),
    /// The panel says this in place of all its data.
    Refused(String),
}

macro_rules! dispatch {
    ($($kind:ident = $word:literal in $file:ident, takes $takes:ident;)+) => {
        $(mod $file;)+

        pub fn ask(subject: &Subject, question: Question) -> Result<Query, Unbound> {
            match (question.source.kind, subject) {
                $((SourceKind::$kind, Subject::$takes(subject)) => $file::ask(subject, question),)+
                _ => Err(Unbound::Failed("The query does not suit the type of its source.".into())),
            }
        }

        pub fn read<'a>(subject: &'a Subject, answer: &Answer) -> Read<'a> {
            match (answer.target.source.kind, subject) {
                $((SourceKind::$kind, Subject::$takes(subject)) => $file::read(subject, answer),)+
                _ => Ok(Frame::default()),
            }
        }
    };
}
source_types!(dispatch);
pub use prometheus::ask_latest;

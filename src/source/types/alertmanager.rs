//! Alertmanager. All panels share one request, and each filters the alerts for itself.

use super::{Answer, Query, Question, Read, Unread};
use crate::{
    model::{Frame, Unbound},
    source::alertmanager::{ALERTS, Alert, Filter, NOT_ALERTMANAGER},
};

pub fn ask(filter: &str, question: Question) -> Result<Query, Unbound> {
    Filter::parse_within(filter, question.scope)?;
    Ok(Query::json(question.source, ALERTS))
}

/// Alerts are neither series nor rows, so their panel reads the reply itself. It also names a
/// source that answers with something else, beside the alerts of the others.
pub fn read(_filter: &str, Answer { content, data, .. }: &Answer) -> Read<'static> {
    let is_readable = || data.document().is_some_and(|reply| Alert::list(reply.json()).is_some());
    match content.targets.len() > 1 || is_readable() {
        true => Ok(Frame::default()),
        false => Err(Unread::Refused(NOT_ALERTMANAGER.into())),
    }
}

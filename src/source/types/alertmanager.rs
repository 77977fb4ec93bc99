//! Alertmanager. All panels share one request, and each filters the alerts for itself.

use super::{Answer, Query, Question, Read};
use crate::{
    model::{Frame, Unbound},
    source::alertmanager::ALERTS,
};

pub fn ask(_filter: &str, question: Question) -> Result<Query, Unbound> {
    Ok(Query::json(question.source, ALERTS))
}

/// Alerts are neither series nor rows, so their panel reads the reply itself.
pub fn read(_filter: &str, _: &Answer) -> Read<'static> {
    Ok(Frame::default())
}

//! A dashboard's `actions`.

use std::rc::Rc;

use super::{Problem, file::objects, source::Sources};
use crate::model;

objects! {
    Action {
        pub id: String,
    }
}

pub(super) fn build(
    written: Vec<Action>,
    _place: &str,
    _sources: &Sources,
    _problems: &mut Vec<Problem>,
) -> Result<Vec<Rc<model::Action>>, Problem> {
    Ok(written.into_iter().map(|action| model::Action { id: action.id }.into()).collect())
}

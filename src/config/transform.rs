//! A panel's `transformations`.

use super::{Problem, file::objects};
use crate::model::{Transform, keyword};

keyword! {
    pub enum TransformationKind {
        Append = "append",
        Merge = "merge",
    }
}

objects! {
    Transformation {
        #[serde(rename = "type")]
        pub kind: TransformationKind,
    }
}

pub(super) fn build(written: &Transformation, _place: &str) -> Result<Transform, Problem> {
    Ok(match written.kind {
        TransformationKind::Append => Transform::Append,
        TransformationKind::Merge => Transform::Merge,
    })
}

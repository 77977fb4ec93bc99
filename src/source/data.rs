//! What is kept of a reply, shared between tabs, and cached.

use serde::{Deserialize, Serialize};

use super::{
    Failure, Response, json,
    prometheus::{self, Matrix, Slice},
};
use crate::model::{Millis, Selection};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    Json(json::Document),
    Matrix(Matrix),
}

/// What is known when a request is made.
pub struct Occasion<'a> {
    /// By the server's clock, as far as that is known.
    pub wall: Millis,
    pub interval: Millis,
    /// The data so far, which may spare asking for all of it.
    pub held: Option<&'a Data>,
    /// It follows an invalidation.
    pub is_forced: bool,
}

/// What a request's reply will be.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    pub shape: Shape,
    /// It is about a past that has settled, and is seldom asked for again.
    pub is_final: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Json,
    /// Any of Prometheus's but a range.
    Answer,
    Range(Slice),
    /// Any of Prometheus's, of which only the date counts: the range has yet to begin.
    Future,
}

/// The circumstances of one reply.
pub struct Poll<'a> {
    pub wall: Millis,
    /// How long until the next one is expected.
    pub interval: Millis,
    /// What to keep a history of.
    pub track: &'a [Selection],
}

impl Data {
    /// The piece that one reply adds.
    pub fn decode(response: Response, shape: Shape, poll: &Poll) -> Result<Self, Failure> {
        if let Some(denial) = response.denial() {
            return Err(denial);
        }
        match shape {
            Shape::Json if !response.is_success() => Err(Failure::Status(response.status)),
            Shape::Json => {
                let mut document = json::Document::decode(&response.body, poll)?;
                document.is_private = response.is_private;
                Ok(Self::Json(document))
            }
            _ if !response.is_success() => Err(prometheus::refusal(&response)),
            Shape::Range(slice) => Matrix::decode(&response, slice).map(Self::Matrix),
            Shape::Future => json::Document::decode(prometheus::FUTURE, poll).map(Self::Json),
            Shape::Answer => match json::Document::decode(&response.body, poll)? {
                answer if answer.json()["status"] == "success" => Ok(Self::Json(answer)),
                _ => Err(prometheus::refusal(&response)),
            },
        }
    }

    /// This data, with what `older` knows of the past.
    pub fn upon(&self, older: &Self) -> Self {
        match (self, older) {
            (Self::Json(newer), Self::Json(older)) => Self::Json(newer.upon(older)),
            (Self::Matrix(newer), Self::Matrix(older)) => Self::Matrix(newer.upon(older)),
            _ => self.clone(),
        }
    }

    /// A tail that found nothing to join is not, and must not be shown.
    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::Matrix(matrix) if !matrix.is_whole())
    }

    /// Without a history that is one user's, which must not join the next one's replies.
    pub fn for_anyone(&self) -> Self {
        match self {
            Self::Json(document) if document.is_private => Self::Json(document.without_history()),
            data => data.clone(),
        }
    }

    /// The server says that it may lack something.
    pub fn is_partial(&self) -> bool {
        match self {
            Self::Json(answer) => !prometheus::warnings_in(answer.json()).is_empty(),
            Self::Matrix(matrix) => matrix.is_partial(),
        }
    }

    pub fn document(&self) -> Option<&json::Document> {
        match self {
            Self::Json(document) => Some(document),
            Self::Matrix(_) => None,
        }
    }

    /// Roughly what it takes to store.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Json(document) => document.bytes(),
            Self::Matrix(matrix) => matrix.bytes(),
        }
    }
}

//! A request that a button sends.

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub id: String,
}

//! What queries show of a mutation that the server has yet to take.

use std::rc::Rc;

use serde::Serialize;

use crate::query::{AnyQuery, Data, Query};

/// Gives nothing where the data is not of the type that the update is for.
pub(crate) type Update = Rc<dyn Fn(&Data) -> Option<Data>>;

/// The changes that a mutation expects to make to queries' data.
#[derive(Default)]
pub struct OptimisticUpdates(pub(crate) Vec<(AnyQuery, Update)>);

impl OptimisticUpdates {
    /// Shows the data of `query` with `change` made to it. It is made to a copy, and may be made
    /// any number of times.
    pub fn update<Q>(&mut self, query: &Q, change: impl Fn(&mut Q::Output) + 'static)
    where
        Q: Query<Output: Clone + Serialize>,
    {
        let update = move |data: &Data| {
            let mut output = Q::Output::clone(&*data.get().ok()?);
            change(&mut output);
            Some(Data::new::<Q>(output))
        };
        self.0.push((AnyQuery::new(query), Rc::new(update)));
    }
}

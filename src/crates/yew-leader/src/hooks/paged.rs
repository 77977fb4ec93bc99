//! A list that comes in pages.

use std::{cell::Cell, rc::Rc};

use leader_proto::{FetchError, Query, QueryOptions, Subscription};
use yew::prelude::*;

use super::{
    query::{QueryResult, use_previous, use_queries},
    tab::use_client,
};

/// What a component has of a list that comes in pages.
#[derive(Debug, PartialEq)]
pub struct PagedResult<T> {
    /// The pages so far, in order and with none left out.
    pub pages: Vec<Rc<T>>,
    /// Why some page has failed.
    pub error: Option<FetchError>,
    /// A page is on the way.
    pub is_loading: bool,
    /// Some page is stale.
    pub is_stale: bool,
    /// Asks for one more page. It is unset while one loads or has failed, and after the last.
    pub load_more: Option<Callback<()>>,
}

/// The pages of a list, from `first` on. `next` makes the query for the page after the given one,
/// or says that there is none.
///
/// Each page is a query of its own, which tabs share. When a page changes, those after it follow
/// its new cursor.
#[hook]
pub fn use_paged_query<Q, F>(first: Q, options: QueryOptions, next: F) -> PagedResult<Q::Output>
where
    Q: Query,
    F: Fn(&Q, &Q::Output) -> Option<Q>,
{
    let (client, render) = (use_client(), use_force_update());
    let wanted = use_memo(Subscription::new(&first, options).query, |_| Cell::new(1));
    let (mut queries, mut following) = (Vec::new(), Some(first));
    while queries.len() < wanted.get()
        && let Some(query) = following
    {
        following = client.query_data(&query).and_then(|page| next(&query, &page));
        queries.push(query);
    }
    let results = use_queries(&queries, options);
    let pages: Vec<_> = results.iter().map_while(|result| result.data.clone()).collect();
    let is_loading = results.iter().any(|result| result.is_loading);
    let previous = use_previous((!is_loading).then(|| pages.clone()));
    let previous = previous.filter(|kept| options.keep_previous_data && kept.len() > pages.len());
    let count = queries.len() + 1;
    let load_more = move |()| {
        wanted.set(count);
        render.force_update();
    };
    PagedResult {
        is_stale: previous.is_some() || results.iter().any(|result| result.is_stale),
        pages: previous.unwrap_or(pages),
        error: results.into_iter().find_map(|QueryResult { error, .. }| error),
        is_loading,
        load_more: following.map(|_| load_more.into()),
    }
}

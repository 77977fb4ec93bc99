//! Alerts and silences.

use yew::prelude::*;

use super::{panel::ViewProps, route::Address};
use crate::model::{Scope, Site};

pub fn page(_: &Site, _: &Address) -> Html {
    html! {}
}

pub fn panel(_: &ViewProps, _: &Scope) -> Html {
    html! {}
}

/// The tab's title.
#[hook]
pub fn use_counted_title(_site: &Site, title: String) -> String {
    title
}

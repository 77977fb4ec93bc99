//! A dashboard's actions, the outbox and sign-in.

use std::rc::Rc;

use yew::prelude::*;

use crate::model::{Dashboard, Scope, Site};

/// In a dashboard's toolbar.
pub fn buttons(_: &Dashboard, _: &Rc<Scope>) -> Html {
    html! {}
}

/// In the bar.
pub fn status(_: &Site) -> Html {
    html! {}
}

/// On every page.
pub fn overlay(_: &Site) -> Html {
    html! {}
}

//! The page for a wall: no navigation, and if asked, each dashboard in turn.

use std::rc::Rc;

use gloo::{timers::callback::Timeout, utils::window};
use yew::prelude::*;

use super::{
    icon::Icon,
    route::{self, Address, Route},
};
use crate::model::{Dashboard, Params};

pub fn toggle() {
    route::change(&|params| match params.is_kiosk() {
        true => params.without("kiosk").without("rotate"),
        false => params.with("kiosk", &[""]),
    });
}

pub fn button(params: &Params) -> Html {
    let (icon, label) = if params.is_kiosk() {
        (Icon::Close, "Leave kiosk mode")
    } else {
        (Icon::Screen, "Kiosk mode")
    };
    icon.button("kiosk", label, (|_| toggle()).into())
}

#[hook]
pub fn use_rotation(dashboards: &[Rc<Dashboard>], current: &Route, params: &Params) {
    let routes = || dashboards.iter().map(|dashboard| Route::Dashboard(dashboard.id.clone()));
    let next = routes().skip_while(|route| route != current).nth(1).or(routes().next());
    // Variables and panels are one dashboard's own.
    let kept = params.clone().only(&|name| !name.starts_with("var-") && name != "viewPanel");
    let next = next.map(|route| Address { route, params: kept }.href());
    use_effect_with(params.rotation().and_then(Result::ok).zip(next), |turn| {
        // Replaced, since weeks of turns must not fill the history.
        let timer = turn.clone().map(|(after, next)| {
            Timeout::new(after as u32, move || _ = window().location().replace(&next))
        });
        move || drop(timer)
    });
}

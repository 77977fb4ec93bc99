//! The page for a wall: no navigation, and if asked, each dashboard in turn.

use std::rc::Rc;

use gloo::{timers::callback::Timeout, utils::window};
use lookout_dashboard::{Dashboard, Params};
use yew::prelude::*;

use super::{
    icon::Icon,
    route::{self, Address, Route},
};

pub fn toggle() {
    route::change(&|params| match params.is_kiosk() {
        true => params.only(&|name| !["kiosk", "rotate", "playlist", "fit"].contains(&name)),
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

/// Says which dashboards of the playlist there are not, if any.
#[hook]
pub fn use_rotation(
    dashboards: &[Rc<Dashboard>],
    current: &Route,
    params: &Params,
) -> Option<String> {
    let all = || dashboards.iter().map(|dashboard| dashboard.id.clone());
    let (mut ids, unknown): (Vec<_>, Vec<_>) =
        params.playlist().into_iter().partition(|id| all().any(|known| known == *id));
    if ids.is_empty() && unknown.is_empty() {
        ids.extend(all());
    }
    let routes = || ids.iter().cloned().map(Route::Dashboard);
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
    (!unknown.is_empty()).then(|| {
        format!("The playlist passes over {}: there is no such dashboard.", unknown.join(", "))
    })
}

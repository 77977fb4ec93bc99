//! Addresses. They live in the hash, so that no host needs a rewrite rule.

use std::rc::Rc;

use gloo::utils::window;
use lookout_dashboard::Params;
use lookout_data::{percent_decode, percent_encode};
use yew::prelude::*;

use super::window_event::use_window_event;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    Dashboard(String),
    /// With an empty id for a new dashboard.
    Edit(String),
    /// A dashboard that is in the address itself.
    Shared,
    Dashboards,
    Explore,
    Alerts,
    Tabs,
    Unknown,
}

const PAGES: [(&str, Route); 7] = [
    ("", Route::Home),
    ("dashboards", Route::Dashboards),
    ("edit", Route::Edit(String::new())),
    ("shared", Route::Shared),
    ("explore", Route::Explore),
    ("alerts", Route::Alerts),
    ("tabs", Route::Tabs),
];

impl Route {
    pub fn href(&self) -> String {
        match self {
            Self::Dashboard(id) => format!("#/d/{}", percent_encode(id)),
            Self::Edit(id) if !id.is_empty() => format!("#/edit/{}", percent_encode(id)),
            _ => format!(
                "#/{}",
                PAGES.iter().find(|(_, page)| page == self).map_or("", |(path, _)| path)
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub route: Route,
    pub params: Params,
}

impl Address {
    fn parse(hash: &str) -> Self {
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let path = path.trim_matches(['#', '/']);
        let route = match path.split_once('/') {
            Some(("d", id)) => Route::Dashboard(percent_decode(id)),
            Some(("edit", id)) => Route::Edit(percent_decode(id)),
            _ => PAGES
                .into_iter()
                .find(|(known, _)| *known == path)
                .map_or(Route::Unknown, |(_, page)| page),
        };
        // People add `?kiosk` to an address that has parameters already. boot.js reads it alike.
        Self { route, params: Params::parse(&query.replace("?kiosk", "&kiosk")) }
    }

    pub fn current() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }

    pub fn href(&self) -> String {
        format!("{}{}", self.route.href(), self.params)
    }

    /// Goes there as a link would, so that Back returns.
    pub fn go(&self) {
        _ = window().location().set_hash(&self.href());
    }

    /// Goes there in place of this page.
    pub fn replace(&self) {
        _ = window().location().replace(&self.href());
    }

    /// The editor on a dashboard, with a draft of its own.
    pub fn editing(id: &str, params: Params) -> Self {
        let key = format!("{:x}", (js_sys::Math::random() * 1e15) as u64);
        Self { route: Route::Edit(id.into()), params: params.with("draft", &[&key]) }
    }
}

/// The parameters that say how a dashboard is being looked at.
pub fn view_of(params: &Params) -> Params {
    let is_of_view =
        |name: &str| ["from", "to", "timezone", "refresh", "compare", "toggle"].contains(&name);
    params.clone().only(&|name| is_of_view(name) || name.starts_with("var-"))
}

/// Goes to this page with other parameters.
pub fn change(params: &dyn Fn(Params) -> Params) {
    let current = Address::current();
    Address { params: params(current.params), ..current }.go();
}

#[hook]
pub fn use_address() -> Rc<Address> {
    let address = use_state_eq(|| Rc::new(Address::current()));
    let setter = address.setter();
    use_window_event("hashchange", move |_: Event| setter.set(Rc::new(Address::current())));
    Rc::clone(&address)
}

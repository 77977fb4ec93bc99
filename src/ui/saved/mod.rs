//! Dashboards that come from Grafana's exports.

use std::rc::Rc;

use yew::prelude::*;

use super::{dashboard::DashboardPage, same::Same};
use crate::model::{Dashboard, Site};

/// The config's, then the saved ones.
#[hook]
pub fn use_dashboards(site: &Site) -> Rc<Vec<Rc<Dashboard>>> {
    use_memo((), |()| site.dashboards.clone())
}

pub fn dashboard_page(_: &Site, dashboard: &Rc<Dashboard>) -> Html {
    html! { <DashboardPage key={dashboard.id.clone()} dashboard={Same::from(dashboard)} /> }
}

pub fn library_page(_: &Site) -> Html {
    html! {}
}

/// On every page.
pub fn overlay(_: &Site) -> Html {
    html! {}
}

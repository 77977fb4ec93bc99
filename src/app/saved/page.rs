//! A dashboard's page, or the reason why its file gives none.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Export, Kept, Origin};
use yew::prelude::*;

use super::report::ReportButton;
use crate::app::{controls::Banner, dashboard::DashboardPage, same::Same};

/// `dashboard` is what has been read of `listed`.
pub fn page(listed: &Dashboard, dashboard: &Rc<Dashboard>, tools: Html, notices: Html) -> Html {
    let report = match &dashboard.origin {
        Origin::Config | Origin::Edited(_) => html! {},
        Origin::Imported(report) => {
            html! { <ReportButton dashboard={Same::from(dashboard)} report={Same::from(report)} /> }
        }
        Origin::Unread(_) => {
            return html! { <p class="splash muted" role="status">{ "Opening the dashboard…" }</p> };
        }
        Origin::Refused(cause) => {
            let file = match &listed.origin {
                Origin::Unread(Export { kept: Kept::OnHost(_), entry }) => {
                    entry["grafana"].as_str()
                }
                _ => None,
            };
            let message = cannot_use(file.unwrap_or("The saved file"), cause);
            return html! {
                <>
                    <div class="toolbar"><div class="heading"><h1>{ &dashboard.title }</h1></div></div>
                    { Banner::Error.say("data-config-error", &message) }
                </>
            };
        }
    };
    html! { <DashboardPage key={dashboard.id.clone()} dashboard={Same::from(dashboard)} tools={html! { <>{ report }{ tools }</> }}>{ notices }</DashboardPage> }
}

pub fn cannot_use(file: &str, cause: &str) -> String {
    format!("{file} cannot be used: {}.", cause.trim_end_matches('.'))
}

//! A dashboard's page, or the reason why its file gives none.

use std::rc::Rc;

use yew::prelude::*;

use super::{library::Library, report::ReportButton};
use crate::{
    model::{Dashboard, Export, Kept, Origin},
    ui::{controls::Banner, dashboard::DashboardPage, same::Same},
};

pub fn page(library: &Library, listed: &Rc<Dashboard>) -> Html {
    let dashboard = library.opened(listed);
    let tools = match &dashboard.origin {
        Origin::Config => html! {},
        Origin::Imported(report) => {
            html! { <ReportButton id={dashboard.id.clone()} report={Same::from(report)} /> }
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
    html! { <DashboardPage key={dashboard.id.clone()} dashboard={Same::from(dashboard)} {tools} /> }
}

pub fn cannot_use(file: &str, cause: &str) -> String {
    format!("{file} cannot be used: {}.", cause.trim_end_matches('.'))
}

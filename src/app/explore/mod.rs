//! A page for trying queries. It is a dashboard of one panel, which the address describes.

mod queries;

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Exploration};
use queries::Queries;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{
    added_sources::use_sources,
    controls::{Consent, Dialog, copy_selection},
    dashboard::DashboardPage,
    icon::Icon,
    route::{Address, use_address},
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct ExploreProps {
    /// Those that the panel can be added to.
    pub dashboards: Rc<Vec<Rc<Dashboard>>>,
}

#[component]
pub fn ExplorePage(ExploreProps { dashboards }: &ExploreProps) -> Html {
    let (address, sources) = (use_address(), use_sources());
    let asked = Exploration::own_params(address.params.clone());
    let explored = use_memo((asked, sources.all), |(asked, sources)| {
        Exploration::new(asked, sources).map(Rc::new)
    });
    let (config_field, copied, is_adding) =
        (use_node_ref(), use_state_eq(|| None::<String>), use_state_eq(|| false));
    let Some(explored) = &*explored else {
        return html! { <p class="splash muted">{ "There is no source to explore. Add one on the Dashboards page, or in dashboard.json." }</p> };
    };
    let written = explored.panel.as_ref().map(|panel| format!("{panel:#}"));
    let copy = {
        let (field, copied, written) = (config_field.clone(), copied.setter(), written.clone());
        move |_| {
            field.cast::<HtmlTextAreaElement>().inspect(|field| field.select());
            copied.set(written.clone().filter(|_| copy_selection()));
        }
    };
    let (open, close) = (is_adding.setter(), is_adding.setter());
    let tools = html! {
        <button class="button" data-do="add-to-dashboard" disabled={written.is_none()} onclick={move |_| open.set(true)}>
            { Icon::Plus.html() }{ "Add to dashboard" }
        </button>
    };
    html! {
        <Consent requests={explored.requests.clone()}>
            <DashboardPage dashboard={Same::from(&explored.dashboard)} {tools}>
                <Queries explored={Same::from(explored)} />
            </DashboardPage>
            if let Some(panel) = &written {
                <div class="card explore">
                    <label class="wide">{ "As a panel in dashboard.json" }
                        <textarea class="field code" data-panel-config="" readonly=true ref={config_field} value={panel.clone()} />
                    </label>
                    <button class="button" data-do="copy" onclick={copy}>{ if *copied == written { "Copied" } else { "Copy" } }</button>
                </div>
            } else {
                <p class="splash muted">{ "Type a query and press Enter." }</p>
            }
            if *is_adding {
                <Dialog title="Add to a dashboard" on_close={move |()| close.set(false)}>{ destinations(dashboards) }</Dialog>
            }
        </Consent>
    }
}

/// The editor finds the panel in its own address, as this page does.
fn destinations(dashboards: &[Rc<Dashboard>]) -> Html {
    let add_to = |id: &str| {
        let id = id.to_owned();
        move |_| {
            let params = Exploration::own_params(Address::current().params);
            Address::editing(&id, params.with("add", &[""])).go()
        }
    };
    let options = dashboards.iter().map(|dashboard| {
        html! { <button class="option" data-option={dashboard.id.clone()} onclick={add_to(&dashboard.id)}><span class="name">{ &dashboard.title }</span></button> }
    });
    html! {
        <div class="form">
            <button class="button primary" data-do="new-dashboard" onclick={add_to("")}>{ Icon::Plus.html() }{ "New dashboard" }</button>
            <div class="options">{ for options }</div>
        </div>
    }
}

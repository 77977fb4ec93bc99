//! Makes a link to what is being looked at.

use gloo::utils::window;
use lookout_dashboard::{Dashboard, View};
use lookout_editor::link;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{
    added_sources::use_sources,
    controls::{Dialog, copy_selection},
    route::{Address, Route},
    same::Same,
    time::{offset, wall_millis},
    zone,
};

#[derive(Properties, PartialEq)]
pub struct ShareDialogProps {
    pub dashboard: Same<Dashboard>,
    /// Others do not have it, so it must travel in the link.
    pub is_local: bool,
    pub on_close: Callback<()>,
}

#[component]
pub fn ShareDialog(ShareDialogProps { dashboard, is_local, on_close }: &ShareDialogProps) -> Html {
    let (sources, field) = (use_sources(), use_node_ref());
    let (is_fixed, copied) = (use_state_eq(|| false), use_state_eq(|| None::<String>));
    let packed = use_memo((dashboard.clone(), *is_local), |_| {
        is_local.then(|| link::pack(&dashboard.written, sources.added())).transpose()
    });
    let now = *use_memo((), |()| wall_millis());

    let mut params = Address::current().params;
    if *is_fixed {
        let (zone, _) = View::zone(dashboard, &params, &zone::is_known);
        let window = View::of(dashboard, &params, now, &|at| offset(zone, at)).window;
        params = params.with_range(&window.fixed_at(now).into());
    }
    let page = window().location().href().unwrap_or_default();
    let link = (*packed).clone().map(|packed| {
        let route =
            if packed.is_some() { Route::Shared } else { Route::Dashboard(dashboard.id.clone()) };
        let address = Address { route, params: params.with("d", packed.as_deref().as_slice()) };
        // The page's own parameters are the host's, and may be a token.
        format!("{}{}", page.split(['?', '#']).next().unwrap_or_default(), address.href())
    });
    let copy = {
        let (field, copied, link) = (field.clone(), copied.setter(), link.clone().ok());
        move |_| {
            field.cast::<HtmlInputElement>().inspect(|field| field.select());
            copied.set(link.clone().filter(|_| copy_selection()));
        }
    };
    let choice = |fixed: bool, name: &'static str, label: &'static str| {
        let chosen = is_fixed.setter();
        html! { <label class="check"><input type="radio" name="range" value={name} checked={*is_fixed == fixed} onchange={move |_| chosen.set(fixed)} />{ label }</label> }
    };
    html! {
        <Dialog title="Share this view" {on_close}>
            <div class="form">
                { choice(false, "relative", "The range as it is chosen, which may move with the clock") }
                { choice(true, "fixed", "The range fixed at what it shows now") }
                if let Ok(link) = &link {
                    <input ref={field} class="field code" data-link="" readonly=true aria-label="The link" value={link.clone()} />
                    if *is_local {
                        <p class="muted small">{ "This dashboard was saved in this browser, so it travels in the link, with its queries. Its actions, your sign-ins, and the headers and parameters of your sources stay here." }</p>
                    }
                    <div class="buttons"><button class="button primary" data-do="copy-link" onclick={copy}>{ if copied.as_ref() == Some(link) { "Copied" } else { "Copy link" } }</button></div>
                }
                if let Err(cause) = &link {
                    <p class="fault">{ cause }</p>
                }
            </div>
        </Dialog>
    }
}

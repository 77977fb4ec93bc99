//! Asks before an address that anyone may have written makes this browser send something sensitive.

use std::{cell::RefCell, collections::BTreeSet};

use yew::prelude::*;

thread_local!(static ALLOWED: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) });

/// For as long as this page lives.
pub fn allow(requests: Vec<String>) {
    ALLOWED.with_borrow_mut(|allowed| allowed.extend(requests));
}

pub fn request_list(requests: &[String]) -> Html {
    html! { <ul class="requests" data-consent="" tabindex="0">{ for requests.iter().map(|request| html! { <li>{ request }</li> }) }</ul> }
}

#[derive(Properties, PartialEq)]
pub struct ConsentProps {
    /// A sentence for each thing that the children would send.
    pub requests: Vec<String>,
    pub children: Html,
}

#[component]
pub fn Consent(ConsentProps { requests, children }: &ConsentProps) -> Html {
    let render = use_force_update();
    if ALLOWED.with_borrow(|allowed| requests.iter().all(|request| allowed.contains(request))) {
        return children.clone();
    }
    let asked = requests.clone();
    let onclick = move |_| {
        allow(asked.clone());
        render.force_update();
    };
    html! {
        <div class="card consent">
            <h1>{ "This link asks to send" }</h1>
            { request_list(requests) }
            <p class="muted">{ "Nothing has been sent yet. Go on only if you trust whoever gave you the link." }</p>
            <button class="button primary" data-do="allow" {onclick}>{ "Send and show it" }</button>
        </div>
    }
}

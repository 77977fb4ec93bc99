//! Who is signed in, in the bar, and the way to sign out.

use yew::prelude::*;
use yew_leader::{SessionStatus, SignInState, Tab, use_client, use_tab};

use crate::app::{
    controls::{Dropdown, anchor},
    icon::Icon,
};

#[component]
pub fn Account() -> Html {
    let (client, mut sign_ins) = (use_client(), use_tab(Vec::new(), Tab::sign_ins));
    // An expired one may still have actions to hide.
    sign_ins.retain(|sign_in| sign_in.status != SessionStatus::SignedOut);
    if sign_ins.is_empty() {
        return anchor();
    }
    let name = sign_ins.iter().find_map(|sign_in| sign_in.user.clone());
    let face = html! {
        <>{ Icon::User.html() }<span class="name" data-account="">{ name.unwrap_or_else(|| "Account".into()) }</span></>
    };
    let options = sign_ins.into_iter().map(|SignInState { endpoint: source, user, .. }| {
        let (client, id) = (client.clone(), source.clone());
        let onclick = move |_| client.sign_out(&id);
        html! {
            <button class="option" data-sign-out={source.clone()} data-closes="" {onclick}>
                { format!("Sign out of {source}") }<span class="muted">{ user }</span>
            </button>
        }
    });
    html! { <Dropdown name="account" title="Sign-ins" {face}>{ for options }</Dropdown> }
}

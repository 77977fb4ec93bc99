//! A dashboard's actions, the outbox, sign-in, and what the user is told of them.

mod account;
mod button;
mod double_click;
mod outbox;
mod sign_in;
mod submit;
mod toasts;

use std::rc::Rc;

pub use account::Account;
pub use button::use_action;
use lookout_dashboard::{Dashboard, Scope};
pub use outbox::OutboxButton;
pub use sign_in::SignInBanners;
pub use submit::submit;
pub use toasts::Toasts;
use yew::prelude::*;

use super::same::Same;

/// In a dashboard's toolbar.
pub fn buttons(dashboard: &Dashboard, scope: &Rc<Scope>) -> Html {
    let buttons = dashboard.actions.iter().map(|action| {
        html! { <button::ActionButton action={Same::from(action)} scope={Same::from(scope)} /> }
    });
    buttons.collect()
}

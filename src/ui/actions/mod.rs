//! A dashboard's actions, the outbox, sign-in, and what the user is told of them.

mod account;
mod button;
mod double_click;
mod outbox;
mod sign_in;
mod toasts;

use std::rc::Rc;

use yew::prelude::*;

use super::{controls::Submission, same::Same, service::Service};
use crate::{
    coord::Draft,
    model::{Dashboard, Scope},
};
pub use account::Account;
pub use outbox::OutboxButton;
pub use sign_in::SignInNotices;
pub use toasts::Toasts;

/// In a dashboard's toolbar.
pub fn buttons(dashboard: &Dashboard, scope: &Rc<Scope>) -> Html {
    let buttons = dashboard.actions.iter().map(|action| {
        html! { <button::ActionButton action={Same::from(action)} scope={Same::from(scope)} /> }
    });
    buttons.collect()
}

/// Closes the form once what it asks for is stored.
pub fn submit(service: &Service, form: Submission, draft: Result<Draft, String>) {
    match draft {
        Ok(draft) => {
            service.submit(draft, move |stored| form.finish(stored.map(drop).map_err(not_sent)))
        }
        Err(cause) => form.finish(Err(cause)),
    }
}

fn not_sent(cause: String) -> String {
    format!("{cause} Nothing was sent.")
}

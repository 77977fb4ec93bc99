//! Alerts and silences.

mod badge;
pub mod feed;
mod firing;
mod groups;
mod list;
mod page;
mod preview;
mod silence_form;
mod silences;

pub use badge::use_badged_title;
pub use feed::{Doubt, Sourced, alertmanagers};
pub use firing::use_firing;
pub use list::{MAX_LISTED, Rows};
use lookout_dashboard::Site;
pub use silence_form::use_silence_form;
use yew::prelude::*;

use super::route::Address;

pub fn page(site: &Site, address: &Address) -> Html {
    html! { <page::AlertsPage sources={alertmanagers(site)} params={address.params.clone()} /> }
}

//! Alerts and silences, and the notices that alerts and thresholds raise.

mod badge;
mod bell;
pub mod feed;
mod firing;
mod groups;
pub mod list;
mod page;
mod paging;
mod preview;
mod silence_form;
mod silences;
mod thresholds;
mod watch;

use yew::prelude::*;

use super::route::Address;
use crate::model::{Site, Source, SourceKind};
pub use badge::use_badged_title;
pub use bell::Bell;
pub use firing::use_firing;
pub use silence_form::use_silence_form;
pub use thresholds::Thresholds;

pub fn page(site: &Site, address: &Address) -> Html {
    html! { <page::AlertsPage sources={alertmanagers(site)} params={address.params.clone()} /> }
}

pub fn alertmanagers(site: &Site) -> Vec<Source> {
    site.sources.iter().filter(|source| source.kind == SourceKind::Alertmanager).cloned().collect()
}

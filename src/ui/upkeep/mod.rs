//! What keeps an open tab up to date, and an unattended screen going.

mod wake_lock;

use gloo::timers::callback::Interval;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{hooks::use_service, same::Same, service::Service};
use crate::{
    browser::{Deployment, reload_page},
    coord::{Input, Mode, Role, Tab},
};
pub use wake_lock::Wakefulness;

/// A hidden leader's own timers fire at least this often.
const CHECK_EVERY: u32 = 60_000;

#[derive(Properties, PartialEq)]
pub struct UpkeepProps {
    pub deployment: Same<Deployment>,
    pub is_kiosk: bool,
}

#[component]
pub fn Upkeep(UpkeepProps { deployment, is_kiosk }: &UpkeepProps) -> Html {
    let service = use_service();
    use_effect_with((service, deployment.clone(), *is_kiosk), |given| {
        let given = given.clone();
        let checks = Interval::new(CHECK_EVERY, move || spawn_local(check(given.clone())));
        move || drop(checks)
    });
    Html::default()
}

/// The leader looks for a deploy on behalf of all. A kiosk looks for itself before it reloads,
/// since the tab that told it may have loaded a broken config.
async fn check((service, deployment, is_kiosk): (Service, Same<Deployment>, bool)) {
    let tab = service.read(Tab::leadership);
    let looks = tab.role == Role::Leader || tab.mode == Mode::Solo || (is_kiosk && tab.outdated);
    if looks && let Some(release) = deployment.look_up().await {
        service.send(Input::Deployed(release));
        if is_kiosk && service.read(Tab::leadership).outdated {
            reload_page();
        }
    }
}

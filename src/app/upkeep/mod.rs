//! What keeps an open tab up to date, and an unattended screen going.

mod wake_lock;

use std::{cell::Cell, rc::Rc};

use gloo::timers::callback::Interval;
pub use wake_lock::Wakefulness;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::{ClientHandle, Mode, Role, Tab, use_client};

use super::{
    browser::{Deployment, reload_page},
    same::Same,
};
use crate::app::controls::anchor;

/// A hidden leader's own timers fire at least this often.
const CHECK_EVERY: u32 = 60_000;

#[derive(Properties, PartialEq)]
pub struct UpkeepProps {
    pub deployment: Same<Deployment>,
    pub is_kiosk: bool,
}

#[component]
pub fn Upkeep(UpkeepProps { deployment, is_kiosk }: &UpkeepProps) -> Html {
    let client = use_client();
    use_effect_with((client, deployment.clone(), *is_kiosk), |given| {
        // A check holds this while it runs, so those of a slow host do not pile up.
        let turn = Rc::new(Cell::new(Some(given.clone())));
        let checks = Interval::new(CHECK_EVERY, move || {
            let (Some(given), turn) = (turn.take(), turn.clone()) else { return };
            spawn_local(async move {
                if check(&given).await {
                    reload_page();
                }
                turn.set(Some(given));
            });
        });
        move || drop(checks)
    });
    anchor()
}

/// The leader looks for a deploy on behalf of all. A kiosk looks for itself before it reloads,
/// since the tab that told it may have loaded a broken config, or an export may have broken since.
/// Returns whether this tab is to reload.
async fn check((client, deployment, is_kiosk): &(ClientHandle, Same<Deployment>, bool)) -> bool {
    let tab = client.read(Tab::leadership);
    let looks = tab.role == Role::Leader || tab.mode == Mode::Solo || (*is_kiosk && tab.outdated);
    if !looks {
        return false;
    }
    let Some(found) =
        deployment.look_up(&client.read(|tab| tab.releases().deployed.files.clone())).await
    else {
        return false;
    };
    client.report_deployment(found.release);
    let shown = client.read(|tab| tab.releases().own.files.clone());
    let would_lose_one = found.unusable.iter().any(|url| shown.iter().any(|file| file.is_of(url)));
    *is_kiosk && !would_lose_one && client.read(Tab::leadership).outdated
}

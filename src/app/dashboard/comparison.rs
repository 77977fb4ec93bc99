//! Chooses the earlier range that charts are compared with.

use lookout_dashboard::{Dashboard, PanelKind};
use lookout_data::Millis;
use yew::prelude::*;

use super::refresh_picker::option;
use crate::app::{controls::Dropdown, route::Address};

const CHOICES: [(Option<Millis>, &str); 3] =
    [(None, "No comparison"), (Some(1), "A day earlier"), (Some(7), "A week earlier")];

pub fn picker(dashboard: &Dashboard, address: &Address, days: Option<Millis>) -> Html {
    if dashboard.contents().all(|content| content.kind != PanelKind::TimeSeries) {
        return html! {};
    }
    let options = CHOICES.map(|(own, text)| {
        let params = address
            .params
            .clone()
            .with("compare", own.map(|days| format!("{days}d")).as_deref().as_slice());
        option(Address { params, route: address.route.clone() }, text, own == days)
    });
    let face = Html::from(days.map_or("Compare".into(), |days| format!("With {days}d earlier")));
    html! {
        <div class="comparison" data-compared={days.map(|days| days.to_string())}>
            <Dropdown name="compare" title="Compare the charts with an earlier time" {face}><div class="options">{ for options }</div></Dropdown>
        </div>
    }
}

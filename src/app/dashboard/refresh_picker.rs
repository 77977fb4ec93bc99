//! Chooses how often the dashboard refreshes, or pauses it.

use lookout_dashboard::View;
use lookout_data::{Duration, Millis, sort_by};
use yew::prelude::*;

use crate::app::{controls::Dropdown, route::Address};

const SECONDS: [Millis; 8] = [1, 5, 10, 30, 60, 300, 900, 3_600];

/// A link in a menu to the same page with other parameters.
pub fn option(address: Address, text: &str, is_current: bool) -> Html {
    html! { <a class="option" href={address.href()} aria-current={is_current.then_some("true")} data-option={text.to_owned()}>{ text }</a> }
}

/// `own` is the dashboard's interval, which is always on offer.
pub fn view(address: &Address, view: &View, own: Millis) -> Html {
    let mut intervals: Vec<Millis> =
        SECONDS.iter().map(|seconds| seconds * 1_000).chain([own, view.refresh.interval]).collect();
    sort_by(&mut intervals, Ord::cmp);
    intervals.dedup();
    let current = (!view.is_paused).then_some(view.refresh.interval);
    let options = [None].into_iter().chain(intervals.into_iter().map(Some)).map(|interval| {
        let text = interval.map(|interval| Duration(interval).to_string());
        let params = address.params.clone().with("refresh", &[text.as_deref().unwrap_or("off")]);
        option(
            Address { params, route: address.route.clone() },
            text.as_deref().unwrap_or("Pause"),
            interval == current,
        )
    });
    let face = Html::from(
        current.map_or_else(|| "Paused".into(), |interval| Duration(interval).to_string()),
    );
    html! {
        <Dropdown name="refresh" title="How often to refresh" {face}><div class="options">{ for options }</div></Dropdown>
    }
}

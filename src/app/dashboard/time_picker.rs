//! Chooses the range of time, and the zone that times are written in.

use std::rc::Rc;

use lookout_dashboard::Zone;
use lookout_data::{Edge, TimeRange, Window};
use yew::prelude::*;

use super::refresh_picker::option;
use crate::app::{
    controls::{Dropdown, Select, TextField, value_in},
    icon::Icon,
    route::{self, Address},
    time::{offset, time_in, wall_millis},
    zone,
};

const QUICK_RANGES: [(&str, &str, &str); 12] = [
    ("Last 5 minutes", "now-5m", "now"),
    ("Last 15 minutes", "now-15m", "now"),
    ("Last 30 minutes", "now-30m", "now"),
    ("Last hour", "now-1h", "now"),
    ("Last 3 hours", "now-3h", "now"),
    ("Last 6 hours", "now-6h", "now"),
    ("Last 12 hours", "now-12h", "now"),
    ("Last 24 hours", "now-24h", "now"),
    ("Last 7 days", "now-7d", "now"),
    ("Last 30 days", "now-30d", "now"),
    ("Today so far", "now/d", "now"),
    ("Yesterday", "now-1d/d", "now-1d/d"),
];

#[derive(Properties, PartialEq)]
pub struct TimePickerProps {
    pub address: Rc<Address>,
    pub range: TimeRange,
    pub window: Window,
    pub zone: Zone,
}

#[component]
pub fn TimePicker(TimePickerProps { address, range, window, zone }: &TimePickerProps) -> Html {
    let (from_field, to_field, fault) =
        (use_node_ref(), use_node_ref(), use_state_eq(|| None::<String>));
    let zone = *zone;
    let readable = |written: &str, edge| match edge {
        Edge::At(time) if !written.starts_with(['n', 'N']) => time_in(zone, time),
        _ => written.to_owned(),
    };
    let (from, to) = (readable(&range.from, window.from), readable(&range.to, window.to));
    let is_current = |(_, from, to): &&(&str, &str, &str)| range.from == *from && range.to == *to;
    let name = match (QUICK_RANGES.iter().find(is_current), from.strip_prefix("now-")) {
        (Some((name, ..)), _) => (*name).into(),
        (None, Some(length)) if to == "now" && !length.contains(['/', '-', '+']) => {
            format!("Last {length}")
        }
        // The date is not said twice.
        _ => format!(
            "{from} to {}",
            from.get(..11).and_then(|date| to.strip_prefix(date)).unwrap_or(&to)
        ),
    };

    let onsubmit = {
        let ends = [(from.clone(), range.from.clone()), (to.clone(), range.to.clone())];
        let (from, to, fault) = (from_field.clone(), to_field.clone(), fault.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            // An end that is left alone stays, though its text may name two instants as clocks go back.
            let end = |field, (shown, written): &(String, String)| {
                Some(value_in(field)).filter(|typed| typed != shown).unwrap_or(written.clone())
            };
            let typed = TimeRange { from: end(&from, &ends[0]), to: end(&to, &ends[1]) };
            let window = typed.window(wall_millis(), &|at| offset(zone, at));
            fault.set(window.clone().err());
            let Ok(window) = window else { return event.stop_propagation() };
            // A date means another instant in another zone, and a link must not.
            let exact = |typed: &str, edge: Edge| {
                if typed.trim().starts_with(['n', 'N']) {
                    typed.trim().into()
                } else {
                    edge.to_string()
                }
            };
            let range = TimeRange {
                from: exact(&typed.from, window.from),
                to: exact(&typed.to, window.to),
            };
            route::change(&|params| params.with_range(&range));
        }
    };
    let here = |params| Address { params, route: address.route.clone() };
    let quick = QUICK_RANGES.iter().map(|quick @ (name, from, to)| {
        let range = TimeRange { from: (*from).into(), to: (*to).into() };
        option(here(address.params.clone().with_range(&range)), name, is_current(&quick))
    });
    let zones = [(Zone::Local, "Local time"), (Zone::Utc, "UTC")].map(|(other, name)| {
        option(here(address.params.clone().with("timezone", &[other.name()])), name, other == zone)
    });
    let face = html! {
        <>{ Icon::Clock.html() }<span class="name">{ name }</span>if zone != Zone::Local { <span class="muted name">{ zone.name().replace("utc", "UTC") }</span> }</>
    };
    html! {
        <Dropdown name="time" title="Choose the range of time" {face}>
            <div class="times">
                <form {onsubmit}>
                    <label>{ "From" }<TextField name="from" node={from_field} value={from} /></label>
                    <label>{ "To" }<TextField name="to" node={to_field} value={to} /></label>
                    if let Some(fault) = &*fault {
                        <p class="fault" role="alert">{ format!("This cannot be used: {fault}.") }</p>
                    } else {
                        <p class="muted">{ "Such as now-6h, now-1d/d or 2026-01-31 12:00" }</p>
                    }
                    <button class="button primary">{ "Apply" }</button>
                    <div class="zones">{ for zones }</div>
                    <ZoneList {zone} />
                </form>
                <div class="options">{ for quick }</div>
            </div>
        </Dropdown>
    }
}

#[derive(Properties, PartialEq)]
struct ZoneListProps {
    zone: Zone,
}

/// A component, so that its hundreds of options are made only while the menu is open.
#[component]
fn ZoneList(props: &ZoneListProps) -> Html {
    let value = if let Zone::Named(name) = props.zone { name.to_string() } else { String::new() };
    let named = zone::names().into_iter().map(|name| (name.clone(), name.replace('_', " ")));
    let options =
        Vec::from_iter([(String::new(), "Another zone…".into())].into_iter().chain(named));
    let on_change = |name: String| {
        route::change(&|params| {
            params.with("timezone", Some(name.as_str()).filter(|name| !name.is_empty()).as_slice())
        })
    };
    html! { <Select name="timezone" label="Time zone" {value} {options} {on_change} /> }
}

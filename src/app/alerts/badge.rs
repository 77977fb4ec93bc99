//! The number of firing alerts, in the tab's title and icon.

use gloo::utils::document;
use lookout_data::percent_encode;
use yew::prelude::*;
use yew_hooks::use_title;

use super::firing::Firing;

#[hook]
pub fn use_badged_title(firing: Firing, title: String) {
    use_effect_with(firing, |firing| {
        let plain = (*firing != Firing::default()).then(|| swap_icon(&icon(*firing))).flatten();
        move || _ = plain.map(|plain| swap_icon(&plain))
    });
    use_title(match label(firing, usize::MAX) {
        label if label.is_empty() => title,
        label => format!("({label}) {title}"),
    });
}

/// Such as `3`, `3?`, `99+`, or `?` where none are known and some may fire.
fn label(Firing { count, is_doubtful, .. }: Firing, most: usize) -> String {
    let count = match count {
        0 => String::new(),
        _ if count > most => format!("{most}+"),
        _ => count.to_string(),
    };
    count + if is_doubtful { "?" } else { "" }
}

fn icon(firing: Firing) -> String {
    let color = if firing.is_critical { "#d02531" } else { "#c2570c" };
    let text = label(firing, 99);
    let size = (46 / text.len().max(1)).min(23);
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>\
         <rect width='32' height='32' rx='8' fill='{color}'/>\
         <text x='16' y='16' dy='.36em' fill='#fff' font-family='sans-serif' font-size='{size}' \
         font-weight='700' text-anchor='middle'>{text}</text></svg>"
    );
    format!("data:image/svg+xml,{}", percent_encode(&svg))
}

/// Returns the address of the icon that it replaces.
fn swap_icon(address: &str) -> Option<String> {
    let link = document().query_selector("link[rel=icon]").ok()??;
    let old = link.get_attribute("href");
    link.set_attribute("href", address).ok()?;
    old
}

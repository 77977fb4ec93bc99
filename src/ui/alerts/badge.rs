//! The number of firing alerts, in the tab's title and icon.

use gloo::utils::document;
use yew::prelude::*;
use yew_hooks::use_title;

use super::firing::Firing;
use crate::model::percent_encode;

#[hook]
pub fn use_badged_title(firing: Firing, title: String) {
    use_effect_with(firing, |firing| {
        let plain = (firing.count > 0).then(|| swap_icon(&icon(*firing))).flatten();
        move || _ = plain.map(|plain| swap_icon(&plain))
    });
    use_title(match firing.count {
        0 => title,
        count => format!("({count}{}) {title}", if firing.is_doubtful { "?" } else { "" }),
    });
}

fn icon(Firing { count, is_critical, .. }: Firing) -> String {
    let color = if is_critical { "#d02531" } else { "#c2570c" };
    let (text, size) = if count > 99 { ("99+".into(), 16) } else { (count.to_string(), 23) };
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

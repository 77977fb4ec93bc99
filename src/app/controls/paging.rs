//! Shows a long list a page at a time, so that it renders as quickly as a short one.

use std::ops::Range;

use yew::prelude::*;
use yew_leader::fingerprint;

use super::typed::value_of;

/// The part of `count` items to show, and the controls that reach the others, if there are any.
/// It goes back to the first page when `order` changes, which stands for how the items are listed.
#[hook]
pub fn use_page(
    noun: &'static str,
    count: usize,
    size: usize,
    order: &str,
) -> (Range<usize>, Html) {
    // An item and not a page, so that the view stays near it when the size changes.
    let (wanted, order) = (use_state_eq(|| (0_usize, 0)), fingerprint(order));
    let start =
        if wanted.1 == order { wanted.0 } else { 0 }.min(count.saturating_sub(1)) / size * size;
    let page = |start: usize| start..count.min(start + size);
    let go = |to: usize| {
        let wanted = wanted.setter();
        move |_| wanted.set((to, order))
    };
    let option = |first: usize| {
        // Made anew with each choice, since one that the user has touched ignores `selected`.
        let key =
            if first == start { format!("{first} chosen") } else { format!("{first} {start}") };
        let text = format!("{}–{} of {count} {noun}", first + 1, page(first).end);
        html! { <option {key} value={first.to_string()} selected={first == start}>{ text }</option> }
    };
    let pick = wanted.setter();
    let controls = html! {
        if count > size {
            <div class="pager" data-pager={noun}>
                <button type="button" class="button" data-previous="" disabled={start == 0} onclick={go(start.saturating_sub(size))}>{ "Previous" }</button>
                <select class="field" aria-label={format!("Page of {noun}")} onchange={move |event| pick.set((value_of(&event).parse().unwrap_or(0), order))}>
                    { for (0..count).step_by(size).map(option) }
                </select>
                <button type="button" class="button" data-next="" disabled={start + size >= count} onclick={go(start + size)}>{ "Next" }</button>
            </div>
        }
    };
    (page(start), controls)
}

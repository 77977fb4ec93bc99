//! A button with a menu below it.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew_hooks::use_click_away;

#[derive(Properties, PartialEq)]
pub struct DropdownProps {
    /// Scripts find it as `[data-picker="<name>"]`.
    pub name: AttrValue,
    pub title: AttrValue,
    pub face: Html,
    /// The menu. A link or an element with `data-closes` in it closes it, and so does a form.
    pub children: Html,
}

#[component]
pub fn Dropdown(DropdownProps { name, title, face, children }: &DropdownProps) -> Html {
    let (node, is_open) = (use_node_ref(), use_state_eq(|| false));
    let setter = is_open.setter();
    use_click_away(node.clone(), move |_: Event| setter.set(false));
    let focus = {
        let node = node.clone();
        move |selector| {
            let found =
                node.cast::<Element>().and_then(|node| node.query_selector(selector).ok()?);
            _ = found.map(|found| found.unchecked_into::<HtmlElement>().focus());
        }
    };
    use_effect_with(*is_open, {
        let focus = focus.clone();
        move |_| focus(".menu [data-first]")
    });
    let close = {
        let is_open = is_open.setter();
        Callback::from(move |is_done: bool| {
            if is_done {
                is_open.set(false);
                focus("button");
            }
        })
    };
    let closes = |event: MouseEvent| {
        let target = event.target_unchecked_into::<Element>();
        matches!(target.closest("a, [data-closes]"), Ok(Some(_)))
    };
    let was_open = *is_open;
    let onkeydown = close.reform(move |event: KeyboardEvent| {
        let closes = was_open && event.key() == "Escape";
        if closes {
            event.prevent_default();
        }
        closes
    });
    html! {
        <div class="dropdown" ref={node} data-picker={name} {onkeydown}>
            <button class="button" type="button" {title} aria-expanded={was_open.to_string()} onclick={move |_| is_open.set(!was_open)}>
                { face }
            </button>
            if was_open {
                <div class="menu" onclick={close.reform(closes)} onsubmit={close.reform(|_| true)}>{ children }</div>
            }
        </div>
    }
}

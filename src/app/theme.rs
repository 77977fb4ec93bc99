//! Light and dark. The choice is kept in `localStorage`, whose event carries it to the other tabs.

use gloo::utils::document_element;
use strum::{EnumString, IntoStaticStr};
use yew::{html::ChildrenProps, prelude::*};
use yew_hooks::use_media_query;

use super::{browser::preference, icon::Icon, window_event::use_window_event};
use crate::app::controls::anchor;

const KEY: &str = "lookout:theme";

#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Choice {
    System,
    Light,
    Dark,
}

/// Changes whenever the colours do, so that a canvas knows to draw again.
#[derive(Clone, PartialEq)]
pub struct Theme {
    choice: UseStateHandle<Choice>,
    is_system_dark: bool,
}

fn stored() -> Choice {
    preference::get(KEY).and_then(|word| word.parse().ok()).unwrap_or(Choice::System)
}

#[component]
pub fn ThemeProvider(props: &ChildrenProps) -> Html {
    let choice = use_state_eq(stored);
    let is_system_dark = use_media_query("(prefers-color-scheme: dark)");
    use_window_event("storage", {
        let choice = choice.clone();
        move |_: Event| choice.set(stored())
    });
    // Before the children render, since charts read their colours from the page.
    use_memo(*choice, |choice| match choice {
        Choice::System => _ = document_element().remove_attribute("data-theme"),
        chosen => _ = document_element().set_attribute("data-theme", chosen.into()),
    });
    let theme = Theme { choice, is_system_dark };
    html! { <ContextProvider<Theme> context={theme}>{ props.children.clone() }</ContextProvider<Theme>> }
}

#[component]
pub fn ThemeSwitch() -> Html {
    let Some(theme) = use_context::<Theme>() else { return anchor() };
    let options = [
        (Choice::System, Icon::Screen, "Follow the system's theme"),
        (Choice::Light, Icon::Sun, "Light theme"),
        (Choice::Dark, Icon::Moon, "Dark theme"),
    ];
    let buttons = options.map(|(option, icon, label)| {
        let choice = theme.choice.clone();
        let pressed = (*choice == option).to_string();
        let onclick = move |_| {
            preference::set(KEY, option.into());
            choice.set(option);
        };
        html! {
            <button data-theme-choice={<&str>::from(option)} title={label} aria-label={label} aria-pressed={pressed} {onclick}>
                { icon.html() }
            </button>
        }
    });
    html! { <div class="segments" role="group" aria-label="Theme">{ for buttons }</div> }
}

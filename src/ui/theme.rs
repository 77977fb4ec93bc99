//! Light and dark. The choice is kept in `localStorage`, whose event carries it to the other tabs.

use gloo::{
    events::EventListener,
    utils::{document_element, window},
};
use web_sys::Storage;
use yew::{html::ChildrenProps, prelude::*};
use yew_hooks::use_event_with_window;

use super::icon::Icon;
use crate::model::keyword;

const KEY: &str = "lookout:theme";

keyword! {
    enum Choice {
        System = "system",
        Light = "light",
        Dark = "dark",
    }
}

/// Changes whenever the colours do, so that a canvas knows to draw again.
#[derive(Clone, PartialEq)]
pub struct Theme {
    choice: UseStateHandle<Choice>,
    system_changes: u32,
}

/// Missing where the browser denies storage; a choice then lasts as long as the tab.
fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn stored() -> Choice {
    let word = storage().and_then(|storage| storage.get_item(KEY).ok().flatten());
    word.and_then(|word| word.try_into().ok()).unwrap_or(Choice::System)
}

#[component]
pub fn ThemeProvider(props: &ChildrenProps) -> Html {
    let choice = use_state_eq(stored);
    let system_changes = use_state(|| 0);
    use_event_with_window("storage", {
        let choice = choice.clone();
        move |_: Event| choice.set(stored())
    });
    use_effect_with(system_changes.clone(), |changes| {
        let (changes, query) =
            (changes.clone(), window().match_media("(prefers-color-scheme: dark)").ok().flatten());
        let listener = query
            .map(|query| EventListener::new(&query, "change", move |_| changes.set(*changes + 1)));
        move || drop(listener)
    });
    // Before the children render, since charts read their colours from the page.
    use_memo(*choice, |choice| match choice {
        Choice::System => _ = document_element().remove_attribute("data-theme"),
        chosen => _ = document_element().set_attribute("data-theme", chosen.word()),
    });
    let theme = Theme { choice, system_changes: *system_changes };
    html! { <ContextProvider<Theme> context={theme}>{ props.children.clone() }</ContextProvider<Theme>> }
}

#[component]
pub fn ThemeSwitch() -> Html {
    let Some(theme) = use_context::<Theme>() else { return html! {} };
    let options = [
        (Choice::System, Icon::Screen, "Follow the system's theme"),
        (Choice::Light, Icon::Sun, "Light theme"),
        (Choice::Dark, Icon::Moon, "Dark theme"),
    ];
    let buttons = options.map(|(option, icon, label)| {
        let choice = theme.choice.clone();
        let pressed = (*choice == option).to_string();
        let onclick = move |_| {
            _ = storage().map(|storage| storage.set_item(KEY, option.word()));
            choice.set(option);
        };
        html! {
            <button data-theme-choice={option.word()} title={label} aria-label={label} aria-pressed={pressed} {onclick}>
                { icon.html() }
            </button>
        }
    });
    html! { <div class="segments" role="group" aria-label="Theme">{ for buttons }</div> }
}

//! The transition log. It has short ids and no addresses or data, so it can go in a bug report.

use std::collections::VecDeque;

use gloo::utils::window;
use yew::prelude::*;

use crate::{
    coord::Leadership,
    model::Millis,
    ui::{controls::copy_selection, time::clock_time},
};

#[derive(Properties, PartialEq)]
pub struct LogProps {
    pub leadership: Leadership,
    pub events: VecDeque<(Millis, String)>,
}

#[component]
pub fn Log(LogProps { leadership, events }: &LogProps) -> Html {
    let (node, feedback) = (use_node_ref(), use_state(|| ""));
    let Leadership { tab_id, role, mode, epoch, .. } = leadership;
    let heading =
        format!("tab {}: {}, mode {}, epoch {epoch}", tab_id.short(), role.word(), mode.word());
    let lines = events
        .iter()
        .rev()
        .map(|(at, event)| format!("{}.{:03}  {event}", clock_time(*at), at.rem_euclid(1_000)));
    let text = [heading].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
    let onclick = {
        let (node, feedback) = (node.clone(), feedback.setter());
        move |_| feedback.set(copy(&node))
    };
    html! {
        <>
            <pre ref={node} class="scroll" tabindex="0" data-log="">{ text }</pre>
            <footer>
                <button class="button" data-copy-log="" {onclick}>{ "Copy the log" }</button>
                <span class="muted" role="status">{ *feedback }</span>
            </footer>
        </>
    }
}

fn copy(node: &NodeRef) -> &'static str {
    if let (Ok(Some(selection)), Some(node)) = (window().get_selection(), node.get()) {
        _ = selection.select_all_children(&node);
    }
    if copy_selection() { "Copied." } else { "Selected. Press Ctrl+C or ⌘C to copy it." }
}

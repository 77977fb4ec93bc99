//! The transition log. It has short ids and no addresses or data, so it can go in a bug report.

use std::collections::VecDeque;

use gloo::utils::{document, window};
use leader_proto::{Leadership, WallTime};
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;
use yew::prelude::*;

use super::words::clock_time;

#[derive(Properties, PartialEq)]
pub(super) struct LogProps {
    pub leadership: Leadership,
    pub events: VecDeque<(WallTime, String)>,
}

#[component]
pub(super) fn Log(LogProps { leadership, events }: &LogProps) -> Html {
    let (node, feedback) = (use_node_ref(), use_state(|| ""));
    let Leadership { tab_id, role, mode, epoch, .. } = leadership;
    let heading = format!("tab {}: {role}, mode {mode}, epoch {epoch}", tab_id.short());
    let lines = events.iter().rev().map(|(at, event)| {
        format!("{}.{:03}  {event}", clock_time(*at), at.as_millis().rem_euclid(1_000))
    });
    let text = [heading].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
    let onclick = {
        let (node, feedback) = (node.clone(), feedback.setter());
        move |_| feedback.set(copy(&node))
    };
    html! {
        <>
            <pre ref={node} tabindex="0" data-log="">{ text }</pre>
            <div class="leader-bar">
                <button data-copy-log="" {onclick}>{ "Copy the log" }</button>
                <small role="status">{ *feedback }</small>
            </div>
        </>
    }
}

fn copy(node: &NodeRef) -> &'static str {
    if let (Ok(Some(selection)), Some(node)) = (window().get_selection(), node.get()) {
        _ = selection.select_all_children(&node);
    }
    // `navigator.clipboard` is missing on plain HTTP; this is not.
    match document().unchecked_into::<HtmlDocument>().exec_command("copy") {
        Ok(true) => "Copied.",
        _ => "Selected. Press Ctrl+C or ⌘C to copy it.",
    }
}

//! A cell that holds an object or a list: a line of it, which opens to show the rest.

use std::rc::Rc;

use lookout_data::{Style, Value};
use serde_json::Value as Json;
use yew::prelude::*;

const PREVIEW_CHARACTERS: usize = 60;
/// Entries are put in the page this many at a time.
const ENTRIES_AT_ONCE: usize = 50;
/// A longer value is not parsed until it is opened.
const PREVIEWED_BYTES: usize = 20_000;

#[derive(Properties, PartialEq)]
pub struct NestedProps {
    pub json: Rc<str>,
}

#[component]
pub fn Nested(NestedProps { json }: &NestedProps) -> Html {
    let (is_open, limit) = (use_state_eq(|| false), use_state(|| ENTRIES_AT_ONCE));
    let parsed: Json = match *is_open || json.len() <= PREVIEWED_BYTES {
        true => serde_json::from_str(json).unwrap_or_default(),
        false => Json::Null,
    };
    let entries = entries(&parsed);
    if !parsed.is_null() && entries.is_empty() {
        return html! { <span class="muted">{ json.to_string() }</span> };
    }
    let summary = if parsed.is_null() {
        json.chars().take(PREVIEW_CHARACTERS + 1).collect()
    } else {
        preview(&parsed)
    };
    let summary = match summary.char_indices().nth(PREVIEW_CHARACTERS) {
        Some((end, _)) => format!("{}…", &summary[..end]),
        None => summary,
    };
    let entry = |(name, json): &(String, &Json)| {
        let value = match Value::from(*json) {
            Value::Nested(json) => html! { <Nested {json} /> },
            Value::Missing => Style::default().show(&Value::Missing).whole().into(),
            value => value.to_string().into(),
        };
        html! { <><dt>{ name }</dt><dd>{ value }</dd></> }
    };
    let (was_open, shown) = (*is_open, *limit);
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        is_open.set(!was_open);
    };
    html! {
        <details open={was_open}>
            <summary {onclick}>{ summary }</summary>
            if was_open {
                <dl>{ for entries.iter().take(shown).map(entry) }</dl>
                if entries.len() > shown {
                    <button class="button" type="button" onclick={move |_| limit.set(shown + ENTRIES_AT_ONCE)}>
                        { format!("Show more ({shown} of {})", entries.len()) }
                    </button>
                }
            }
        </details>
    }
}

fn entries(json: &Json) -> Vec<(String, &Json)> {
    let fields = json.as_object().into_iter().flatten().map(|(name, field)| (name.clone(), field));
    let items = (1_usize..).zip(json.as_array().into_iter().flatten());
    fields.chain(items.map(|(place, item)| (place.to_string(), item))).collect()
}

/// `city: Oslo, zip: 150`, `red, green`, or `3 items`.
fn preview(json: &Json) -> String {
    let short = |json: &Json| match json {
        Json::Array(items) if items.len() == 1 => "1 item".into(),
        Json::Array(items) => format!("{} items", items.len()),
        Json::Object(_) => "…".into(),
        Json::String(text) => text.chars().take(PREVIEW_CHARACTERS).collect(),
        other => other.to_string(),
    };
    let parts: Vec<String> = match json {
        Json::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            vec![short(json)]
        }
        Json::Array(items) => items.iter().take(PREVIEW_CHARACTERS).map(short).collect(),
        _ => entries(json)
            .iter()
            .take(PREVIEW_CHARACTERS)
            .map(|(name, field)| format!("{name}: {}", short(field)))
            .collect(),
    };
    parts.join(", ")
}

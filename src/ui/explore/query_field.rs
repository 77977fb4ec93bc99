//! A field for PromQL that completes the names of metrics and labels, and labels' values.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::{
    coord::Want,
    model::{Cadence, Source, Window},
    source::{
        Query,
        prometheus::{Completion, texts},
    },
    ui::{controls::value_in, dashboard::Refresh, use_queries},
};

/// Names are those of this long a past.
const RECENT: i64 = 6 * 3_600_000;
const NAMES_EVERY: i64 = 300_000;

#[derive(Properties, PartialEq)]
pub struct QueryFieldProps {
    pub source: Source,
    pub expr: String,
    pub on_run: Callback<String>,
}

/// The text before the caret, and the rest. The browser counts in UTF-16.
fn split_at_caret(field: &HtmlTextAreaElement) -> (String, String) {
    let text = js_sys::JsString::from(field.value());
    let caret = field.selection_start().ok().flatten().unwrap_or_default();
    (text.slice(0, caret).into(), text.slice(caret, text.length()).into())
}

#[component]
pub fn QueryField(QueryFieldProps { source, expr, on_run }: &QueryFieldProps) -> Html {
    let (node, refresh) = (use_node_ref(), use_context::<Refresh>());
    // The text before the caret while suggestions are wanted, and the one that the arrows are on.
    let typing = use_state_eq(|| None::<(String, Option<usize>)>);
    use_effect_with((node.clone(), expr.clone()), |(node, expr)| {
        node.cast::<HtmlTextAreaElement>().inspect(|field| field.set_value(expr));
    });

    let completion = typing.as_ref().and_then(|(typed, _)| Completion::after(typed));
    let query = completion
        .as_ref()
        .map(|completion| Query::prometheus(source, completion.ask(Window::last(RECENT))));
    let results = use_queries(Vec::from_iter(
        query.map(|query| Want::new(query, Cadence::every(NAMES_EVERY))),
    ));
    let names = results.first().and_then(|result| result.data.as_ref()?.document());
    let suggestions = completion
        .as_ref()
        .zip(names)
        .map(|(completion, names)| completion.among(texts(&names.json()["data"])));
    let suggestions = suggestions.unwrap_or_default();
    let marked = typing
        .as_ref()
        .and_then(|(_, marked)| *marked)
        .filter(|marked| *marked < suggestions.len());

    let accept = {
        let (node, typing, length) = (
            node.clone(),
            typing.setter(),
            completion.map_or(0, |completion| completion.word.len()),
        );
        Callback::from(move |name: String| {
            let Some(field) = node.cast::<HtmlTextAreaElement>() else { return };
            let (before, after) = split_at_caret(&field);
            let before =
                before.get(..before.len().saturating_sub(length)).unwrap_or_default().to_owned()
                    + &name;
            field.set_value(&(before.clone() + &after));
            let caret = before.encode_utf16().count() as u32;
            _ = field.set_selection_range(caret, caret);
            typing.set(None);
        })
    };
    let run = {
        let (node, typing, expr, on_run) =
            (node.clone(), typing.setter(), expr.clone(), on_run.clone());
        Callback::from(move |()| {
            typing.set(None);
            match (value_in(&node), &refresh) {
                // The address would not change, and so nothing would happen.
                (typed, Some(Refresh(refresh))) if typed.trim() == expr => refresh.emit(()),
                (typed, _) => on_run.emit(typed),
            }
        })
    };
    let onkeydown = {
        let (typing, suggestions, accept, run) =
            (typing.clone(), suggestions.clone(), accept.clone(), run.clone());
        move |event: KeyboardEvent| {
            let count = suggestions.len();
            let mark = |next: usize| {
                typing.set(typing.as_ref().map(|(typed, _)| (typed.clone(), Some(next % count))))
            };
            match (event.key().as_str(), marked) {
                ("ArrowDown", _) if count > 0 => mark(marked.map_or(0, |marked| marked + 1)),
                ("ArrowUp", _) if count > 0 => mark(marked.unwrap_or(0) + count - 1),
                ("Tab", _) | ("Enter", Some(_)) if count > 0 => {
                    accept.emit(suggestions[marked.unwrap_or(0)].clone())
                }
                ("Enter", _) if !event.shift_key() => run.emit(()),
                ("Escape" | "ArrowLeft" | "ArrowRight" | "Home" | "End", _) => {
                    return typing.set(None);
                }
                _ => return,
            }
            event.prevent_default();
        }
    };
    let (typed, left, clicked) = (typing.setter(), typing.setter(), typing.setter());
    let oninput = move |event: InputEvent| {
        typed.set(Some((split_at_caret(&event.target_unchecked_into()).0, None)))
    };
    let options = suggestions.iter().enumerate().map(|(index, name)| {
        let chosen = name.clone();
        // Before the field loses the focus, and in place of that.
        let onmousedown = accept.reform(move |event: MouseEvent| {
            event.prevent_default();
            chosen.clone()
        });
        html! {
            <li class="option" role="option" id={format!("suggestion-{index}")} aria-selected={(marked == Some(index)).to_string()} {onmousedown}>
                <span class="name">{ name }</span>
            </li>
        }
    });
    html! {
        <>
            <div class="wide dropdown">
                <label>{ "PromQL" }
                    <textarea class="field code" name="expr" ref={node} rows="1" spellcheck="false" autocapitalize="off"
                        placeholder="sum by (job) (up)" aria-autocomplete="list" aria-activedescendant={marked.map(|index| format!("suggestion-{index}"))}
                        {oninput} {onkeydown} onblur={move |_| left.set(None)} onclick={move |_| clicked.set(None)} />
                </label>
                if !suggestions.is_empty() { <ul class="menu code" role="listbox" aria-label="Suggestions">{ for options }</ul> }
            </div>
            <button class="button primary" data-do="run" onclick={run.reform(|_| ())}>{ "Run" }</button>
        </>
    }
}

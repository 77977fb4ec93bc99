//! Rows as the lines of a log. It follows the newest until it is paused or scrolled back.

use lookout_dashboard::{Lines, Zone};
use lookout_data::{LogLine, PanelData, log_lines};
use serde_json::Value as Json;
use web_sys::Element;
use yew::prelude::*;

use super::view_props::ViewProps;
use crate::app::{
    controls::value_of,
    icon::Icon,
    same::Same,
    time::{offset, time_in},
};

/// Lines are drawn so many at a time.
const PAGE: usize = 100;
/// Scrolling back by fewer pixels does not pause.
const SLACK: i32 = 8;

pub fn view(props: &ViewProps) -> Html {
    html! { <Logs ..props.clone() /> }
}

#[component]
fn Logs(props: &ViewProps) -> Html {
    let (search, pages, scroller) = (use_state_eq(String::new), use_state_eq(|| 1), use_node_ref());
    let held = use_state_eq(|| None::<Same<PanelData>>);
    use_effect_with((props.content.clone(), props.scope.bindings.clone(), props.is_previous), {
        let held = held.setter();
        move |_| held.set(None)
    });
    let (data, zone, is_paused) =
        (held.as_ref().unwrap_or(&props.data), props.zone, held.is_some());
    let look = props.content.lines;
    let lines = use_memo((data.clone(), zone, look.collapse), |_| {
        let mut lines = log_lines(data, &|at| offset(zone, at));
        look.collapse.inspect(|likeness| likeness.collapse(&mut lines));
        lines
    });
    let wanted = search.trim().to_lowercase();
    let found = Vec::from_iter(lines.iter().filter(|line| line.matches(&wanted)));
    let (earlier, shown) = found.split_at(found.len().saturating_sub(*pages * PAGE));

    let pause = Callback::from({
        let (held, data) = (held.setter(), data.clone());
        move |()| held.set(Some(data.clone()))
    });
    let follow = {
        let (held, pages, scroller) = (held.setter(), pages.setter(), scroller.clone());
        move |_: MouseEvent| {
            scroller.cast::<Element>().into_iter().for_each(|list| list.set_scroll_top(0));
            pages.set(1);
            held.set(None);
        }
    };
    // The list is laid out from its newest line, where its scroll position is 0.
    let scrolled_back = pause.clone();
    let onscroll = move |event: Event| {
        if event.target_unchecked_into::<Element>().scroll_top().abs() > SLACK {
            scrolled_back.emit(());
        }
    };
    let (typed, more, next) = (search.setter(), pages.setter(), *pages + 1);
    let mut items = Vec::from_iter(shown.iter().map(|line| line_view(line, look, zone)));
    if look.newest_first {
        items.reverse();
    }
    let show_earlier = html! {
        if !earlier.is_empty() {
            <button class="button" type="button" data-do="earlier" onclick={move |_| more.set(next)}>{ "Show earlier lines" }</button>
        }
    };
    html! {
        <div class={classes!("table", "logs", look.newest_first.then_some("newest-first"), look.no_wrap.then_some("no-wrap"))} data-logs="" data-paused={is_paused.then_some("")}>
            <div class="finder">
                <input class="field" type="search" data-search="" placeholder="Search" aria-label="Search the lines" autocomplete="off"
                    oninput={move |event: InputEvent| typed.set(value_of(&event))} />
                <div class="joined">
                    <button class="button" type="button" data-do="follow" aria-pressed={(!is_paused).to_string()} onclick={follow}>
                        { Icon::Play.html() }{ "Follow" }
                    </button>
                    <button class="button" type="button" data-do="pause" aria-pressed={is_paused.to_string()} onclick={pause.reform(|_| ())}>
                        { Icon::Pause.html() }{ "Pause" }
                    </button>
                </div>
                <span class="muted" role="status" data-found="">
                    if !wanted.is_empty() { { format!("{} of {}", found.len(), lines.len()) } }
                </span>
            </div>
            <div ref={scroller} class="scroll" tabindex="0" role="log" aria-live="off" aria-label="Lines" {onscroll}>
                <div>
                    if !look.newest_first { { show_earlier.clone() } }
                    <ol>{ for items }</ol>
                    if look.newest_first { { show_earlier } }
                    if shown.is_empty() { <p class="muted none">{ "No line matches." }</p> }
                </div>
            </div>
        </div>
    }
}

fn line_view(line: &LogLine, look: Lines, zone: Zone) -> Html {
    let time = line.time.map(|at| time_in(zone, at as i64));
    let clock = time.as_ref().and_then(|time| time.rsplit(' ').next()).map(String::from);
    let is_json = look.indent_json && line.message.starts_with('{');
    let json = is_json.then(|| line.message.parse::<Json>().ok()).flatten();
    let message = json.map_or_else(|| line.message.clone(), |json| format!("{json:#}"));
    let fields = html! { <span class="muted">{ &line.fields }</span> };
    html! {
        <li key={line.id} title={time.clone().filter(|_| look.hide_time)} data-line={(!line.is_gap).then_some("")} data-gap={line.is_gap.then_some("")} data-level={line.severity()}>
            if let Some(clock) = clock.filter(|_| !look.hide_time) { <time title={time}>{ clock }</time> }
            if !line.level.is_empty() { <b>{ &line.level }</b> }
            if line.repeats > 0 { <i data-repeats="" title="Like lines in a row">{ format!("{}×", line.repeats + 1) }</i> }
            if look.hide_fields && !line.fields.is_empty() {
                <details><summary>{ message }</summary>{ fields }</details>
            } else {
                <span>{ message }{ fields }</span>
            }
        </li>
    }
}

//! The outbox of all tabs: its count in the bar, and the list behind that.

use yew::prelude::*;

use crate::{
    browser::wall_clock,
    coord::{Hindrance, Input, Item, Listed, OutboxCommand, Receipt, State},
    model::{Duration, Zone},
    ui::{
        controls::{Banner, Dialog, download},
        hooks::{use_outbox, use_service, use_tab},
        icon::Icon,
        notices::offer_reload,
        time::{Age, clock_time, time_in},
    },
};

const MAX_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub struct OutboxButtonProps {
    /// Otherwise the button shows only while something is left from an earlier config.
    pub can_act: bool,
}

#[component]
pub fn OutboxButton(OutboxButtonProps { can_act }: &OutboxButtonProps) -> Html {
    let is_open = use_state_eq(|| false);
    let ((pending, failed), is_troubled) = use_tab(Vec::new(), |tab| {
        let outbox = tab.outbox();
        (outbox.counts(), outbox.is_newer || outbox.unreadable().is_some())
    });
    let (was_open, close) = (*is_open, is_open.setter());
    let label = format!("Outbox: {pending} to send, {failed} that need a decision");
    html! {
        <>
            if *can_act || is_troubled || was_open || pending + failed > 0 {
                <button class="button" type="button" data-outbox="" title={label.clone()} aria-label={label} onclick={move |_| is_open.set(true)}>
                    { Icon::Outbox.html() }
                    if pending > 0 { <span class="count">{ pending }</span> }
                    if failed > 0 || is_troubled {
                        <span class="count error">{ "!" }{ (failed > 0).then_some(failed) }</span>
                    }
                </button>
            }
            if was_open { <Dialog title="Outbox" on_close={move |()| close.set(false)}><Queue /></Dialog> }
        </>
    }
}

#[component]
fn Queue() -> Html {
    let (outbox, service) = (use_outbox(), use_service());
    let command = Callback::from(move |command| service.send(Input::Outbox(command)));
    let (hidden, shown): (Vec<_>, Vec<_>) = outbox.items().partition(|listed| listed.is_hidden);
    // What waits for a person comes first, so that a long queue cannot hide it.
    let (mut items, rest): (Vec<_>, Vec<_>) = shown.into_iter().partition(Listed::needs_decision);
    items.extend(rest);
    let unlisted = items.len().saturating_sub(MAX_LISTED);
    let rows = items.iter().take(MAX_LISTED).map(|listed| row(listed, &command));
    let discarded: Vec<_> = outbox.discarded().map(|item| discarded(item, &command)).collect();
    let receipts: Vec<_> = outbox.sent().map(receipt).collect();
    html! {
        // It takes the focus, which would otherwise go to the first action's button.
        <div class="outbox" tabindex="-1" autofocus=true>
            if outbox.is_newer {
                { offer_reload("data-outbox-newer", "A newer version keeps the outbox. Reload this tab to see it.") }
            } else if items.is_empty() && hidden.is_empty() {
                <p class="muted">{ "Nothing is waiting. Actions from every tab stay here until a server has taken them." }</p>
            }
            { outbox.unreadable().map(|text| unreadable(text.into(), &command)) }
            <ul class="entries">{ for rows }</ul>
            if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more.") }</p> }
            if !hidden.is_empty() { { of_other_users(&hidden, &command) } }
            if !discarded.is_empty() {
                <h3 class="caption">{ "Discarded" }</h3>
                <ul class="receipts">{ for discarded }</ul>
            }
            if !receipts.is_empty() {
                <h3 class="caption">{ "Delivered" }</h3>
                <ul class="receipts">{ for receipts }</ul>
            }
        </div>
    }
}

fn of_other_users(hidden: &[Listed], command: &Callback<OutboxCommand>) -> Html {
    let keys: Vec<String> = hidden.iter().map(|listed| listed.item.key.clone()).collect();
    let text = match keys.len() {
        1 => "1 action is from another sign-in, and is not sent under this one.".into(),
        count => {
            format!("{count} actions are from another sign-in, and are not sent under this one.")
        }
    };
    let command = command.clone();
    let onclick =
        move |_| keys.iter().for_each(|key| command.emit(OutboxCommand::Discard(key.clone())));
    html! {
        <div class="entry" data-outbox-hidden="">
            <p class="words muted">{ text }</p>
            <button class="button" data-discard="" {onclick}>{ "Discard" }</button>
        </div>
    }
}

fn unreadable(text: String, command: &Callback<OutboxCommand>) -> Html {
    let body = html! {
        <>
            <p>{ "An earlier outbox cannot be read. Its actions may not have been sent." }</p>
            <button class="button" onclick={move |_| _ = download("outbox.txt", &text)}>{ "Download" }</button>
            <button class="button" onclick={command.reform(|_| OutboxCommand::DiscardUnreadable)}>{ "Discard" }</button>
        </>
    };
    Banner::Error.show(("data-outbox-unreadable", ""), body)
}

fn row(&Listed { item, hindrance, .. }: &Listed, command: &Callback<OutboxCommand>) -> Html {
    let Item { key, draft, state, .. } = item;
    let next_attempt = || clock_time(wall_clock() + item.wait(wall_clock(), true));
    let (tone, label, retry) = match (state, hindrance) {
        (State::Unknown, None) => ("warning", "Outcome unknown".into(), Some("Send again")),
        (State::Unknown, Some(Hindrance::OtherUser)) => {
            ("warning", "Outcome unknown".into(), Some("Send again as me"))
        }
        (State::Unknown, _) => ("warning", "Outcome unknown".into(), None),
        (_, Some(Hindrance::SignIn)) => ("warning", "Waits for a sign-in".into(), None),
        (_, Some(Hindrance::OtherUser)) => {
            ("warning", "From an earlier sign-in".into(), Some("Send as me"))
        }
        (State::Waiting, _) => ("info", "Waiting".into(), None),
        (State::Sending, _) => ("info", "Sending".into(), None),
        (State::BackingOff, _) => {
            ("warning", format!("Again at {}", next_attempt()), Some("Send now"))
        }
        (State::Limited, _) => ("warning", format!("Again at {}", next_attempt()), None),
        (State::Failed, _) => ("error", "Failed".into(), Some("Retry")),
        (State::Overdue, _) if item.is_held => {
            ("warning", "From an earlier sign-in".into(), Some("Send as me"))
        }
        (State::Overdue, _) => {
            ("warning", format!("Older than {}", Duration(draft.max_age)), Some("Send anyway"))
        }
    };
    let doubt = match state {
        State::Unknown => Some("It may have had its effect. Check before you send it again."),
        _ if item.is_in_doubt && item.needs_user() => {
            Some("An earlier attempt may have had its effect.")
        }
        _ => None,
    };
    let summary = draft.errand.summary(&draft.source.0);
    let button = |make: fn(String) -> OutboxCommand| {
        let key = key.clone();
        command.reform(move |_| make(key.clone()))
    };
    html! {
        <li key={key.as_str()} class="entry" data-outbox-item={state.word()}>
            <div class="words">
                <p class="lead"><b>{ &draft.title }</b><span class={classes!("chip", tone)}>{ label }</span></p>
                <code class="name muted" title={summary.clone()}>{ summary }</code>
                if item.cause.is_some() || doubt.is_some() { <p>{ item.cause.clone() }{ " " }{ doubt }</p> }
                <p class="muted small">
                    { "Asked " }<Age since={item.asked_at} />{ " ago" }
                    if item.attempts > 1 { { format!(" · {} attempts", item.attempts) } }
                </p>
            </div>
            if let Some(verb) = retry.filter(|_| hindrance != Some(Hindrance::NoSource)) {
                <button class="button" data-retry="" onclick={button(OutboxCommand::Retry)}>{ verb }</button>
            }
            <button class="button" data-discard="" disabled={*state == State::Sending && hindrance.is_none()} onclick={button(OutboxCommand::Discard)}>
                { if *state == State::Unknown { "Dismiss" } else { "Discard" } }
            </button>
        </li>
    }
}

fn discarded(Item { key, draft, .. }: &Item, command: &Callback<OutboxCommand>) -> Html {
    let undone = key.clone();
    let onclick = command.reform(move |_| OutboxCommand::UndoDiscard(undone.clone()));
    html! {
        <li key={key.as_str()} data-outbox-discarded="">
            { Icon::Close.html() }{ description(&draft.title, &draft.errand.summary(&draft.source.0)) }
            <button class="button" data-undo="" {onclick}>{ "Undo" }</button>
        </li>
    }
}

fn receipt(Receipt { key, title, summary, at, .. }: &Receipt) -> Html {
    html! {
        <li key={key.as_str()} data-outbox-sent="">
            { Icon::Check.html() }{ description(title, summary.as_deref().unwrap_or_default()) }
            <time class="muted" title={time_in(Zone::Local, *at)}>{ clock_time(*at) }</time>
        </li>
    }
}

fn description(title: &str, summary: &str) -> Html {
    html! { <span class="name">{ title }{ " " }<code class="muted" title={summary.to_owned()}>{ summary }</code></span> }
}

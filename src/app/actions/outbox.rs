//! The outbox of all tabs: its count in the bar, and the list behind that.

use lookout_dashboard::Zone;
use yew::prelude::*;
use yew_leader::{
    Blocker, Listed, MutationState, OutboxCommand, OutboxCounts, OutboxItem, Receipt, Tab,
    use_client, use_outbox, use_tab,
};

use crate::app::{
    banners::offer_reload,
    controls::{Banner, Dialog, anchor, download},
    icon::Icon,
    time::{Age, clock_time, time_in, wall_millis},
};

const MAX_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub struct OutboxButtonProps {
    /// Otherwise the button shows only while the outbox has something to list.
    pub can_act: bool,
}

#[component]
pub fn OutboxButton(OutboxButtonProps { can_act }: &OutboxButtonProps) -> Html {
    let is_open = use_state_eq(|| false);
    let OutboxCounts { pending, need_decision: failed, has_history, is_unreadable: is_troubled } =
        use_tab(Vec::new(), Tab::outbox_counts);
    let (was_open, close) = (*is_open, is_open.setter());
    let label = format!("Outbox: {pending} to send, {failed} that need a decision");
    html! {
        <>
            if *can_act || has_history || is_troubled || was_open || pending + failed > 0 {
                <button class="button" type="button" data-outbox="" title={label.clone()} aria-label={label} onclick={move |_| is_open.set(true)}>
                    { Icon::Outbox.html() }
                    if pending > 0 { <span class="count">{ pending }</span> }
                    if failed > 0 || is_troubled {
                        <span class="count error">{ "!" }{ (failed > 0).then_some(failed) }</span>
                    }
                </button>
            }
            if was_open { <Dialog title="Outbox" on_close={move |()| close.set(false)}><Queue /></Dialog> }
            { anchor() }
        </>
    }
}

#[component]
fn Queue() -> Html {
    let (outbox, client) = (use_outbox(), use_client());
    let summary = |item: &OutboxItem| client.read(|tab| tab.summary_of(&item.mutation));
    let command = Callback::from({
        let client = client.clone();
        move |command| client.decide(command)
    });
    let (hidden, shown): (Vec<_>, Vec<_>) =
        outbox.items.into_iter().partition(|listed| listed.is_hidden);
    // What waits for a person comes first, so that a long queue cannot hide it.
    let (mut items, rest): (Vec<_>, Vec<_>) = shown.into_iter().partition(Listed::needs_decision);
    items.extend(rest);
    let unlisted = items.len().saturating_sub(MAX_LISTED);
    let rows =
        items.iter().take(MAX_LISTED).map(|listed| row(listed, summary(&listed.item), &command));
    let discarded: Vec<_> =
        outbox.discarded.iter().map(|item| discarded(item, &summary(item), &command)).collect();
    let receipts: Vec<_> = outbox.sent.iter().map(receipt).collect();
    html! {
        // It takes the focus, which would otherwise go to the first action's button.
        <div class="outbox" tabindex="-1" autofocus=true>
            if outbox.is_newer {
                { offer_reload("data-outbox-newer", "A newer version keeps the outbox. Reload this tab to see it.") }
            } else if items.is_empty() && hidden.is_empty() {
                <p class="muted">{ "Nothing is waiting. Actions from every tab stay here until a server has taken them." }</p>
            }
            { outbox.unreadable.map(|text| unreadable(text, &command)) }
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

fn row(
    Listed { item, blocker, .. }: &Listed,
    summary: String,
    command: &Callback<OutboxCommand>,
) -> Html {
    use MutationState as State;
    let (OutboxItem { key, mutation, state, .. }, blocker) = (&**item, *blocker);
    let next_attempt = || clock_time(item.next_attempt_at().as_millis().max(wall_millis()));
    let (tone, label, retry) = match (state, blocker) {
        (State::Unknown, None) => ("warning", "Outcome unknown".into(), Some("Send again")),
        (State::Unknown, Some(Blocker::OtherUser)) => {
            ("warning", "Outcome unknown".into(), Some("Send again as me"))
        }
        (State::Unknown, _) => ("warning", "Outcome unknown".into(), None),
        (_, Some(Blocker::SignIn)) => ("warning", "Waits for a sign-in".into(), None),
        (_, Some(Blocker::OtherUser)) => {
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
            ("warning", format!("Older than {}", mutation.max_age()), Some("Send anyway"))
        }
    };
    let doubt = match state {
        State::Unknown => Some("It may have had its effect. Check before you send it again."),
        _ if item.is_in_doubt && item.needs_user() => {
            Some("An earlier attempt may have had its effect.")
        }
        _ => None,
    };
    // A server's own words need not end as a sentence does.
    let cause = item.cause.as_ref().map(|cause| match cause.ends_with(['.', '!', '?']) {
        false if doubt.is_some() => format!("{cause}."),
        _ => cause.clone(),
    });
    let button = |make: fn(String) -> OutboxCommand| {
        let key = key.clone();
        command.reform(move |_| make(key.clone()))
    };
    html! {
        <li key={key.as_str()} class="entry" data-outbox-item={state.to_string()}>
            <div class="words">
                <p class="lead"><b>{ mutation.title() }</b><span class={classes!("chip", tone)}>{ label }</span></p>
                <code class="name muted" title={summary.clone()}>{ summary }</code>
                if item.cause.is_some() || doubt.is_some() { <p>{ cause }{ " " }{ doubt }</p> }
                <p class="muted small">
                    { "Asked " }<Age since={item.requested_at.as_millis()} />{ " ago" }
                    if item.attempts > 1 { { format!(" · {} attempts", item.attempts) } }
                </p>
            </div>
            if let Some(verb) = retry.filter(|_| !matches!(blocker, Some(Blocker::UnknownEndpoint | Blocker::UnknownKind))) {
                <button class="button" data-retry="" onclick={button(OutboxCommand::Retry)}>{ verb }</button>
            }
            <button class="button" data-discard="" disabled={*state == State::Sending && blocker.is_none()} onclick={button(OutboxCommand::Discard)}>
                { if *state == State::Unknown { "Dismiss" } else { "Discard" } }
            </button>
        </li>
    }
}

fn discarded(
    OutboxItem { key, mutation, .. }: &OutboxItem,
    summary: &str,
    command: &Callback<OutboxCommand>,
) -> Html {
    let undone = key.clone();
    let onclick = command.reform(move |_| OutboxCommand::UndoDiscard(undone.clone()));
    html! {
        <li key={key.as_str()} data-outbox-discarded="">
            { Icon::Close.html() }{ description(mutation.title(), summary) }
            <button class="button" data-undo="" {onclick}>{ "Undo" }</button>
        </li>
    }
}

fn receipt(Receipt { key, title, summary, at, .. }: &Receipt) -> Html {
    html! {
        <li key={key.as_str()} data-outbox-sent="">
            { Icon::Check.html() }{ description(title, summary) }
            <time class="muted" title={time_in(Zone::Local, at.as_millis())}>{ clock_time(at.as_millis()) }</time>
        </li>
    }
}

fn description(title: &str, summary: &str) -> Html {
    html! { <span class="name">{ title }{ " " }<code class="muted" title={summary.to_owned()}>{ summary }</code></span> }
}

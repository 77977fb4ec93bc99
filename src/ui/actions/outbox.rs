//! The outbox of all tabs: its count in the bar, and the list behind that.

use yew::prelude::*;

use crate::{
    browser::wall_clock,
    coord::{Hindrance, Input, Item, OutboxCommand, OutboxState, Receipt, State},
    model::Duration,
    source::{Errand, alertmanager::SilenceChange},
    ui::{
        controls::{Banner, Dialog, download},
        hooks::{use_outbox, use_service, use_tab},
        icon::Icon,
        notices::offer_reload,
        time::{Age, clock_time},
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
        (outbox.counts(), outbox.is_newer || outbox.queue.unreadable.is_some())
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
    // What waits for a person comes first, so that a long queue cannot hide it.
    let (mut items, rest): (Vec<_>, Vec<_>) = outbox.items().partition(OutboxState::needs_decision);
    items.extend(rest);
    let unlisted = items.len().saturating_sub(MAX_LISTED);
    let rows =
        items.iter().take(MAX_LISTED).map(|(item, hindrance)| row(item, *hindrance, &command));
    html! {
        <>
            if outbox.is_newer {
                { offer_reload("data-outbox-newer", "A newer version keeps the outbox. Reload this tab to see it.") }
            } else if items.is_empty() {
                <p class="muted">{ "Nothing is waiting. Actions from every tab stay here until a server has taken them." }</p>
            }
            { outbox.queue.unreadable.clone().map(|text| unreadable(text, &command)) }
            <ul class="entries">{ for rows }</ul>
            if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more.") }</p> }
            if !outbox.queue.sent.is_empty() {
                <h3 class="caption">{ "Delivered" }</h3>
                <ul class="receipts">{ for outbox.queue.sent.iter().map(receipt) }</ul>
            }
        </>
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

fn row(item: &Item, hindrance: Option<Hindrance>, command: &Callback<OutboxCommand>) -> Html {
    let Item { key, draft, state, .. } = item;
    let owner = item.owner.as_ref().and_then(|owner| owner.user.as_deref());
    let next_attempt = || clock_time(wall_clock() + item.wait(wall_clock(), true));
    let (tone, label, retry) = match (hindrance, state) {
        (Some(Hindrance::SignIn), _) => ("warning", "Waits for a sign-in".into(), None),
        (Some(Hindrance::OtherUser), _) => match owner {
            Some(user) => ("warning", format!("Waits for {user}"), None),
            None => ("warning", "From an earlier sign-in".into(), Some("Send as me")),
        },
        (_, State::Waiting) => ("info", "Waiting".into(), None),
        (_, State::Sending) => ("info", "Sending".into(), None),
        (_, State::BackingOff) => {
            ("warning", format!("Again at {}", next_attempt()), Some("Send now"))
        }
        (_, State::Limited) => ("warning", format!("Again at {}", next_attempt()), None),
        (_, State::Failed) => ("error", "Failed".into(), Some("Retry")),
        (_, State::Overdue) => {
            ("warning", format!("Older than {}", Duration(draft.max_age)), Some("Send anyway"))
        }
    };
    let request = match &draft.errand {
        Errand::Request { method, path, body } => {
            let body = body.as_deref().unwrap_or_default();
            format!("{} {}/{path} {body}", method.word(), draft.source.0)
        }
        Errand::Silence(SilenceChange::Create { matchers, .. }) => matchers
            .iter()
            .fold(draft.source.0.clone(), |text, matcher| format!("{text} {matcher}")),
        Errand::Silence(_) => draft.source.0.clone(),
    };
    let button = |make: fn(String) -> OutboxCommand| {
        let key = key.clone();
        command.reform(move |_| make(key.clone()))
    };
    html! {
        <li key={key.as_str()} class="entry" data-outbox-item={state.word()}>
            <div class="words">
                <p class="lead"><b>{ &draft.title }</b><span class={classes!("chip", tone)}>{ label }</span></p>
                <code class="name muted" title={request.clone()}>{ request }</code>
                if let Some(cause) = &item.cause { <p>{ cause }</p> }
                <p class="muted small">
                    { "Asked " }<Age since={item.asked_at} />{ " ago" }
                    if item.attempts > 1 { { format!(" · {} attempts", item.attempts) } }
                </p>
            </div>
            if let Some(verb) = retry {
                <button class="button" data-retry="" onclick={button(OutboxCommand::Retry)}>{ verb }</button>
            }
            <button class="button" data-discard="" disabled={*state == State::Sending && hindrance.is_none()} onclick={button(OutboxCommand::Discard)}>{ "Discard" }</button>
        </li>
    }
}

fn receipt(Receipt { title, at, .. }: &Receipt) -> Html {
    html! {
        <li data-outbox-sent="">
            { Icon::Check.html() }<span class="name">{ title }</span><span class="muted"><Age since={*at} />{ " ago" }</span>
        </li>
    }
}

//! Tells the user what has become of their actions, and what has newly gone wrong.

use std::rc::Rc;

use gloo::utils::document;
use yew::prelude::*;

use super::double_click::use_double_click_guard;
use crate::{
    browser::notification,
    coord::{ActionNews, Input, News, Notice, OutboxCommand, Progress},
    model::keyword,
    ui::{
        hooks::{use_news, use_service},
        icon::Icon,
        time::use_visible_seconds,
    },
};

const MAX_TOASTS: usize = 4;
/// More notices than this at one time become one.
const MAX_BURST: usize = 3;

keyword! {
    enum Kind {
        Accepted = "accepted",
        Delivered = "delivered",
        Failed = "failed",
        Unknown = "unknown",
        Overdue = "overdue",
        Notice = "notice",
    }
}

#[derive(Clone, PartialEq)]
struct Toast {
    kind: Kind,
    notice: Notice,
    /// Of being seen. Unset for one that stays until it is dismissed.
    seconds_left: Option<u8>,
}

#[derive(Default, PartialEq)]
struct Stack(Vec<Toast>);

enum Change {
    Show(Toast),
    /// By its notice's id.
    Dismiss(String),
    /// All that tell of the source with this id.
    Forget(String),
    SecondPassed,
}

impl Reducible for Stack {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut toasts = self.0.clone();
        match change {
            Change::Show(toast) => {
                toasts.retain(|old| old.notice.id != toast.notice.id);
                if toasts.len() >= MAX_TOASTS {
                    toasts.remove(
                        toasts.iter().position(|old| old.seconds_left.is_some()).unwrap_or(0),
                    );
                }
                toasts.push(toast);
            }
            Change::Dismiss(id) => toasts.retain(|toast| toast.notice.id != id),
            Change::Forget(source) => {
                toasts.retain(|toast| !toast.notice.sources.contains(&source))
            }
            Change::SecondPassed => {
                toasts.retain(|toast| toast.seconds_left != Some(0));
                toasts
                    .iter_mut()
                    .flat_map(|toast| &mut toast.seconds_left)
                    .for_each(|left| *left -= 1);
            }
        }
        Self(toasts).into()
    }
}

#[component]
pub fn Toasts() -> Html {
    let (service, stack) = (use_service(), use_reducer_eq(Stack::default));
    let told = stack.dispatcher();
    use_news(move |news| changes_for(news).into_iter().for_each(|change| told.dispatch(change)));
    use_double_click_guard();
    let clock = stack.dispatcher();
    let is_timed = stack.0.iter().any(|toast| toast.seconds_left.is_some());
    use_visible_seconds(is_timed, move || clock.dispatch(Change::SecondPassed));
    let toasts = stack.0.iter().map(|Toast { kind, notice, .. }| {
        let (stack, id) = (stack.dispatcher(), notice.id.clone());
        let (icon, tone) = match kind {
            Kind::Accepted => (Icon::Outbox, "info"),
            Kind::Delivered => (Icon::Check, "good"),
            Kind::Failed => (Icon::Warning, "error"),
            Kind::Unknown | Kind::Overdue => (Icon::Warning, "warning"),
            Kind::Notice => (Icon::Bell, if notice.is_critical { "error" } else { "warning" }),
        };
        let command = |make: fn(String) -> OutboxCommand| {
            let (service, key) = (service.clone(), notice.id.clone());
            move |_| service.send(Input::Outbox(make(key.clone())))
        };
        let href = Some(notice.link.clone()).filter(|link| link.starts_with('#'));
        html! {
            <div key={format!("{} {}", notice.id, kind.word())} class={classes!("toast", tone)} data-toast={kind.word()}>
                { icon.html() }
                <a {href}><b>{ &notice.title }</b>{ " " }<span>{ &notice.body }</span></a>
                if *kind == Kind::Unknown {
                    <div class="buttons">
                        <button class="button" data-do="send-again" onclick={command(OutboxCommand::Retry)}>{ "Send again" }</button>
                        <button class="button" data-do="dismiss" onclick={command(OutboxCommand::Discard)}>{ "Dismiss" }</button>
                    </div>
                } else {
                    { Icon::Close.button("dismiss", "Dismiss", (move |_| stack.dispatch(Change::Dismiss(id.clone()))).into()) }
                }
            </div>
        }
    });
    html! { <div class="toasts" aria-live="polite">{ for toasts }</div> }
}

/// An action has one toast, which follows its progress.
fn of_action(ActionNews { key, title, progress }: ActionNews) -> Change {
    let mut sources = Vec::new();
    let (kind, body, seconds_left) = match progress {
        Progress::Gone => return Change::Dismiss(key),
        Progress::Saving => {
            (Kind::Accepted, "Storage is slow. It is sent once it is saved.".into(), None)
        }
        Progress::Accepted => (Kind::Accepted, "Saved in the outbox.".into(), Some(4)),
        // No news follows this, so it must go by itself when the user changes.
        Progress::Delivered(source) => {
            sources.push(source);
            (Kind::Delivered, "Delivered.".into(), Some(4))
        }
        Progress::Failed(cause) => (Kind::Failed, cause, None),
        Progress::Unknown(cause) => (Kind::Unknown, format!("Outcome unknown. {cause}"), None),
        Progress::Overdue(cause) => (Kind::Overdue, cause, None),
    };
    Change::Show(Toast {
        kind,
        notice: Notice { id: key, title, body, sources, ..Notice::default() },
        seconds_left,
    })
}

/// A hidden tab raises notices on the desktop instead, if it may.
fn changes_for(news: News) -> Vec<Change> {
    match news {
        // It takes the place of an earlier refusal, which is known by its title.
        News::Action(news) if news.progress == Progress::Accepted => {
            vec![Change::Dismiss(news.title.clone()), of_action(news)]
        }
        News::Action(news) => vec![of_action(news)],
        News::Failed(title, cause) => {
            vec![of_action(ActionNews {
                key: title.clone(),
                title,
                progress: Progress::Failed(cause),
            })]
        }
        News::UserChanged(source) => vec![Change::Forget(source)],
        News::Invalidated(_) => Vec::new(),
        News::Raised(notices) => {
            let unshown = condensed(notices)
                .into_iter()
                .filter(|notice| !(document().hidden() && notification::show(notice)));
            let toast = |notice: Notice| Toast {
                kind: Kind::Notice,
                seconds_left: (!notice.is_critical).then_some(15),
                notice,
            };
            unshown.map(toast).map(Change::Show).collect()
        }
    }
}

fn condensed(notices: Vec<Notice>) -> Vec<Notice> {
    if notices.len() <= MAX_BURST {
        return notices;
    }
    let worst = notices.iter().find(|notice| notice.is_critical).unwrap_or(&notices[0]);
    let title = format!("{} and {} more", worst.title, notices.len() - 1);
    vec![Notice { title, ..worst.clone() }]
}

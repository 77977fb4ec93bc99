//! Tells the user what has become of their actions, and what has newly gone wrong.

use std::rc::Rc;

use gloo::utils::document;
use yew::prelude::*;

use crate::{
    browser::notification,
    coord::{News, Notice},
    model::keyword,
    ui::{hooks::use_service, icon::Icon, time::use_visible_seconds},
};

const MAX_TOASTS: usize = 4;
/// More notices than this at one time become one.
const MAX_BURST: usize = 3;

keyword! {
    enum Kind {
        Accepted = "accepted",
        Delivered = "delivered",
        Failed = "failed",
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
    Dismiss(usize),
    Clear,
    SecondPassed,
}

impl Reducible for Stack {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut toasts = self.0.clone();
        match change {
            Change::Show(toast) => {
                // An action's toasts follow each other in one place, but none hides a failure.
                toasts.retain(|old| {
                    old.notice.id != toast.notice.id || (old.kind == Kind::Failed && *old != toast)
                });
                if toasts.len() >= MAX_TOASTS {
                    toasts.remove(
                        toasts.iter().position(|old| old.seconds_left.is_some()).unwrap_or(0),
                    );
                }
                toasts.push(toast);
            }
            Change::Dismiss(place) if place < toasts.len() => _ = toasts.remove(place),
            Change::Dismiss(_) => {}
            Change::Clear => toasts.clear(),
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
    use_effect_with((service, stack.dispatcher()), |(service, stack)| {
        let stack = stack.clone();
        let subscription = service.hear_news(move |news| {
            changes_for(news).into_iter().for_each(|change| stack.dispatch(change))
        });
        move || drop(subscription)
    });
    let clock = stack.dispatcher();
    let is_timed = stack.0.iter().any(|toast| toast.seconds_left.is_some());
    use_visible_seconds(is_timed, move || clock.dispatch(Change::SecondPassed));
    let toasts = stack.0.iter().enumerate().map(|(place, Toast { kind, notice, .. })| {
        let stack = stack.dispatcher();
        let (icon, tone) = match kind {
            Kind::Accepted => (Icon::Outbox, "info"),
            Kind::Delivered => (Icon::Check, "good"),
            Kind::Failed => (Icon::Warning, "error"),
            Kind::Notice => (Icon::Bell, if notice.is_critical { "error" } else { "warning" }),
        };
        let href = Some(notice.link.clone()).filter(|link| link.starts_with('#'));
        html! {
            <div class={classes!("toast", tone)} data-toast={kind.word()}>
                { icon.html() }
                <a {href}><b>{ &notice.title }</b>{ " " }<span>{ &notice.body }</span></a>
                { Icon::Close.button("dismiss", "Dismiss", (move |_| stack.dispatch(Change::Dismiss(place))).into()) }
            </div>
        }
    });
    html! { <div class="toasts" aria-live="polite">{ for toasts }</div> }
}

/// A hidden tab raises notices on the desktop instead, if it may.
fn changes_for(news: News) -> Vec<Change> {
    let of_action = |kind, title: String, body: &str| {
        let notice = Notice { id: title.clone(), title, body: body.into(), ..Notice::default() };
        vec![Change::Show(Toast {
            kind,
            notice,
            seconds_left: (kind != Kind::Failed).then_some(4),
        })]
    };
    match news {
        News::Accepted(title) => of_action(Kind::Accepted, title, "Saved in the outbox."),
        News::Delivered(title) => of_action(Kind::Delivered, title, "Delivered."),
        News::Failed(title, cause) => of_action(Kind::Failed, title, &cause),
        News::UserChanged => vec![Change::Clear],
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

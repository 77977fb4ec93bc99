//! Tells the user what has become of their actions, and what has newly gone wrong.

use std::rc::Rc;

use gloo::utils::document;
use strum::IntoStaticStr;
use yew::{html::ChildrenProps, prelude::*};
use yew_leader::{Event, Notice, OutboxCommand, Progress, use_client, use_event};

use super::double_click::use_double_click_guard;
use crate::app::{icon::Icon, notifications::desktop, time::use_visible_seconds};

const MAX_TOASTS: usize = 4;
/// More notices than this at one time become one.
const MAX_BURST: usize = 3;
const ON_REQUEST: &str = "is sent only if you say so.";

#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Accepted,
    Delivered,
    Failed,
    Unknown,
    Overdue,
    Notice,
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
                toasts.retain(|toast| !toast.notice.endpoints.contains(&source))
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

/// Shows a toast from anywhere below [`Toasts`].
#[derive(Clone, PartialEq)]
pub struct Toaster(Option<UseReducerDispatcher<Stack>>);

impl Toaster {
    pub fn show_failure(&self, title: String, cause: String) {
        if let Some(stack) = &self.0 {
            stack.dispatch(of_failure(title, cause));
        }
    }
}

#[hook]
pub fn use_toaster() -> Toaster {
    Toaster(use_context())
}

#[component]
pub fn Toasts(ChildrenProps { children }: &ChildrenProps) -> Html {
    let (client, stack) = (use_client(), use_reducer_eq(Stack::default));
    let told = stack.dispatcher();
    use_event(move |event| changes_for(event).into_iter().for_each(|change| told.dispatch(change)));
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
            let (client, key) = (client.clone(), notice.id.clone());
            move |_| client.decide(make(key.clone()))
        };
        let word: &str = kind.into();
        let href = Some(notice.link.clone()).filter(|link| link.starts_with('#'));
        html! {
            <div key={notice.id.clone()} class={classes!("toast", tone)} data-toast={word}>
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
    html! {
        <ContextProvider<UseReducerDispatcher<Stack>> context={stack.dispatcher()}>
            { children.clone() }
            <div class="toasts" aria-live="polite">{ for toasts }</div>
        </ContextProvider<UseReducerDispatcher<Stack>>>
    }
}

/// An action has one toast, which follows its progress.
fn of_action(key: String, title: String, progress: Progress) -> Change {
    let mut endpoints = Vec::new();
    let (kind, body, seconds_left) = match progress {
        Progress::Gone => return Change::Dismiss(key),
        Progress::Saving => {
            (Kind::Accepted, "Storage is slow. It is sent once it is saved.".into(), None)
        }
        Progress::Accepted => (Kind::Accepted, "Saved in the outbox.".into(), Some(4)),
        // No event follows this, so it must go by itself when the user changes.
        Progress::Delivered(source) => {
            endpoints.push(source);
            (Kind::Delivered, "Delivered.".into(), Some(4))
        }
        Progress::Failed(cause) => (Kind::Failed, cause, None),
        Progress::Unknown(cause) => (Kind::Unknown, format!("Outcome unknown. {cause}"), None),
        Progress::Overdue(age) => {
            (Kind::Overdue, format!("It has waited longer than {age}, and {ON_REQUEST}"), None)
        }
        Progress::Held => {
            (Kind::Overdue, format!("It is from before access was denied, and {ON_REQUEST}"), None)
        }
    };
    Change::Show(Toast {
        kind,
        notice: Notice { id: key, title, body, endpoints, ..Notice::default() },
        seconds_left,
    })
}

/// Of something that has no key in the outbox, and so is known by its title.
fn of_failure(title: String, cause: String) -> Change {
    of_action(title.clone(), title, Progress::Failed(cause))
}

/// A hidden tab raises notices on the desktop instead, if it may.
fn changes_for(event: Event) -> Vec<Change> {
    match event {
        // It takes the place of an earlier refusal.
        Event::Mutation { key, title, progress: progress @ Progress::Accepted } => {
            vec![Change::Dismiss(title.clone()), of_action(key, title, progress)]
        }
        Event::Mutation { key, title, progress } => vec![of_action(key, title, progress)],
        Event::RetryRefused { title, error } => vec![of_failure(title, error.to_string())],
        Event::OutboxUnchanged(error) => {
            vec![of_failure("The outbox is unchanged".into(), format!("This browser's {error}."))]
        }
        Event::LogoutFailed { endpoint, cause } => {
            vec![of_failure(format!("Sign out at the server of {endpoint}"), cause)]
        }
        Event::UserChanged(source) => vec![Change::Forget(source)],
        Event::Notices(notices) => {
            let unshown = condensed(notices)
                .into_iter()
                .filter(|notice| !(document().hidden() && desktop::show(notice)));
            let toast = |notice: Notice| Toast {
                kind: Kind::Notice,
                seconds_left: (!notice.is_critical).then_some(15),
                notice,
            };
            unshown.map(toast).map(Change::Show).collect()
        }
        _ => Vec::new(),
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

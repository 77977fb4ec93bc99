//! An action's button, and the form that it opens if it has anything to ask.

use yew::prelude::*;

use super::{not_sent, submit};
use crate::{
    coord::{Draft, News},
    model::{Action, ActionField, ActionFieldKind, Scope},
    source::{Errand, Query},
    ui::{
        controls::{Form, Submission, field},
        hooks::use_service,
        icon::Icon,
        same::Same,
        service::Service,
    },
};

#[derive(Properties, PartialEq)]
pub struct ActionProps {
    pub action: Same<Action>,
    pub scope: Same<Scope>,
}

#[component]
pub fn ActionButton(ActionProps { action, scope }: &ActionProps) -> Html {
    let (service, is_open) = (use_service(), use_state_eq(|| false));
    let asks = action.confirm.is_some() || !action.fields.is_empty();
    let onclick = {
        let (action, scope, service, is_open) =
            (action.clone(), scope.clone(), service.clone(), is_open.setter());
        move |_| if asks { is_open.set(true) } else { submit_at_once(&service, &action, &scope) }
    };
    let on_submit = {
        let (action, scope) = (action.clone(), scope.clone());
        move |form: Submission| {
            let typed: Vec<_> = action.fields.iter().map(|field| form.get(&field.id)).collect();
            submit(&service, form, draft(&action, &typed, &scope));
        }
    };
    let (title, was_open) = (action.title.clone(), *is_open);
    html! {
        <>
            <button class="button action" type="button" data-action={action.id.clone()} {onclick}>
                { Icon::Bolt.html() }<span class="name">{ &title }</span>
            </button>
            if was_open {
                <Form {title} source={action.source.id.clone()} verb="Send" {on_submit} on_close={move |()| is_open.set(false)}>
                    if let Some(question) = &action.confirm { <p>{ scope.text(question) }</p> }
                    { for action.fields.iter().map(|field| input(field, scope)) }
                </Form>
            }
        </>
    }
}

fn submit_at_once(service: &Service, action: &Action, scope: &Scope) {
    let (teller, title) = (service.clone(), action.title.clone());
    let refuse = move |cause| teller.tell(&News::Failed(title, not_sent(cause)));
    match draft(action, &[], scope) {
        Ok(draft) => service.submit(draft, move |stored| _ = stored.map_err(refuse)),
        Err(cause) => refuse(cause),
    }
}

fn draft(action: &Action, typed: &[String], scope: &Scope) -> Result<Draft, String> {
    let (path, body) = action.fill(typed, scope)?;
    Ok(Draft {
        title: action.title.clone(),
        source: Query::origin_of(&action.source),
        errand: Errand::Request { method: action.method, path, body },
        invalidates: action.invalidates.clone(),
        max_age: action.max_age,
        timeout: action.timeout,
    })
}

fn input(asked: &ActionField, scope: &Scope) -> Html {
    let (name, default) = (asked.id.clone(), scope.setting(&asked.default).unwrap_or_default());
    let label = format!("{}{}", asked.title, if asked.optional { " (optional)" } else { "" });
    if asked.kind == ActionFieldKind::Checkbox {
        return html! {
            <label class="check"><input type="checkbox" {name} ~defaultChecked={default == "true"} />{ &asked.title }</label>
        };
    }
    if asked.options.is_empty() {
        // Also for a number: the browser's own field would refuse or round a long one.
        return field(&name, &label, "text", &default);
    }
    let none = asked.optional.then_some("");
    let options: Vec<_> =
        none.into_iter().chain(asked.options.iter().map(String::as_str)).collect();
    // Left to itself the browser selects the last, which Yew inserts first.
    let chosen = options.iter().position(|option| *option == default).unwrap_or(0);
    let options = options.into_iter().enumerate().map(|(place, option)| {
        html! { <option value={option.to_owned()} selected={place == chosen}>{ option }</option> }
    });
    html! { <label>{ label }<select class="field" {name}>{ for options }</select></label> }
}

//! An action's button, and the form that it opens if it has anything to ask.

use std::rc::Rc;

use lookout_dashboard::{Action, ActionField, ActionFieldKind, Scope};
use lookout_sources::ActionRequest;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::{ClientHandle, use_client};

use super::{
    submit::{not_sent, not_stored, submit},
    toasts::{Toaster, use_toaster},
};
use crate::app::{
    controls::{Form, Submission, field},
    icon::Icon,
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct ActionProps {
    pub action: Same<Action>,
    pub scope: Same<Scope>,
}

#[component]
pub fn ActionButton(ActionProps { action, scope }: &ActionProps) -> Html {
    let (start, form) = use_action(scope);
    let own = Rc::new(Action::clone(action));
    html! {
        <>
            <button class="button action" type="button" data-action={action.id.clone()} onclick={start.reform(move |_| own.clone())}>
                { Icon::Bolt.html() }<span class="name">{ &action.title }</span>
            </button>
            { form }
        </>
    }
}

/// What a click on an action's button does, and the form that this may open.
#[hook]
pub fn use_action(scope: &Same<Scope>) -> (Callback<Rc<Action>>, Html) {
    let (client, opened) = (use_client(), use_state(|| None::<Rc<Action>>));
    let toaster = use_toaster();
    let start = {
        let (scope, client, opened) = (scope.clone(), client.clone(), opened.setter());
        move |action: Rc<Action>| match action.confirm.is_some() || !action.fields.is_empty() {
            true => opened.set(Some(action)),
            false => submit_at_once(&client, &toaster, &action, &scope),
        }
    };
    let form = (*opened).clone().map(|action| {
        let on_submit = {
            let (action, scope) = (action.clone(), scope.clone());
            move |form: Submission| {
                let typed: Vec<_> = action.fields.iter().map(|field| form.get(&field.id)).collect();
                submit(&client, form, ActionRequest::new(&action, &typed, &scope));
            }
        };
        html! {
            <Form title={action.title.clone()} source={action.source.id.clone()} verb="Send" {on_submit} on_close={move |()| opened.set(None)}>
                if let Some(question) = &action.confirm { <p>{ action.text(question, &|rest| Ok(scope.text(rest))) }</p> }
                { for action.fields.iter().map(|field| input(field, action.text(&field.default, &|rest| scope.setting(rest)))) }
            </Form>
        }
    });
    (start.into(), form.unwrap_or_default())
}

fn submit_at_once(client: &ClientHandle, toaster: &Toaster, action: &Action, scope: &Scope) {
    let (toaster, title) = (toaster.clone(), action.title.clone());
    match ActionRequest::new(action, &[], scope) {
        Ok((request, options)) => {
            let stored = client.mutate(&request, options);
            spawn_local(async move {
                if let Err(error) = stored.await {
                    toaster.show_failure(title, not_stored(error));
                }
            });
        }
        Err(cause) => toaster.show_failure(title, not_sent(cause)),
    }
}

fn input(definition: &ActionField, default: String) -> Html {
    let name = definition.id.clone();
    let label =
        format!("{}{}", definition.title, if definition.optional { " (optional)" } else { "" });
    if definition.kind == ActionFieldKind::Checkbox {
        return html! {
            <label class="check"><input type="checkbox" {name} ~defaultChecked={default == "true"} />{ &definition.title }</label>
        };
    }
    if definition.options.is_empty() {
        // Also for a number: the browser's own field would refuse or round a long one.
        return field(&name, &label, "text", &default);
    }
    let none = definition.optional.then_some("");
    let options: Vec<_> =
        none.into_iter().chain(definition.options.iter().map(String::as_str)).collect();
    // Left to itself the browser selects the last, which Yew inserts first.
    let chosen = options.iter().position(|option| *option == default).unwrap_or(0);
    let options = options.into_iter().enumerate().map(|(place, option)| {
        html! { <option value={option.to_owned()} selected={place == chosen}>{ option }</option> }
    });
    html! { <label>{ label }<select class="field" {name}>{ for options }</select></label> }
}

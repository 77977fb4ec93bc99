//! The form that makes a silence from an alert, with a preview of what it would match.

use lookout_dashboard::Source;
use lookout_data::{Duration, Labels, Millis};
use lookout_sources::alertmanager::{Filter, Matcher, SilenceChange, SilenceMutation};
use yew::prelude::*;
use yew_leader::{MutationOptions, Tab, use_client};

use super::{feed::Sourced, preview::Preview};
use crate::app::{
    actions::submit,
    browser::preference,
    controls::{Form, Submission, field, value_of},
    time::wall_millis,
};

const AUTHOR_KEY: &str = "lookout:author";

/// What opens the form for an alert, and the form while it is open. It outlasts the alert's row.
#[hook]
pub fn use_silence_form() -> (Callback<Sourced>, Option<Html>) {
    let chosen = use_state(|| None);
    let choose = Callback::from({
        let chosen = chosen.setter();
        move |alert| chosen.set(alert)
    });
    let form = (*chosen).clone().map(|from: Sourced| {
        html! { <SilenceForm {from} on_close={choose.reform(|()| None)} /> }
    });
    (choose.reform(Some), form)
}

#[derive(Properties, PartialEq)]
struct SilenceFormProps {
    from: Sourced,
    on_close: Callback<()>,
}

#[component]
fn SilenceForm(SilenceFormProps { from, on_close }: &SilenceFormProps) -> Html {
    let (client, Sourced { source, alert }) = (use_client(), from);
    let own = alert.labels.iter().map(|(name, value)| Matcher::equal(name, value).to_string());
    let own = own.collect::<Vec<_>>().join(", ");
    let typed = use_state_eq(|| own.clone());
    let author = use_memo((), |()| client.read(|tab| author(tab, source)));

    let preview = html! { <Preview source={Source::clone(source)} filter={filter(&typed)} /> };
    let on_submit = {
        let source = source.clone();
        move |form: Submission| {
            let mutation = creation(&source, &form);
            submit(&client, form, mutation);
        }
    };
    html! {
        <Form title={format!("Silence {}", alert.name())} source={source.id.clone()} verb="Silence" {on_submit} {on_close}>
            <label>
                { "Matchers" }
                <textarea class="field code" name="matchers" spellcheck="false" defaultvalue={own}
                    oninput={move |event: InputEvent| typed.set(value_of(&event))} />
            </label>
            <div class="preview" data-silence-preview="">{ preview }</div>
            <div class="pair">
                { field("duration", "For how long", "text", "2h") }
                { field("author", "Your name", "text", &author) }
            </div>
            { field("comment", "Why", "text", "") }
        </Form>
    }
}

fn filter(typed: &str) -> Result<Filter, String> {
    let filter = Filter::parse(typed)?;
    if filter.matches(&Labels::default()) {
        return Err("At least one matcher must need a label to have a value.".into());
    }
    Ok(filter)
}

fn creation(
    source: &Source,
    form: &Submission,
) -> Result<(SilenceMutation, MutationOptions), String> {
    let required = |name, lack: &str| {
        Some(form.get(name).trim().to_owned())
            .filter(|text| !text.is_empty())
            .ok_or(lack.to_owned())
    };
    let (matchers, length) = (filter(&form.get("matchers"))?.matchers(), length(form)?);
    let author = required("author", "A silence needs your name.")?;
    let comment = required("comment", "A silence needs a reason.")?;
    preference::set(AUTHOR_KEY, &author);
    let title = format!("Silence {}", subject(&matchers));
    let ends_at = wall_millis() + length;
    Ok(mutation(source, title, SilenceChange::Create { matchers, ends_at, author, comment }))
}

/// The signed-in user, or else whoever made the last silence in this browser.
fn author(tab: &Tab, source: &Source) -> String {
    let user = tab.sign_ins().into_iter().find(|sign_in| sign_in.endpoint == source.id);
    user.and_then(|sign_in| sign_in.user)
        .or_else(|| preference::get(AUTHOR_KEY))
        .unwrap_or_default()
}

/// What the form's `duration` holds.
pub fn length(form: &Submission) -> Result<Millis, String> {
    match form.get("duration").parse() {
        Ok(Duration(length @ 1_000..)) => Ok(length),
        _ => Err("Enter a length of time such as 30m, 2h or 1d.".into()),
    }
}

/// What a silence is about, in few words.
pub fn subject(matchers: &[Matcher]) -> String {
    let name =
        matchers.iter().find(|matcher| **matcher == Matcher::equal("alertname", &matcher.value));
    name.map(|name| name.value.clone())
        .or(matchers.first().map(Matcher::to_string))
        .unwrap_or_default()
}

pub fn mutation(
    source: &Source,
    title: String,
    change: SilenceChange,
) -> (SilenceMutation, MutationOptions) {
    let options = MutationOptions { title: Some(title), ..MutationOptions::default() };
    (SilenceMutation { source: source.id.clone(), change }, options)
}

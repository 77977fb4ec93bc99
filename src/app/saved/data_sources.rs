//! Asks which source each of an export's data sources is.

use lookout_dashboard::{Dashboard, Origin, SourceKind};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::repository::Repository;
use crate::app::{
    controls::{Banner, Form, Submission, anchor},
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct DataSourceQuestionProps {
    pub repository: Repository,
    pub dashboard: Same<Dashboard>,
    /// Unset for an export that the config names.
    pub document: Option<String>,
}

#[component]
pub fn DataSourceQuestion(
    DataSourceQuestionProps { repository, dashboard, document }: &DataSourceQuestionProps,
) -> Html {
    let is_open = use_state_eq(|| false);
    let report = match &dashboard.origin {
        Origin::Imported(report) if !report.unassigned.is_empty() => report,
        _ => return anchor(),
    };
    let names = &report.unassigned;
    let ids_of = |kind: SourceKind| {
        let sources = repository.sources.iter().filter(|source| source.kind == kind);
        Vec::from_iter(sources.map(|source| source.id.as_str()))
    };
    let text = format!(
        "The export's data sources {} are read from one source, which may not be right for each.",
        report.unassigned_names()
    );
    let Some(document) = document.clone() else {
        // With one source there is nothing to set, and the import report has it.
        let text = format!("{text} Set \"sources\" for this dashboard in dashboard.json.");
        let has_choice = names.iter().any(|(_, kind)| ids_of(*kind).len() > 1);
        return if has_choice { Banner::Warning.say("data-unassigned", &text) } else { anchor() };
    };
    let fields = names.iter().map(|(name, kind)| {
        let ids = ids_of(*kind);
        let likely = ids.iter().find(|id| id.eq_ignore_ascii_case(name)).or(ids.first());
        let option = |id: &&str| html! { <option selected={Some(id) == likely}>{ *id }</option> };
        html! { <label>{ name }<select class="field" name={name.clone()}>{ for ids.iter().map(option) }</select></label> }
    });
    let on_submit = {
        let (repository, names) = (repository.clone(), names.clone());
        move |form: Submission| {
            let chosen = names.iter().map(|(name, _)| (name.clone(), form.get(name))).collect();
            let (repository, document) = (repository.clone(), document.clone());
            spawn_local(async move {
                form.finish(
                    repository.assign(&document, chosen).await.map_err(|error| error.to_string()),
                )
            })
        }
    };
    let (open, close) = (is_open.setter(), is_open.setter());
    Banner::Warning.show(("data-unassigned", ""), html! {
        <>
            <p>{ text }</p>
            <button class="button" data-do="assign" onclick={move |_| open.set(true)}>{ "Choose sources" }</button>
            if *is_open {
                <Form title="Which source is each?" verb="Save" {on_submit} on_close={move |()| close.set(false)}>
                    <>{ for fields }</>
                    <p class="muted">{ "Sources on the Dashboards page adds one that is not listed." }</p>
                </Form>
            }
        </>
    })
}

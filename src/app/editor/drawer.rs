//! The forms for what is selected, beside the dashboard.

use std::rc::Rc;

use lookout_dashboard::{
    PanelKind, Scope, dashboard_schema,
    written::{items, text},
};
use lookout_editor::{
    Edit, Part,
    form::{self, Control},
    pointer::{child, get},
    starters,
};
use serde_json::Value as Json;
use yew::prelude::*;

use super::{
    fields::{Target, datalists},
    input::{Input, report_unread_field},
    reply_tree::ReplyTree,
    source_form::{SourceDialog, SourceList},
    state::Editing,
    versions::Versions,
};
use crate::app::{
    controls::{Select, anchor},
    icon::Icon,
    same::Same,
    saved::Repository,
};

const PANEL_TABS: [&str; 4] = ["Data", "Display", "Transform", "JSON"];
const ROW_TABS: [&str; 2] = ["Row", "JSON"];
const DASHBOARD_TABS: [&str; 7] =
    ["General", "Variables", "Annotations", "Actions", "Sources", "Versions", "JSON"];

#[derive(Properties, PartialEq)]
pub struct DrawerProps {
    pub editing: Editing,
    /// The dashboard as it was at the last pause in typing.
    pub settled: Same<Json>,
    pub scope: Same<Scope>,
    pub repository: Repository,
    pub document: Option<String>,
}

#[component]
pub fn Drawer(props: &DrawerProps) -> Html {
    let DrawerProps { editing, repository, document, .. } = props;
    let (schema, lists, chosen) = (
        use_memo((), |()| dashboard_schema()),
        use_memo((), |()| datalists()),
        use_state_eq(|| ""),
    );
    let (pointer, target) = (
        editing.selected.pointer(),
        Target { json: &editing.dashboard, sources: &editing.sources, edit: &editing.edit },
    );
    let (heading, tabs, schema) = match editing.selected {
        Part::Dashboard => ("Dashboard", &DASHBOARD_TABS[..], &*schema),
        Part::Row(_) => ("Row", &ROW_TABS[..], &schema["properties"]["rows"]["items"]),
        Part::Panel(_) => ("Panel", &PANEL_TABS[..], &schema["properties"]["panels"]["items"]),
    };
    let is_new = matches!(editing.selected, Part::Panel(_))
        && starters::is_blank(get(&editing.dashboard, &pointer));
    use_effect_with((editing.selected, chosen.setter()), move |(_, chosen)| {
        if is_new {
            chosen.set("");
        }
    });
    let tab = tabs.iter().copied().find(|tab| tab == &*chosen).unwrap_or(tabs[0]);
    let only = |keys: &str| {
        target.object(&pointer, schema, "", &|key| keys.split(' ').any(|own| own == key))
    };
    let all_but = |keys: &str| {
        target.object(&pointer, schema, "", &|key| keys.split(' ').all(|own| own != key))
    };
    let body = match tab {
        "Data" => {
            html! { <>{ only("title") }<PanelType editing={editing.clone()} />{ only("text dashboards") }<Queries ..props_of(props, schema) /></> }
        }
        "Display" => all_but("title type text dashboards query queries transformations overrides"),
        "Transform" => {
            html! { <>{ target.whole(&pointer, schema, "transformations") }{ target.whole(&pointer, schema, "overrides") }</> }
        }
        "Row" => all_but("panels"),
        "General" => all_but("id grafana source sources variables annotations actions panels rows"),
        "Variables" | "Annotations" | "Actions" => {
            target.whole(&pointer, schema, &tab.to_lowercase())
        }
        "Sources" => html! { <SourceList /> },
        "Versions" => {
            html! { <Versions editing={editing.clone()} repository={repository.clone()} document={document.clone()} /> }
        }
        _ => json_field(editing, &pointer),
    };
    let buttons = tabs.iter().map(|&own| {
        let chosen = chosen.setter();
        html! { <button type="button" data-form={own.to_lowercase()} aria-pressed={(own == tab).to_string()} onclick={move |_| if !report_unread_field() { chosen.set(own) }}>{ own }</button> }
    });
    html! {
        <aside class="drawer" aria-label={format!("{heading} settings")}>
            <header><h2>{ heading }</h2><div class="tabs">{ for buttons }</div></header>
            { for [html! { <div key={format!("{pointer} {tab}")} class="fields scroll">{ body }</div> }] }
            { (*lists).clone() }
        </aside>
    }
}

#[derive(Properties, PartialEq)]
struct PanelTypeProps {
    editing: Editing,
}

#[component]
fn PanelType(PanelTypeProps { editing }: &PanelTypeProps) -> Html {
    let (pointer, earlier) = (&editing.selected.pointer(), use_mut_ref(Json::default));
    let panel = get(&editing.dashboard, pointer);
    if starters::has_usual_queries(panel) {
        earlier.replace(panel.clone());
    }
    let options = Vec::from_iter(
        PanelKind::ALL.iter().map(|kind| (kind.word().to_owned(), form::label(kind.word()))),
    );
    let (given, at) = (editing.clone(), pointer.to_owned());
    let on_change = editing.edit.reform(move |word: String| {
        let Editing { dashboard, sources, .. } = &given;
        Edit::Set(
            at.clone(),
            Some(starters::with_type(
                get(dashboard, &at),
                word.try_into().unwrap_or_default(),
                &earlier.borrow(),
                dashboard,
                &sources.all,
            )),
        )
    });
    let value = text(&panel["type"]).to_owned();
    html! { <label>{ "Type" }<Select name={child(pointer, "type")} {value} {options} {on_change} /></label> }
}

fn json_field(editing: &Editing, pointer: &str) -> Html {
    let read = Callback::from(|typed: String| match form::read(&Control::Any, &typed)? {
        Some(object @ Json::Object(_)) => Ok(Some(object)),
        _ => Err("This must be an object, in { and }.".into()),
    });
    let (text, at) = (format!("{:#}", get(&editing.dashboard, pointer)), pointer.to_owned());
    html! { <Input name="json" label="JSON" {text} {read} on_value={editing.edit.reform(move |value| Edit::Type(at.clone(), value))} is_long=true is_code=true /> }
}

#[derive(Properties, PartialEq)]
struct QueriesProps {
    editing: Editing,
    settled: Same<Json>,
    scope: Same<Scope>,
    /// Of a query.
    schema: Rc<Json>,
}

fn props_of(
    DrawerProps { editing, settled, scope, .. }: &DrawerProps,
    panel: &Json,
) -> QueriesProps {
    let schema = panel["properties"]["queries"]["items"].clone().into();
    QueriesProps {
        editing: editing.clone(),
        settled: settled.clone(),
        scope: scope.clone(),
        schema,
    }
}

/// A panel's `query` and its `queries`, as one list.
#[component]
fn Queries(QueriesProps { editing, settled, scope, schema }: &QueriesProps) -> Html {
    // The pointer of the query that a source is being added for.
    let adding_for = use_state_eq(|| None::<String>);
    let (pointer, target) = (
        editing.selected.pointer(),
        Target { json: &editing.dashboard, sources: &editing.sources, edit: &editing.edit },
    );
    let panel = get(&editing.dashboard, &pointer);
    let listed = (0..items(&panel["queries"]).len()).map(|index| child("/queries", index));
    let queries = Vec::from_iter(
        (!panel["query"].is_null()).then(|| "/query".to_owned()).into_iter().chain(listed),
    );
    let forms = queries.iter().zip(('A'..='Z').cycle()).map(|(query, letter)| {
        let (at, ask) = (format!("{pointer}{query}"), adding_for.setter());
        let (asked, name) = (at.clone(), get(panel, query)["id"].as_str().map_or(letter.to_string(), String::from));
        let comes_first = |key: &str| matches!(key, "source" | "path");
        html! {
            <fieldset class="query">
                <legend>{ format!("Query {name}") }</legend>
                <div class="query-tools">
                    <button type="button" class="link" data-do="add-source" onclick={move |_| ask.set(Some(asked.clone()))}>{ "New source" }</button>
                    if queries.len() > 1 {
                        <button type="button" class="link" data-do="remove-query" onclick={editing.on(Edit::Set(at.clone(), None))}>{ "Remove" }</button>
                    }
                </div>
                { target.object(&at, schema, "", &comes_first) }
                <ReplyTree editing={editing.clone()} {settled} {scope} query={query.clone()} />
                { target.object(&at, schema, "", &|key| !comes_first(key)) }
            </fieldset>
        }
    });
    let more =
        starters::with_query(panel, starters::query(&editing.dashboard, &editing.sources.all));
    let dialog = (*adding_for).clone().map(|at| {
        let (editing, schema, close) = (editing.clone(), schema.clone(), adding_for.setter());
        let on_close = move |added: Option<(String, _)>| {
            close.set(None);
            if let Some((id, kind)) = added {
                let mut query =
                    starters::with_source(get(&editing.dashboard, &at), &schema, &id, kind);
                query.as_object_mut().map(|keys| keys.shift_remove("path"));
                editing.edit.emit(Edit::Set(at.clone(), Some(query)));
            }
        };
        html! { <SourceDialog {on_close} /> }
    });
    html! {
        <>
            <>{ for forms }</>
            if PanelKind::try_from(text(&panel["type"]).to_owned()).unwrap_or_default().has_queries() {
                <button type="button" class="button add" data-do="add-query" onclick={editing.on(Edit::Set(pointer.clone(), Some(more)))}>{ Icon::Plus.html() }{ "Add query" }</button>
            }
            { dialog }
            { anchor() }
        </>
    }
}

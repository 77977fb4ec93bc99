//! The fields of the queries that are being explored. What they hold is in the address.

use lookout_dashboard::{Exploration, PanelKind, Source, Takes, written::text};
use lookout_editor::form::label;
use serde_json::Value as Json;
use yew::prelude::*;

use crate::app::{
    added_sources::use_sources,
    controls::{PromqlField, Select, TextField},
    dashboard::RefreshNow,
    route::{self, Address},
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct QueriesProps {
    pub explored: Same<Exploration>,
}

#[component]
pub fn Queries(QueriesProps { explored }: &QueriesProps) -> Html {
    let (sources, refresh) = (use_sources(), use_context::<RefreshNow>());
    // The expressions that have been typed and not yet run, by the index of their query.
    let typed = use_memo(explored.clone(), |_| {
        std::cell::RefCell::new(std::collections::BTreeMap::<usize, String>::new())
    });
    let run = Callback::from({
        let typed = typed.clone();
        move |()| {
            let before = Address::current();
            let params =
                typed.take().iter().fold(before.params.clone(), |params, (index, expr)| {
                    Exploration::with_text(params, *index, "expr", expr.trim())
                });
            match &refresh {
                // The address would not change, and so nothing would happen.
                Some(RefreshNow(refresh)) if params == before.params => refresh.emit(()),
                _ => Address { params, ..before }.go(),
            }
        }
    });
    let fields = |(index, (source, query)): (usize, &(Source, Json))| {
        let text_field = |name: &'static str, label: &'static str, placeholder: &'static str| {
            let on_change = move |text: String| {
                route::change(&|params| Exploration::with_text(params, index, name, text.trim()))
            };
            html! { <label class="wide">{ label }<TextField class="field code" {name} {placeholder} value={text(&query[name]).to_owned()} {on_change} /></label> }
        };
        let typed = typed.clone();
        html! {
            if source.kind.takes() == Takes::Expression {
                <div class="wide labelled">
                    <span>{ source.kind.language() }</span>
                    <PromqlField source={source.clone()} expr={text(&query["expr"]).to_owned()}
                        on_input={move |expr| _ = typed.borrow_mut().insert(index, expr)} on_run={run.reform(|_| ())} />
                </div>
            } else {
                { text_field("path", "Path", "stats") }
                { text_field("select", "Selector", "$.orders.open") }
            }
        }
    };
    let plain = |word: &str| (word.to_owned(), word.to_owned());
    let ids = Vec::from_iter(
        sources
            .all
            .iter()
            .filter(|source| Exploration::suits(source))
            .map(|source| plain(&source.id)),
    );
    let kinds =
        PanelKind::ALL.iter().filter(|kind| kind.has_queries() && **kind != PanelKind::AlertList);
    let first = &explored.queries[0].0;
    let choose_source = {
        let (sources, takes, language) =
            (sources.clone(), first.kind.takes(), first.kind.language());
        // What was carried over from a panel suits only its own type of source.
        move |id: String| {
            route::change(&|params| match sources.get(&id).is_some_and(|source| {
                (source.kind.takes(), source.kind.language()) == (takes, language)
            }) {
                true => params.with("source", &[&id]),
                false => params.without("panel").without("type").with("source", &[&id]),
            })
        }
    };
    let mut all = explored.queries.iter().enumerate();
    html! {
        <div class="card explore">
            <label>{ "Source" }<Select name="source" value={first.id.clone()} options={ids} on_change={choose_source} /></label>
            { all.next().map(fields) }
            <label>{ "Show as" }
                <Select name="type" value={explored.kind.word().to_owned()} options={Vec::from_iter(kinds.map(|kind| (kind.word().to_owned(), label(kind.word()))))}
                    on_change={|kind: String| route::change(&|params| params.with("type", &[&kind]))} />
            </label>
            <button class="button primary" data-do="run" onclick={run.reform(|_| ())}>{ "Run" }</button>
            { for all.map(|query| html! { <div class="further"><span class="muted">{ &query.1.0.id }</span>{ fields(query) }</div> }) }
            if let Some(fault) = &explored.fault {
                <p class="fault" role="alert">{ fault }</p>
            }
        </div>
    }
}

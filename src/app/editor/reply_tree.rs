//! The reply to a query as a tree. A click on a part of it writes the selector.

use std::{collections::BTreeMap, rc::Rc};

use lookout_dashboard::{Refresh, Scope, Source, Takes, parse_dashboard, written::text};
use lookout_editor::{Edit, Step, Suggestion, pointer::get, starters, suggestions};
use lookout_sources::{Events, Output, Plan};
use serde_json::{Value as Json, json};
use yew::prelude::*;
use yew_leader::{AnyQuery, Data, Subscription, use_tab};

use super::state::Editing;
use crate::app::controls::anchor;
use crate::app::{icon::Icon, same::Same};

/// The children of a list or an object are drawn so many at a time.
const PAGE: usize = 30;
const LONGEST_VALUE: usize = 60;
const REFRESH_EVERY: i64 = 30_000;

#[derive(Properties, PartialEq)]
pub struct ReplyTreeProps {
    pub editing: Editing,
    pub settled: Same<Json>,
    pub scope: Same<Scope>,
    /// Its pointer within the selected panel.
    pub query: String,
}

/// The same request as the panel's, whatever is wrong with its selector.
fn request(query: &Json, sources: &[Source], scope: &Scope) -> Option<AnyQuery> {
    sources
        .iter()
        .find(|source| query["source"] == *source.id)
        .filter(|source| source.kind.takes() == Takes::Path)?;
    let probe =
        json!({ "id": "probe", "panels": [{ "id": "probe", "type": "table", "query": query }] });
    let (dashboard, _) = parse_dashboard(&probe, sources).ok()?;
    Plan::new(dashboard.contents().next()?, scope, &|_| 0).ok()?.queries.into_iter().next()
}

/// Of a stream, the latest event.
fn reply_in(data: &Data) -> Option<Rc<Json>> {
    let latest = || data.downcast_ref::<Events>()?.lines().next()?.parse().ok();
    data.document().map(|document| document.json().clone()).or_else(latest).map(Rc::new)
}

#[component]
pub fn ReplyTree(ReplyTreeProps { editing, settled, scope, query }: &ReplyTreeProps) -> Html {
    let pointer = editing.selected.pointer();
    let written = get(settled, &format!("{pointer}{query}"));
    let asked: Json = ["source", "path", "method", "body", "next", "event"]
        .into_iter()
        .filter_map(|key| Some((key, written.get(key)?.clone())))
        .collect();
    let request =
        use_memo((asked, editing.sources.all.clone(), scope.clone()), |(asked, sources, scope)| {
            request(asked, sources, scope)
        });
    let subscription = (*request)
        .clone()
        .map(|query| Subscription { query, options: Refresh::every(REFRESH_EVERY).options() });
    let result = use_tab(Vec::from_iter(subscription.clone()), move |tab| {
        subscription.as_ref().map(|it| tab.state_of(it))
    });
    let reply = use_memo(result.as_ref().and_then(|result| result.data.clone()), |data| {
        reply_in(data.as_ref()?)
    });
    // How many children of each node are drawn, where the user has decided that.
    let (unfolded, offered) =
        (use_state(BTreeMap::<String, usize>::new), use_state(Vec::<Suggestion>::new));
    let Some(result) = result else { return anchor() };
    let Some(reply) = &*reply else {
        let cause =
            result.error.as_ref().map_or("Waiting for a reply…".into(), ToString::to_string);
        let hint = if written["path"].is_null() && result.error.is_some() {
            "Type a path to see its reply here. Without one: "
        } else {
            ""
        };
        return html! { <p class="reply muted" data-reply="" role="status">{ hint }{ cause }</p> };
    };

    let panel = Rc::new(get(&editing.dashboard, &pointer).clone());
    let applied =
        offered.iter().find(|suggestion| suggestion.is_applied_to(&panel, query)).cloned();
    let set_panel = editing.edit.reform(move |panel| Edit::Set(pointer.clone(), Some(panel)));
    let pick = Callback::from({
        let (reply, offered, panel, query, applied, set_panel) = (
            reply.clone(),
            offered.setter(),
            panel.clone(),
            query.clone(),
            applied.clone(),
            set_panel.clone(),
        );
        move |path: Vec<Step>| {
            let all = suggestions(&reply, &path);
            // A type that the user has chosen stays.
            let follows =
                applied.is_some() || (starters::is_blank(&panel) && panel["type"] == "stat");
            let own = all.iter().find(|it| {
                !follows && panel["type"] == it.kind.word() && it.select == all[0].select
            });
            set_panel.emit(match own.or(all.first().filter(|_| follows)) {
                Some(suggestion) if follows || starters::is_blank(&panel) => {
                    suggestion.applied_to(&panel, &query, applied.as_ref())
                }
                _ => all[0].selected_in(&panel, &query),
            });
            offered.set(all);
        }
    });
    let choices = offered.iter().map(|suggestion| {
        let next = suggestion.applied_to(&panel, query, applied.as_ref());
        html! {
            <button type="button" class="button" data-suggestion={suggestion.label} aria-pressed={(applied.as_ref() == Some(suggestion)).to_string()}
                onclick={set_panel.reform(move |_| next.clone())}>{ suggestion.label }</button>
        }
    });
    let tree =
        Tree { unfolded: &unfolded, pick: &pick, selected: text(&get(&panel, query)["select"]) };
    html! {
        <>
            <div class="labelled">
                <span>{ "Reply: click a value or a list to show it" }</span>
                <ul class="reply scroll code" data-reply="">{ tree.node("$", reply, &[]) }</ul>
            </div>
            if !offered.is_empty() {
                <div class="suggestions" role="group" aria-label="Show as">{ for choices }</div>
            }
        </>
    }
}

struct Tree<'a> {
    unfolded: &'a UseStateHandle<BTreeMap<String, usize>>,
    pick: &'a Callback<Vec<Step>>,
    selected: &'a str,
}

impl Tree<'_> {
    fn node(&self, name: &str, value: &Json, path: &[Step]) -> Html {
        let selector = lookout_editor::selector(path);
        let (count, summary) = match value {
            Json::Array(items) => (items.len(), format!("list of {}", items.len())),
            Json::Object(keys) => (
                keys.len(),
                format!("{} {}", keys.len(), if keys.len() == 1 { "key" } else { "keys" }),
            ),
            scalar => (0, scalar.to_string().chars().take(LONGEST_VALUE).collect()),
        };
        // At first: the top, the objects just below it, and of a list at the top its first record.
        let at_first = match (path, value) {
            ([], Json::Array(_)) => 3,
            ([] | [Step::Index(0)], _) => PAGE,
            ([Step::Key(_)], Json::Object(keys)) if keys.len() <= 10 => PAGE,
            _ => 0,
        };
        let drawn = self.unfolded.get(&selector).copied().unwrap_or(at_first).min(count);
        let unfold = |count: usize| {
            let (unfolded, selector) = (self.unfolded.clone(), selector.clone());
            move |_| {
                unfolded.set(
                    (*unfolded).clone().into_iter().chain([(selector.clone(), count)]).collect(),
                )
            }
        };
        let child = |name: String, value, step| self.node(&name, value, &[path, &[step]].concat());
        let children: Html = match value {
            Json::Array(items) => items
                .iter()
                .take(drawn)
                .enumerate()
                .map(|(index, item)| child(index.to_string(), item, Step::Index(index)))
                .collect(),
            Json::Object(keys) => keys
                .iter()
                .take(drawn)
                .map(|(key, item)| child(key.clone(), item, Step::Key(key.clone())))
                .collect(),
            _ => html! {},
        };
        let own = path.to_vec();
        html! {
            <li>
                <div>
                    if count > 0 {
                        <button type="button" class="fold" data-fold={selector.clone()} aria-label={format!("Unfold {name}")} aria-expanded={(drawn > 0).to_string()}
                            onclick={unfold(if drawn > 0 { 0 } else { PAGE })}>{ Icon::Chevron.html() }</button>
                    }
                    <button type="button" class="node" data-select={selector.clone()} aria-pressed={(selector == self.selected).to_string()}
                        onclick={self.pick.reform(move |_| own.clone())}><b>{ name }</b><span class="name">{ summary }</span></button>
                </div>
                if drawn > 0 {
                    <ul>
                        { children }
                        if drawn < count {
                            <li><div><button type="button" class="node muted" onclick={unfold(drawn + PAGE)}>{ format!("{} more…", count - drawn) }</button></div></li>
                        }
                    </ul>
                }
            </li>
        }
    }
}

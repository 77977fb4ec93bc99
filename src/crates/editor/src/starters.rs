//! What a new dashboard, panel, query or item of a list starts as.

use lookout_dashboard::{
    PanelKind, Source, SourceKind, Takes,
    written::{self, items, text},
};
use serde_json::{Value as Json, json};

use crate::{
    form::{self, Control},
    outline::free_id,
    pointer::set,
};

pub(crate) const PANEL_TITLE: &str = "New panel";

pub fn dashboard() -> Json {
    json!({ "id": "new", "title": "New dashboard" })
}

fn query_of(source: &Source) -> Json {
    match source.kind.takes() {
        Takes::Expression => json!({ "source": source.id, "expr": "" }),
        _ => json!({ "source": source.id }),
    }
}

/// It asks where the dashboard's last query does, since the next figure is often in the same reply.
pub fn query(dashboard: &Json, sources: &[Source]) -> Json {
    let suitable = || sources.iter().filter(|source| source.kind.takes() != Takes::Filter);
    let asked = written::panels(dashboard).flat_map(written::queries);
    let last = asked
        .filter_map(|query| Some((suitable().find(|source| query["source"] == *source.id)?, query)))
        .last();
    let first = suitable().find(|source| source.kind != SourceKind::Tabs);
    match last {
        Some((source, last)) => {
            let mut query = query_of(source);
            set(
                &mut query,
                "/path",
                last.get("path")
                    .filter(|_| last["body"].is_null() && last["method"].is_null())
                    .cloned(),
            );
            query
        }
        None => first.map_or(json!({ "source": "" }), query_of),
    }
}

pub fn panel(dashboard: &Json, sources: &[Source]) -> Json {
    let query = query(dashboard, sources);
    let kind = if query["expr"].is_string() { PanelKind::TimeSeries } else { PanelKind::Stat };
    json!({ "type": kind.word(), "title": PANEL_TITLE, "query": query })
}

/// It has no query, or one that suits no other type.
fn stands_apart(kind: &str) -> bool {
    matches!(kind, "text" | "dashlist" | "alertlist")
}

/// Whether it is a new one that has nothing to ask yet.
pub fn is_blank(panel: &Json) -> bool {
    let is_blank = |query: &Json| {
        query["expr"]
            .as_str()
            .map_or(panel["title"] == PANEL_TITLE && query["select"].is_null(), |expr| {
                expr.trim().is_empty()
            })
    };
    !stands_apart(text(&panel["type"]))
        && panel["unsupported"].is_null()
        && written::queries(panel).all(is_blank)
}

/// Without the keys that are only for other types of source, which the new one would refuse.
pub fn with_source(query: &Json, schema: &Json, id: &str, kind: SourceKind) -> Json {
    let keys = query.as_object().into_iter().flatten();
    let kept = keys.filter(|(key, _)| form::is_for(&schema["properties"][key], kind.word()));
    let mut query = Json::from_iter(kept.map(|(key, value)| (key, value.clone())));
    query["source"] = id.into();
    if kind.takes() == Takes::Expression && query["expr"].is_null() {
        query["expr"] = "".into();
    }
    query
}

/// Whether its queries would suit most other types.
pub fn has_usual_queries(panel: &Json) -> bool {
    !stands_apart(text(&panel["type"])) && written::queries(panel).next().is_some()
}

/// `earlier` is the panel as it last [had usual queries](has_usual_queries), which it gets back: the
/// arrow keys pass through each type of the list.
pub fn with_type(
    panel: &Json,
    kind: PanelKind,
    earlier: &Json,
    dashboard: &Json,
    sources: &[Source],
) -> Json {
    let mut changed = panel.clone();
    set(&mut changed, "/type", Some(kind.word().into()));
    if !has_usual_queries(panel) && !stands_apart(kind.word()) && has_usual_queries(earlier) {
        for key in ["query", "queries"] {
            set(&mut changed, &format!("/{key}"), earlier.get(key).cloned());
        }
    } else if stands_apart(kind.word())
        || stands_apart(text(&panel["type"]))
        || written::queries(panel).next().is_none()
    {
        let first = match kind {
            _ if !kind.has_queries() => None,
            PanelKind::AlertList => Some(
                sources
                    .iter()
                    .find(|source| source.kind.takes() == Takes::Filter)
                    .map_or(json!({ "source": "" }), query_of),
            ),
            _ => Some(query(dashboard, sources)),
        };
        set(&mut changed, "/queries", None);
        set(&mut changed, "/query", first);
    }
    set(&mut changed, "/unsupported", None);
    changed
}

/// The variables of a dashboard that gains a panel which uses `wanted`, if they change. Also a sentence
/// for each way in which that panel may now show something else. The other panels never do.
pub fn with_variables(dashboard: &Json, wanted: &[Json]) -> (Option<Json>, Vec<String>) {
    let own = items(&dashboard["variables"]);
    let (mut variables, mut notes) = (own.to_vec(), Vec::new());
    for variable in wanted {
        let name = text(&variable["name"]);
        let would_filter_others = text(&variable["type"]).eq_ignore_ascii_case("filters")
            && written::panels(dashboard).next().is_some();
        match own.iter().find(|own| own["name"] == name) {
            Some(own) if own == variable => {}
            Some(_) => notes.push(format!(
                "This dashboard has a ${name} of its own, which the new panel follows from now on."
            )),
            None if would_filter_others => notes.push(format!(
                "The filters in ${name} are left out, since they would change every panel here. Write them into the new panel's query."
            )),
            None => variables.push(variable.clone()),
        }
    }
    ((variables.len() > own.len()).then(|| variables.into()), notes)
}

/// With one more query. Those that it has keep their order, and so their letters.
pub fn with_query(panel: &Json, query: Json) -> Json {
    let mut changed = panel.clone();
    set(&mut changed, "/query", None);
    set(&mut changed, "/queries", Some(written::queries(panel).cloned().chain([query]).collect()));
    changed
}

/// A new item for the `list` called `key`, with each key that it must have. `query` is a new query.
pub fn item(key: &str, schema: &Json, list: &Json, query: &Json) -> Json {
    let stem = key.strip_suffix('s').unwrap_or(key);
    let free = |key: &str, stem: &str, gap: &str| {
        free_id(stem, |id| items(list).iter().any(|other| other[key] == id.replace('-', gap)))
            .replace('-', gap)
            .into()
    };
    let required =
        form::fields(schema, &Json::Null, "").into_iter().filter(|field| field.is_required);
    let first = |field: form::Field| {
        let value = match (key, field.key) {
            (_, "id" | "name") => free(field.key, stem, ""),
            (_, "title") => free("title", &form::label(stem), " "),
            (_, "query") => query.clone(),
            (_, "source") => query["source"].clone(),
            ("variables", "type") => "custom".into(),
            (_, "color") => ["green", "orange", "red"][items(list).len().min(2)].into(),
            _ => item(field.key, field.schema, &Json::Null, query),
        };
        (field.key.to_owned(), value)
    };
    match form::control(schema, &Json::Null) {
        Control::Group => required.map(first).collect(),
        Control::Choice(options) => options.first().map_or(Json::Null, |first| (*first).clone()),
        _ if key == "gradient" => "blue".into(),
        _ => "".into(),
    }
}

//! Checks a query that has a path.

use lookout_data::{Selection, Selector};
use serde_json::Value as Json;

use crate::{
    model::{ActionMethod, Lookup, Paging, PanelKind, SourceKind},
    problem::Problem,
    schema,
};

pub fn lookup(
    query: &schema::Query,
    source: SourceKind,
    panel: PanelKind,
    place: &str,
) -> Result<Lookup, Problem> {
    let fault =
        |key: &'static str| move |cause: String| Problem::error(format!("{place}.{key}"), cause);
    let of_json = [
        ("method", query.method.is_some()),
        ("body", query.body.is_some()),
        ("next", query.next.is_some()),
    ];
    if let Some((key, _)) = of_json.iter().find(|(_, is_set)| *is_set && source != SourceKind::Json)
    {
        return Err(fault(key)(format!("{key} needs a source of type json")));
    }
    if query.event.is_some() && !source.is_stream() {
        return Err(fault("event")("event needs a source of type sse or websocket".into()));
    }
    let is_post = match (query.method, &query.body) {
        (None | Some(ActionMethod::Get), None) => false,
        (None | Some(ActionMethod::Post), _) => true,
        (Some(ActionMethod::Get), _) => return Err(fault("body")("a GET has no body".into())),
        _ => return Err(fault("method")("a query is repeated, so it is a GET or a POST".into())),
    };
    let paging = match &query.next {
        None | Some(Json::Bool(true)) => Paging::LinkHeader,
        Some(Json::Bool(false)) => Paging::Off,
        Some(Json::String(text)) => {
            Paging::Selected(text.clone().try_into().map_err(fault("next"))?)
        }
        Some(_) => return Err(fault("next")("expected a selector in quotes, or false".into())),
    };
    let needs_field = source == SourceKind::Health && query.value.is_none();
    let select = query.select.as_deref().or(needs_field.then(|| health_field(panel)));
    let select = select.map_or(Ok(Selector::default()), |text| text.to_owned().try_into());
    let time_format = query.time_format.clone().map(TryInto::try_into).transpose();
    let selection = Selection {
        select: select.map_err(fault("select"))?,
        time: query.time.clone(),
        time_format: time_format.map_err(fault("time_format"))?,
        label: query.label.clone(),
        value: query.value.clone(),
    };
    let (path, body, event) =
        (query.path.clone().unwrap_or_default(), query.body.clone(), query.event.clone());
    Ok(Lookup { path, is_post, body, paging, event, selection })
}

/// What a panel shows of a health check unless it selects something.
fn health_field(panel: PanelKind) -> &'static str {
    match panel {
        PanelKind::Stat | PanelKind::StateTimeline => "$.state",
        PanelKind::Table | PanelKind::Logs => "$",
        _ => "$.latency",
    }
}

//! The alerts that a silence would match.

use lookout_dashboard::Source;
use lookout_sources::{
    JsonQuery,
    alertmanager::{ALERTS, Filter},
};
use yew::prelude::*;
use yew_leader::use_query;

use super::{
    feed::{self, Sourced},
    list::tag,
};
use crate::app::controls::use_page;

const MAX_PREVIEWED: usize = 50;

#[derive(Properties, PartialEq)]
pub struct PreviewProps {
    pub source: Source,
    pub filter: Result<Filter, String>,
}

#[component]
pub fn Preview(PreviewProps { source, filter }: &PreviewProps) -> Html {
    let result = use_query(JsonQuery::new(source, ALERTS), feed::REFRESH.options());
    let (known, doubt) = feed::read(source, &result);
    let is_known = known.is_some();
    let mut matched = filter.clone().and_then(|it| feed::select(&it, known.unwrap_or_default()));
    matched.iter_mut().for_each(feed::sort);
    let (page, pager) = use_page("alerts", matched.as_ref().map_or(0, Vec::len), MAX_PREVIEWED, "");
    let matched = match matched {
        Ok(matched) => matched,
        Err(cause) => return html! { <p class="fault">{ cause }</p> },
    };
    let count = format!("{} alert{}", matched.len(), if matched.len() == 1 { "" } else { "s" });
    let summary = match &doubt {
        None => format!("It matches {count} now"),
        Some(doubt) if is_known => format!("It matches {count}, as far as is known. {doubt}"),
        Some(doubt) => format!("What it matches is not known. {doubt}"),
    };
    let rows = matched[page].iter().map(|Sourced { alert, .. }| {
        let labels = alert.labels.iter().filter(|(name, _)| *name != "alertname");
        html! { <li class="tags"><b>{ alert.name() }</b>{ for labels.map(|(name, value)| tag(format!("{name}={value}"))) }</li> }
    });
    html! {
        <>
            <p class={classes!("small", if doubt.is_some() { "doubt" } else { "muted" })}>{ summary }</p>
            <ul class="scroll">{ for rows }</ul>
            { pager }
        </>
    }
}

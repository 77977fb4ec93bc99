//! Alerts under the values of one label, each value with its whole count.

use std::rc::Rc;

use lookout_data::group_by;
use yew::prelude::*;

use super::{
    feed::Sourced,
    list::{MAX_LISTED, Rows},
};
use crate::app::{
    controls::{anchor, use_page},
    same::Same,
};

/// However many groups share a page, each shows this many alerts.
const FEWEST_ROWS: usize = 10;

#[derive(Properties, PartialEq)]
pub struct GroupsProps {
    pub alerts: Same<Vec<Sourced>>,
    pub by: String,
    pub names_source: bool,
    pub silence: Callback<Sourced>,
}

#[component]
pub fn Groups(GroupsProps { alerts, by, names_source, silence }: &GroupsProps) -> Html {
    let groups = use_memo((alerts.clone(), by.clone()), |_| {
        let groups = group_by(alerts.iter().cloned(), |found| {
            found.alert.labels.get(by).map_or_else(|| format!("No {by}"), Into::into)
        });
        Vec::from_iter(groups.into_iter().map(|(name, members)| (name, Rc::new(members))))
    });
    let at_once = if alerts.len() > MAX_LISTED { MAX_LISTED / 4 } else { MAX_LISTED };
    let (page, pager) = use_page("groups", groups.len(), at_once, "");
    let groups = &groups[page];
    let rows =
        |size: usize| groups.iter().map(|(_, members)| members.len().min(size)).sum::<usize>();
    let size = (FEWEST_ROWS..=MAX_LISTED)
        .step_by(FEWEST_ROWS)
        .take_while(|size| rows(*size) <= MAX_LISTED);
    let size = size.last().unwrap_or(FEWEST_ROWS);
    let sections = groups.iter().map(|(name, members)| {
        html! {
            <section key={name.as_str()} class="card alerts">
                <h2><span data-alert-group="">{ name }</span><span class="muted">{ members.len() }</span></h2>
                <Rows alerts={Same::from(members)} {size} {names_source} {silence} />
            </section>
        }
    });
    html! { <>{ pager.clone() }<>{ for sections }</>{ pager }{ anchor() }</> }
}

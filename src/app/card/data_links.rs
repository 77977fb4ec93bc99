//! The links of each of a panel's series.

use lookout_dashboard::Content;
use lookout_data::{Column, DataLink, Frame, PanelData, within_budget};
use yew::prelude::*;

use crate::app::{
    controls::{Dialog, link, use_page},
    icon::Icon,
    same::Same,
};

const PAGE: usize = 50;

#[derive(Clone, Properties, PartialEq)]
pub struct DataLinksProps {
    pub content: Same<Content>,
    pub data: Same<PanelData>,
}

#[component]
pub fn DataLinks(props: &DataLinksProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            <button class="series-links" data-do="data-links" title="Links of the series" aria-label="Links of the series" onclick={move |_| open.set(true)}>{ Icon::Link.html() }</button>
            if *is_open {
                <Dialog title="Links of the series" on_close={move |()| close.set(false)}><Listing ..props.clone() /></Dialog>
            }
        </>
    }
}

#[component]
fn Listing(DataLinksProps { content, data }: &DataLinksProps) -> Html {
    let columns = data.frames.iter().flat_map(|frame| {
        let values = frame.columns.iter().filter(|column| column.holds_values());
        values.chain(frame.columns.last().filter(|last| !last.holds_values()))
    });
    let columns = Vec::from_iter(columns);
    let (page, pager) = use_page("series", columns.len(), PAGE, "");
    let item = |column: &&Column| {
        let style = content.style_of(column);
        let figure = Frame::from(vec![column.with_cells(vec![content.reducer.apply(column)])]);
        let links = style.data_links.iter().map(|DataLink { title, url }| {
            let title = column.labels.fill(&title.replace("{{__name}}", "{{}}"), &column.name);
            link(&figure.link(url, figure.values(), 0), title.into())
        });
        let name = style.title.as_ref().unwrap_or(&column.name);
        (!style.data_links.is_empty())
            .then(|| html! { <li data-series={name.clone()}><b>{ name }</b>{ for links }</li> })
    };
    match within_budget(|| Html::from_iter(columns[page].iter().filter_map(item))) {
        Ok(items) => html! { <><ul class="data-links">{ items }</ul>{ pager }</> },
        Err(cause) => html! { <p class="fault">{ cause }</p> },
    }
}

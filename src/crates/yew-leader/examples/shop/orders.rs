//! A list of orders in pages, and the one that is chosen.

use yew::prelude::*;
use yew_leader::{
    QueryOptions, use_client, use_dependent_query, use_mutation, use_paged_query, use_query,
};

use crate::api::{Cancel, OrderById, customer, options, page_from};

#[component]
pub fn Orders() -> Html {
    let (client, chosen) = (use_client(), use_state(|| None));
    let list = use_paged_query(page_from(1), options(), |_, page| page.next.map(page_from));
    let buttons = list.pages.iter().flat_map(|page| &page.ids).map(|&id| {
        let (client, chosen) = (client.clone(), chosen.setter());
        let onmouseenter = move |_| client.prefetch(&OrderById(id), options());
        html! { <button name="order" value={id.to_string()} {onmouseenter} onclick={move |_| chosen.set(Some(id))}>{ id }</button> }
    });
    html! {
        <>
            <nav>{ for buttons }</nav>
            if let Some(more) = &list.load_more { <button id="more" onclick={more.reform(|_| ())}>{ "More" }</button> }
            <Details id={*chosen} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct DetailsProps {
    id: Option<u32>,
}

#[component]
fn Details(&DetailsProps { id }: &DetailsProps) -> Html {
    let keeping = QueryOptions { keep_previous_data: true, ..options() };
    let result = use_query(OrderById(id.unwrap_or_default()), keeping.enabled(id.is_some()));
    let buyer = result.data.as_ref().map(|order| customer(order.customer));
    let buyer = use_dependent_query(buyer, options());
    let cancel = use_mutation::<Cancel>();
    let Some(order) = result.data else { return html! { <p>{ "Choose an order." }</p> } };
    let (id, progress) = (order.id, cancel.progress.clone());
    html! {
        <article class={classes!(result.is_previous.then_some("previous"), result.is_optimistic.then_some("optimistic"))}>
            <h2>{ format!("Order {id} is {}", order.state) }</h2>
            if let Some(buyer) = buyer.data { <address>{ &buyer.name }</address> }
            <button id="cancel" disabled={cancel.is_pending()} onclick={move |_| cancel.mutate(Cancel(id))}>{ "Cancel" }</button>
            if let Some(progress) = progress { <output>{ format!("{progress:?}") }</output> }
        </article>
    }
}

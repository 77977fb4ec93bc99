//! Open it in five tabs, and the server sees one request for each interval.

use serde::Deserialize;
use yew::prelude::*;
use yew_leader::{Client, Json, LeaderElection, QueryOptions, secs, use_leadership, use_query};

#[derive(Deserialize)]
struct Orders {
    value: u32,
}

#[component]
fn Counter() -> Html {
    let orders = use_query(Json::<Orders>::get("api/orders"), QueryOptions::every(secs(1)));
    let role = use_leadership().role;
    html! {
        <>
            <p>{ format!("This tab is the {role}.") }</p>
            if let Some(orders) = &orders.data { <output>{ orders.value }</output> }
            if let Some(error) = &orders.error { <p role="alert">{ error.to_string() }</p> }
        </>
    }
}

#[component]
fn App() -> Html {
    let client = Client::builder("counter").endpoint("api", "/api").build();
    html! { <LeaderElection {client}><Counter /></LeaderElection> }
}

fn main() {
    yew::Renderer::<App>::new().render();
}

//! However many tabs show this, the server has one connection, and each tab counts each sale once.

use serde::{Deserialize, Serialize};
use yew::prelude::*;
use yew_leader::{
    Client, LeaderElection, QueryKey, Stream, StreamEvent, use_leadership, use_stream,
};

#[derive(Serialize, Deserialize)]
struct Sales;

impl Stream for Sales {
    const KIND: &'static str = "sales/1";
    type State = u64;

    fn key(&self) -> QueryKey {
        "api/sales".into()
    }

    fn reduce(&self, total: &mut u64, event: &StreamEvent) {
        *total += event.data.parse().unwrap_or(0);
    }
}

#[component]
fn Total() -> Html {
    let (sales, role) = (use_stream(Sales), use_leadership().role);
    html! {
        <>
            <p>{ format!("This tab is the {role}.") }</p>
            <output data-live={sales.is_live.to_string()}>{ sales.state.map(|total| *total) }</output>
            if sales.gap.is_some() { <small>{ "Some sales may be missing." }</small> }
        </>
    }
}

#[component]
fn App() -> Html {
    let client = Client::builder("ticker").endpoint("api", "/api").stream::<Sales>().build();
    html! { <LeaderElection {client}><Total /></LeaderElection> }
}

fn main() {
    yew::Renderer::<App>::new().render();
}

//! A Yew app of its own that shares one poller among its tabs.
#![cfg(target_arch = "wasm32")]

use lookout::{
    coord::Want,
    model::{Cadence, Source},
    source::Query,
    ui::{LeaderElection, use_leadership, use_query},
};
use yew::prelude::*;

fn api() -> Source {
    Source::json("api", "/api")
}

#[component]
fn Orders() -> Html {
    let orders = use_query(Want::new(Query::json(&api(), "orders"), Cadence::every(1_000)));
    let role = use_leadership().role;
    let reply = orders.data.as_ref().and_then(|data| data.document());
    html! {
        <>
            <p>{ format!("This tab: {role:?}") }</p>
            if let Some(reply) = reply { <pre>{ reply.json().to_string() }</pre> }
            if let Some(failure) = &orders.failure { <p role="alert">{ failure.to_string() }</p> }
        </>
    }
}

#[component]
fn App() -> Html {
    let is_live = use_state(|| true);
    html! {
        <>
            if *is_live { <LeaderElection sources={vec![api()]}><Orders /></LeaderElection> }
            <button onclick={move |_| is_live.set(!*is_live)}>{ "Stop or start" }</button>
        </>
    }
}

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    yew::Renderer::<App>::new().render();
}

//! A tour of the library: pages, dependent queries, an optimistic mutation, Suspense, a task of the
//! leader's and the devtools.

mod api;
mod orders;

use gloo::{timers::future::TimeoutFuture, utils::document};
use yew::prelude::*;
use yew_leader::{
    Client, Devtools, LeaderElection, QueryOptions, Request, Retry, fetch, millis, use_client,
    use_invalidate, use_leader_task, use_leadership, use_presence, use_suspense_query,
};

use crate::{
    api::{Cancel, OrderById, Person, me, options},
    orders::Orders,
};

#[component]
fn Greeting() -> HtmlResult {
    let retry = Retry::times(2).after(millis(100));
    let user = use_suspense_query(me(), QueryOptions { retry, ..options() })?;
    Ok(html! {
        <>
            if let Some(user) = user.data { <h1>{ format!("Hello, {}", user.name) }</h1> }
            if let Some(error) = user.error { <p role="alert">{ error.to_string() }</p> }
        </>
    })
}

#[component]
fn Shop() -> Html {
    let (client, invalidate) = (use_client(), use_invalidate());
    let (role, tabs) = (use_leadership().role, use_presence().open());
    use_leader_task((), |epoch| async move {
        loop {
            _ = fetch(&Request::get(format!("/api/ping?epoch={epoch}")), 1_000, None).await;
            TimeoutFuture::new(250).await;
        }
    });
    let rename = move |_| _ = client.set_query_data(&me(), Person { name: "Guest".into() });
    html! {
        <>
            <p id="role">{ format!("This tab is the {role}, of {tabs}.") }</p>
            <Suspense fallback={html! { <progress /> }}><Greeting /></Suspense>
            <button id="rename" onclick={rename}>{ "Be a guest" }</button>
            <button id="refresh" onclick={invalidate.reform(|_| "api".into())}>{ "Refresh" }</button>
            <Orders />
            <Devtools />
        </>
    }
}

#[component]
fn App() -> Html {
    let is_live = use_state(|| true);
    let release = document().query_selector("meta[name=release]").ok().flatten();
    let client = Client::builder("shop")
        .endpoint("api", "/api")
        .query::<OrderById>()
        .mutation::<Cancel>()
        .cache_buster(&release.and_then(|meta| meta.get_attribute("content")).unwrap_or_default())
        .build();
    let was_live = *is_live;
    html! {
        <>
            <button id="switch" onclick={move |_| is_live.set(!was_live)}>{ "Stop or start" }</button>
            if was_live { <LeaderElection {client}><Shop /></LeaderElection> }
        </>
    }
}

fn main() {
    yew::Renderer::<App>::new().render();
}

//! The dashboard in the browser. It reaches the election through the public API of `yew-leader`.

mod actions;
mod added_sources;
mod alerts;
mod banners;
mod browser;
mod card;
mod chart;
mod controls;
mod dashboard;
mod editing;
mod editor;
mod election_switch;
mod explore;
mod file_reader;
mod header;
mod icon;
mod kiosk;
mod large_reply;
mod links;
mod notifications;
mod on_demand;
mod pages;
mod panel;
mod part;
mod route;
mod same;
mod saved;
mod share;
mod shell;
mod shortcuts;
mod snapshot;
mod theme;
mod time;
mod upkeep;
mod window_event;
mod zone;

/// Renders the dashboard into `#app`, unless this is a Worker.
pub fn start() {
    if web_sys::window().is_none() {
        return large_reply::serve();
    }
    let root = gloo::utils::document().get_element_by_id("app");
    yew::Renderer::<shell::App>::with_root(root.unwrap_or_else(|| gloo::utils::body().into()))
        .render();
}

//! The Yew side: the [`LeaderElection`] service with its hooks, and the dashboard built on them.

mod actions;
mod alerts;
mod app;
mod card;
mod chart;
mod controls;
mod dashboard;
mod explore;
mod header;
mod hooks;
mod icon;
mod kiosk;
mod notices;
mod pages;
mod panel;
mod route;
mod same;
mod saved;
mod service;
mod shortcuts;
mod tabs;
mod theme;
mod time;
mod upkeep;
mod window_event;

pub use hooks::*;
pub use service::{LeaderElection, LeaderElectionProps};

/// Renders the dashboard into `#app`.
pub fn start() {
    let root = gloo::utils::document().get_element_by_id("app");
    yew::Renderer::<app::App>::with_root(root.unwrap_or_else(|| gloo::utils::body().into()))
        .render();
}

//! The Yew side: the [`LeaderElection`] service with its hooks, and the dashboard built on them.

mod app;
mod chart;
mod dashboard;
mod header;
mod hooks;
mod icon;
mod notices;
mod panel;
mod route;
mod same;
mod service;
mod tabs;
mod theme;
mod time;

pub use hooks::{use_invalidate, use_leadership, use_presence, use_queries, use_query};
pub use service::{LeaderElection, LeaderElectionProps};

/// Renders the dashboard into `#app`.
pub fn start() {
    let root = gloo::utils::document().get_element_by_id("app");
    yew::Renderer::<app::App>::with_root(root.unwrap_or_else(|| gloo::utils::body().into()))
        .render();
}

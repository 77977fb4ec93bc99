//! The component that makes a tab take part in the election.

use yew::prelude::*;

use super::same::Same;
use crate::{
    browser::{Driver, Options, base_path},
    coord::Release,
    model::{PresenceTimings, Source},
};

pub(super) type Service = Same<Driver>;

#[derive(Properties, PartialEq)]
pub struct LeaderElectionProps {
    /// Tabs that share it share a leader. The default is the folder that the page is served from.
    #[prop_or_default]
    pub namespace: Option<AttrValue>,
    /// The only places that this tab will send requests to.
    pub sources: Vec<Source>,
    #[prop_or_default]
    pub timings: PresenceTimings,
    /// Lets a tab with a newer build or config take over from older ones.
    #[prop_or_default]
    pub release: Release,
    #[prop_or_default]
    pub children: Html,
}

/// Owns the tab's state machine and gives it to the hooks below. Polling, invalidation and the
/// persisted cache start when it mounts, and everything is released when it unmounts.
#[component]
pub fn LeaderElection(props: &LeaderElectionProps) -> Html {
    let options = Options {
        namespace: props.namespace.as_ref().map_or_else(base_path, ToString::to_string),
        sources: props.sources.clone(),
        timings: props.timings,
        release: props.release.clone(),
    };
    let service = use_memo(options, |options| Service::from(&Driver::start(options.clone())));
    html! {
        <ContextProvider<Service> context={(*service).clone()}>{ props.children.clone() }</ContextProvider<Service>>
    }
}

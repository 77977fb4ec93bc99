//! The component that makes a tab take part in the election.

use yew::prelude::*;

use crate::{
    client::{Client, ClientBuilder},
    driver::Driver,
    handle::ClientHandle,
};

/// The properties of [`LeaderElection`].
#[derive(Properties, PartialEq)]
pub struct LeaderElectionProps {
    /// A different one makes the tab leave, and join again.
    pub client: Client,
    /// The components that use the hooks.
    #[prop_or_default]
    pub children: Html,
}

struct Running(ClientHandle);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.0.stop();
    }
}

/// Joins the election, and gives the tab to the hooks below it. Fetching, the outbox and the
/// persisted cache start when it mounts, and everything is released when it unmounts.
#[component]
pub fn LeaderElection(LeaderElectionProps { client, children }: &LeaderElectionProps) -> Html {
    let start =
        |client: &Client| Running(ClientHandle(Driver::start(ClientBuilder::clone(&client.0))));
    let context = use_memo(client.clone(), start).0.clone();
    html! { <ContextProvider<ClientHandle> {context}>{ children.clone() }</ContextProvider<ClientHandle>> }
}

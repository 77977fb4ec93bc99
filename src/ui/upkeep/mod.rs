//! Keeps a page that nobody tends up to date.

use yew::prelude::*;

use super::same::Same;
use crate::browser::Deployment;

#[derive(Properties, PartialEq)]
pub struct UpkeepProps {
    pub deployment: Same<Deployment>,
    pub is_kiosk: bool,
}

#[component]
pub fn Upkeep(_: &UpkeepProps) -> Html {
    html! {}
}

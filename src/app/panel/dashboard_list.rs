//! Links to other dashboards.

use yew::prelude::*;

use super::view_props::ViewProps;
use crate::app::links::Menu;

pub fn view(ViewProps { content, scope, .. }: &ViewProps) -> Html {
    html! { <div class="dashboard-list scroll"><Menu menu={content.dashboards.clone()} scope={scope.clone()} /></div> }
}

//! The alerts that match a filter.

use yew::prelude::*;

use super::ViewProps;
use crate::ui::alerts::AlertPanel;

pub fn view(props: &ViewProps) -> Html {
    html! { <AlertPanel ..props.clone() /> }
}

//! The alerts that match a filter.

use yew::prelude::*;

use super::ViewProps;

pub fn view(props: &ViewProps) -> Html {
    crate::ui::alerts::panel(props, &props.scope)
}

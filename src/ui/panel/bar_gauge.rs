//! Values as bars on one scale.

use yew::prelude::*;

use super::{ViewProps, reading::readings};
use crate::model::Orientation;

pub fn view(props: &ViewProps) -> Html {
    let bars = readings(props).into_iter().map(|reading| {
        let name = reading.name.as_ref().unwrap_or(&reading.series.name);
        html! {
            <li ~style={format!("{}--fraction: {:.4}", reading.tone(), reading.fraction())}>
                <span class="name" title={name.clone()}>{ name }</span>
                <span class="track"><span class="fill" /></span>
                { reading.value_html() }
            </li>
        }
    });
    html! { <ul class="bars" data-orientation={props.content.orientation.map(Orientation::word)}>{ for bars }</ul> }
}

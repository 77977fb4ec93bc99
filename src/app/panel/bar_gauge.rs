//! Values as bars on one scale.

use lookout_dashboard::Orientation;
use yew::prelude::*;

use super::{
    readout::{ReadoutView, readouts},
    view_props::ViewProps,
};

pub fn view(props: &ViewProps) -> Html {
    let bars = readouts(props).into_iter().map(|readout| {
        let name = readout.name.as_ref().unwrap_or(&readout.series.values().name);
        html! {
            <li ~style={format!("{}--fraction: {:.4}", readout.tone(), readout.fraction())}>
                <span class="name" title={name.clone()}>{ name }</span>
                <span class="track"><span class="fill" /></span>
                { readout.value_html() }
            </li>
        }
    });
    html! { <ul class="bars" data-orientation={props.content.orientation.map(Orientation::word)}>{ for bars }</ul> }
}

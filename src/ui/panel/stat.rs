//! A value in large type.

use yew::prelude::*;

use super::{ViewProps, reading::readings, sparkline::sparkline};

pub fn view(props: &ViewProps) -> Html {
    let stats = readings(props).into_iter().map(|reading| {
        html! {
            <div class="stat" ~style={reading.tone()}>
                { reading.name_html() }
                { reading.value_html() }
                if props.content.sparkline { { sparkline(reading.series) } }
            </div>
        }
    });
    html! { <div class="tiles">{ for stats }</div> }
}

//! A value in large type.

use yew::prelude::*;

use super::{ViewProps, reading::readings, sparkline::sparkline};
use crate::model::{Caption, Orientation, Paint};

pub fn view(props: &ViewProps) -> Html {
    let content = &props.content;
    let stats = readings(props).into_iter().map(|reading| {
        html! {
            <div class="stat" data-paint={reading.style.paint.map(Paint::word)} ~style={reading.tone()}>
                { reading.name_html() }
                if !matches!(content.caption, Caption::Name | Caption::None) { { reading.value_html() } }
                if content.sparkline && !(reading.series.times.is_empty() && content.follows_range()) { { sparkline(reading.series) } }
            </div>
        }
    });
    html! { <div class="tiles" data-orientation={content.orientation.map(Orientation::word)}>{ for stats }</div> }
}

//! A value on a dial, with its thresholds around the rim.

use yew::prelude::*;

use super::{
    ViewProps,
    reading::{Reading, readings, tone},
};

/// Two thirds of a circle, around the origin.
const DIAL: &str = "M-34.64 20A40 40 0 1 1 34.64 20";
const RIM: &str = "M-41.57 24A48 48 0 1 1 41.57 24";

pub fn view(props: &ViewProps) -> Html {
    html! { <div class="tiles">{ for readings(props).iter().map(gauge) }</div> }
}

fn gauge(reading: &Reading) -> Html {
    // Each band runs to the end of the rim, and the next one paints over it.
    let bands = reading.style.steps().iter().map(|threshold| {
        let start = reading.style.fraction_of(threshold.from);
        let style = format!("{}stroke-dasharray: 0 {start:.4} 1", tone(Some(&threshold.color)));
        html! { <path class="band" d={RIM} pathLength="1" ~style={style} /> }
    });
    let fill = format!("stroke-dasharray: {:.4} 2", reading.fraction());
    html! {
        <div class="gauge" ~style={reading.tone()}>
            <div class="dial">
                <svg viewBox="-50 -50 100 78" aria-hidden="true">
                    { for bands }
                    <path class="track" d={DIAL} />
                    <path class="fill" d={DIAL} pathLength="1" ~style={fill} />
                </svg>
                { reading.value_html() }
            </div>
            { reading.name_html() }
        </div>
    }
}

//! A value on a dial, with its thresholds around the rim.

use lookout_dashboard::Readout;
use yew::prelude::*;

use super::{
    readout::{ReadoutView, readouts, tone},
    view_props::ViewProps,
};

/// Two thirds of a circle, around the origin.
const DIAL: &str = "M-34.64 20A40 40 0 1 1 34.64 20";
const RIM: &str = "M-41.57 24A48 48 0 1 1 41.57 24";

pub fn view(props: &ViewProps) -> Html {
    html! { <div class="tiles">{ for readouts(props).iter().map(gauge) }</div> }
}

fn gauge(readout: &Readout) -> Html {
    // Each band runs to the end of the rim, and the next one paints over it.
    let bands = readout.style.steps().iter().map(|threshold| {
        let start = readout.style.fraction_of(threshold.from);
        let style = format!("{}stroke-dasharray: 0 {start:.4} 1", tone(Some(&threshold.color)));
        html! { <path class="band" d={RIM} pathLength="1" ~style={style} /> }
    });
    let fill = format!("stroke-dasharray: {:.4} 2", readout.fraction());
    html! {
        <div class="gauge" ~style={readout.tone()}>
            <div class="dial">
                <svg viewBox="-50 -50 100 78" aria-hidden="true">
                    { for bands }
                    <path class="track" d={DIAL} />
                    <path class="fill" d={DIAL} pathLength="1" ~style={fill} />
                </svg>
                { readout.value_html() }
            </div>
            { readout.name_html() }
        </div>
    }
}

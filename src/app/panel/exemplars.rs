//! What a tooltip says of the exemplars under the pointer.

use lookout_dashboard::Content;
use lookout_data::{Exemplar, PanelData, sort_by};
use yew::prelude::*;

const MAX_LISTED: usize = 3;
/// Of the chart's width, on either side.
const REACH: f64 = 0.01;

pub fn near(content: &Content, data: &PanelData, time: f64) -> Html {
    let steps = data.frames.iter().flat_map(|series| series.times().windows(2));
    let step = steps.map(|pair| pair[1] - pair[0]).next().unwrap_or_default();
    let reach = data.span.map_or(0.0, |(from, to)| (to - from) * REACH).max(step / 2.0);
    let distance = |exemplar: &Exemplar| (exemplar.time - time).abs();
    let mut near = Vec::from_iter(data.exemplars.iter().filter(|it| distance(it) <= reach));
    sort_by(&mut near, |a, b| distance(a).total_cmp(&distance(b)));
    let line = |Exemplar { value, labels, .. }: &Exemplar| {
        let labels = Vec::from_iter(labels.iter().map(|(name, value)| format!("{name} {value}")));
        let value = content.style.show(&(*value).into()).whole();
        html! { <p class="event" data-exemplar="" ~style="--tone: var(--pink)">{ format!("{value} · {}", labels.join(", ")) }</p> }
    };
    near.into_iter().take(MAX_LISTED).map(line).collect()
}

//! A lane for each series, coloured by the state that it was in.

use yew::prelude::*;

use super::{ViewProps, lanes::LaneChart, legend::label};
use crate::model::{ColorBy, Lanes, Map, Style, Value};

pub fn view(props: &ViewProps) -> Html {
    html! { <LaneChart view={props.clone()} arrange={Callback::from(arrange)} is_top_down=true /> }
}

fn arrange(ViewProps { content, frame, .. }: ViewProps) -> (Lanes, Html) {
    let (mut lanes, extent) = (Lanes::default(), frame.extent());
    for series in frame.series.iter().rev() {
        let samples = || series.values.iter().copied();
        let mut style = content.style_of(series).fitted(&mut samples(), extent);
        // The palette is for the states here, and not for the lanes.
        if style.color_by != Some(ColorBy::Series) {
            style = style.among(0, samples());
        }
        let mut known = Map::<u64, usize>::default();
        lanes.add(
            style.title.clone().unwrap_or_else(|| series.name.clone()),
            series,
            &mut |lanes, value| {
                Some(*known.get_or_insert_with(value.to_bits(), || state_of(lanes, &style, value)))
            },
        );
    }
    let states = lanes.states.iter().map(|(text, color)| html! { <span class="label" data-series={text.clone()}>{ label(text, color) }</span> });
    let legend = states.collect();
    (lanes, legend)
}

/// Where thresholds give the colour, the values between two of them are one state.
fn state_of(lanes: &mut Lanes, style: &Style, number: f64) -> usize {
    let value = Value::from(number);
    let (mut shown, steps) = (style.show(&value), style.steps());
    let is_by_thresholds = style.color_by.is_none_or(|by| by == ColorBy::Thresholds);
    if is_by_thresholds && style.mapping(&value).is_none() && steps.len() > 1 {
        let written = |number: f64| {
            Style { mappings: Vec::new(), ..style.clone() }.show(&number.into()).whole()
        };
        (shown.text, shown.suffix) =
            match style.threshold(number).filter(|step| step.from.is_finite()) {
                Some(step) => ("≥ ".into(), written(step.from)),
                None => ("< ".into(), written(steps[usize::from(!steps[0].from.is_finite())].from)),
            };
    }
    lanes.state(shown.whole(), shown.color)
}

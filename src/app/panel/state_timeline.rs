//! A lane for each series, coloured by the state that it was in.

use std::collections::BTreeMap;

use lookout_data::{Color, ColorBy, Hue, Lanes, Style, Value};
use yew::prelude::*;

use super::{lanes::LaneChart, legend::label, view_props::ViewProps};

pub fn view(props: &ViewProps) -> Html {
    html! { <LaneChart view={props.clone()} arrange={Callback::from(arrange)} is_top_down=true /> }
}

fn arrange(ViewProps { content, data, .. }: ViewProps) -> (Lanes, Html) {
    let (mut lanes, extent) = (Lanes::default(), data.extent());
    for series in data.frames.iter().rev() {
        let column = series.values();
        let mut style = content.style_of(column).fitted(&mut column.numbers(), extent);
        // The palette is for the states here, and not for the lanes.
        if style.color_by != Some(ColorBy::Series) {
            style = style.among(0, column.numbers());
        }
        let (mut numbers, mut others) = (BTreeMap::new(), BTreeMap::new());
        let name = style.title.clone().unwrap_or_else(|| column.name.clone());
        lanes.add(name, series, &mut |lanes, value| {
            let state = || state_of(lanes, &style, value);
            Some(*match value {
                Value::Number(number) => numbers.entry(number.to_bits()).or_insert_with(state),
                other => others.entry(other.to_string()).or_insert_with(state),
            })
        });
    }
    let states = lanes.states.iter().map(|(text, color)| html! { <span class="label" data-series={text.clone()}>{ label(text, color) }</span> });
    let legend = states.collect();
    (lanes, legend)
}

/// Where thresholds give the colour, the values between two of them are one state.
fn state_of(lanes: &mut Lanes, style: &Style, value: &Value) -> usize {
    let (mut shown, steps) = (style.show(value), style.steps());
    let is_by_thresholds = style.color_by.is_none_or(|by| by == ColorBy::Thresholds);
    if let Some(number) = value
        .number()
        .filter(|_| is_by_thresholds && style.mapping(value).is_none() && steps.len() > 1)
    {
        let written = |number: f64| {
            Style { mappings: Vec::new(), ..style.clone() }.show(&number.into()).whole()
        };
        (shown.text, shown.suffix) =
            match style.threshold(number).filter(|step| step.from.is_finite()) {
                Some(step) => ("≥ ".into(), written(step.from)),
                None => ("< ".into(), written(steps[usize::from(!steps[0].from.is_finite())].from)),
            };
    }
    lanes.state(shown.whole(), shown.color.or_else(|| usual_color(value)))
}

/// The palette's next colour could paint a failure green.
fn usual_color(state: &Value) -> Option<Color> {
    Some(Color::Themed(match state.to_string().to_ascii_lowercase().as_str() {
        "ok" | "up" | "active" | "healthy" | "running" | "success" | "passing" | "online"
        | "green" => Hue::Green,
        "degraded" | "warning" | "pending" | "yellow" => Hue::Orange,
        "down" | "failed" | "failure" | "failing" | "error" | "critical" | "unhealthy"
        | "offline" | "red" => Hue::Red,
        // Which of the two is the good one depends on the field.
        "true" => Hue::Blue,
        "false" => Hue::Gray,
        _ => return None,
    }))
}

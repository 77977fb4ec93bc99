//! A histogram over time: a lane for each bucket, the stronger in colour the fuller it is.

use lookout_data::{Color, Hue, Lanes, Unit, Value};
use yew::prelude::*;

use super::{lanes::LaneChart, view_props::ViewProps};

const SHADES: usize = 32;

pub fn view(props: &ViewProps) -> Html {
    html! { <LaneChart view={props.clone()} arrange={Callback::from(arrange)} is_top_down=false /> }
}

fn arrange(ViewProps { content, data, .. }: ViewProps) -> (Lanes, Html) {
    let usual = [
        Color::Hex("#5b9bff30".into()),
        Color::Themed(Hue::Blue),
        Color::Themed(Hue::Pink),
        Color::Themed(Hue::Orange),
    ];
    let stops =
        content.style.gradient.as_deref().filter(|stops| !stops.is_empty()).unwrap_or(&usual);
    let counts = data
        .frames
        .iter()
        .flat_map(|series| series.values().numbers())
        .filter(|count| count.is_finite());
    let most = counts.fold(0.0, f64::max);

    let shades =
        (0..SHADES).filter_map(|shade| Color::along(stops, shade as f64 / (SHADES - 1) as f64));
    let mut lanes =
        Lanes { states: shades.map(|color| (String::new(), color)).collect(), ..Lanes::default() };
    let unit = content.style.unit.clone().unwrap_or_default();
    for series in &data.frames {
        let own = &series.values().name;
        let bound = Value::from(own.as_str())
            .number()
            .map(|bound| unit.format(bound, content.style.decimals));
        let name = bound.map_or_else(|| own.clone(), |(number, unit)| number + &unit);
        lanes.add(name, series, &mut |_, count| {
            let count = count.sample();
            (count > 0.0).then(|| ((count / most).min(1.0) * (SHADES - 1) as f64).round() as usize)
        });
    }
    let ramp = stops.iter().map(Color::css).collect::<Vec<_>>().join(",");
    let (number, suffix) = Unit::named("short").format(most, None);
    let legend = html! {
        <span class="ramp" ~style={format!("--ramp: {ramp}")}>{ "0" }<span /><b data-most={most.to_string()}>{ number + &suffix }</b></span>
    };
    (lanes, legend)
}

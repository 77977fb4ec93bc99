//! A chart as a component. It lives as long as its look is the same, and only its data changes.

mod options;
mod uplot;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::{same::Same, theme::Theme};
use crate::model::{Color, Plot, Style};
use uplot::Instance;

/// All of a chart but its data.
#[derive(Clone, PartialEq)]
pub struct Look {
    /// One for each line.
    pub colors: Vec<Color>,
    /// Of the axis.
    pub style: Style,
    pub stacked: bool,
}

/// Where the pointer is.
#[derive(Clone, PartialEq)]
pub struct Cursor {
    /// Of the nearest sample.
    pub time: f64,
    /// In pixels from the chart's left edge.
    pub left: f64,
    pub is_right: bool,
}

#[derive(Properties, PartialEq)]
pub struct ChartProps {
    pub plot: Same<Plot>,
    pub look: Look,
    pub on_cursor: Callback<Option<Cursor>>,
}

#[component]
pub fn Chart(ChartProps { plot, look, on_cursor }: &ChartProps) -> Html {
    let host = use_node_ref();
    let instance = use_mut_ref(|| None::<Instance>);
    let theme = use_context::<Theme>();
    use_effect_with((look.clone(), theme, on_cursor.clone()), {
        let (host, instance) = (host.clone(), instance.clone());
        move |(look, _, on_cursor)| {
            instance.replace(
                host.cast::<HtmlElement>()
                    .and_then(|host| Instance::new(&host, look, on_cursor.clone())),
            );
            move || drop(instance.take())
        }
    });
    use_effect({
        let plot = plot.clone();
        move || instance.borrow().iter().for_each(|instance| instance.draw(&plot))
    });
    let points: usize =
        plot.lines.iter().map(|line| line.iter().filter_map(|point| point.value()).count()).sum();
    let gaps: usize = plot.lines.iter().map(|line| Plot::runs(line).len().saturating_sub(1)).sum();
    html! {
        <div
            ref={host}
            role="img"
            aria-label="A chart of the series in the legend"
            data-chart=""
            data-points={points.to_string()}
            data-gaps={gaps.to_string()}
        />
    }
}

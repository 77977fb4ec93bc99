//! A chart with a lane for each series, which the heatmap and the state timeline share.

use yew::prelude::*;

use super::{ViewProps, budgeted, refusal};
use crate::{
    model::{Figure, Lanes, Placement, Plot, Series, within_budget},
    ui::{
        chart::{Chart, Picture, Pointed},
        same::Same,
    },
};

/// The lanes, and the legend that explains their colours.
pub type Arrange = Callback<ViewProps, (Lanes, Html)>;

#[derive(Properties)]
pub struct LanesProps {
    pub view: ViewProps,
    pub arrange: Arrange,
    /// The first series has the top lane, and not the bottom one.
    pub is_top_down: bool,
}

impl PartialEq for LanesProps {
    fn eq(&self, other: &Self) -> bool {
        self.view == other.view
    }
}

#[component]
pub fn LaneChart(LanesProps { view, arrange, is_top_down }: &LanesProps) -> Html {
    let (lanes, legend) = match within_budget(|| arrange.emit(view.clone())) {
        Ok(arranged) => arranged,
        Err(cause) => return refusal(&cause),
    };
    let series: Vec<&Series> = view.frame.series.iter().collect();
    let plot = Plot { times: Plot::align(&series).times, lines: Vec::new() };
    // The last sample lasts a step as well, or the state now would not show.
    let end = lanes.stretches.iter().map(|stretch| stretch.to).fold(0.0, f64::max);
    let span = view.frame.span.map(|(from, to)| (from, to.max(end)));
    let figure = Figure { plot, ..Figure::default() };
    let picture = std::rc::Rc::new(Picture { figure, lanes, span });

    let (ViewProps { content, frame, .. }, is_top_down, shown) =
        (view.clone(), *is_top_down, picture.clone());
    let describe = Callback::from(move |Pointed { time, lane }| {
        let lane = lane.min(frame.series.len().saturating_sub(1));
        let series =
            if is_top_down { frame.series.iter().nth_back(lane) } else { frame.series.get(lane) };
        let Some((series, name)) = series.zip(shown.lanes.names.get(lane)) else { return html! {} };
        budgeted(|| {
            // A heatmap's unit is that of its buckets, and not of their counts.
            let style = if is_top_down { content.style_of(series) } else { Default::default() };
            html! { <ul><li><span class="name">{ name }</span><b>{ style.show(&series.at(time)).whole() }</b></li></ul> }
        })
    });
    html! {
        <div class="series" data-lanes={picture.lanes.names.join("\n")}>
            <Chart picture={Same::from(&picture)} zone={view.zone} {describe} />
            if view.content.legend.placement != Placement::Hidden { <div class="legend">{ legend }</div> }
        </div>
    }
}

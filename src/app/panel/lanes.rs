//! A chart with a lane for each series, which the heatmap and the state timeline share.

use lookout_dashboard::Placement;
use lookout_data::{Figure, Frame, Lanes, Value, shared_times, within_budget};
use yew::prelude::*;

use super::{
    exemplars,
    view_props::{ViewProps, budgeted, refusal},
};
use crate::app::{
    chart::{Chart, Picture, Pointed},
    same::Same,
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
        self.view.painted() == other.view.painted()
    }
}

#[component]
pub fn LaneChart(LanesProps { view, arrange, is_top_down }: &LanesProps) -> Html {
    let (lanes, legend) = match within_budget(|| arrange.emit(view.clone())) {
        Ok(arranged) => arranged,
        Err(cause) => return refusal(&cause),
    };
    // The last sample lasts a step as well, or the state now would not show.
    let end = lanes.stretches.iter().map(|stretch| stretch.to).fold(0.0, f64::max);
    let span = view.data.span.map(|(from, to)| (from, to.max(end)));
    let figure = Figure::without_lines(shared_times(&Vec::from_iter(&view.data.frames)));
    let bounds = view.data.frames.iter().map(Frame::values);
    let bounds = Vec::from_iter(
        bounds.map_while(|it| Value::from(it.labels.get("le").unwrap_or(&it.name)).number()),
    );
    let lane_of =
        |value: f64| bounds.iter().position(|bound| value <= *bound).map(|lane| lane as f64);
    let exemplars =
        view.data.exemplars.iter().filter_map(|it| Some((it.time, lane_of(it.value)?))).collect();
    let picture =
        std::rc::Rc::new(Picture { figure, lanes, span, exemplars, ..Picture::default() });

    let (ViewProps { content, data, .. }, is_top_down, shown) =
        (view.clone(), *is_top_down, picture.clone());
    let describe = Callback::from(move |Pointed { time, lane }| {
        let lane = lane.min(data.frames.len().saturating_sub(1));
        let series =
            if is_top_down { data.frames.iter().nth_back(lane) } else { data.frames.get(lane) };
        let Some((series, name)) = series.zip(shown.lanes.names.get(lane)) else { return html! {} };
        budgeted(|| {
            // A heatmap's unit is that of its buckets, and not of their counts.
            let style =
                if is_top_down { content.style_of(series.values()) } else { Default::default() };
            html! {
                <>
                    <ul><li><span class="name">{ name }</span><b>{ style.show(&series.at(time)).whole() }</b></li></ul>
                    { exemplars::near(&content, &data, time) }
                </>
            }
        })
    });
    html! {
        <div class="series" data-lanes={picture.lanes.names.join("\n")}>
            <Chart picture={Same::from(&picture)} zone={view.zone} {describe} />
            if view.content.legend.placement != Placement::Hidden { <div class="legend">{ legend }</div> }
        </div>
    }
}

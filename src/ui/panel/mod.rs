//! What can go in a panel.

mod bar_chart;
mod bar_gauge;
mod gauge;
mod heatmap;
mod lanes;
mod legend;
mod pie;
mod reading;
mod sparkline;
mod stat;
mod state_timeline;
mod table;
mod text;
mod time_series;

use yew::prelude::*;

use super::same::Same;
use crate::model::{Content, Frame, PanelKind, Scope, Zone};

/// What every kind of panel is given.
#[derive(Clone, Properties, PartialEq)]
pub struct ViewProps {
    pub content: Same<Content>,
    pub frame: Same<Frame>,
    pub zone: Zone,
}

pub fn view(props: ViewProps, scope: &Scope) -> Html {
    match props.content.kind {
        PanelKind::Stat => stat::view(&props),
        PanelKind::Gauge => gauge::view(&props),
        PanelKind::BarGauge => bar_gauge::view(&props),
        PanelKind::TimeSeries => html! { <time_series::TimeSeries ..props /> },
        PanelKind::Table => html! { <table::TableView ..props /> },
        PanelKind::Heatmap => heatmap::view(props),
        PanelKind::StateTimeline => state_timeline::view(props),
        PanelKind::PieChart => pie::view(&props),
        PanelKind::BarChart => bar_chart::view(&props),
        PanelKind::Text => text::view(&props, scope),
        PanelKind::AlertList => super::alerts::panel(&props, scope),
    }
}

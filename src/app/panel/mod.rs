//! What goes in a panel. [`view`] lists the files that draw one; the others are their parts.

mod alert_list;
mod bar_chart;
mod bar_gauge;
mod dashboard_list;
mod exemplars;
mod gauge;
mod heatmap;
mod histogram;
mod image;
mod lanes;
mod legend;
mod logs;
mod pie;
mod readout;
mod sparkline;
mod stat;
mod state_timeline;
mod table;
mod text;
mod time_series;
mod view_props;

use lookout_dashboard::PanelKind;
pub use view_props::{ViewProps, budgeted};
use yew::Html;

use super::part::{Part, part};

pub type View = fn(&ViewProps) -> Html;

/// The one list of panel types. All but the commonest load on demand.
pub fn view(kind: PanelKind) -> Part<View> {
    match kind {
        PanelKind::AlertList => part!(alerts, View, alert_list::view),
        PanelKind::BarChart => part!(charts, View, bar_chart::view),
        PanelKind::BarGauge => Part::Included(bar_gauge::view),
        PanelKind::DashboardList => Part::Included(dashboard_list::view),
        PanelKind::Gauge => Part::Included(gauge::view),
        PanelKind::Heatmap => part!(charts, View, heatmap::view),
        PanelKind::Histogram => part!(charts, View, histogram::view),
        PanelKind::Logs => part!(tables, View, logs::view),
        PanelKind::PieChart => part!(charts, View, pie::view),
        PanelKind::Stat => Part::Included(stat::view),
        PanelKind::StateTimeline => part!(charts, View, state_timeline::view),
        PanelKind::Table => part!(tables, View, table::view),
        PanelKind::Text => part!(markdown, View, text::view),
        PanelKind::TimeSeries => Part::Included(time_series::view),
    }
}

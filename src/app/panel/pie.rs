//! Values as shares of their sum.

use lookout_dashboard::Placement;
use lookout_data::{Color, Unit, sort_by};
use yew::prelude::*;

use super::{
    legend::label,
    readout::{ReadoutView, readouts, tone},
    view_props::ViewProps,
};

pub fn view(props: &ViewProps) -> Html {
    let (content, readouts) = (&props.content, readouts(props));
    let size = |index: usize| {
        let is_drawn =
            |size: &f64| size.is_finite() && readouts[index].style.in_chart != Some(false);
        readouts[index].value.number().filter(is_drawn).unwrap_or(0.0).max(0.0)
    };
    let mut order: Vec<usize> = (0..readouts.len()).collect();
    sort_by(&mut order, |a, b| size(*b).total_cmp(&size(*a)));
    let total: f64 = order.iter().map(|index| size(*index)).sum();
    let (mut start, mut slices, mut legend) = (0.0, Vec::new(), Vec::new());
    for index in order {
        let readout = &readouts[index];
        let name = readout.style.title.as_ref().unwrap_or(&readout.series.values().name);
        let color = readout.shown.color.clone().unwrap_or_else(|| Color::nth(index));
        let share = if total > 0.0 { size(index) / total } else { 0.0 };
        let percent = match readout.value.number() {
            Some(..0.0) => "–".into(),
            _ => Unit::named("percentunit").format(share, None).0 + "%",
        };
        slices.extend((share > 0.0).then(|| html! {
            <path d={sector(start, share, content.donut)} ~style={tone(Some(&color))}><title>{ format!("{name}: {} ({percent})", readout.shown.whole()) }</title></path>
        }));
        legend.extend((readout.style.in_legend != Some(false)).then(|| {
            html! {
                <div data-series={readout.series.values().name.clone()}>
                    <span class="label">{ label(name, &color) }</span>
                    { readout.value_html() }
                    <span class="muted" data-share="">{ percent }</span>
                </div>
            }
        }));
        start += share;
    }
    html! {
        <div class="series pie" data-legend={content.legend.placement.word()}>
            <div class="plot"><svg viewBox="-50 -50 100 100" role="img" aria-label="Pie chart">{ slices }</svg></div>
            if content.legend.placement != Placement::Hidden {
                <div class="legend" data-table="" tabindex="0" ~style="--values: 2">{ legend }</div>
            }
        </div>
    }
}

/// Each arc is drawn in two halves, since one that ends where it starts is not drawn at all.
fn sector(start: f64, share: f64, has_hole: bool) -> String {
    let edge = |radius: f64, shares: [f64; 3], sweep: u8| {
        let [first, middle, last] = shares.map(|share| {
            let (sin, cos) = (share * std::f64::consts::TAU).sin_cos();
            format!("{:.3} {:.3}", radius * sin, -radius * cos)
        });
        let arc = format!("A{radius} {radius} 0 0 {sweep} ");
        format!("{first}{arc}{middle}{arc}{last}")
    };
    let (middle, end) = (start + share / 2.0, start + share);
    format!(
        "M{}L{}Z",
        edge(50.0, [start, middle, end], 1),
        edge(if has_hole { 28.0 } else { 0.0 }, [end, middle, start], 0)
    )
}

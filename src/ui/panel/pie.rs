//! Values as shares of their sum.

use yew::prelude::*;

use super::{
    ViewProps,
    legend::label,
    reading::{readings, tone},
};
use crate::model::{Color, Placement, Unit, sort_by};

pub fn view(props: &ViewProps) -> Html {
    let (content, readings) = (&props.content, readings(props));
    let size = |index: usize| {
        let is_drawn =
            |size: &f64| size.is_finite() && readings[index].style.in_chart != Some(false);
        readings[index].value.number().filter(is_drawn).unwrap_or(0.0).max(0.0)
    };
    let mut order: Vec<usize> = (0..readings.len()).collect();
    sort_by(&mut order, |a, b| size(*b).total_cmp(&size(*a)));
    let total: f64 = order.iter().map(|index| size(*index)).sum();
    let (mut start, mut slices, mut legend) = (0.0, Vec::new(), Vec::new());
    for index in order {
        let reading = &readings[index];
        let name = reading.style.title.as_ref().unwrap_or(&reading.series.name);
        let color = reading.shown.color.clone().unwrap_or_else(|| Color::nth(index));
        let share = if total > 0.0 { size(index) / total } else { 0.0 };
        let percent = Unit::named("percentunit").format(share, None).0 + "%";
        // Each slice is a stretch of one thick circle's stroke.
        let style = format!("{}stroke-dasharray: 0 {start:.5} {share:.5} 1", tone(Some(&color)));
        slices.push(html! {
            <circle pathLength="1" ~style={style}><title>{ format!("{name}: {} ({percent})", reading.shown.whole()) }</title></circle>
        });
        legend.extend((reading.style.in_legend != Some(false)).then(|| {
            html! {
                <div data-series={reading.series.name.clone()}>
                    <span class="label">{ label(name, &color) }</span>
                    { reading.value_html() }
                    <span class="muted" data-share="">{ percent }</span>
                </div>
            }
        }));
        start += share;
    }
    html! {
        <div class="series pie" data-legend={content.legend.placement.word()} data-donut={content.donut.then_some("")}>
            <div class="plot"><svg viewBox="-50 -50 100 100" role="img" aria-label="Pie chart">{ slices }</svg></div>
            if content.legend.placement != Placement::Hidden {
                <div class="legend" data-table="" tabindex="0" ~style="--values: 2">{ legend }</div>
            }
        </div>
    }
}

//! A group of bars for each row of a table.

use yew::prelude::*;

use super::{ViewProps, legend::label, reading::tone};
use crate::{
    model::{Bar, Bars, Color, Column, ColumnKind, Orientation, Placement, Style, Unit},
    ui::time::time_in,
};

/// With more, the bars are too narrow for their values.
const MAX_LABELLED: usize = 24;

fn name<'a>((column, style): &'a (&Column, Style)) -> &'a str {
    style.title.as_ref().unwrap_or(&column.name)
}

pub fn view(ViewProps { content, frame, zone, .. }: &ViewProps) -> Html {
    let Some(table) = frame.tables.first() else { return html! {} };
    let Bars { category, series, groups, ticks } = Bars::new(content, table);
    let is_stacked = content.style.stack == Some(true);
    let slots = if is_stacked { 1 } else { series.len() };
    let is_labelled = !is_stacked && groups.len() * slots <= MAX_LABELLED;
    let group = |(row, bars): (usize, &Vec<Bar>)| {
        let heading = category.map(|column| match (column.kind, &column.cells[row]) {
            (ColumnKind::Time, cell) => time_in(*zone, cell.number().unwrap_or_default() as i64),
            (_, cell) => cell.to_string(),
        });
        let heading = heading.unwrap_or_default();
        let bars = bars.iter().map(|&Bar { series: index, from, to }| {
            let (value, style) = (&series[index].0.cells[row], &series[index].1);
            let shown = style.show(value);
            let tone = tone(Some(shown.color.as_ref().unwrap_or(&Color::nth(index))));
            let title = format!("{heading} · {}: {}", name(&series[index]), shown.whole());
            html! {
                <span data-value={value.to_string()} {title} ~style={format!("{tone}--from:{from:.4};--to:{to:.4};--slot:{}", index % slots)}>
                    <b data-level={style.level(value, &shown)}>{ shown.whole() }</b>
                </span>
            }
        });
        html! { <li><div>{ for bars }</div><span class="name">{ &heading }</span></li> }
    };
    let unit = series.first().and_then(|(_, style)| style.unit.clone()).unwrap_or_default();
    let unit = if content.percent { Unit::named("percentunit") } else { unit };
    let ticks = unit.format_ticks(&ticks, None);
    let legend = series.iter().enumerate().filter(|(_, each)| each.1.in_legend != Some(false)).map(|(index, each)| {
        html! { <span class="label" data-series={each.0.name.clone()}>{ label(name(each), each.1.color.as_ref().unwrap_or(&Color::nth(index))) }</span> }
    });
    let rows: usize = frame.tables.iter().map(|table| table.rows()).sum();
    html! {
        <div class="series" data-legend={content.legend.placement.word()}>
            <div class="bar-chart" data-orientation={content.orientation.unwrap_or(Orientation::Vertical).word()}
                data-labelled={is_labelled.then_some("")} data-dense={(groups.len() > MAX_LABELLED).then_some("")}
                ~style={format!("--slots:{slots};--steps:{}", ticks.len() - 1)}>
                <div class="ticks" aria-hidden="true">{ for ticks.iter().map(|tick| html! { <span>{ tick }</span> }) }</div>
                <ol>{ for groups.iter().enumerate().map(group) }</ol>
            </div>
            if content.legend.placement != Placement::Hidden { <div class="legend">{ for legend }</div> }
            if rows > groups.len() { <p class="message">{ format!("Only {} of {rows} rows are drawn.", groups.len()) }</p> }
        </div>
    }
}

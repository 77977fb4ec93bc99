//! A group of bars for each row of a table.

use lookout_dashboard::{Bar, Bars, Orientation, Placement};
use lookout_data::{Color, Column, ColumnKind, Style, Unit, Value, parse_instant};
use yew::prelude::*;

use super::{legend::label, readout::tone, view_props::ViewProps};
use crate::app::time::offset;

/// With more, the bars are too narrow for their values.
const MAX_LABELLED: usize = 24;

fn name<'a>((column, style): &'a (&Column, Style)) -> &'a str {
    style.title.as_ref().unwrap_or(&column.name)
}

pub fn view(ViewProps { content, data, zone, .. }: &ViewProps) -> Html {
    let Some(table) = data.frames.first() else { return html! {} };
    let Bars { category, series, groups, ticks } = Bars::new(content, table);
    let is_stacked = content.style.stack == Some(true);
    let slots = if is_stacked { 1 } else { series.len() };
    let is_labelled = !is_stacked && groups.len() * slots <= MAX_LABELLED;
    let heading = |row| {
        category.map_or_else(String::new, |column| match (column.kind, column.get(row)) {
            (ColumnKind::Time, Value::Number(time)) => {
                column.time_text(time as i64, &|at| offset(*zone, at))
            }
            (_, cell) => cell.to_string(),
        })
    };
    let headings: Vec<String> = (0..groups.len()).map(heading).collect();
    let shared = shared_date_length(&headings);
    let group = |(row, bars): (usize, &Vec<Bar>)| {
        let heading = &headings[row];
        let bars = bars.iter().map(|&Bar { series: index, from, to }| {
            let (value, style) = (&series[index].0.get(row), &series[index].1);
            let shown = style.show(value);
            let tone = tone(Some(shown.color.as_ref().unwrap_or(&Color::nth(index))));
            let title = format!("{heading} · {}: {}", name(&series[index]), shown.whole());
            html! {
                <span data-value={value.to_string()} {title} ~style={format!("{tone}--from:{from:.4};--to:{to:.4};--slot:{}", index % slots)}>
                    <b data-level={style.level(value, &shown)}>{ shown.whole() }</b>
                </span>
            }
        });
        html! { <li><div>{ for bars }</div><span class="name" title={heading.clone()}><span class="shared">{ &heading[..shared] }</span>{ &heading[shared..] }</span></li> }
    };
    let unit = series.first().and_then(|(_, style)| style.unit.clone()).unwrap_or_default();
    let unit = if content.percent { Unit::named("percentunit") } else { unit };
    let ticks = unit.format_ticks(&ticks, None);
    let legend = series.iter().enumerate().filter(|(_, each)| each.1.in_legend != Some(false)).map(|(index, each)| {
        html! { <span class="label" data-series={each.0.name.clone()}>{ label(name(each), each.1.color.as_ref().unwrap_or(&Color::nth(index))) }</span> }
    });
    let rows: usize = data.frames.iter().map(|table| table.rows()).sum();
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

/// Of the year or the day that all of many dates begin with. A narrow bar would show only that.
fn shared_date_length(headings: &[String]) -> usize {
    let [first, _, _, _, _, ..] = headings else { return 0 };
    let is_shared = |length: &usize| {
        let start = first.get(..*length).filter(|start| start.ends_with(['-', 'T', ' ']));
        start.is_some_and(|start| {
            headings.iter().all(|other| other.starts_with(start) && other.len() > length + 2)
        })
    };
    let lengths = ["2026-01-31T".len(), "2026-".len()].into_iter();
    lengths.filter(|_| parse_instant(&first.as_str().into()).is_some()).find(is_shared).unwrap_or(0)
}

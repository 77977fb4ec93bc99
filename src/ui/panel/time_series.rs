//! Lines over time, with a legend and a tooltip.

use std::rc::Rc;

use yew::prelude::*;
use yew_hooks::use_timeout;

use super::{
    ViewProps, budgeted,
    legend::{Click, Entry, Listing},
    refusal,
};
use crate::{
    config::fingerprint,
    model::{Color, ColorBy, Figure, Placement, Reducer, Series, Value, sort_by, within_budget},
    ui::{
        chart::{Chart, Picture, Pointed},
        same::Same,
    },
};

const MAX_TOOLTIP_LINES: usize = 12;
/// A chart of more is set up in a task of its own: with its legend, it would hold up scrolling.
const MAX_LINES_AT_ONCE: usize = 20;

pub fn view(props: &ViewProps) -> Html {
    html! { <TimeSeries ..props.clone() /> }
}

#[component]
fn TimeSeries(props: &ViewProps) -> Html {
    let ViewProps { content, frame, zone, .. } = props;
    let (selected, sort) = (use_state(Vec::<u64>::new), use_state(|| content.legend.sort));
    // A series keeps its colour when others come and go.
    let seen = use_mut_ref(Vec::<u64>::new);
    let styled = use_memo(props.clone(), |props| {
        within_budget(|| Rc::new(entries(props, &mut seen.borrow_mut())))
    });
    let entries = (*styled).clone().unwrap_or_default();

    let is_due = use_state_eq(|| frame.series.len() <= MAX_LINES_AT_ONCE);
    let turn = is_due.setter();
    use_timeout(move || turn.set(true), (!*is_due).into());

    let mut only = (*selected).clone();
    only.retain(|id| entries.iter().any(|entry| entry.id == *id));
    let is_drawn = {
        let only = only.clone();
        move |entry: &Entry| only.is_empty() || only.contains(&entry.id)
    };
    let picture = use_memo((props.clone(), only.clone()), |_| {
        let drawn =
            entries.iter().filter(|entry| is_drawn(entry) && entry.style.in_chart != Some(false));
        let drawn: Vec<_> =
            drawn.map(|entry| (&frame.series[entry.index], &entry.style, &entry.color)).collect();
        Picture {
            figure: Figure::new(&drawn, content.percent),
            span: frame.span,
            ..Picture::default()
        }
    });
    if let Err(cause) = &*styled {
        return refusal(cause);
    }
    let describe = Callback::from({
        let (entries, frame, is_drawn) = (entries.clone(), frame.clone(), is_drawn.clone());
        move |Pointed { time, .. }| {
            let drawn = entries.iter().filter(|entry| is_drawn(entry));
            let values = drawn.map(|entry| (entry, frame.series[entry.index].at(time)));
            budgeted(|| tooltip(values.collect()))
        }
    });

    let sorted = *sort;
    let on_click = Callback::from(move |click| match click {
        Click::Heading(by) => sort.set(Some((by, sorted != Some((by, true))))),
        Click::Series(id, false) => selected.set(if only == [id] { Vec::new() } else { vec![id] }),
        Click::Series(id, true) => {
            let others = only.iter().copied().filter(|other| *other != id);
            selected.set(others.chain((!only.contains(&id)).then_some(id)).collect());
        }
    });
    let listing = Listing {
        legend: &content.legend,
        series: &frame.series,
        sort: sorted,
        is_drawn: &is_drawn,
        on_click,
    };
    html! {
        <div class="series" data-legend={content.legend.placement.word()}>
            if *is_due {
                <Chart picture={Same::from(&picture)} zone={*zone} {describe} />
            } else {
                <div class="plot"><div data-chart="" /></div>
            }
            if content.legend.placement != Placement::Hidden { { budgeted(|| listing.view(&entries)) } }
        </div>
    }
}

fn entries(ViewProps { content, frame, .. }: &ViewProps, seen: &mut Vec<u64>) -> Vec<Entry> {
    // Series that never return must not pile up over weeks.
    if seen.len() > 2_000 {
        seen.clear();
    }
    let entry = |(index, series): (usize, &Series)| {
        let id = fingerprint(&format!(
            "{} {} {}",
            series.query,
            series.name,
            series.labels.selector("")
        ));
        let place = seen.iter().position(|known| *known == id).unwrap_or_else(|| {
            seen.push(id);
            seen.len() - 1
        });
        let mut style = content.style_of(series);
        let is_by_value = matches!(style.color_by, Some(ColorBy::Thresholds | ColorBy::Gradient));
        let placed = (is_by_value || style.relative_thresholds == Some(true))
            .then(|| style.clone().among(place, series.values.iter().copied()));
        let color = match &placed {
            Some(placed) if is_by_value => placed.show(&Reducer::LastValue.apply(series)).color,
            _ => style.color.clone().filter(|_| style.color_by != Some(ColorBy::Series)),
        };
        style.thresholds = placed.map_or(style.thresholds, |placed| placed.thresholds);
        let name = style.title.as_ref().unwrap_or(&series.name).clone();
        Entry { id, index, name, style, color: color.unwrap_or_else(|| Color::nth(place)) }
    };
    frame.series.iter().enumerate().map(entry).collect()
}

fn tooltip(mut values: Vec<(&Entry, Value)>) -> Html {
    if values.len() > MAX_TOOLTIP_LINES {
        let size = |value: &Value| value.number().unwrap_or(f64::NEG_INFINITY);
        sort_by(&mut values, |a, b| size(&b.1).total_cmp(&size(&a.1)));
    }
    let rows = values.iter().take(MAX_TOOLTIP_LINES);
    html! {
        <>
            <ul>{ for rows.map(|(entry, value)| html! { <li>{ entry.label() }{ entry.value(value, Reducer::Last) }</li> }) }</ul>
            if values.len() > MAX_TOOLTIP_LINES {
                <span class="muted">{ format!("and {} more", values.len() - MAX_TOOLTIP_LINES) }</span>
            }
        </>
    }
}

//! Lines over time, with a legend and a tooltip.

use std::rc::Rc;

use lookout_dashboard::{Direction, Placement, Tooltip};
use lookout_data::{
    Color, ColorBy, Figure, Frame, PanelData, Reducer, Value, sort_by, within_budget,
};
use yew::prelude::*;
use yew_leader::{Tab, fingerprint, use_tab};

use super::{
    exemplars,
    legend::{Click, Entry, Listing},
    view_props::{ViewProps, budgeted, refusal},
};
use crate::app::{
    chart::{Chart, Mark, Picture, Pointed},
    same::Same,
};

const MAX_TOOLTIP_LINES: usize = 12;

pub fn view(props: &ViewProps) -> Html {
    html! { <TimeSeries ..props.clone() /> }
}

/// The panel's series, and then those of the earlier range that it is compared with.
fn all_series(data: &PanelData) -> Vec<Frame> {
    [&data.frames[..], &data.earlier].concat()
}

#[component]
fn TimeSeries(props: &ViewProps) -> Html {
    let ViewProps { content, data, zone, .. } = props;
    let series = use_memo(data.clone(), |data| all_series(data));
    let (selected, sort) = (use_state(Vec::<u64>::new), use_state(|| content.legend.sort));
    // A series keeps its colour when others come and go.
    let seen = use_mut_ref(Vec::<u64>::new);
    let styled = use_memo(props.painted(), |_| {
        within_budget(|| Rc::new(entries(props, &series, &mut seen.borrow_mut())))
    });
    let entries = (*styled).clone().unwrap_or_default();

    let mut only = (*selected).clone();
    only.retain(|id| entries.iter().any(|entry| entry.id == *id));
    let is_drawn = {
        let only = only.clone();
        move |entry: &Entry| only.is_empty() || only.contains(&entry.id)
    };
    let marks_handovers = content.handovers;
    let handovers =
        use_tab(Vec::new(), move |tab| if marks_handovers { handovers(tab) } else { Vec::new() });
    let picture = use_memo((props.painted(), only.clone(), handovers.clone()), |_| {
        let gaps = data.gaps.iter().map(|&(from, to)| Mark { from, to, label: "Gap" });
        let handovers = handovers.iter().map(|&at| Mark { from: at, to: at, label: "New leader" });
        let drawn =
            entries.iter().filter(|entry| is_drawn(entry) && entry.style.in_chart != Some(false));
        let drawn: Vec<_> =
            drawn.map(|entry| (&series[entry.index], &entry.style, &entry.color)).collect();
        Picture {
            figure: Figure::new(&drawn, content.percent),
            span: data.span,
            marks: gaps.chain(handovers).collect(),
            exemplars: data.exemplars.iter().map(|it| (it.time, it.value)).collect(),
            ..Picture::default()
        }
    });
    if let Err(cause) = &*styled {
        return refusal(cause);
    }
    let describe = Callback::from({
        let (entries, series, is_drawn) = (entries.clone(), series.clone(), is_drawn.clone());
        let (content, data) = (content.clone(), data.clone());
        move |Pointed { time, .. }| {
            let drawn = entries
                .iter()
                .filter(|entry| is_drawn(entry) && entry.style.in_tooltip != Some(false));
            let values = drawn.map(|entry| (entry, series[entry.index].at(time)));
            budgeted(
                || html! { <>{ tooltip(values.collect(), content.tooltip) }{ exemplars::near(&content, &data, time) }</> },
            )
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
        series: &series,
        sort: sorted,
        is_drawn: &is_drawn,
        on_click,
    };
    html! {
        <div class="series" data-legend={content.legend.placement.word()}>
            <Chart picture={Same::from(&picture)} zone={*zone} {describe} />
            if content.legend.placement != Placement::Hidden { { budgeted(|| listing.view(&entries)) } }
        </div>
    }
}

fn handovers(tab: &Tab) -> Vec<f64> {
    let changes = tab.journal().terms.windows(2).filter(|pair| pair[0].leader != pair[1].leader);
    changes.map(|pair| pair[1].since.as_millis() as f64).collect()
}

fn entries(
    ViewProps { content, data, scope, .. }: &ViewProps,
    all: &[Frame],
    seen: &mut Vec<u64>,
) -> Vec<Entry> {
    // Series that never return must not pile up over weeks.
    if seen.len() > 2_000 {
        seen.clear();
    }
    let entry = |(index, series): (usize, &Frame)| {
        let series = series.values();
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
            .then(|| style.clone().among(place, series.numbers()));
        let color = match &placed {
            Some(placed) if is_by_value => placed.show(&Reducer::LastValue.apply(series)).color,
            _ => style.color.clone().filter(|_| style.color_by != Some(ColorBy::Series)),
        };
        style.thresholds = placed.map_or(style.thresholds, |placed| placed.thresholds);
        let name = style.title.as_ref().unwrap_or(&series.name).clone();
        let entry =
            Entry { id, index, name, style, color: color.unwrap_or_else(|| Color::nth(place)) };
        if index < data.frames.len() {
            entry
        } else {
            earlier(entry, scope.compared_days.unwrap_or_default())
        }
    };
    all.iter().enumerate().map(entry).collect()
}

/// It has the colour of the series that it is the past of, and is piled apart.
fn earlier(Entry { id, index, name, mut style, color }: Entry, days: i64) -> Entry {
    (style.dashed, style.fill, style.line_width, style.draw) = (Some(true), Some(0), Some(1), None);
    style.stack_group = Some(format!("{} earlier", style.stack_group.unwrap_or_default()));
    Entry { id: !id, index, name: format!("{name} ({days}d earlier)"), style, color }
}

fn tooltip(mut values: Vec<(&Entry, Value)>, Tooltip { sort, hide_zeros }: Tooltip) -> Html {
    values.retain(|(_, value)| !hide_zeros || value.number() != Some(0.0));
    if let Some(direction) =
        sort.or((values.len() > MAX_TOOLTIP_LINES).then_some(Direction::Descending))
    {
        let sign = if direction == Direction::Descending { -1.0 } else { 1.0 };
        let rank = |value: &Value| value.number().map_or(f64::INFINITY, |number| sign * number);
        sort_by(&mut values, |a, b| rank(&a.1).total_cmp(&rank(&b.1)));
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

//! Lines over time, with a legend and a tooltip.

use yew::prelude::*;

use super::{ViewProps, reading::tone};
use crate::{
    model::{Color, Plot, Series, Style, Value, sort_by},
    ui::{
        chart::{Chart, Cursor, Look},
        same::Same,
        time::date_time,
    },
};

const MAX_TOOLTIP_LINES: usize = 12;

struct Line<'a> {
    series: &'a Series,
    style: Style,
    color: Color,
}

impl Line<'_> {
    fn label(&self) -> Html {
        html! {
            <>
                <span class="swatch" ~style={tone(Some(&self.color))} />
                <span class="name">{ self.style.title.as_ref().unwrap_or(&self.series.name) }</span>
            </>
        }
    }

    fn value(&self, value: &Value) -> Html {
        let shown = self.style.show(value);
        html! { <b data-last={value.to_string()} ~style={tone(shown.color.as_ref())}>{ shown.whole() }</b> }
    }

    /// The last sample at or before `time`.
    fn at(&self, time: f64) -> Value {
        let after = self.series.times.partition_point(|at| *at <= time);
        after.checked_sub(1).map_or(Value::Missing, |index| self.series.values[index].into())
    }
}

#[component]
pub fn TimeSeries(props: &ViewProps) -> Html {
    let ViewProps { content, frame } = props;
    let isolated = use_state(|| None::<String>);
    let cursor = use_state_eq(|| None::<Cursor>);
    // A series keeps its colour when others come and go.
    let seen = use_mut_ref(Vec::<String>::new);
    let lines: Vec<Line> = (frame.series.iter())
        .map(|series| {
            let style = content.style_of(&series.name);
            let color = style
                .color
                .clone()
                .unwrap_or_else(|| Color::nth(place_of(&mut seen.borrow_mut(), &series.name)));
            Line { series, style, color }
        })
        .collect();
    let only = isolated.as_ref().filter(|name| lines.iter().any(|line| line.series.name == **name));
    let is_drawn = |line: &&Line| only.is_none_or(|name| line.series.name == *name);
    let drawn: Vec<&Line> = lines.iter().filter(is_drawn).collect();
    let plot = use_memo((props.clone(), only.cloned()), |_| {
        let mut plot = Plot::align(&drawn.iter().map(|line| line.series).collect::<Vec<_>>());
        if content.stack {
            plot.stack();
        }
        plot
    });
    let look = Look {
        colors: drawn.iter().map(|line| line.color.clone()).collect(),
        style: content.style.clone(),
        stacked: content.stack,
    };
    let legend = lines.iter().map(|line| {
        let name = line.series.name.clone();
        let next = (only != Some(&name)).then(|| name.clone());
        let isolated = isolated.clone();
        html! {
            <button data-series={name} aria-pressed={is_drawn(&line).to_string()} onclick={move |_| isolated.set(next.clone())}>
                { line.label() }{ line.value(&line.series.current) }
            </button>
        }
    });
    let on_cursor = use_callback(cursor.setter(), |cursor, setter| setter.set(cursor));
    html! {
        <div class="series">
            <div class="plot">
                <Chart plot={Same::from(&plot)} {look} {on_cursor} />
                if let Some(cursor) = &*cursor { { tooltip(cursor, &drawn) } }
            </div>
            <div class="legend">{ for legend }</div>
        </div>
    }
}

fn place_of(seen: &mut Vec<String>, name: &str) -> usize {
    // Names that never return must not pile up over weeks.
    if seen.len() > 2_000 {
        seen.clear();
    }
    seen.iter().position(|known| known == name).unwrap_or_else(|| {
        seen.push(name.into());
        seen.len() - 1
    })
}

fn tooltip(cursor: &Cursor, lines: &[&Line]) -> Html {
    let mut values: Vec<_> = lines.iter().map(|line| (line, line.at(cursor.time))).collect();
    if values.len() > MAX_TOOLTIP_LINES {
        let size = |value: &Value| value.number().unwrap_or(f64::NEG_INFINITY);
        sort_by(&mut values, |a, b| size(&b.1).total_cmp(&size(&a.1)));
    }
    let rows = values
        .iter()
        .take(MAX_TOOLTIP_LINES)
        .map(|(line, value)| html! { <li>{ line.label() }{ line.value(value) }</li> });
    html! {
        <div class="tooltip" data-flipped={cursor.is_right.then_some("")} ~style={format!("--left: {}px", cursor.left as i32)}>
            <time>{ date_time(cursor.time as i64) }</time>
            <ul>{ for rows }</ul>
            if values.len() > MAX_TOOLTIP_LINES {
                <span class="muted">{ format!("and {} more", values.len() - MAX_TOOLTIP_LINES) }</span>
            }
        </div>
    }
}

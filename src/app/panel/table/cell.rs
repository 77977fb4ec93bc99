//! One cell of a table's body or of its foot.

use lookout_dashboard::Zone;
use lookout_data::{Align, ColumnKind, Frame, Paint, Reducer, Style, StyledColumn, Value};
use yew::prelude::*;

use super::nested::Nested;
use crate::app::{
    controls::link,
    panel::{readout::tone, sparkline::sparkline},
    time::offset,
};

const JUDGED_CELLS: usize = 100;

pub fn view(
    frame: &Frame,
    styled: &StyledColumn,
    row: usize,
    is_numeric: bool,
    zone: Zone,
) -> Html {
    let StyledColumn { column, style } = styled;
    let (value, line) = match column.get(row) {
        Value::Trend(trend) => (trend.figure.into(), Some(sparkline(&trend.times, &trend.samples))),
        value => (value, None),
    };
    if let (Value::Nested(json), None) = (&value, style.mapping(&value)) {
        return html! { <td class="nested"><Nested json={json.clone()} /></td> };
    }
    let shown = style.show(&value);
    let is_time = column.kind == ColumnKind::Time;
    let text = if is_time { styled.text(&value, &|at| offset(zone, at)) } else { shown.whole() };
    let address = |template: &str| frame.link(template, column, row);
    let mut others = style.data_links.iter();
    let face = match style.link.as_ref().or_else(|| Some(&others.next()?.url)) {
        Some(template) => link(&address(template), text.into()),
        None => text.into(),
    };
    let others =
        others.map(|other| link(&address(&other.url), frame.fill(&other.title, row).into()));
    let face =
        if style.data_links.is_empty() { face } else { [face].into_iter().chain(others).collect() };
    let align = style.align.map(Align::word);
    if is_time && !style.unit.as_ref().is_some_and(|unit| unit.is_age()) {
        return html! { <td data-align={align}>{ face }</td> };
    }
    let mut css = tone(shown.color.as_ref());
    if let (Some(Paint::Gauge), Some(number)) = (style.paint, value.number()) {
        css += &format!("--fraction: {:.4}", style.fraction_of(number));
    }
    html! {
        <td data-number={is_numeric.then_some("")} data-align={align} data-level={style.level(&value, &shown)} data-paint={style.paint.map(Paint::word)} ~style={css}>
            if let Some(line) = line { <span class="trend">{ line }{ face }</span> } else { { face } }
        </td>
    }
}

/// Judged by its first cells.
pub fn is_numeric(StyledColumn { column, .. }: &StyledColumn) -> bool {
    let mut cells = column.cells().take(JUDGED_CELLS);
    column.kind != ColumnKind::Time && cells.all(|cell| cell == Value::Missing || cell.is_numeric())
}

pub struct Footer {
    reducer: Reducer,
    text: String,
    /// What the figure leaves out.
    note: Option<String>,
}

impl Footer {
    pub fn of(StyledColumn { column, style }: &StyledColumn, rows: &[usize]) -> Option<Self> {
        let (reducer, plain) = (style.footer?, Style::default());
        // In the order of the data, whichever the table is sorted in.
        let mut is_listed = vec![false; column.len()];
        rows.iter().for_each(|row| is_listed[*row] = true);
        let listed =
            column.picked(&(0..column.len()).filter(|row| is_listed[*row]).collect::<Vec<_>>());
        let figure = reducer.apply(&listed);
        let note = listed
            .note_on_numbers()
            .filter(|_| reducer.needs_numbers() && figure != Value::Missing);
        Some(Self {
            reducer,
            text: if reducer.counts() { &plain } else { style }.show(&figure).whole(),
            note,
        })
    }
}

pub fn footer(footer: &Option<Footer>) -> Html {
    let Some(Footer { reducer, text, note }) = footer else { return html! { <td /> } };
    html! {
        <td data-number="">
            <span class="muted">{ reducer.title() }{ " " }</span>{ text }
            if let Some(note) = note { <small class="doubt">{ note }</small> }
        </td>
    }
}

//! Rows that sort by any column.

use std::cmp::Ordering;

use yew::prelude::*;

use super::{ViewProps, budgeted, reading::tone};
use crate::{
    model::{
        Column, ColumnKind, Paint, Reducer, Sort, SortKey, Style, Table, Value, Zone,
        sorted_indices,
    },
    ui::{
        controls::{link, value_of},
        time::time_in,
    },
};

/// Rows are put in the page this many at a time, after sorting.
const PAGE: usize = 200;

pub fn view(props: &ViewProps) -> Html {
    html! { <TableView ..props.clone() /> }
}

#[component]
fn TableView(props: &ViewProps) -> Html {
    let sort = use_state(|| props.content.sort.clone());
    let (limit, picked) = (use_state(|| PAGE), use_state(|| 0_usize));
    budgeted(|| draw(props, sort, limit, picked))
}

fn draw(
    ViewProps { content, frame, zone, .. }: &ViewProps,
    sort: UseStateHandle<Option<Sort>>,
    limit: UseStateHandle<usize>,
    picked: UseStateHandle<usize>,
) -> Html {
    let Some(table) = frame.tables.get(*picked).or(frame.tables.first()) else { return html! {} };

    let extent = content.style.bounds.and_then(|_| frame.extent());
    let columns = table.columns.iter().enumerate().map(|(index, column)| {
        let style = content.style_of_column(column).fitted(&mut column.numbers(), extent);
        (column, style.among(index, column.numbers()), is_numeric(column))
    });
    let columns: Vec<_> = columns.filter(|(_, style, _)| style.hidden != Some(true)).collect();
    let headings = columns.iter().map(|(column, style, numeric)| {
        let descending = sort.as_ref().filter(|sort| is_sorted_by(sort, column, style)).map(|sort| sort.descending);
        let next = Sort { column: column.name.clone(), descending: descending == Some(false) };
        let sort = sort.clone();
        html! {
            <th
                scope="col"
                data-number={numeric.then_some("")}
                aria-sort={descending.map(|descending| if descending { "descending" } else { "ascending" })}
            >
                <button onclick={move |_| sort.set(Some(next.clone()))}>{ style.title.as_ref().unwrap_or(&column.name) }</button>
            </th>
        }
    });
    let sorted = sort.as_ref().and_then(|sort| {
        let is_named =
            |column: &&Column| is_sorted_by(sort, column, &content.style_of_column(column));
        Some((table.columns.iter().find(is_named)?, sort.descending))
    });
    let rows = order(table, sorted).into_iter().take(*limit).map(|row| {
        html! { <tr>{ for columns.iter().map(|(column, style, numeric)| cell(table, column, row, style, *numeric, *zone)) }</tr> }
    });
    let options = frame.tables.iter().enumerate().map(|(index, table)| {
        let name = table.columns.last().map(|column| column.name.clone());
        html! { <option value={index.to_string()} selected={index == *picked}>{ name }</option> }
    });
    let (total, shown, pick) = (table.rows(), *limit, picked.setter());
    html! {
        <div class="scroll" tabindex="0">
            if frame.tables.len() > 1 {
                <select class="field more" aria-label="Table" onchange={move |event| pick.set(value_of(&event).parse().unwrap_or(0))}>
                    { for options }
                </select>
            }
            <table>
                <thead><tr>{ for headings }</tr></thead>
                <tbody>{ for rows }</tbody>
                if columns.iter().any(|(_, style, _)| style.footer.is_some()) {
                    <tfoot><tr>{ for columns.iter().map(|(column, style, _)| footer(column, style)) }</tr></tfoot>
                }
            </table>
            if total > shown {
                <button class="button more" onclick={move |_| limit.set(shown + PAGE)}>
                    { format!("Show more ({shown} of {total} rows)") }
                </button>
            }
        </div>
    }
}

fn is_sorted_by(sort: &Sort, column: &Column, style: &Style) -> bool {
    sort.column == column.name || style.title.as_ref() == Some(&sort.column)
}

fn cell(
    table: &Table,
    column: &Column,
    row: usize,
    style: &Style,
    numeric: bool,
    zone: Zone,
) -> Html {
    let value = &column.cells[row];
    let is_age = style.unit.as_ref().is_some_and(|unit| unit.is_age());
    if let (ColumnKind::Time, Some(time), false) = (column.kind, value.number(), is_age) {
        return html! { <td>{ time_in(zone, time as i64) }</td> };
    }
    let shown = style.show(value);
    let mut css = tone(shown.color.as_ref());
    if let (Some(Paint::Gauge), Some(number)) = (style.paint, value.number()) {
        css += &format!("--fraction: {:.4}", style.fraction_of(number));
    }
    let face = match &style.link {
        Some(template) => link(&table.link(template, column, row), shown.whole().into()),
        None => shown.whole().into(),
    };
    html! { <td data-number={numeric.then_some("")} data-level={style.level(value, &shown)} data-paint={style.paint.map(Paint::word)} ~style={css}>{ face }</td> }
}

fn footer(column: &Column, style: &Style) -> Html {
    let Some(reducer) = style.footer else { return html! { <td /> } };
    let plain = Style::default();
    let style = if matches!(reducer, Reducer::Count | Reducer::Distinct) { &plain } else { style };
    let shown = style.show(&column.reduce(reducer)).whole();
    html! { <td data-number=""><span class="muted">{ reducer.title() }{ " " }</span>{ shown }</td> }
}

fn is_numeric(column: &Column) -> bool {
    let mut cells = column.cells.iter().take(PAGE);
    column.kind != ColumnKind::Time
        && cells.all(|cell| *cell == Value::Missing || cell.number().is_some())
}

/// The rows' indices, by a column and whether from the largest down. Missing values go last.
fn order(table: &Table, sort: Option<(&Column, bool)>) -> Vec<usize> {
    let Some((column, descending)) = sort else { return (0..table.rows()).collect() };
    let keys: Vec<SortKey> = column.cells.iter().map(Value::sort_key).collect();
    sorted_indices(keys.len(), &|a, b| {
        let (a, b) = (&keys[a], &keys[b]);
        let ascending = a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let is_reversed = descending && *a != SortKey::Missing && *b != SortKey::Missing;
        if is_reversed { ascending.reverse() } else { ascending }
    })
}

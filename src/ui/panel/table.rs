//! Rows that sort by any column.

use std::cmp::Ordering;

use yew::prelude::*;

use super::{ViewProps, reading::tone};
use crate::model::{Column, Sort, SortKey, Style, Table, Value, sorted_indices};

/// Rows are put in the page this many at a time, after sorting.
const PAGE: usize = 200;

#[component]
pub fn TableView(ViewProps { content, frame }: &ViewProps) -> Html {
    let sort = use_state(|| content.sort.clone());
    let limit = use_state(|| PAGE);
    let columns = frame
        .table
        .columns
        .iter()
        .map(|column| (column, content.style_of(&column.name), is_numeric(column)));
    let columns: Vec<_> = columns.filter(|(_, style, _)| !style.hidden).collect();
    let headings = columns.iter().map(|(column, style, numeric)| {
        let descending = sort.as_ref().filter(|sort| sort.column == column.name).map(|sort| sort.descending);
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
    let rows = order(&frame.table, sort.as_ref()).into_iter().take(*limit).map(|row| {
        html! { <tr>{ for columns.iter().map(|(column, style, numeric)| cell(&column.cells[row], style, *numeric)) }</tr> }
    });
    let (total, shown) = (frame.table.rows(), *limit);
    html! {
        <div class="scroll" tabindex="0">
            <table>
                <thead><tr>{ for headings }</tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
            if total > shown {
                <button class="button more" onclick={move |_| limit.set(shown + PAGE)}>
                    { format!("Show more ({shown} of {total} rows)") }
                </button>
            }
        </div>
    }
}

fn cell(value: &Value, style: &Style, numeric: bool) -> Html {
    let shown = style.show(value);
    html! { <td data-number={numeric.then_some("")} ~style={tone(shown.color.as_ref())}>{ shown.whole() }</td> }
}

fn is_numeric(column: &Column) -> bool {
    column.cells.iter().take(PAGE).all(|cell| *cell == Value::Missing || cell.number().is_some())
}

/// The rows' indices. Missing values go last in either direction.
fn order(table: &Table, sort: Option<&Sort>) -> Vec<usize> {
    let sorted_by = |sort: &Sort| table.columns.iter().find(|column| column.name == sort.column);
    let Some((sort, Column { cells, .. })) = sort.zip(sort.and_then(sorted_by)) else {
        return (0..table.rows()).collect();
    };
    let keys: Vec<SortKey> = cells.iter().map(Value::sort_key).collect();
    sorted_indices(keys.len(), &|a, b| {
        let (a, b) = (&keys[a], &keys[b]);
        let ascending = a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let is_reversed = sort.descending && *a != SortKey::Missing && *b != SortKey::Missing;
        if is_reversed { ascending.reverse() } else { ascending }
    })
}

//! Rows that can be sorted, searched and filtered, a page at a time.

mod cell;
mod listing;
mod nested;
mod row_tools;

use listing::{Listing, is_sorted_by, use_listing};
use lookout_dashboard::Sort;
use lookout_data::{Align, ColumnKind, RowFilter, StyledColumn, within_budget};
use yew::prelude::*;

use super::view_props::{ViewProps, refusal};
use crate::app::{
    actions::use_action,
    controls::{use_page, value_of},
    icon::Icon,
};

const PAGE: usize = 100;
/// A table of fewer rows is taken in at a glance, and keeps the room of a search field.
const SEARCHED_FROM: usize = 8;

pub fn view(props: &ViewProps) -> Html {
    html! { <Table ..props.clone() /> }
}

#[component]
fn Table(props: &ViewProps) -> Html {
    let (sort, chosen) = (use_state(|| props.content.sort.clone()), use_state(|| None::<usize>));
    let picked = chosen.unwrap_or(props.content.first_table);
    let (filter, shows_filters) = (use_state_eq(RowFilter::default), use_state(|| false));
    let listing = use_listing(props, picked, &sort, &filter);
    let count = listing.as_ref().map_or(0, |listing| listing.rows.len());
    let (page, pager) = use_page("rows", count, PAGE, &format!("{:?}", (&*sort, &*filter, picked)));
    let (start, form) = use_action(&props.scope);
    let listing = match listing {
        Ok(listing) => listing,
        Err(cause) => return refusal(&cause),
    };
    let Listing { frame, columns, rows, footers } = &*listing;
    let has_tools = !props.content.row_links.is_empty() || !props.content.row_actions.is_empty();
    let are_numeric: Vec<bool> = columns.iter().map(cell::is_numeric).collect();

    let headings = columns.iter().zip(&are_numeric).map(|(styled, is_numeric)| {
        let descending = sort.as_ref().filter(|sort| is_sorted_by(sort, styled)).map(|sort| sort.descending);
        let next = Sort { column: styled.column.name.clone(), descending: descending == Some(false) };
        let sort = sort.setter();
        html! {
            <th scope="col" data-number={is_numeric.then_some("")} data-align={styled.style.align.map(Align::word)}
                ~style={styled.style.width.map_or(String::new(), |pixels| format!("width: {pixels}px"))}
                aria-sort={descending.map(|descending| if descending { "descending" } else { "ascending" })}>
                <button onclick={move |_| sort.set(Some(next.clone()))}>{ title(styled) }</button>
                if *shows_filters { { column_filter(styled, &filter) } }
            </th>
        }
    });
    let body = within_budget(|| {
        let row = |&row: &usize| {
            let cells = columns.iter().zip(&are_numeric);
            let cells = cells.map(|(styled, is_numeric)| {
                cell::view(frame, styled, row, *is_numeric, props.zone)
            });
            html! { <tr>{ for cells }if has_tools { { row_tools::view(props, frame, row, &start) } }</tr> }
        };
        html! { <tbody>{ for rows[page].iter().map(row) }</tbody> }
    });
    let body = match body {
        Ok(body) => body,
        Err(cause) => return refusal(&cause),
    };
    let options = props.data.frames.iter().enumerate().map(|(index, frame)| {
        let name = frame.columns.last().map(|column| column.name.clone());
        html! { <option value={index.to_string()} selected={index == picked}>{ name }</option> }
    });
    let pick = chosen.setter();
    let is_searchable = frame.rows() >= SEARCHED_FROM
        || props.content.offers_filters
        || !filter.is_empty()
        || *shows_filters;
    html! {
        <div class="table">
            if is_searchable || props.data.frames.len() > 1 {
                <div class="finder">
                    if props.data.frames.len() > 1 {
                        <select class="field" aria-label="Table" onchange={move |event| pick.set(value_of(&event).parse().ok())}>
                            { for options }
                        </select>
                    }
                    if is_searchable { { search(&filter, &shows_filters) } }
                    <span class="muted" role="status" data-found="">
                        if !filter.is_empty() { { format!("{count} of {} rows", frame.rows()) } }
                    </span>
                </div>
            }
            <div class="scroll" tabindex="0">
                <table>
                    <thead hidden={props.content.hides_headings && !*shows_filters}><tr>{ for headings }if has_tools { <th scope="col" class="row-tools">{ "Actions" }</th> }</tr></thead>
                    { body }
                    if footers.iter().any(Option::is_some) {
                        <tfoot><tr>{ for footers.iter().map(cell::footer) }if has_tools { <td /> }</tr></tfoot>
                    }
                </table>
                if count == 0 { <p class="muted none">{ "No row matches." }</p> }
            </div>
            { pager }
            { form }
        </div>
    }
}

fn title(StyledColumn { column, style }: &StyledColumn) -> &str {
    style.title.as_ref().unwrap_or(&column.name)
}

fn search(filter: &UseStateHandle<RowFilter>, shows_filters: &UseStateHandle<bool>) -> Html {
    let oninput = {
        let filter = filter.clone();
        move |event: InputEvent| {
            filter.set(RowFilter { search: value_of(&event), ..(*filter).clone() })
        }
    };
    let onclick = {
        let (filter, shows_filters) = (filter.clone(), shows_filters.clone());
        move |_| {
            // A filter that cannot be seen must hide no rows.
            filter.set(RowFilter { columns: Vec::new(), ..(*filter).clone() });
            shows_filters.set(!*shows_filters);
        }
    };
    html! {
        <>
            <input class="field" type="search" data-search="" placeholder="Search" aria-label="Search the rows" autocomplete="off" {oninput} />
            <button class="button" type="button" data-do="filter" aria-pressed={shows_filters.to_string()} {onclick}>
                { Icon::Filter.html() }{ "Filter" }
            </button>
        </>
    }
}

fn column_filter(styled: &StyledColumn, filter: &UseStateHandle<RowFilter>) -> Html {
    let (name, filter) = (styled.column.name.clone(), filter.clone());
    let typed =
        filter.columns.iter().find(|(column, _)| *column == name).map(|(_, typed)| typed.clone());
    let placeholder = if styled.column.kind == ColumnKind::Number { ">10" } else { "Contains" };
    let oninput =
        move |event: InputEvent| filter.set((*filter).clone().with_column(&name, value_of(&event)));
    html! {
        <div>
            <input key={styled.column.name.clone()} class="field" type="text" data-filter={styled.column.name.clone()} {placeholder} autocomplete="off"
                aria-label={format!("Filter by {}", title(styled))} ~defaultValue={typed.unwrap_or_default()}
                title="A part of the text, or a comparison such as =open, !=open or >=10" {oninput} />
        </div>
    }
}

//! The links and actions at the end of a table's row, filled from its cells.

use std::rc::Rc;

use lookout_dashboard::Action;
use lookout_data::{Column, DataLink, Frame};
use yew::prelude::*;

use crate::app::{controls::link, panel::view_props::ViewProps};

pub fn view(props: &ViewProps, frame: &Frame, row: usize, start: &Callback<Rc<Action>>) -> Html {
    let ViewProps { content, scope, is_previous, .. } = props;
    let links = content.row_links.iter().filter_map(|DataLink { title, url }| {
        let url = scope.link(url).ok().filter(|url| frame.has_cells_for(url, row))?;
        Some(link(
            &frame.link(&url, &Column::default(), row),
            frame.fill(&scope.text(title), row).into(),
        ))
    });
    let buttons = content.row_actions.iter().map(|action| {
        // The row is read now, so that a refresh cannot change what an open form is about.
        let own = action.for_row(frame, row).map(Rc::new);
        let title = own.as_ref().map_or(&action.title, |own| &own.title).clone();
        let (hint, start) = (own.as_ref().err().cloned(), start.clone());
        // Rows of the previous variable must not be sent with the values of the next.
        let disabled = own.is_err() || *is_previous;
        let onclick = move |_| own.iter().for_each(|own| start.emit(own.clone()));
        html! { <button class="button" type="button" data-action={action.id.clone()} title={hint} {disabled} {onclick}>{ title }</button> }
    });
    html! { <td class="row-tools">{ for links }{ for buttons }</td> }
}

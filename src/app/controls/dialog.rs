//! A modal window, which is open for as long as it is rendered.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::app::icon::Icon;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    /// On Escape, or the close button.
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(DialogProps { title, on_close, children }: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>().inspect(|dialog| _ = dialog.show_modal());
        // Closing the element, and not just removing it, returns the focus to where it was.
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let dialog = node.clone();
    let close = Callback::from(move |_| {
        _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.close())
    });
    html! {
        <dialog ref={node} aria-label={title} onclose={on_close.reform(|_| ())}>
            <div class="content">{ children }</div>
            <header><h2>{ title }</h2>{ Icon::Close.button("close", "Close", close) }</header>
        </dialog>
    }
}

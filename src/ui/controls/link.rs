//! Links whose address comes from a file or a server.

use yew::prelude::*;

use crate::{
    model::{Link, Scope, is_harmless_link},
    ui::icon::Icon,
};

/// One that could run a script is only its text.
pub fn link(url: &str, face: Html) -> Html {
    let href = is_harmless_link(url).then(|| url.to_owned());
    let target = (!url.starts_with('#')).then_some("_blank");
    html! { <a class="link" {href} {target} rel="noopener noreferrer">{ face }</a> }
}

pub fn links(links: &[Link], scope: &Scope) -> Html {
    let one = |Link { title, url }: &Link| {
        let face =
            html! { <>{ Icon::Link.html() }<span class="name">{ scope.text(title) }</span></> };
        scope.link(url).ok().map(|url| link(&url, face))
    };
    links.iter().filter_map(one).collect()
}

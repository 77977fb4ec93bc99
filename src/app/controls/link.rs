//! Links whose address comes from a file or a server.

use lookout_data::is_harmless_link;
use yew::prelude::*;

/// One that could run a script is only its text.
pub fn link(url: &str, face: Html) -> Html {
    let href = is_harmless_link(url).then(|| url.to_owned());
    let target = (!url.starts_with('#')).then_some("_blank");
    html! { <a class="link" {href} {target} rel="noopener noreferrer">{ face }</a> }
}

//! What a component renders in place of nothing.

use yew::prelude::*;

/// An empty text. Yew 0.23 panics when a component has no node, while the sibling after it goes and
/// one before it comes: https://github.com/yewstack/yew/issues/4092
pub fn anchor() -> Html {
    "".into()
}

//! How close a panel is to being seen.

use gloo::utils::document_element;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverInit};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    InView,
    /// Within the window's height of it.
    Near,
    Far,
}

fn measure(element: &Element) -> Visibility {
    let (area, height) =
        (element.get_bounding_client_rect(), f64::from(document_element().client_height()));
    match (area.top() - height).max(-area.bottom()) {
        ..=0.0 => Visibility::InView,
        distance if distance <= height => Visibility::Near,
        _ => Visibility::Far,
    }
}

/// Unless `is_watched`, the element counts as in view.
#[hook]
pub fn use_visibility(node: &NodeRef, is_watched: bool) -> Visibility {
    let visibility = use_state_eq(|| Visibility::Far);
    use_effect_with(
        (node.clone(), visibility.setter(), is_watched),
        |(node, visibility, is_watched)| {
            let watch = node.cast::<Element>().filter(|_| *is_watched).map(|element| {
                // A hidden tab's observers say nothing until it is shown.
                visibility.set(measure(&element));
                let (visibility, watched) = (visibility.clone(), element.clone());
                let crossed = Closure::<dyn Fn()>::new(move || visibility.set(measure(&watched)));
                let observers = ["0px", "100% 0px"].map(|margin| {
                    let options = IntersectionObserverInit::new();
                    options.set_root_margin(margin);
                    let observer = IntersectionObserver::new_with_options(
                        crossed.as_ref().unchecked_ref(),
                        &options,
                    );
                    observer.inspect(|observer| observer.observe(&element))
                });
                (observers, crossed)
            });
            move || {
                watch
                    .iter()
                    .flat_map(|(observers, _)| observers)
                    .flatten()
                    .for_each(IntersectionObserver::disconnect)
            }
        },
    );
    if is_watched { *visibility } else { Visibility::InView }
}

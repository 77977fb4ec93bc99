//! How close a panel is to being seen.

use gloo::utils::document_element;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverInit};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Nearness {
    InView,
    /// Within the window's height of it.
    Near,
    Far,
}

fn measure(element: &Element) -> Nearness {
    let (area, height) =
        (element.get_bounding_client_rect(), f64::from(document_element().client_height()));
    match (area.top() - height).max(-area.bottom()) {
        ..=0.0 => Nearness::InView,
        distance if distance <= height => Nearness::Near,
        _ => Nearness::Far,
    }
}

/// Unless `is_watched`, the element counts as in view.
#[hook]
pub fn use_nearness(node: &NodeRef, is_watched: bool) -> Nearness {
    let nearness = use_state_eq(|| Nearness::Far);
    use_effect_with(
        (node.clone(), nearness.setter(), is_watched),
        |(node, nearness, is_watched)| {
            let watch = node.cast::<Element>().filter(|_| *is_watched).map(|element| {
                // A hidden tab's observers say nothing until it is shown.
                nearness.set(measure(&element));
                let (nearness, watched) = (nearness.clone(), element.clone());
                let crossed = Closure::<dyn Fn()>::new(move || nearness.set(measure(&watched)));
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
    if is_watched { *nearness } else { Nearness::InView }
}

//! Code that loads when it is first needed.

use std::{cell::Cell, pin::Pin, thread::LocalKey};

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::controls::Banner;

/// Nobody stands at a wall screen to try again.
const RETRY_AFTER_MILLIS: u32 = 10_000;

/// A function, and the way to the wasm module that holds it.
#[derive(Clone, Copy)]
pub enum Part<F: 'static> {
    /// It is in the main module.
    Included(F),
    Split {
        loaded: &'static LocalKey<Cell<Option<F>>>,
        load: fn() -> Loading<F>,
    },
}

type Loading<F> = Pin<Box<dyn Future<Output = Option<F>>>>;

/// `part!(module, Type, function)` puts a function, and whatever only it reaches, into the wasm
/// module of that name. Without the feature `split`, all stays in the main one.
macro_rules! part {
    ($module:ident, $type:ty, $function:expr) => {{
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($module, fallible)]
        fn $module() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
            Ok($function)
        }
        #[cfg(not(feature = "split"))]
        async fn $module() -> Result<$type, ()> {
            Ok($function)
        }
        thread_local!(static LOADED: std::cell::Cell<Option<$type>> = const { std::cell::Cell::new(None) });
        $crate::app::part::Part::Split {
            loaded: &LOADED,
            load: || Box::pin(async { $module().await.ok() }),
        }
    }};
}
pub(crate) use part;

impl<F: Copy> Part<F> {
    fn at_hand(self) -> Option<F> {
        match self {
            Self::Included(function) => Some(function),
            Self::Split { loaded, .. } => loaded.get(),
        }
    }

    /// Nothing, if its module does not load.
    pub async fn load(self) -> Option<F> {
        if let (Self::Split { loaded, load }, None) = (self, self.at_hand()) {
            loaded.set(Some(load().await?));
        }
        self.at_hand()
    }
}

pub enum Absence {
    Loading,
    /// With what to show in its place.
    Failed(Html),
}

#[hook]
pub fn use_part<F: Copy + 'static>(part: Part<F>) -> Result<F, Absence> {
    let at_hand = part.at_hand();
    let wanted = match part {
        Part::Split { loaded, .. } if at_hand.is_none() => Some(std::ptr::from_ref(loaded)),
        _ => None,
    };
    // One component may want several parts in turn.
    let (failed, render) = (use_state_eq(|| None), use_force_update());
    let (has_failed, set_failed) = (wanted.is_some() && *failed == wanted, failed.setter());
    use_effect_with((wanted, has_failed), move |_| {
        let set_again = set_failed.clone();
        let retry =
            has_failed.then(|| Timeout::new(RETRY_AFTER_MILLIS, move || set_again.set(None)));
        if wanted.is_some() && !has_failed {
            spawn_local(async move {
                if part.load().await.is_none() {
                    set_failed.set(wanted);
                }
                render.force_update();
            });
        }
        || drop(retry)
    });
    at_hand.ok_or_else(|| match has_failed {
        true => Absence::Failed(failure((move |_| failed.set(None)).into())),
        false => Absence::Loading,
    })
}

fn failure(try_again: Callback<MouseEvent>) -> Html {
    Banner::Error.show(("data-part-error", ""), html! {
        <>
            <p>{ "This part of Lookout did not load. If Lookout has been updated since this page opened, reload the page." }</p>
            <button class="button" data-do="retry" onclick={try_again}>{ "Try again" }</button>
        </>
    })
}

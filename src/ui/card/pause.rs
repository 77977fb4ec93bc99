//! What a paused dashboard goes on showing. It outlives a card, which full screen mounts anew.

use std::{cell::RefCell, rc::Rc};

use yew::prelude::*;

use crate::{
    coord::{News, QueryState, Want},
    model::{Map, TimeRange},
    source::Key,
    ui::{
        hooks::{use_news, use_tab},
        same::Same,
    },
};

#[derive(Default)]
pub struct Pause(RefCell<Map<Key, QueryState>>);

impl Pause {
    /// Without what an invalidation of these prefixes covers. Nothing, if that is none of it.
    fn without(&self, prefixes: &[String]) -> Option<Self> {
        let mut kept = self.0.borrow().clone();
        kept.retain(|key, _| !prefixes.iter().any(|prefix| key.has_prefix(prefix)));
        (kept.len() < self.0.borrow().len()).then(|| Self(kept.into()))
    }
}

/// It lets go of what any tab invalidates, and of everything when `occasion` changes.
#[hook]
pub fn use_pause(is_paused: bool, occasion: (TimeRange, u32)) -> Option<Same<Pause>> {
    let pause = use_memo((is_paused, occasion), |_| RefCell::new(Rc::new(Pause::default())));
    let (released, render) = (pause.clone(), use_force_update());
    use_news(move |news| {
        let News::Invalidated(prefixes) = news else { return };
        let kept = released.borrow().without(&prefixes);
        if let Some(kept) = kept {
            released.replace(kept.into());
            render.force_update();
        }
    });
    is_paused.then(|| Same::from(&*pause.borrow()))
}

/// The results of `wants`, and whether a pause holds them still. It holds each once it is fresh,
/// and that is then polled no more. Unless `is_asking`, none is polled.
#[hook]
pub fn use_held(
    wants: Vec<Want>,
    is_asking: bool,
    pause: Option<&Same<Pause>>,
) -> (Vec<QueryState>, bool) {
    let render = use_force_update();
    let held = |want: &Want| {
        let key = want.query.key();
        (pause.and_then(|pause| pause.0.borrow().get(&key).cloned()), key, want.cadence)
    };
    let known: Rc<[_]> = wants.iter().map(held).collect();
    let polled =
        wants.into_iter().zip(&*known).filter(|(_, (held, ..))| is_asking && held.is_none());
    let results: Vec<QueryState> = use_tab(polled.map(|(want, _)| want).collect(), {
        let known = known.clone();
        move |tab| {
            let read = known.iter().map(|(held, key, cadence)| {
                held.clone().unwrap_or_else(|| tab.query(key, *cadence))
            });
            read.collect()
        }
    });
    for ((held, key, _), result) in known.iter().zip(&results) {
        if let Some(pause) =
            pause.filter(|_| is_asking && held.is_none() && result.data.is_some() && !result.stale)
        {
            pause.0.borrow_mut().get_or_insert_with(key.clone(), || result.clone());
            render.force_update();
        }
    }
    (results, !known.is_empty() && known.iter().all(|(held, ..)| held.is_some()))
}

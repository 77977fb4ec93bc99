//! What a paused dashboard goes on showing. It outlives a card, which full screen mounts anew.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use lookout_data::TimeRange;
use yew::prelude::*;
use yew_leader::{
    CacheKey, Event, QueryKey, QueryState, Subscription, use_client, use_event, use_tab,
};

use crate::app::same::Same;

#[derive(Default)]
pub struct Pause(RefCell<BTreeMap<CacheKey, QueryState>>);

impl Pause {
    /// Without what an invalidation of these prefixes covers. Nothing, if that is none of it.
    fn without(&self, prefixes: &[QueryKey]) -> Option<Self> {
        let mut kept = self.0.borrow().clone();
        kept.retain(|key, _| !prefixes.iter().any(|prefix| key.query_key().starts_with(prefix)));
        (kept.len() < self.0.borrow().len()).then(|| Self(kept.into()))
    }
}

/// It lets go of what any tab invalidates, and of everything when `occasion` changes.
#[hook]
pub fn use_pause(is_paused: bool, occasion: (TimeRange, u32)) -> Option<Same<Pause>> {
    let pause = use_memo((is_paused, occasion), |_| RefCell::new(Rc::new(Pause::default())));
    let (released, render) = (pause.clone(), use_force_update());
    use_event(move |event| {
        let Event::Invalidated(prefixes) = event else { return };
        let kept = released.borrow().without(&prefixes);
        if let Some(kept) = kept {
            released.replace(kept.into());
            render.force_update();
        }
    });
    is_paused.then(|| Same::from(&*pause.borrow()))
}

/// The results of `subscriptions`, and whether a pause holds them still. It holds each once it is fresh,
/// and that is then polled no more. Unless `is_polled`, none is polled.
#[hook]
pub fn use_held(
    subscriptions: Vec<Subscription>,
    is_polled: bool,
    pause: Option<&Same<Pause>>,
) -> (Vec<QueryState>, bool) {
    let (client, render) = (use_client(), use_force_update());
    let read = use_memo(subscriptions.clone(), |all| client.read(|tab| tab.reader(all)));
    let key_of = |it: &Subscription| client.read(|tab| tab.registry().key_of(&it.query)).ok();
    let places: Vec<_> =
        subscriptions.iter().map(|it| pause.and_then(|pause| Some((pause, key_of(it)?)))).collect();
    let held_at = |(pause, key): &(&Same<Pause>, CacheKey)| pause.0.borrow().get(key).cloned();
    let held: Rc<[_]> = places.iter().map(|place| held_at(place.as_ref()?)).collect();
    let polled =
        subscriptions.into_iter().zip(&*held).filter(|(_, held)| is_polled && held.is_none());
    let results: Vec<QueryState> = use_tab(polled.map(|(it, _)| it).collect(), {
        let held = held.clone();
        move |tab| {
            read(tab)
                .into_iter()
                .zip(&*held)
                .map(|(live, held)| held.clone().unwrap_or(live))
                .collect()
        }
    });
    for ((place, held), result) in places.into_iter().zip(&*held).zip(&results) {
        let is_fresh = result.data.is_some() && !result.is_stale;
        if let Some((pause, key)) = place.filter(|_| is_polled && held.is_none() && is_fresh) {
            pause.0.borrow_mut().entry(key).or_insert_with(|| result.clone());
            render.force_update();
        }
    }
    (results, !held.is_empty() && held.iter().all(Option::is_some))
}

//! Lays the optimistic updates of the outbox over queries' data.
//!
//! Each tab works this out from its own replica of the outbox, and nothing of it is shared or
//! stored. So a mutation that fails or is discarded rolls back in every tab, with no message.

use indexmap::IndexMap;

use crate::{
    context::Context,
    entries::Entries,
    mutation::{OptimisticUpdates, Update},
    query::{CacheKey, Data, Reply},
    registry::Registry,
    sessions::Sessions,
    storage::{MutationState, Queue},
    time::{Duration, WallTime, minutes},
};

/// A delivered mutation's update is dropped after this long, even if no newer data has come.
const KEEP_DELIVERED: Duration = minutes(5);

/// One mutation's updates.
struct Pending {
    position: i64,
    updates: Vec<(CacheKey, Update)>,
    /// Data that had left the server by then is surely without its effect.
    absent_until: WallTime,
    /// Data that was asked for after this surely has it.
    delivered_at: Option<WallTime>,
}

/// What one query shows.
struct Layer {
    /// The latest reply that has the effect of each mutation for sure, or for sure has not. Any
    /// other could count an effect twice.
    base: Reply,
    shown: Option<Data>,
}

#[derive(Default)]
pub(crate) struct Overlay {
    /// By the mutation's key.
    pending: IndexMap<String, Pending>,
    layers: IndexMap<CacheKey, Layer>,
    /// That of the sessions, which decide whose mutations may be shown.
    revision: u64,
}

impl Overlay {
    /// The reply that the updates are made to, and its data with them. Nothing, if there are none.
    pub(crate) fn get(&self, key: &CacheKey) -> Option<(&Reply, &Data)> {
        let layer = self.layers.get(key)?;
        Some((&layer.base, layer.shown.as_ref()?))
    }

    /// Data has been forgotten, and must not live on here.
    pub(crate) fn forget(&mut self, is_forgotten: &dyn Fn(&CacheKey) -> bool) {
        self.layers.retain(|key, _| !is_forgotten(key));
    }

    /// `changed` has the keys of the outbox's rows that have changed.
    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        (queue, changed): (&Queue, &[String]),
        entries: &Entries,
        sessions: &Sessions,
        registry: &Registry,
    ) {
        let mut keys = changed.to_vec();
        if std::mem::replace(&mut self.revision, sessions.revision) != sessions.revision {
            keys.extend(queue.items().into_iter().map(|item| item.key.clone()));
        }
        let mut has_changed = false;
        for key in keys {
            has_changed |= self.note(cx, queue, key, sessions, registry);
        }
        let (count, wall) = (self.pending.len(), cx.clock.wall());
        self.pending.retain(|_, pending| {
            pending
                .delivered_at
                .is_none_or(|at| !cx.reached(cx.now() + (at + KEEP_DELIVERED - wall)))
        });
        has_changed |= self.pending.len() < count;
        self.lay_over(entries, has_changed);
    }

    /// Returns whether the mutation has updates, or had.
    fn note(
        &mut self,
        cx: &Context,
        queue: &Queue,
        key: String,
        sessions: &Sessions,
        registry: &Registry,
    ) -> bool {
        let Some(item) = queue.item(&key) else {
            if queue.discarded(&key).is_some() {
                return self.pending.swap_remove(&key).is_some();
            }
            // One that has left no trace was delivered before the oldest receipt that is kept.
            let receipt = queue.receipt(&key).or_else(|| queue.receipt(queue.header.sent.last()?));
            let at = receipt.map_or(cx.clock.wall(), |receipt| receipt.at);
            return self
                .pending
                .get_mut(&key)
                .map(|it| it.delivered_at.get_or_insert(at))
                .is_some();
        };
        let will_be_sent = !item.needs_user()
            && !item.is_follow_up()
            && sessions.is_current(&item.mutation.endpoint, item.owner.as_ref());
        let mut updates = OptimisticUpdates::default();
        if will_be_sent && let Ok(mutation) = registry.mutation(&item.mutation) {
            mutation.optimistic(&mut updates);
        }
        let keyed = |(query, update)| Some((registry.key_of(&query).ok()?, update));
        let updates: Vec<_> = updates.0.into_iter().filter_map(keyed).collect();
        if updates.is_empty() {
            return self.pending.swap_remove(&key).is_some();
        }
        let absent_until = match item.state {
            _ if item.is_in_doubt => item.requested_at,
            MutationState::Sending => item.since,
            _ => item.next_attempt_at(),
        };
        let pending =
            Pending { position: item.position, updates, absent_until, delivered_at: None };
        self.pending.insert(key, pending);
        true
    }

    fn lay_over(&mut self, entries: &Entries, has_changed: bool) {
        let mut in_order: Vec<&Pending> = self.pending.values().collect();
        in_order.sort_unstable_by_key(|pending| pending.position);
        let mut by_key: IndexMap<&CacheKey, Vec<(&Pending, &Update)>> = IndexMap::new();
        for pending in in_order {
            for (key, update) in &pending.updates {
                by_key.entry(key).or_default().push((pending, update));
            }
        }
        let mut before = std::mem::take(&mut self.layers);
        for (key, updates) in by_key {
            let Some(latest) = entries.get(key).and_then(|it| it.record.reply.as_ref()) else {
                continue;
            };
            let is_clear =
                updates.iter().all(|(it, _)| it.is_absent_from(latest) || it.is_in(latest));
            let layer = match before.swap_remove(key) {
                Some(old) if !has_changed && (!is_clear || old.base.recency == latest.recency) => {
                    old
                }
                Some(old) if !is_clear => Layer::new(old.base, &updates),
                _ => Layer::new(latest.clone(), &updates),
            };
            self.layers.insert(key.clone(), layer);
        }
    }
}

impl Pending {
    fn is_absent_from(&self, reply: &Reply) -> bool {
        reply.fetched_at <= self.absent_until && !self.is_in(reply)
    }

    fn is_in(&self, reply: &Reply) -> bool {
        self.delivered_at.is_some_and(|at| reply.requested_at >= at)
    }
}

impl Layer {
    fn new(base: Reply, updates: &[(&Pending, &Update)]) -> Self {
        let mut shown: Option<Data> = None;
        for (_, update) in updates.iter().filter(|(pending, _)| pending.is_absent_from(&base)) {
            shown = update(shown.as_ref().unwrap_or(&base.data)).or(shown);
        }
        Self { base, shown }
    }
}

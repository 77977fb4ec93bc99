//! A tab's copy of the outbox. Keeping it up to date costs the same at any depth.

use std::{collections::VecDeque, rc::Rc};

use indexmap::IndexMap;

use super::{
    header::Header,
    item::{OutboxItem, Receipt, Row},
};

/// What a transaction tells a tab of the outbox.
#[derive(Clone, Debug)]
pub(crate) struct OutboxChanges {
    pub header: Header,
    /// A row that is gone is unset.
    pub rows: Vec<(String, Option<Row>)>,
    /// There is no row but these.
    pub is_whole: bool,
    /// A row cannot be read, and no write has set it aside yet.
    pub needs_repair: bool,
}

/// The queued mutations, in order, that have one endpoint and one owner, and all wait for the same.
pub(super) type Lane = VecDeque<Rc<OutboxItem>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub header: Header,
    items: IndexMap<String, Rc<OutboxItem>>,
    /// None is empty.
    lanes: Vec<Lane>,
    /// The rows that are not queued.
    history: IndexMap<String, Row>,
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(crate) fn has_history(&self) -> bool {
        !self.history.is_empty()
    }

    pub(crate) fn item(&self, key: &str) -> Option<&OutboxItem> {
        self.items.get(key).map(|item| &**item)
    }

    pub(crate) fn shared(&self, key: &str) -> Option<&Rc<OutboxItem>> {
        self.items.get(key)
    }

    /// In the order of their acceptance.
    pub(crate) fn items(&self) -> Vec<&OutboxItem> {
        let mut items: Vec<&OutboxItem> = self.items.values().map(|item| &**item).collect();
        sort_by_position(&mut items);
        items
    }

    pub(crate) fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    pub(crate) fn receipt(&self, key: &str) -> Option<&Receipt> {
        if let Row::Sent(receipt) = self.history.get(key)? { Some(receipt) } else { None }
    }

    pub(crate) fn discarded(&self, key: &str) -> Option<&OutboxItem> {
        if let Row::Discarded(item) = self.history.get(key)? { Some(item) } else { None }
    }

    pub(crate) fn knows(&self, key: &str) -> bool {
        self.items.contains_key(key) || self.history.contains_key(key)
    }

    /// Whether this copy has mutations, and is of an outbox that storage no longer holds.
    pub(crate) fn is_lost_from(&self, stored: &Header) -> bool {
        let created_at = |header: &Header| header.version.map(|version| version.created_at);
        !self.is_empty() && created_at(&self.header) != created_at(stored)
    }

    /// The changes that this copy lacks, which may be none.
    pub(crate) fn news(&self, changes: &OutboxChanges) -> Vec<(String, Option<Row>)> {
        let is_known = |(key, row): &&(String, Option<Row>)| match row {
            Some(Row::Queued(item)) => self.item(key) == Some(item),
            Some(row) => self.history.get(key) == Some(row),
            None => !self.knows(key),
        };
        let mut news: Vec<_> = changes.rows.iter().filter(|row| !is_known(row)).cloned().collect();
        if changes.is_whole {
            let stored: IndexMap<&String, ()> =
                changes.rows.iter().map(|row| (&row.0, ())).collect();
            let gone = self.items.keys().chain(self.history.keys());
            news.extend(
                gone.filter(|key| !stored.contains_key(key)).map(|key| (key.clone(), None)),
            );
        }
        news
    }

    pub(crate) fn set(&mut self, key: String, row: Option<Row>) {
        if let Some(old) = self.items.swap_remove(&key) {
            let (lane, place) = self.place_of(&old);
            lane.remove(place);
            self.lanes.retain(|lane| !lane.is_empty());
        }
        self.history.swap_remove(&key);
        match row {
            Some(Row::Queued(item)) => {
                let item = Rc::new(item);
                let (lane, place) = self.place_of(&item);
                lane.insert(place, item.clone());
                self.items.insert(key, item);
            }
            Some(row) => _ = self.history.insert(key, row),
            None => {}
        }
    }

    /// Where `item` is, or belongs.
    fn place_of(&mut self, item: &OutboxItem) -> (&mut Lane, usize) {
        fn class(item: &OutboxItem) -> impl PartialEq {
            (&item.mutation.endpoint, &item.owner, item.is_follow_up(), item.needs_user())
        }
        let found = self.lanes.iter().position(|lane| class(&lane[0]) == class(item));
        let index = found.unwrap_or_else(|| {
            self.lanes.push(Lane::new());
            self.lanes.len() - 1
        });
        let lane = &mut self.lanes[index];
        let place = lane.partition_point(|it| (it.position, &it.key) < (item.position, &item.key));
        (lane, place)
    }
}

pub(crate) fn sort_by_position(items: &mut [&OutboxItem]) {
    items.sort_unstable_by_key(|item| item.position);
}

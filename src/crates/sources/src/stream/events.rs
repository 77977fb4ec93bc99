//! The events that are kept of a stream.

use std::{cell::OnceCell, collections::VecDeque, rc::Rc};

use indexmap::IndexMap;
use leader_proto::{Gap, StreamEvent};
use lookout_data::Millis;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// For each name, so that a flood of one kind leaves the others.
pub(super) const KEPT_OF_A_NAME: usize = 1_000;
const MAX_EVENTS: usize = 5_000;
const MAX_BYTES: usize = 4 << 20;
const MAX_NAMES: usize = 100;
const MAX_GAPS: usize = 100;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Event {
    /// Its place among all the events.
    number: u64,
    pub at: Millis,
    data: String,
    #[serde(skip)]
    parsed: OnceCell<Json>,
}

impl Event {
    /// Data that is no JSON is a text.
    pub fn json(&self) -> &Json {
        self.parsed
            .get_or_init(|| serde_json::from_str(&self.data).unwrap_or(self.data.as_str().into()))
    }

    pub fn is_broken_json(&self) -> bool {
        self.data.starts_with('{') && self.json().is_string()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Named {
    events: VecDeque<Rc<Event>>,
    /// The number of the last one that was dropped.
    dropped: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Events {
    by_name: IndexMap<String, Named>,
    /// The number of the last event among the names that were dropped.
    dropped: Option<u64>,
    count: u64,
    bytes: usize,
    /// When the stream was opened.
    pub(super) began: Option<Millis>,
    pub(super) gaps: VecDeque<Gap>,
}

/// The events of one name, or of all, that follow each other with none left out.
pub(super) struct Run<'a> {
    pub events: Vec<&'a Event>,
    /// There were earlier ones.
    pub is_cut: bool,
}

impl Events {
    pub(super) fn push(&mut self, StreamEvent { name, data, received_at, .. }: &StreamEvent) {
        let event = Event {
            number: self.count,
            at: received_at.as_millis(),
            data: data.clone(),
            parsed: OnceCell::new(),
        };
        (self.count, self.bytes) =
            (self.count.saturating_add(1), self.bytes.saturating_add(data.len()));
        let entry = self.by_name.entry(name.chars().take(200).collect());
        let place = entry.index();
        let named = entry.or_insert(Named { dropped: self.dropped, ..Named::default() });
        named.events.push_back(event.into());
        if named.events.len() > KEPT_OF_A_NAME {
            self.drop_oldest(place);
        }
        while self.bytes > MAX_BYTES || self.kept() > MAX_EVENTS {
            let longest =
                (0..self.by_name.len()).max_by_key(|place| self.by_name[*place].events.len());
            if longest.and_then(|place| self.drop_oldest(place)).is_none() {
                self.bytes = 0;
            }
        }
        if self.by_name.len() > MAX_NAMES {
            while self.drop_oldest(0).is_some() {}
            self.dropped =
                self.dropped.max(self.by_name.shift_remove_index(0).and_then(|(_, it)| it.dropped));
        }
    }

    fn drop_oldest(&mut self, place: usize) -> Option<()> {
        let named = &mut self.by_name[place];
        let event = named.events.pop_front()?;
        (named.dropped, self.bytes) =
            (Some(event.number), self.bytes.saturating_sub(event.data.len()));
        Some(())
    }

    pub(super) fn note_gap(&mut self, gap: Gap) {
        if self.gaps.len() >= MAX_GAPS {
            self.gaps.pop_front();
        }
        self.gaps.push_back(gap);
    }

    /// How many have come, kept or not.
    pub fn count(&self) -> u64 {
        self.count
    }

    fn kept(&self) -> usize {
        self.by_name.values().map(|named| named.events.len()).sum()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub(super) fn run(&self, name: Option<&str>) -> Run<'_> {
        let lists = self.by_name.iter().filter(|(own, _)| name.is_none_or(|name| name == *own));
        let of_names =
            self.dropped.filter(|_| name.is_none_or(|name| !self.by_name.contains_key(name)));
        let dropped = lists.clone().map(|(_, named)| named.dropped).max().flatten().max(of_names);
        let all = lists.flat_map(|(_, named)| &named.events).map(Rc::as_ref);
        let mut events = Vec::from_iter(all.filter(|event| Some(event.number) > dropped));
        events.sort_unstable_by_key(|event| event.number);
        Run { events, is_cut: dropped.is_some() }
    }

    /// The data of each, from the newest back.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.run(None).events.into_iter().rev().map(|event| event.data.as_str())
    }
}

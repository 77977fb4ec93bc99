//! One poll, or several that have been thinned to their extremes.

use std::rc::Rc;

use lookout_data::{GAP_FACTOR, Millis, Value};

use crate::json::readings::Reading;

/// Past so many series, those that no panel follows any more are dropped.
pub(super) const MAX_SERIES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Period {
    /// The times of its first and its last poll.
    pub from: Millis,
    pub to: Millis,
    /// How often the endpoint was being polled at each of those.
    pub intervals: (Millis, Millis),
    /// Polling had stopped or failed before it.
    pub is_resumed: bool,
    /// A poll is missing within it.
    pub has_gap: bool,
    pub names: Rc<[Rc<str>]>,
    /// One for each name.
    pub cells: Rc<[Cell]>,
}

/// What is kept of one series in a period.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cell {
    /// The lowest and the highest number in the order in which they came, or two of its states.
    pub extremes: [Value; 2],
    /// Of its numbers, so that a mean stays exact.
    pub sum: f64,
    pub count: f64,
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        let number = Some(value.sample()).filter(|number| number.is_finite());
        let (sum, count) = number.map_or((0.0, 0.0), |number| (number, 1.0));
        Self { extremes: [value.clone(), value], sum, count }
    }
}

fn extremes(earlier: &Cell, later: &Cell) -> [Value; 2] {
    let all = earlier.extremes.iter().chain(&later.extremes);
    let given: Vec<&Value> = all.filter(|value| !value.is_blank() && !value.is_nan()).collect();
    let Some(last) = given.len().checked_sub(1) else { return Default::default() };
    let size = |index: &usize| given[*index].number().unwrap_or_default();
    let numbers = || (0..=last).filter(|index| given[*index].number().is_some());
    let low = numbers().min_by(|a, b| size(a).total_cmp(&size(b)));
    let high = numbers().max_by(|a, b| size(a).total_cmp(&size(b)));
    let (first, second) = match low.zip(high) {
        Some((low, high)) => (low.min(high), low.max(high)),
        // However short another state was, it stays.
        None => ((0..last).rfind(|index| given[*index] != given[last]).unwrap_or(last), last),
    };
    [given[first].clone(), given[second].clone()]
}

impl Period {
    pub fn of_poll(at: Millis, interval: Millis, is_resumed: bool, readings: &[Reading]) -> Self {
        Self {
            from: at,
            to: at,
            intervals: (interval, interval),
            is_resumed,
            has_gap: false,
            names: readings.iter().map(|reading| reading.name.as_str().into()).collect(),
            cells: readings.iter().map(|reading| reading.value.clone().into()).collect(),
        }
    }

    pub fn is_thinned(&self) -> bool {
        self.from < self.to
    }

    /// Whether a poll is missing between this and `next`. Where the interval changes, the longer
    /// one is what the wait between them was, unless polling had stopped.
    pub fn is_gap_before(&self, next: &Self) -> bool {
        let (before, after) = (self.intervals.1, next.intervals.0);
        let interval = if next.is_resumed { before.min(after) } else { before.max(after) };
        next.from.saturating_sub(self.to) as f64 > GAP_FACTOR * interval as f64
    }

    /// Most periods have the names of the one before, and need no copy of their own.
    pub fn share_names(&mut self, other: &Self) {
        if !Rc::ptr_eq(&self.names, &other.names) && self.names == other.names {
            self.names = other.names.clone();
        }
    }

    /// Takes in the polls that follow its own.
    pub fn extend(&mut self, next: &Self) {
        self.has_gap |= self.is_gap_before(next);
        self.merge(next, |own, more| (own.sum + more.sum, own.count + more.count));
    }

    /// Takes in another tab's record of some of the same polls.
    pub fn overlay(&mut self, other: &Self) {
        if (self.to, &self.cells) != (other.to, &other.cells) {
            self.merge(other, |own, other| {
                let fuller = if other.count > own.count { other } else { own };
                (fuller.sum, fuller.count)
            });
        }
    }

    fn merge(&mut self, other: &Self, totals: fn(&Cell, &Cell) -> (f64, f64)) {
        let (mut names, mut cells) = (self.names.to_vec(), self.cells.to_vec());
        for (index, (name, more)) in other.names.iter().zip(&*other.cells).enumerate() {
            let known = Some(index).filter(|index| names.get(*index) == Some(name));
            match known.or_else(|| names.iter().position(|own| own == name)) {
                Some(place) => {
                    let (sum, count) = totals(&cells[place], more);
                    cells[place] = Cell { extremes: extremes(&cells[place], more), sum, count };
                }
                None if names.len() < MAX_SERIES => {
                    names.push(name.clone());
                    cells.push(more.clone());
                }
                None => {}
            }
        }
        if names.len() > self.names.len() {
            self.names = names.into();
        }
        if other.to > self.to {
            (self.to, self.intervals.1) = (other.to, other.intervals.1);
        }
        self.has_gap |= other.has_gap;
        self.cells = cells.into();
    }

    pub fn bytes(&self) -> usize {
        40 + self.cells.len() * if self.is_thinned() { 36 } else { 10 }
    }
}

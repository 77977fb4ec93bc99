//! Shares out a host's connections, so that slow queries never take them all.

use std::rc::Rc;

use crate::time::{Duration, secs};

/// How long a query is expected to hold its connection.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Speed {
    Quick,
    Moderate,
    Slow,
}

impl Speed {
    /// By how long its last request took.
    pub(super) fn of(took: Duration) -> Self {
        match took.as_millis() {
            ..=1_000 => Self::Quick,
            1_001..=5_000 => Self::Moderate,
            _ => Self::Slow,
        }
    }

    /// How long a request runs before it counts as slow. It may then have to start again.
    pub(super) fn patience(self) -> Option<Duration> {
        match self {
            Self::Quick => Some(secs(3)),
            Self::Moderate => Some(secs(10)),
            Self::Slow => None,
        }
    }

    /// How many requests that are this slow or slower a host may have. A browser allows six in all,
    /// and more would spend their timeout in its queue.
    fn share(self) -> usize {
        match self {
            Self::Quick => 6,
            Self::Moderate => 5,
            Self::Slow => 4,
        }
    }
}

/// The open requests of each host.
#[derive(Default)]
pub(super) struct Connections(Vec<(Rc<str>, Speed)>);

impl Connections {
    /// Counts a request, if there is room for it.
    pub(super) fn admit(&mut self, host: &Rc<str>, speed: Speed) -> bool {
        let is_full = |class: Speed| {
            let open = self.0.iter().filter(|(other, speed)| other == host && *speed >= class);
            class <= speed && open.count() >= class.share()
        };
        let has_room = ![Speed::Quick, Speed::Moderate, Speed::Slow].into_iter().any(is_full);
        self.0.extend(has_room.then(|| (host.clone(), speed)));
        has_room
    }
}

//! What people and machines do to tabs.

use super::{
    page::{Condition, Millis, PageId},
    world::{Sabotage, World},
};
use crate::{io::Input, wire::Lifecycle};

impl World {
    pub(super) fn close(&mut self, page: PageId) {
        self.note(|| format!("close tab {page}"));
        self.deliver(page, Input::Lifecycle(Lifecycle::Closing));
        self.end(page);
    }

    pub(super) fn crash(&mut self, page: PageId) {
        self.note(|| format!("crash tab {page}"));
        self.end(page);
    }

    fn end(&mut self, page: PageId) {
        self.pages[page].condition = Condition::Gone;
        self.stream_server.connections.retain(|connection| connection.page != page);
        let events = self.locks.release(|(holder, _)| holder == page);
        self.tell(events, Input::Lock);
        let short = self.short_locks.values_mut();
        let events = short.flat_map(|lock| lock.release(|(holder, _)| holder == page)).collect();
        self.tell(events, Input::ShortLock);
    }

    /// `Frozen` for a freeze, or `Closing` for a page that goes into the back/forward cache.
    /// Either keeps its lock unless it lets go.
    pub(super) fn suspend(&mut self, page: PageId, lifecycle: Lifecycle) {
        self.note(|| format!("suspend tab {page}: {}", lifecycle));
        if self.sabotage != Some(Sabotage::ReleaseOnFreeze) {
            self.deliver(page, Input::Lifecycle(lifecycle));
        }
        (self.pages[page].condition, self.pages[page].timer_at) = (Condition::Suspended, None);
    }

    pub(super) fn hang(&mut self, page: PageId) {
        self.note(|| format!("hang tab {page}"));
        self.pages[page].condition = Condition::Hung;
    }

    /// Ends a hang or a suspension. A browser takes waiting tasks of different kinds in any order.
    pub(super) fn wake(&mut self, page: PageId) {
        self.note(|| format!("wake tab {page}"));
        let was = std::mem::replace(&mut self.pages[page].condition, Condition::Running);
        if was == Condition::Suspended {
            self.deliver(page, Input::Lifecycle(self.pages[page].profile.lifecycle()));
        }
        let mut backlog = std::mem::take(&mut self.pages[page].backlog);
        let mut turns = [0, 1, 2];
        self.rng.0.shuffle(&mut turns);
        backlog.sort_by_key(|input| match input {
            Input::Message(_) => turns[0],
            Input::Lock(..) | Input::ShortLock(..) => turns[1],
            _ => turns[2],
        });
        backlog.into_iter().for_each(|input| self.deliver(page, input));
    }

    pub(super) fn set_visible(&mut self, page: PageId, visible: bool) {
        self.pages[page].profile.visible = visible;
        self.deliver(page, Input::Lifecycle(self.pages[page].profile.lifecycle()));
    }

    pub(super) fn show(&mut self, page: PageId, paths: Vec<&'static str>) {
        self.pages[page].profile.paths = paths;
        self.announce(page);
    }

    pub(super) fn invalidate(&mut self, page: PageId) {
        self.promises.invalidated(page, &self.pages[page].keys, self.server.log.len());
        self.deliver(page, Input::Invalidate(vec!["api".into()]));
    }

    /// The monotonic clock stands still, as it does on most systems.
    pub(super) fn sleep(&mut self, duration: Millis) {
        self.note(|| format!("the machine sleeps for {duration} ms"));
        self.time += duration;
        self.slept += duration;
        self.silence_streams();
    }

    pub(super) fn set_clock(&mut self, by: Millis) {
        self.note(|| format!("the clock jumps by {by} ms"));
        self.wall_offset += by;
        self.promises.clock_was_set_back |= by < 0;
    }
}

//! Work that only the leader does.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    pin::pin,
    rc::Rc,
    task::{Poll, Waker},
};

use futures::future::{AbortHandle, abortable};
use leader_proto::{Epoch, Input, Tab};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::tab::use_client;
use crate::handle::ClientHandle;

/// A task that is running. Dropping this ends it.
struct Running {
    abort: AbortHandle,
    /// Set while it waits for the tab to make sure that it still leads.
    paused: Rc<Cell<Option<Waker>>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.abort.abort();
    }
}

/// Runs the future that `task` makes in the leader alone, hidden or not.
///
/// It starts whenever this tab begins to lead. It is dropped when the tab stops leading, when `deps`
/// change and when the component unmounts. After a stall it takes no step until the tab has made
/// sure that it still leads. Where there is no election, in [`Mode::Solo`](crate::Mode::Solo), it
/// does not run.
///
/// The task is given the epoch at which it starts. A later leader has a higher one, by which a
/// server can refuse a request that a former leader had already sent.
#[hook]
pub fn use_leader_task<D, F, Task>(deps: D, task: F)
where
    D: PartialEq + 'static,
    F: Fn(Epoch) -> Task + 'static,
    Task: Future<Output = ()> + 'static,
{
    let client = use_client();
    use_effect_with((client, deps), |(client, _)| {
        let (running, own) = (RefCell::new(None::<Running>), client.clone());
        let follow = move |tab: &Tab| {
            let mut running = running.borrow_mut();
            running.take_if(|_| !tab.leadership().is_leader());
            if tab.is_sure_to_lead() {
                let start = || start(own.clone(), task(tab.leadership().epoch));
                running.get_or_insert_with(start).paused.take().into_iter().for_each(Waker::wake);
            }
        };
        client.read(&follow);
        let guard = client.watch(Vec::new(), follow);
        move || drop(guard)
    });
}

fn start(client: ClientHandle, task: impl Future<Output = ()> + 'static) -> Running {
    let paused = Rc::new(Cell::new(None));
    let waker = paused.clone();
    let (guarded, abort) = abortable(async move {
        let mut task = pin!(task);
        let step = poll_fn(|context| {
            // The task's own timer may be the first to fire after a stall, so the tab is told the time.
            client.0.send(Input::Timer);
            if client.read(Tab::is_sure_to_lead) {
                return task.as_mut().poll(context);
            }
            waker.set(Some(context.waker().clone()));
            Poll::Pending
        });
        step.await
    });
    spawn_local(async { _ = guarded.await });
    Running { abort, paused }
}

//! The hook that sends mutations.

use std::{cell::RefCell, marker::PhantomData, rc::Rc};

use leader_proto::{
    AnyMutation, Event, Mutation, MutationOptions, OutboxCommand, Progress, SubmitError,
};
use yew::prelude::*;

use super::tab::{use_client, use_event};
use crate::handle::ClientHandle;

/// The mutation that a component submitted last.
#[derive(Default)]
struct Latest {
    /// Counts the submissions, so that the answer to an earlier one is not taken for this one's.
    number: u32,
    key: Option<String>,
    outcome: Option<Result<Progress, SubmitError>>,
}

/// Submits mutations of one kind, and tells how the latest is getting on.
pub struct UseMutationHandle<M> {
    /// How far the latest has come. It is unset before the first, and if that was not accepted.
    pub progress: Option<Progress>,
    /// Why the latest was not accepted.
    pub error: Option<SubmitError>,
    client: ClientHandle,
    latest: Rc<RefCell<Latest>>,
    render: UseForceUpdateHandle,
    kind: PhantomData<fn(M)>,
}

impl<M: Mutation> UseMutationHandle<M> {
    /// Puts `mutation` in the outbox. Once it is accepted, it is sent even if this tab closes.
    pub fn mutate(&self, mutation: M) {
        self.mutate_with(mutation, MutationOptions::default());
    }

    /// The same, with a title or other options.
    pub fn mutate_with(&self, mutation: M, options: MutationOptions) {
        let (latest, render) = (self.latest.clone(), self.render.clone());
        let number = latest.borrow().number.wrapping_add(1);
        latest.replace(Latest { number, key: None, outcome: Some(Ok(Progress::Saving)) });
        render.force_update();
        let done = move |answer: Result<String, SubmitError>| {
            if latest.borrow().number == number {
                let outcome = Some(answer.clone().map(|_| Progress::Accepted));
                latest.replace(Latest { number, key: answer.ok(), outcome });
                render.force_update();
            }
        };
        self.client.submit(AnyMutation::new(&mutation, options), Box::new(done));
    }

    /// Whether the latest is being stored or sent.
    pub fn is_pending(&self) -> bool {
        matches!(self.progress, Some(Progress::Saving | Progress::Accepted))
    }

    /// Sends the latest again, after it has failed or its outcome is unknown.
    pub fn retry(&self) {
        self.decide(OutboxCommand::Retry);
    }

    /// Takes the latest out of the outbox.
    pub fn discard(&self) {
        self.decide(OutboxCommand::Discard);
    }

    fn decide(&self, command: fn(String) -> OutboxCommand) {
        let key = self.latest.borrow().key.clone();
        key.into_iter().for_each(|key| self.client.decide(command(key)));
    }
}

impl<M> Clone for UseMutationHandle<M> {
    fn clone(&self) -> Self {
        Self {
            progress: self.progress.clone(),
            error: self.error.clone(),
            client: self.client.clone(),
            latest: self.latest.clone(),
            render: self.render.clone(),
            kind: PhantomData,
        }
    }
}

/// A handle that submits mutations of the kind `M`, which must be registered with the client.
///
/// One that fails, or whose outcome is unknown, stays in the outbox until a person retries or
/// discards it. [`use_outbox`](crate::use_outbox) lists those of all tabs.
#[hook]
pub fn use_mutation<M: Mutation>() -> UseMutationHandle<M> {
    let (client, render, latest) = (use_client(), use_force_update(), use_mut_ref(Latest::default));
    use_event({
        let (latest, render) = (latest.clone(), render.clone());
        move |event| {
            if let Event::Mutation { key, progress, .. } = event
                && latest.borrow().key == Some(key)
            {
                latest.borrow_mut().outcome = Some(Ok(progress));
                render.force_update();
            }
        }
    });
    let outcome = latest.borrow().outcome.clone();
    let (progress, error) = (outcome.clone().and_then(Result::ok), outcome.and_then(Result::err));
    UseMutationHandle { progress, error, client, latest, render, kind: PhantomData }
}

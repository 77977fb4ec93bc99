//! Puts what a form asks for in the outbox.

use std::fmt::Display;

use wasm_bindgen_futures::spawn_local;
use yew_leader::{ClientHandle, Mutation, MutationOptions, SubmitError};

use crate::app::controls::Submission;

/// Closes the form once the mutation is stored. The error is what is wrong with what was typed.
pub fn submit(
    client: &ClientHandle,
    form: Submission,
    mutation: Result<(impl Mutation, MutationOptions), String>,
) {
    match mutation {
        Ok((mutation, options)) => {
            let stored = client.mutate(&mutation, options);
            spawn_local(async { form.finish(stored.await.map(drop).map_err(not_stored)) });
        }
        Err(cause) => form.finish(Err(cause)),
    }
}

pub fn not_sent(cause: impl Display) -> String {
    format!("{cause} Nothing was sent.")
}

pub fn not_stored(error: SubmitError) -> String {
    if error == SubmitError::Interrupted { error.to_string() } else { not_sent(error) }
}

//! The mutation that an action's button makes.

use leader_proto::{Endpoint, Method, Mutation, MutationOptions, Request, millis};
use lookout_dashboard::{Action, ActionMethod, Scope};
use serde::{Deserialize, Serialize};

/// It is stored, so its fields are part of the outbox's format.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionRequest {
    /// The outbox keeps this apart.
    #[serde(skip)]
    source: String,
    method: Method,
    path: String,
    /// JSON.
    body: Option<String>,
}

impl ActionRequest {
    /// Given the text of each field in order. The error is a sentence.
    pub fn new(
        action: &Action,
        typed: &[String],
        scope: &Scope,
    ) -> Result<(Self, MutationOptions), String> {
        let (path, body) = action.fill(typed, scope)?;
        let method = match action.method {
            ActionMethod::Get => Method::Get,
            ActionMethod::Post => Method::Post,
            ActionMethod::Put => Method::Put,
            ActionMethod::Patch => Method::Patch,
            ActionMethod::Delete => Method::Delete,
        };
        let options = MutationOptions {
            title: Some(action.title.clone()),
            invalidates: Some(
                action.invalidates.iter().map(|prefix| prefix.as_str().into()).collect(),
            ),
            max_age: Some(millis(action.max_age)),
            timeout: action.timeout.map(millis),
        };
        Ok((Self { source: action.source.id.clone(), method, path, body }, options))
    }
}

impl Mutation for ActionRequest {
    const KIND: &'static str = "request/1";

    fn endpoint(&self) -> &str {
        &self.source
    }

    fn request(&self, endpoint: &Endpoint) -> Request {
        let request = endpoint.request(self.method, &self.path);
        match self.body.clone() {
            Some(body) => request.body("application/json", body),
            None => request,
        }
    }

    fn summary(&self, source: &str) -> String {
        let (path, body) =
            (self.path.trim_start_matches('/'), self.body.as_deref().unwrap_or_default());
        format!("{} {source}/{path} {body}", self.method).trim_end().into()
    }
}

//! Endpoints, requests and responses as plain data.

mod auth;
mod credentials;
mod endpoint;
mod extension;
mod request;
mod response;
mod server_time;

pub use auth::{Auth, Identity, Scheme};
pub use credentials::Secret;
pub use endpoint::Endpoint;
pub(crate) use endpoint::EndpointId;
pub use extension::Extension;
pub use request::{BodyFuture, BodyReader, Cookies, MakeBodyReader, Method, Redirects, Request};
pub use response::Response;
pub(crate) use response::json_error;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;

//! What can go wrong. Each error has an English sentence, which an app may replace with its own.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::time::Duration;

/// The largest reply that is read, with all its pages.
pub const MAX_REPLY_BYTES: usize = 32 << 20;
/// The most pages that one query follows.
pub const MAX_PAGES: usize = 50;
/// The largest body that a mutation may send.
pub const MAX_BODY_BYTES: usize = 64 << 10;
/// How many event streams may be open to one host. A browser allows six connections in all.
pub const MAX_STREAMS_PER_HOST: usize = 4;

/// Why a request gave no data.
#[derive(Clone, Debug, PartialEq, Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FetchError {
    /// The browser says that it has no network.
    #[error("Cannot reach the server: this browser is offline.")]
    Offline,
    /// The connection was refused or dropped.
    #[error("Cannot reach the server.")]
    Unreachable,
    /// The server is on another origin, and does not allow this one.
    #[error(
        "The server is up, but does not let this page read it (CORS). \
         Allow this origin and the request's headers there, or serve both from one host."
    )]
    Cors,
    /// The page is on HTTPS, and the endpoint is not.
    #[error("A page on HTTPS may not read a source on plain HTTP.")]
    MixedContent,
    /// No reply came within this time.
    #[error("No reply within {0}.")]
    TimedOut(Duration),
    /// The reply is over [`MAX_REPLY_BYTES`].
    #[error("The reply is larger than the limit of {} MB.", MAX_REPLY_BYTES >> 20)]
    TooLarge,
    /// The reply has this HTTP status.
    #[error("The server {} (HTTP {}).", meaning_of(*.0), .0)]
    Status(u16),
    /// The server redirected to a place that gave no data, as single sign-on does, or to one that
    /// the request [may not follow](crate::Redirects::SameOrigin).
    #[error(
        "The server redirects to another page. It may want you to sign in, or have a new address."
    )]
    Redirected,
    /// The reply is HTML.
    #[error("The server sent a web page in place of data. It may want you to log in.")]
    WebPage,
    /// The reply ends too soon.
    #[error("The reply was cut off before its end.")]
    CutOff,
    /// The reply is empty.
    #[error("The reply has no content.")]
    Blank,
    /// The reply's `Content-Type` names this encoding, which the browser does not know.
    #[error("The reply says that it is in \"{0}\", which is no known encoding.")]
    Charset(String),
    /// The reply is not JSON, for this cause.
    #[error("The reply is not JSON: {0}.")]
    NotJson(String),
    /// The reply is JSON, but does not fit the query's type.
    #[error("The reply does not have the expected shape: {0}.")]
    Decode(String),
    /// A page names one outside its endpoint as the next.
    #[error(
        "The next page lies outside the address of its source, and is not fetched. Behind a proxy, the server must name it with no host and no leading slash, as in ?page=2."
    )]
    PageElsewhere,
    /// A page after the first redirects, and a browser does not tell where to.
    #[error("The next page redirects, which could lead out of its source, and is not fetched.")]
    PageRedirects,
    /// A page names one that has been read already as the next.
    #[error("The pages of this list go round in a circle.")]
    PagesLoop,
    /// A stream's connection has been closed.
    #[error("The connection to the server was lost.")]
    Disconnected,
    /// A WebSocket has not opened. A browser does not tell why.
    #[error("The WebSocket does not open. The server is down, or refuses it at this address.")]
    SocketRefused,
    /// A stream has brought nothing for this time.
    #[error("The server has sent nothing for {0}.")]
    Silent(Duration),
    /// The server has answered a stream with 204.
    #[error("The server has ended this stream (HTTP 204).")]
    Ended,
    /// The reply to a stream is not `text/event-stream`.
    #[error("The reply is not an event stream: its Content-Type must be text/event-stream.")]
    NotAStream,
    /// The host has [`MAX_STREAMS_PER_HOST`] streams open already.
    #[error("At most {MAX_STREAMS_PER_HOST} event streams can be open to one host.")]
    TooManyStreams,
    /// The endpoint has a sign-in, and nobody is signed in.
    #[error("Paused until you sign in.")]
    SignedOut,
    /// The credentials have run out, and the token endpoint gives no answer.
    #[error("The sign-in has run out, and its renewal gets no answer.")]
    NotRenewed,
    /// The query cannot be run with this client.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A query's own `decode` refuses the reply in these words.
    #[error("{0}")]
    Refused(String),
}

fn meaning_of(status: u16) -> &'static str {
    match status {
        401 | 403 => "refused access",
        404 => "has nothing at this path",
        429 => "asks for fewer requests",
        500.. => "failed",
        _ => "refused the request",
    }
}

impl FetchError {
    /// Whether the server does not accept whoever is asking.
    pub fn is_denial(&self) -> bool {
        matches!(self, Self::Status(401 | 403) | Self::Redirected)
    }
}

/// A query or a mutation does not fit the client that it was given to.
#[derive(Clone, Debug, PartialEq, Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SetupError {
    /// No endpoint has this name.
    #[error("The client has no endpoint named \"{0}\".")]
    UnknownEndpoint(String),
    /// This kind was not registered.
    #[error("The kind \"{0}\" is not registered with the client.")]
    UnknownKind(String),
    /// A value of this kind cannot be written as JSON and read back.
    #[error("The arguments of \"{0}\" cannot be read back from JSON.")]
    Arguments(String),
    /// A request has an address outside the endpoint with this name.
    #[error("The request does not go to the endpoint \"{0}\".")]
    OutsideEndpoint(String),
}

/// Why the browser's storage did not take a transaction.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum StorageError {
    /// The disk, or the site's share of it, is full.
    #[error("storage is full")]
    Full,
    /// The browser refused, with an error of this name.
    #[error("storage is unavailable ({0})")]
    Unavailable(String),
    /// It gives no answer, as when a tab hangs inside a transaction.
    #[error("storage does not answer")]
    Blocked,
}

/// Why a mutation was not put in the outbox. Except after [`Self::Interrupted`], nothing of it was
/// sent, and nothing will be.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum SubmitError {
    /// Its body is over [`MAX_BODY_BYTES`].
    #[error("Its body is larger than the limit of {} KB.", MAX_BODY_BYTES >> 10)]
    TooLarge,
    /// This tab's release is no longer the deployed one.
    #[error("Another version has been deployed. Reload this tab first.")]
    Outdated,
    /// Nobody is signed in to the endpoint with this name.
    #[error("Sign in to {0} first.")]
    SignedOut(String),
    /// The outbox holds as many as it may.
    #[error("The outbox is full.")]
    OutboxFull,
    /// A newer build has written the outbox.
    #[error("A newer version keeps the outbox. Reload this tab.")]
    NewerFormat,
    /// Storage did not begin on it soon enough.
    #[error("This browser's storage did not answer in time.")]
    TimedOut,
    /// The client stopped before storage answered. If the outbox holds the mutation, it will be sent.
    #[error("This tab stopped before storage answered, so it may or may not be sent.")]
    Interrupted,
    /// Storage failed.
    #[error("This browser's {0}.")]
    Storage(StorageError),
    /// The mutation cannot be sent with this client.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// Why a shared document was not loaded, saved or deleted.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// There is none of that name.
    #[error("It is no longer saved in this browser.")]
    NotFound,
    /// It is not as the caller last knew it.
    #[error("Another tab has changed it meanwhile.")]
    Conflict,
    /// The tab was frozen or closed, so the command may or may not have been carried out.
    #[error("This tab was suspended before storage answered.")]
    Interrupted,
    /// Storage failed.
    #[error("This browser's {0}.")]
    Storage(StorageError),
}

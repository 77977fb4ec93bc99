//! The connection of one stream: when it opens, what it brings, and how it ends.

use std::rc::Rc;

use super::{decoder::Decoder, resume::Resumption};
use crate::{
    context::Context,
    error::FetchError,
    http::{Endpoint, Request, Response},
    id::Ticket,
    io::Effect,
    storage::CredentialVersion,
    stream::{
        ConnectContext, ConnectionEvent, Entry, ErasedStream, Gap, Log, StreamEvent, Transport,
    },
    time::{Duration, Instant, WallTime, millis, minutes, secs},
};

const FIRST_PAUSE: Duration = millis(250);
const LONGEST_PAUSE: Duration = secs(30);
/// A server ends a stream with 204. A wall screen still has to notice that it has changed its mind.
const PAUSE_AFTER_END: Duration = minutes(10);
/// A connection that lasted so long has worked, and the pauses start anew.
const STEADY_AFTER: Duration = secs(3);

struct Attempt {
    ticket: Ticket,
    credentials: CredentialVersion,
    /// Unset for a WebSocket, which takes none of the host's connections.
    host: Option<Rc<str>>,
    resumes: bool,
    opened_at: Option<Instant>,
    heard_at: Instant,
    timeouts: (Duration, Duration),
    decoder: Decoder,
    resumption: Option<Resumption>,
}

pub(crate) struct Connection {
    /// No attempt starts before then.
    pub not_before: Instant,
    /// Why the last attempt ended, until another opens.
    pub error: Option<FetchError>,
    pub has_opened: bool,
    attempt: Option<Attempt>,
    failures: u32,
    first_pause: Duration,
    /// The last attempt may have failed for its cursor, so the next goes without.
    omits_cursor: bool,
}

impl Connection {
    pub(crate) fn new(not_before: Instant) -> Self {
        Self {
            not_before,
            error: None,
            has_opened: false,
            attempt: None,
            failures: 0,
            first_pause: FIRST_PAUSE,
            omits_cursor: false,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.opened_at.is_some())
    }

    pub(crate) fn ticket(&self) -> Option<(Ticket, CredentialVersion)> {
        self.attempt.as_ref().map(|attempt| (attempt.ticket, attempt.credentials))
    }

    /// The host of which it takes one connection.
    pub(crate) fn host(&self) -> Option<&Rc<str>> {
        self.attempt.as_ref()?.host.as_ref()
    }

    /// What the next attempt asks for.
    pub(crate) fn request(
        &self,
        stream: &dyn ErasedStream,
        endpoint: &Endpoint,
        log: &Log,
    ) -> (Request, Transport) {
        let cursor = log.seen.cursor.as_deref().filter(|_| !self.omits_cursor);
        match stream.connect(&ConnectContext { endpoint, cursor }) {
            (mut request, Transport::ServerSentEvents) => {
                request = request.header("Accept", "text/event-stream");
                // A header's characters are bytes, and those of an id are UTF-8.
                let id = cursor.filter(|id| !id.contains(['\0', '\r', '\n']));
                let id = id.map(|id| String::from_iter(id.bytes().map(char::from)));
                request.headers.extend(id.map(|id| ("Last-Event-ID".into(), id)));
                (request, Transport::ServerSentEvents)
            }
            (request, Transport::WebSocket { subscription, resumes }) => (
                request,
                Transport::WebSocket { subscription, resumes: resumes && cursor.is_some() },
            ),
        }
    }

    pub(crate) fn start(
        &mut self,
        cx: &mut Context,
        (request, transport): (Request, Transport),
        endpoint: &Endpoint,
        credentials: CredentialVersion,
        idle_timeout: Duration,
    ) {
        let (host, resumes) = match transport {
            Transport::WebSocket { resumes, .. } => (None, resumes),
            Transport::ServerSentEvents => {
                let resumes = request.headers.iter().any(|(name, _)| name == "Last-Event-ID");
                (Some(endpoint.host().into()), resumes)
            }
        };
        let ticket = cx.ticket();
        cx.emit(Effect::Connect(ticket, request, transport));
        self.attempt = Some(Attempt {
            ticket,
            credentials,
            host,
            resumes,
            opened_at: None,
            heard_at: cx.now(),
            timeouts: (endpoint.timeout, idle_timeout),
            decoder: Decoder::default(),
            resumption: None,
        });
    }

    /// Returns what is to be added to `log`, which was last known to be complete at `alive_at`.
    pub(crate) fn hear(
        &mut self,
        cx: &mut Context,
        event: ConnectionEvent,
        stream: &dyn ErasedStream,
        log: &Log,
        alive_at: Option<WallTime>,
    ) -> Vec<Entry> {
        let Some(attempt) = &mut self.attempt else { return Vec::new() };
        let (now, wall) = (cx.now(), cx.clock.wall());
        attempt.heard_at = now;
        let entries = match event {
            ConnectionEvent::Opened => {
                (attempt.opened_at, self.error) = (Some(now), None);
                (self.has_opened, self.omits_cursor) = (true, false);
                let Some(began) = log.began else { return vec![Entry::Began(wall)] };
                let outage = Gap { from: alive_at.unwrap_or(began).min(wall), to: wall };
                attempt.resumption =
                    Some(Resumption::new(now, log.seen.clone(), attempt.resumes.then_some(outage)));
                return Vec::from_iter((!attempt.resumes).then_some(Entry::Gap(outage)));
            }
            ConnectionEvent::Bytes(bytes) => attempt.decoder.decode(&bytes, wall),
            ConnectionEvent::Message(Some(data)) => {
                let message =
                    StreamEvent { name: "message".into(), data, id: None, received_at: wall };
                Vec::from_iter(stream.decode_message(message).map(Entry::Event))
            }
            ConnectionEvent::Message(None) => vec![Entry::Gap(Gap { from: wall, to: wall })],
            ConnectionEvent::Refused(response) => {
                let pause = match response.status {
                    204 => Some(PAUSE_AFTER_END),
                    _ => response.pause(wall),
                };
                return self.fail(cx, refusal(&response), pause);
            }
            ConnectionEvent::Closed(error) => return self.fail(cx, error, None),
        };
        attempt.resumption.take_if(|resumption| resumption.is_over());
        let new: Vec<_> = match &mut attempt.resumption {
            Some(resumption) => {
                entries.into_iter().flat_map(|it| resumption.take(now, it)).collect()
            }
            None => entries,
        };
        // Some servers end each connection once they have sent what is new.
        if new.iter().any(|entry| entry.id().is_some()) {
            self.failures = 0;
        }
        new
    }

    /// Ends a connection that has gone silent, and returns the events that were held until now.
    pub(crate) fn advance(&mut self, cx: &mut Context) -> Vec<Entry> {
        let Some(attempt) = &mut self.attempt else { return Vec::new() };
        let (limit, error): (_, fn(Duration) -> FetchError) = match attempt.opened_at {
            None => (attempt.timeouts.0, FetchError::TimedOut),
            Some(_) => (attempt.timeouts.1, FetchError::Silent),
        };
        // Sleep counts here, since few connections outlive it.
        if cx.reached(attempt.heard_at + limit) {
            return self.fail(cx, error(limit), None);
        }
        attempt.resumption.as_mut().map(|it| it.release_if_due(cx)).unwrap_or_default()
    }

    /// When the log was last known to be complete, if the connection is open.
    pub(crate) fn alive_at(&self, cx: &Context) -> Option<WallTime> {
        let attempt = self.attempt.as_ref().filter(|attempt| attempt.opened_at.is_some())?;
        Some(cx.clock.wall() - (cx.now() - attempt.heard_at))
    }

    /// Returns the events that were held.
    pub(crate) fn fail(
        &mut self,
        cx: &mut Context,
        error: FetchError,
        pause: Option<Duration>,
    ) -> Vec<Entry> {
        let mut held = Vec::new();
        if let Some(attempt) = &mut self.attempt {
            held.extend(attempt.resumption.iter_mut().flat_map(Resumption::release));
            if attempt.opened_at.is_some_and(|since| cx.now() - since >= STEADY_AFTER) {
                self.failures = 0;
            }
            self.first_pause = attempt.decoder.retry.unwrap_or(self.first_pause);
            // Another origin may not allow the header, and a server may no longer know the cursor.
            self.omits_cursor = attempt.resumes
                && matches!(
                    error,
                    FetchError::Cors | FetchError::Status(400 | 404 | 409 | 410 | 416)
                );
        }
        self.close(cx);
        let first = self.first_pause.clamp(millis(50), minutes(60));
        let backoff = first.doubled(self.failures.min(16)).min(LONGEST_PAUSE.max(first));
        let backoff = backoff.percent(cx.rng.u8(100..=120));
        self.not_before = cx.now() + backoff.max(pause.unwrap_or_default());
        (self.error, self.failures) = (Some(error), self.failures.saturating_add(1));
        held
    }

    pub(crate) fn close(&mut self, cx: &mut Context) {
        if let Some(attempt) = self.attempt.take() {
            cx.emit(Effect::Abort(attempt.ticket));
        }
    }

    /// The network is back, so a pause that the server did not ask for ends.
    pub(crate) fn hurry(&mut self) {
        if !matches!(self.error, Some(FetchError::Status(_) | FetchError::Ended) | None) {
            self.not_before = Instant::LONG_AGO;
        }
    }
}

fn refusal(response: &Response) -> FetchError {
    response.denial().unwrap_or_else(|| match response.status {
        204 => FetchError::Ended,
        _ if !response.is_success() => FetchError::Status(response.status),
        _ if response.is_web_page() => FetchError::WebPage,
        _ => FetchError::NotAStream,
    })
}

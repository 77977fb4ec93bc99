//! The server of the stream, with the ways in which real ones treat a cursor.

use super::{
    backend::status,
    page::{Millis, PageId},
    server::Mood,
    world::{Occurrence, Sabotage, World},
};
use crate::{error::FetchError, http::Request, id::Ticket, io::Input, stream::ConnectionEvent};

const EVENT_EVERY: Millis = 300;
const LATENCY: Millis = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Resuming {
    #[default]
    Exactly,
    /// The same, with ids that are no numbers.
    ByOpaqueIds,
    /// It also sends the ten events before the cursor.
    WithRepeats,
    /// It sends ids, and starts from the present all the same.
    Never,
    WithoutIds,
}

impl Resuming {
    pub(super) fn works(self) -> bool {
        !matches!(self, Self::Never | Self::WithoutIds)
    }
}

pub(super) struct Connection {
    pub page: PageId,
    pub ticket: Ticket,
    user: Option<&'static str>,
    /// It is dead, and its tab has not been told.
    pub is_silent: bool,
}

#[derive(Default)]
pub(super) struct StreamServer {
    pub resuming: Resuming,
    /// The name of each event so far.
    pub events: Vec<&'static str>,
    pub connections: Vec<Connection>,
    /// The cursor of each request.
    pub cursors: Vec<Option<String>>,
}

impl StreamServer {
    fn text(&self, number: usize, user: Option<&str>) -> String {
        let id = match self.resuming {
            Resuming::WithoutIds => String::new(),
            Resuming::ByOpaqueIds => format!("id: e{number}\n"),
            _ => format!("id: {number}\n"),
        };
        let (name, user) = (self.events[number], user.unwrap_or("anyone"));
        format!("{id}event: {name}\ndata: {number} {user}\n\n")
    }
}

impl World {
    pub(super) fn start_events(&mut self, resuming: Resuming) {
        self.stream_server.resuming = resuming;
        self.emit_event();
    }

    pub(super) fn emit_event(&mut self) {
        self.push("message", 1);
        self.schedule(EVENT_EVERY, Occurrence::Event);
    }

    pub(super) fn push(&mut self, name: &'static str, count: usize) {
        let first = self.stream_server.events.len();
        self.stream_server.events.extend(vec![name; count]);
        (0..self.stream_server.connections.len()).for_each(|place| self.send_events(place, first));
    }

    /// In two pieces, which end anywhere.
    fn send_events(&mut self, place: usize, first: usize) {
        let server = &self.stream_server;
        let Connection { page, ticket, user, is_silent } = server.connections[place];
        let text = String::from_iter((first..server.events.len()).map(|it| server.text(it, user)));
        let (start, end) = text.as_bytes().split_at(self.rng.0.usize(..=text.len()));
        for piece in [start, end].into_iter().filter(|piece| !is_silent && !piece.is_empty()) {
            self.tell_connection(page, ticket, ConnectionEvent::Bytes(piece.into()));
        }
    }

    fn tell_connection(&mut self, page: PageId, ticket: Ticket, event: ConnectionEvent) {
        self.schedule(LATENCY, Occurrence::input(page, Input::Connection(ticket, event)));
    }

    pub(super) fn connect(&mut self, page: PageId, ticket: Ticket, request: &Request) {
        let is_second = self.stream_server.connections.iter().any(|it| it.page == page);
        self.require(!is_second, || format!("one connection: tab {page} opens a second"));
        let cursor = request.headers.iter().find(|(name, _)| name == "Last-Event-ID");
        self.stream_server.cursors.push(cursor.map(|(_, id)| id.clone()));
        let user = self.backend.user_of(request, self.time);
        let refusal = match self.server.answer() {
            _ if user.is_none() && self.pages[page].profile.auth.is_some() => Some(Ok(status(401))),
            _ if matches!(self.server.mood, Mood::Good | Mood::Slow(_)) => None,
            answer => Some(answer),
        };
        if let Some(refusal) = refusal {
            let event = refusal.map_or_else(ConnectionEvent::Closed, ConnectionEvent::Refused);
            return self.tell_connection(page, ticket, event);
        }
        let server = &mut self.stream_server;
        let seen = cursor.and_then(|(_, id)| id.trim_start_matches('e').parse::<usize>().ok());
        let first = match (seen, server.resuming) {
            (None, _) | (_, Resuming::Never | Resuming::WithoutIds) => server.events.len(),
            (Some(seen), _) if self.sabotage == Some(Sabotage::Resume) => seen + 2,
            (Some(seen), Resuming::WithRepeats) => seen.saturating_sub(10),
            (Some(seen), _) => seen + 1,
        };
        server.connections.push(Connection { page, ticket, user, is_silent: false });
        self.tell_connection(page, ticket, ConnectionEvent::Opened);
        self.send_events(self.stream_server.connections.len() - 1, first);
    }

    pub(super) fn drop_streams(&mut self) {
        self.note(|| "the stream's connections drop".into());
        for Connection { page, ticket, .. } in std::mem::take(&mut self.stream_server.connections) {
            self.tell_connection(page, ticket, ConnectionEvent::Closed(FetchError::Disconnected));
        }
    }

    pub(super) fn silence_streams(&mut self) {
        self.stream_server.connections.iter_mut().for_each(|it| it.is_silent = true);
    }
}

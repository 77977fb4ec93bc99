//! The demo's stream: a log of what the server sees, over a WebSocket.
//!
//! With the election switched off, six event streams would take all of the browser's connections
//! to this host, and the polls that the demo is there to count would stop.

use std::{
    collections::VecDeque,
    error::Error,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};
use tungstenite::{Message, WebSocket, handshake::derive_accept_key, protocol::Role};

/// For clients that resume.
const KEPT: usize = 1_000;
const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Log {
    state: Mutex<State>,
    written: Condvar,
}

#[derive(Default)]
struct State {
    lines: VecDeque<Value>,
    count: u64,
    connections: usize,
}

impl Log {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn connections(&self) -> usize {
        self.state().connections
    }

    pub fn write(&self, level: &str, message: &str) {
        let mut state = self.state();
        state.count += 1;
        let line = json!({ "id": state.count, "line": { "level": level, "message": message } });
        state.lines.push_back(line);
        if state.lines.len() > KEPT {
            state.lines.pop_front();
        }
        self.written.notify_all();
    }

    /// Returns when the client has gone.
    pub fn serve(&self, request: Request) {
        let key = request.headers().iter().find(|header| header.field.equiv("Sec-WebSocket-Key"));
        let accept = key.map(|key| derive_accept_key(key.value.as_bytes()));
        let Some(Ok(accept)) = accept.map(|it| Header::from_bytes("Sec-WebSocket-Accept", it))
        else {
            return drop(request.respond(Response::empty(426)));
        };
        let stream = request.upgrade("websocket", Response::empty(101).with_header(accept));
        self.state().connections += 1;
        self.send_lines(&mut WebSocket::from_raw_socket(stream, Role::Server, None)).ok();
        self.state().connections -= 1;
    }

    fn send_lines(
        &self,
        socket: &mut WebSocket<impl std::io::Read + std::io::Write>,
    ) -> Result<(), Box<dyn Error>> {
        let subscription: Value = serde_json::from_str(socket.read()?.to_text()?)?;
        let after = subscription["after"].as_u64();
        let mut sent = after.unwrap_or(u64::MAX).min(self.state().count);
        match after {
            Some(id) => {
                self.write("debug", &format!("A client resumes this stream after line {id}"))
            }
            None => self.write("debug", "A client opens this stream"),
        }
        loop {
            let waited =
                self.written.wait_timeout_while(self.state(), LOOK_EVERY, |it| it.count == sent);
            let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let new = state.lines.iter().filter(|line| line["id"].as_u64() > Some(sent));
            let texts = Vec::from_iter(new.map(Value::to_string));
            sent = state.count;
            drop(state);
            texts.into_iter().try_for_each(|text| socket.write(Message::text(text)))?;
            // One thread both writes and reads, so it asks for an answer before it waits for one.
            socket.send(Message::Ping(<_>::default()))?;
            if socket.read()?.is_close() {
                return Ok(socket.flush()?);
            }
        }
    }
}

//! From the bytes of an event stream to entries.

use std::{num::NonZeroUsize, sync::Arc};

use sse_core::{MessageEvent, SseDecoder, SseEvent};

use crate::{
    stream::{Entry, Gap, MAX_EVENT_BYTES, StreamEvent},
    time::{Duration, WallTime, millis},
};

pub(super) struct Decoder {
    parser: SseDecoder,
    /// The parser repeats the last id for an event without one. It is then the same allocation.
    last_id: Option<Arc<str>>,
    /// The pause before a reconnect that the server has asked for.
    pub retry: Option<Duration>,
}

impl Default for Decoder {
    fn default() -> Self {
        let limit = NonZeroUsize::MIN.saturating_add(MAX_EVENT_BYTES - 1);
        Self { parser: SseDecoder::with_limit(limit), last_id: None, retry: None }
    }
}

impl Decoder {
    pub(super) fn decode(&mut self, mut bytes: &[u8], received_at: WallTime) -> Vec<Entry> {
        let mut entries = Vec::new();
        while let Some(parsed) = self.parser.next(&mut bytes) {
            match parsed {
                Ok(SseEvent::Message(MessageEvent { event, data, last_event_id })) => {
                    let moved = self.moved(last_event_id);
                    entries.extend((moved == Some(None)).then_some(Entry::Cursor(None)));
                    let (name, id) = (event.into(), moved.flatten());
                    entries.push(Entry::Event(StreamEvent { name, data, id, received_at }));
                }
                Ok(SseEvent::Retry(pause)) => self.retry = Some(millis(pause.into())),
                Err(_) => entries.push(Entry::Gap(Gap { from: received_at, to: received_at })),
            }
        }
        entries.extend(self.moved(self.parser.last_event_id().cloned()).map(Entry::Cursor));
        entries
    }

    /// The cursor, if the server has set or cleared it since the last call.
    fn moved(&mut self, id: Option<Arc<str>>) -> Option<Option<String>> {
        let before = std::mem::replace(&mut self.last_id, id.clone());
        let has_moved = before.as_ref().map(Arc::as_ptr) != id.as_ref().map(Arc::as_ptr);
        has_moved.then(|| id.filter(|id| !id.is_empty()).map(|id| id.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(text: &str, piece: usize) -> Vec<String> {
        let mut decoder = Decoder::default();
        let pieces = text.as_bytes().chunks(piece);
        let entries = pieces.flat_map(|bytes| decoder.decode(bytes, WallTime::UNIX_EPOCH));
        let word = |entry| match entry {
            Entry::Event(StreamEvent { name, data, id, .. }) => {
                format!("{name}={data}@{}", id.unwrap_or_default())
            }
            Entry::Cursor(id) => format!("@{}", id.unwrap_or_default()),
            _ => "gap".into(),
        };
        entries.map(word).collect()
    }

    #[test]
    fn events_are_the_same_wherever_the_pieces_end() {
        let text = "\u{feff}id: 1\r\nevent: order\r\ndata: é\r\ndata:b\r\n\r\n: ping\n\ndata: c\r\r\
                    id: 1\ndata: d\n\nid\ndata\n\nid: 9\n\nid: 10\ndata: never ended\n";
        for piece in 1..=text.len() {
            let expected = ["order=é\nb@1", "message=c@", "message=d@1", "@", "message=@", "@9"];
            assert_eq!(decoded(text, piece), expected, "in pieces of {piece}");
        }
    }

    #[test]
    fn an_event_over_the_limit_is_a_gap_and_the_next_is_read() {
        let text = format!("data: {}\n\ndata: a\n\n", "x".repeat(3 * MAX_EVENT_BYTES));
        assert_eq!(decoded(&text, 1 << 16), ["gap", "message=a@"]);
    }
}

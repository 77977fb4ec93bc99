//! A source's stream, as the election knows it.

use leader_proto::{
    ConnectContext, Duration, Endpoint, Gap, QueryKey, Request, Stream, StreamEvent, Transport,
    WallTime, fingerprint,
};
use lookout_dashboard::{Source, SourceKind, StreamSettings, for_each_text};
use lookout_data::{Selector, Value};
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value as Json};

use super::events::Events;

#[derive(Serialize, Deserialize)]
pub(super) struct EventStream {
    source: String,
    path: String,
    is_websocket: bool,
    settings: StreamSettings,
}

impl EventStream {
    pub fn new(source: &Source, path: &str) -> Self {
        let mut settings = source.stream.clone();
        // They are pushed on the source's own address, and would otherwise come once for each path.
        settings.invalidates.retain(|_| path.is_empty());
        let is_websocket = source.kind == SourceKind::WebSocket;
        Self { source: source.id.clone(), path: path.into(), is_websocket, settings }
    }

    fn prefixes(&self, applies: impl Fn(&str) -> bool) -> Vec<QueryKey> {
        let lists = self.settings.invalidates.iter().filter(|(event, _)| applies(event));
        lists.flat_map(|(_, prefixes)| prefixes).map(|prefix| prefix.as_str().into()).collect()
    }
}

/// Goes before an id that is a text of digits, so that it is sent back as a text. It still counts as a
/// number, by which gaps are told.
const TEXT_MARK: char = '+';

fn needs_mark(id: &str) -> bool {
    id.trim_start_matches(TEXT_MARK).parse::<Number>().is_ok()
}

fn unmarked(id: &str) -> &str {
    id.strip_prefix(TEXT_MARK).filter(|rest| needs_mark(rest)).unwrap_or(id)
}

/// A text is sent as it is, and anything else as JSON. There, a cursor that is a number stays one.
fn subscription(mut message: Json, cursor: Option<&str>) -> String {
    let filled =
        |text: &str| text.replace(StreamSettings::CURSOR, unmarked(cursor.unwrap_or_default()));
    if let Json::String(text) = &message {
        return filled(text);
    }
    for_each_text(&mut message, &mut |text| match cursor {
        _ if text != StreamSettings::CURSOR => filled(text).into(),
        Some(id) => id.parse().map_or(unmarked(id).into(), Json::Number),
        None => Json::Null,
    });
    message.to_string()
}

impl Stream for EventStream {
    const KIND: &'static str = "events/1";
    type State = Events;

    /// Tabs of two configs share a connection only if they mean the same by it.
    fn key(&self) -> QueryKey {
        let settings =
            serde_json::to_string(&(self.is_websocket, &self.settings)).unwrap_or_default();
        format!("{}/{} {:x}", self.source, self.path, fingerprint(&settings) as u32).into()
    }

    fn reduce(&self, events: &mut Events, event: &StreamEvent) {
        events.push(event);
    }

    fn begin(&self, events: &mut Events, at: WallTime) {
        events.began = Some(at.as_millis());
    }

    fn note_gap(&self, events: &mut Events, gap: Gap) {
        events.note_gap(gap);
    }

    fn connect(&self, cx: &ConnectContext) -> (Request, Transport) {
        let template = &self.settings.subscribe;
        let transport = Transport::WebSocket {
            subscription: Vec::from_iter(template.clone().map(|it| subscription(it, cx.cursor))),
            resumes: template
                .as_ref()
                .is_some_and(|it| it.to_string().contains(StreamSettings::CURSOR)),
        };
        (
            cx.endpoint.get(&self.path),
            if self.is_websocket { transport } else { Transport::ServerSentEvents },
        )
    }

    fn decode_message(&self, message: StreamEvent) -> Option<StreamEvent> {
        let json: Json = serde_json::from_str(&message.data).unwrap_or_default();
        let first = |selector: &Selector| Some(selector.find(&json).ok()?.first()?.json);
        let name = match &self.settings.event_name {
            Some(selector) => first(selector),
            None => [&json["event"], &json["type"]].into_iter().find(|name| name.is_string()),
        };
        // A batch has an id in each of its records, which may come newest first.
        let last = |selector: &Selector| {
            let ids = selector.find(&json).ok()?.into_iter().map(|found| found.json);
            let number = |id: &Json| Value::from(id).number().unwrap_or(f64::MIN);
            ids.max_by(|a, b| number(a).total_cmp(&number(b)))
        };
        let id = self.settings.cursor.as_ref().and_then(last).and_then(|id| match id {
            Json::Number(number) => Some(number.to_string()),
            Json::String(text) if needs_mark(text) => Some(format!("{TEXT_MARK}{text}")),
            Json::String(text) => Some(text.clone()),
            _ => None,
        });
        Some(StreamEvent {
            name: name.map_or(message.name, |name| Value::from(name).to_string()),
            id,
            ..message
        })
    }

    fn invalidates(&self, event: &StreamEvent) -> Vec<QueryKey> {
        self.prefixes(|name| name == "*" || name == event.name)
    }

    fn may_invalidate(&self) -> Vec<QueryKey> {
        self.prefixes(|_| true)
    }

    fn idle_timeout(&self, endpoint: &Endpoint) -> Duration {
        endpoint.timeout
    }
}

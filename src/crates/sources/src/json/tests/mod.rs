//! Each test writes a panel as a config has it, polls some replies, and looks at what it shows.

mod figures;
mod history;
mod notes;
mod pages;
mod properties;
mod ranges;
mod shapes;

use leader_proto::{Data, FetchError};
use lookout_dashboard::{Scope, Source, parse_dashboard};
use lookout_data::{Coverage, Frame, Millis, PanelData, Window};
use serde_json::{Value as Json, json};

use super::{
    document::{Document, Tracked},
    poll::Poll,
    query::JsonQuery,
};
use crate::plan::{Plan, Reading};

const SECOND: Millis = 1_000;
const MINUTE: Millis = 60 * SECOND;
const HOUR: Millis = 60 * MINUTE;
/// 2026-01-01T00:00Z
const NOW: Millis = 1_767_225_600_000;

const ORDERS: &str = r#"{"orders": [
    {"id": "A-1", "amount": 10.5, "state": "open"},
    {"id": "A-2", "amount": 20, "state": "open"},
    {"id": "A-3", "amount": 100, "state": "paid"}]}"#;

struct Panel(Plan);

/// `keys` are those of the panel and of its one query together. It is a stat unless they say.
fn panel(keys: Json) -> Panel {
    panel_in(keys, Scope::new(NOW, Window::last(HOUR)))
}

fn panel_in(mut keys: Json, scope: Scope) -> Panel {
    let own = keys.as_object_mut().unwrap();
    let mut query = json!({"source": "api"});
    for key in ["path", "select", "value", "label", "time", "time_format"] {
        own.remove(key).into_iter().for_each(|value| query[key] = value);
    }
    own.entry("type").or_insert("stat".into());
    own.insert("id".into(), "p".into());
    if !own.contains_key("queries") {
        own.insert("query".into(), query);
    }
    let (dashboard, problems) =
        parse_dashboard(&json!({"id": "d", "panels": [keys]}), &[Source::json("api", "http://h/")])
            .unwrap();
    assert_eq!(problems, []);
    Panel(Plan::new(dashboard.contents().next().unwrap(), &scope, &|_| 0).unwrap())
}

impl Panel {
    fn tracked(&self) -> Vec<Tracked> {
        self.0.queries[0].downcast::<JsonQuery>().unwrap().tracked
    }

    fn poll(&self, body: &str, wall: Millis, interval: Millis) -> Document {
        Document::decode(body, &Poll { wall, interval, is_resumed: false }, &self.tracked())
            .unwrap()
    }

    /// These replies, a second apart, of which the last comes now.
    fn polls(&self, bodies: &[&str]) -> Document {
        let times = (0..bodies.len() as Millis).rev().map(|back| NOW - back * SECOND);
        let polls = bodies.iter().zip(times).map(|(body, wall)| self.poll(body, wall, SECOND));
        polls.reduce(|older, newer| newer.merge(&older)).unwrap()
    }

    /// One document answers all of its queries, unless there is one for each.
    fn reading(&self, documents: &[&Document]) -> Reading {
        let data: Vec<Data> =
            documents.iter().map(|document| Data::new::<JsonQuery>((*document).clone())).collect();
        let answers: Vec<_> = data.iter().cycle().take(self.0.queries.len()).map(Some).collect();
        self.0.read(&answers, &|_| 0)
    }

    fn data(&self, document: &Document) -> PanelData {
        self.reading(&[document]).data
    }

    /// Each series as `name=figure`.
    fn figures_in(&self, frames: &[Frame]) -> String {
        let figure = |series: &Frame| {
            format!("{}={}", series.values().name, series.figure(self.0.content.reducer))
        };
        frames.iter().map(figure).collect::<Vec<_>>().join(" ")
    }

    fn figures(&self, bodies: &[&str]) -> String {
        self.figures_in(&self.data(&self.polls(bodies)).frames)
    }

    fn notes(&self, body: &str) -> String {
        let Reading { data, lost, refusal } = self.reading(&[&self.polls(&[body])]);
        [data.notes, lost, Vec::from_iter(refusal)].concat().join(" ")
    }

    /// Each column as `name:cell,cell`, and each frame after a bar.
    fn cells(&self, body: &str) -> String {
        written(&self.data(&self.polls(&[body])).frames)
    }
}

fn written(frames: &[Frame]) -> String {
    let frame = |frame: &Frame| {
        let columns = frame.columns.iter().map(|column| {
            format!(
                "{}:{}",
                column.name,
                column.cells().map(|cell| cell.to_string()).collect::<Vec<_>>().join(",")
            )
        });
        columns.collect::<Vec<_>>().join(" ")
    };
    frames.iter().map(frame).collect::<Vec<_>>().join(" | ")
}

fn drawn(series: &Frame) -> Vec<Option<f64>> {
    series.values().cells().map(|cell| cell.number()).collect()
}

/// With `@0`, `@1` and so on as times a minute apart, of which `@5` is now.
fn timed(body: &str) -> String {
    (0..10).fold(body.into(), |body: String, n| {
        body.replace(&format!("@{n}"), &((NOW + (n - 5) * MINUTE) / SECOND).to_string())
    })
}

#[test]
fn each_bad_reply_has_its_own_cause() {
    let failure = |body: &str| Document::decode(body, &Poll::default(), &[]).unwrap_err();
    assert_eq!(failure("\n<!DOCTYPE html><form>"), FetchError::WebPage);
    assert_eq!(failure("<h1>Bad Gateway</h1>"), FetchError::WebPage);
    assert_eq!(failure(r#"{"orders": {"op"#), FetchError::CutOff);
    assert_eq!(failure(""), FetchError::Blank);
    assert!(matches!(failure("OK"), FetchError::NotJson(_)));
    assert!(matches!(failure(&"[".repeat(10_000)), FetchError::NotJson(_)));
    assert!(failure("<orders><n>3</n></orders>").to_string().contains("it is XML"));
    assert!(failure(r#"{"n": NaN}"#).to_string().contains("a bare NaN"));
}

//! The outbox as it is stored. Unlike the cache it is never dropped: an older format is migrated,
//! and a newer one is left alone for the build that wrote it.
//!
//! Migrations run inside the transaction that next writes the queue, so each takes effect once,
//! however many tabs are open.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Queue;
use crate::model::decode;

/// Turns the queue of one format into that of the next.
type Migration = fn(&mut Json);

const FIRST_FORMAT: usize = 2;
/// Each leads to the next format. A new format adds one here, and a sample to `formats/`.
const MIGRATIONS: &[Migration] = &[note_doubts];

/// Format 2 repeated an action after any failure, and only its last cause tells what that was.
fn note_doubts(queue: &mut Json) {
    let Some(queue) = queue.as_object_mut() else { return };
    queue.insert("version".into(), json!({ "created_at": 0, "revision": 0 }));
    let items = queue.get_mut("items").and_then(Json::as_array_mut).into_iter().flatten();
    for item in items.filter(|item| item.is_object()) {
        let cause = item["cause"].as_str().unwrap_or_default();
        let harmless = ["offline", "sign in", "HTTP 408", "HTTP 429", "HTTP 503"];
        let is_in_doubt = matches!(item["state"].as_str(), Some("backing-off" | "limited"))
            && !harmless.iter().any(|words| cause.contains(words));
        item["is_in_doubt"] = is_in_doubt.into();
    }
}

#[derive(Serialize)]
struct Stored<'a> {
    format: usize,
    queue: &'a Queue,
}

/// Nothing, if a newer build wrote it.
pub(in crate::coord) fn read(text: Option<&str>) -> Option<Queue> {
    text.map_or(Some(Queue::default()), |text| read_with(text, MIGRATIONS))
}

pub(in crate::coord) fn write(queue: &Queue) -> String {
    write_with(queue, MIGRATIONS)
}

fn read_with(text: &str, migrations: &[Migration]) -> Option<Queue> {
    let mut json: Json = serde_json::from_str(text).unwrap_or_default();
    let format = json["format"].as_u64().and_then(|format| usize::try_from(format).ok());
    let mut queue = None;
    if let Some(done) = format.and_then(|format| format.checked_sub(FIRST_FORMAT)) {
        migrations.get(done..)?.iter().for_each(|migrate| migrate(&mut json["queue"]));
        queue = decode(&json["queue"]).0.ok();
    }
    queue.or_else(|| {
        let mut empty = Queue::default();
        empty.unreadable = Some(text.into());
        Some(empty)
    })
}

fn write_with(queue: &Queue, migrations: &[Migration]) -> String {
    serde_json::to_string(&Stored { format: FIRST_FORMAT + migrations.len(), queue })
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As each format was written. Never edit one.
    const SAMPLES: [&str; MIGRATIONS.len() + 1] =
        [include_str!("formats/2.json"), include_str!("formats/3.json")];

    #[test]
    fn the_sample_of_every_format_is_read_whole() {
        for sample in SAMPLES {
            let queue = read(Some(sample)).unwrap();
            assert_eq!(queue.unreadable, None);
            assert_eq!(
                queue.items.len() + queue.discarded.len(),
                sample.matches("\"draft\"").count()
            );
        }
    }

    #[test]
    fn an_action_that_format_2_was_about_to_repeat_is_in_doubt() {
        let is_in_doubt = |cause: &str| {
            let sample =
                SAMPLES[0].replace("Cannot reach the server: this browser is offline.", cause);
            read(Some(&sample)).unwrap().items[2].is_in_doubt
        };
        assert!(
            is_in_doubt("No reply within 15s.") && is_in_doubt("The server failed (HTTP 502).")
        );
        assert!(!is_in_doubt("The server failed (HTTP 503)."));
    }

    #[test]
    fn what_is_written_has_the_shape_of_the_last_sample() {
        let sample = SAMPLES[MIGRATIONS.len()];
        let json = |text: &str| serde_json::from_str::<Json>(text).unwrap();
        assert_eq!(json(&write(&read(Some(sample)).unwrap())), json(sample));
    }

    #[test]
    fn a_migration_takes_effect_once_and_an_older_build_then_keeps_out() {
        let exclaim: Migration = |queue| {
            let title = &mut queue["items"][0]["draft"]["title"];
            *title = format!("{}!", title.as_str().unwrap()).into();
        };
        let next = &[MIGRATIONS, &[exclaim]].concat();
        let mut stored = SAMPLES[0].to_owned();
        for _tab in 0..3 {
            stored = write_with(&read_with(&stored, next).unwrap(), next);
        }
        assert_eq!(read_with(&stored, next).unwrap().items[0].draft.title, "Retry failed orders!");
        assert_eq!(read(Some(&stored)), None);
    }

    #[test]
    fn what_cannot_be_read_is_kept() {
        for rubbish in [
            "",
            "[1, 2",
            r#"{"format": 0}"#,
            r#"{"format": 2, "queue": {"items": 7}}"#,
            r#"{"format": 2, "queue": 7}"#,
        ] {
            let kept = read(Some(&write(&read(Some(rubbish)).unwrap()))).unwrap();
            assert_eq!(kept.unreadable.as_deref(), Some(rubbish));
        }
    }
}

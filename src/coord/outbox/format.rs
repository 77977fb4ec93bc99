//! The outbox as it is stored. Unlike the cache it is never dropped: an older format is migrated,
//! and a newer one is left alone for the build that wrote it.
//!
//! Migrations run inside the transaction that next writes the queue, so each takes effect once,
//! however many tabs are open.

use serde::Serialize;
use serde_json::Value as Json;

use super::Queue;
use crate::model::decode;

/// Turns the queue of one format into that of the next.
type Migration = fn(&mut Json);

/// The first leads from format 1 to 2. A new format adds one here, and a sample to `formats/`.
const MIGRATIONS: &[Migration] = &[drop_receipts];

/// Those of format 1 name no source, so a sign-out could not clear them.
fn drop_receipts(queue: &mut Json) {
    if let Some(Json::Array(receipts)) = queue.get_mut("sent") {
        receipts.clear();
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
    if let Some(done) = format.and_then(|format| format.checked_sub(1)) {
        migrations.get(done..)?.iter().for_each(|migrate| migrate(&mut json["queue"]));
        queue = decode(&json["queue"]).0.ok();
    }
    queue.or_else(|| Some(Queue { unreadable: Some(text.into()), ..Queue::default() }))
}

fn write_with(queue: &Queue, migrations: &[Migration]) -> String {
    serde_json::to_string(&Stored { format: migrations.len() + 1, queue }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As each format was written. Never edit one.
    const SAMPLES: [&str; MIGRATIONS.len() + 1] =
        [include_str!("formats/1.json"), include_str!("formats/2.json")];

    #[test]
    fn the_sample_of_every_format_is_read_whole() {
        for sample in SAMPLES {
            let queue = read(Some(sample)).unwrap();
            assert_eq!(queue.unreadable, None);
            assert_eq!(queue.items.len(), sample.matches("\"draft\"").count());
        }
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
            r#"{"format": 1, "queue": {"items": 7}}"#,
            r#"{"format": 1, "queue": 7}"#,
        ] {
            let kept = read(Some(&write(&read(Some(rubbish)).unwrap()))).unwrap();
            assert_eq!(kept.unreadable.as_deref(), Some(rubbish));
        }
    }
}
